//! A plain prover of lookups, which can also lie. The fast prover is compared with it.

use super::*;

/// How a prover with a false statement gets past a check.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lie {
    None,
    /// Sends the sum that the selectors give, in place of the committed reads' value.
    Sum,
    /// Sends the α that read checking wants.
    Alpha,
    /// Does that, and sends a value of a selector that the selectors' sum-check wants.
    Selector,
    /// Swaps the two α, which keeps their product and their sum.
    SwappedAlphas,
}

/// Anything that a prover might commit to.
pub(super) struct Committed {
    pub(super) addresses: Vec<Fp>,
    pub(super) values: Vec<Fp>,
    /// By lookup, then chunk, then k.
    selectors: Vec<Vec<Vec<Fp>>>,
}

impl Committed {
    pub(super) fn honest(lookup: &Lookup<EqAffine>) -> Self {
        let one_hot = |address, t| unit_vector(lookup.chunks.values(t), chunk(address, t));
        Self {
            addresses: ADDRESSES.map(Fp::from_u128).into(),
            values: ADDRESSES
                .map(|address| lookup.table.get(address).unwrap())
                .into(),
            selectors: ADDRESSES
                .map(|address| vec![one_hot(address, 0), one_hot(address, 1)])
                .into(),
        }
    }

    /// Gives the first lookup any selectors, as the entries of each chunk that are not zero. Its
    /// address and value are the mix that they select, so that read checking holds.
    pub(super) fn mixed(lookup: &Lookup<EqAffine>, chunks: [&[(usize, Fp)]; 2]) -> Self {
        let mut committed = Self::honest(lookup);
        let mut selectors = vec![vec![Fp::ZERO; 16], vec![Fp::ZERO; 4]];
        for (selector, entries) in selectors.iter_mut().zip(chunks) {
            entries.iter().for_each(|&(k, entry)| selector[k] = entry);
        }
        let share = |address| selectors[0][chunk(address, 0)] * selectors[1][chunk(address, 1)];
        let mixed = |value: &dyn Fn(u128) -> Fp| (0..1 << BITS).map(|k| share(k) * value(k)).sum();
        committed.addresses[0] = mixed(&Fp::from_u128);
        committed.values[0] = mixed(&|address| lookup.table.get(address).unwrap());
        committed.selectors[0] = selectors;
        committed
    }

    /// `ra_t(k, ·)` on the cube.
    fn selector(&self, t: usize, k: &[Fp]) -> Vec<Fp> {
        self.selectors
            .iter()
            .map(|chunks| extension(&chunks[t], k))
            .collect()
    }

    /// Each `ra^(i)(k^(i), j)`.
    fn virtual_selectors(&self, d: usize, k: &[Fp], j: &[Fp]) -> Vec<Fp> {
        let chunks = Vec::from_iter(
            k.chunks(CHUNK_BITS)
                .enumerate()
                .map(|(t, k)| self.selector(t, k)),
        );
        let on_cube = |factors: &[Vec<Fp>]| {
            Vec::from_iter((0..4).map(|j| factors.iter().map(|factor| factor[j]).product()))
        };
        chunks
            .chunks(d)
            .map(|factors| extension(&on_cube(factors), j))
            .collect()
    }

    /// Shout by its definition, which checks nothing.
    pub(super) fn plain_proof(
        &self,
        lookup: &Lookup<EqAffine>,
        lie: Lie,
    ) -> (Reads<EqAffine>, Proof<EqAffine>) {
        let commit = |values| lookup.hyrax.commit(Values::Field(values)).unwrap();
        let reads = Reads {
            addresses: commit(&self.addresses),
            values: commit(&self.values),
        };
        let mut transcript = transcript();
        lookup.absorb_statement(&mut transcript, &reads);
        let mut sender = Sender::new(Kind::Lookup, &mut transcript);
        let by_lookup = Vec::from_iter(self.selectors.iter().map(|chunks| chunks.concat()));
        let matrix =
            Vec::from_iter((0..20).flat_map(|row| by_lookup.iter().map(move |column| column[row])));
        sender.points(
            &lookup
                .selector_generators
                .commit(&Values::Field(&matrix).split(4)),
        );
        let r_cycle = challenges(sender.transcript, CYCLE_VARIABLES);

        let (r_address, point, alphas) = self.read_checking(lookup, &mut sender, &r_cycle, lie);
        let deltas = [Fp::ONE, sender.transcript.clone().challenge()];
        let virtualisation = lookup
            .virtualisation_claim(sender.transcript, &point, &alphas)
            .unwrap();

        let booleanity = lookup.booleanity(sender.transcript);
        let at = |k: [&[Fp]; 2], j: &[Fp]| [0, 1].map(|t| extension(&self.selector(t, k[t]), j));
        let boolean = |k: &[Fp], j: &[Fp]| {
            let excess = at([k, k], j).map(|value| value.square() - value);
            eq(&booleanity.s, k) * eq(&r_cycle, j) * inner_product(&excess, &booleanity.weights)
        };
        let summand = |x: &[Fp]| vec![boolean(&x[..CHUNK_BITS], &x[CHUNK_BITS..])];
        let first = plain_rounds(
            &mut sender,
            &[booleanity.address_claim().unwrap()],
            CYCLE_VARIABLES,
            &summand,
        );
        let rho = &first.point[..];

        let r_chunks = [&r_address[..CHUNK_BITS], &r_address[CHUNK_BITS..]];
        let summands = |j: &[Fp], chunks: [Fp; 2]| {
            let products = chunks
                .chunks(lookup.chunks_per_selector)
                .map(|factors| factors.iter().product());
            vec![
                eq(&point, j) * inner_product(&Vec::from_iter(products), &deltas),
                boolean(rho, j),
            ]
        };
        let claims = [
            virtualisation,
            booleanity.cycle_claim(rho, &r_cycle, first.value).unwrap(),
        ];
        let both = plain_rounds(&mut sender, &claims, 0, &|j| summands(j, at(r_chunks, j)));
        let mut evaluations = [at(r_chunks, &both.point), at([rho, rho], &both.point)].concat();
        if lie == Lie::Selector {
            let total = |first| {
                inner_product(
                    &summands(&both.point, [first, evaluations[1]]),
                    &both.weights,
                )
            };
            evaluations[0] = solve(both.value, total);
        }
        sender.scalars(&evaluations);

        let (weights, _) = lookup.selector_claim(sender.transcript, &r_address, rho, &evaluations);
        let row = by_lookup
            .iter()
            .map(|column| inner_product(column, &weights));
        lookup
            .selector_generators
            .prove(&mut sender, row.collect(), eq_table(&both.point));
        (reads, sender.proof)
    }

    /// Returns the challenges for the address and for the lookup, and the α that were sent.
    fn read_checking(
        &self,
        lookup: &Lookup<EqAffine>,
        sender: &mut Sender<'_, EqAffine>,
        r_cycle: &[Fp],
        lie: Lie,
    ) -> (Vec<Fp>, Vec<Fp>, Vec<Fp>) {
        let gamma: Fp = sender.transcript.challenge();
        let table = Vec::from_iter(
            (0..1 << BITS).map(|k| lookup.table.get(k).unwrap() + gamma * Fp::from_u128(k)),
        );
        let selectors =
            |k: &[Fp], j: &[Fp]| self.virtual_selectors(lookup.chunks_per_selector, k, j);
        let summand = |k: &[Fp], j: &[Fp], selectors: &[Fp]| {
            eq(r_cycle, j) * extension(&table, k) * selectors.iter().product::<Fp>()
        };
        let g = |bound: &[Fp], rest: &[Fp]| {
            let x = [bound, rest].concat();
            let (k, j) = x.split_at(BITS);
            summand(k, j, &selectors(k, j))
        };

        let combined = Vec::from_iter(
            self.values
                .iter()
                .zip(&self.addresses)
                .map(|(value, address)| value + gamma * address),
        );
        let mut sum = match lie {
            Lie::Sum => (0..4 << BITS)
                .map(|x| g(&[], &corner(x, BITS + CYCLE_VARIABLES)))
                .sum(),
            _ => extension(&combined, r_cycle),
        };
        sender.scalars(&[sum]);
        lookup
            .hyrax
            .generators
            .prove(sender, combined, eq_table(r_cycle));

        let mut r = Vec::new();
        for later in [3 + CYCLE_VARIABLES, CYCLE_VARIABLES] {
            let left = plain_rounds(sender, &[part_claim(3, sum).unwrap()], later, &|rest| {
                vec![g(&r, rest)]
            });
            r.extend(left.point);
            sum = left.value;
        }
        let claim = lookup
            .cycle_claim(r_cycle, extension(&table, &r), sum)
            .unwrap();
        let left = plain_rounds(sender, &[claim], 0, &|j| vec![g(&r, j)]);
        let mut alphas = selectors(&r, &left.point);
        if let Lie::Alpha | Lie::Selector = lie {
            alphas[0] = solve(left.value, |first| {
                summand(&r, &left.point, &[&[first], &alphas[1..]].concat())
            });
        }
        if lie == Lie::SwappedAlphas {
            alphas.reverse();
        }
        sender.scalars(&alphas);
        (r, left.point, alphas)
    }

    pub(super) fn verdict(&self, lookup: &Lookup<EqAffine>, lie: Lie) -> Result<(), Error> {
        let (reads, proof) = self.plain_proof(lookup, lie);
        lookup.verify(&reads, &proof, &mut transcript())
    }
}
