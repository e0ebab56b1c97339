//! Instances, and the plainest way to sum and check them.

use std::ops::Range;

use ff::{Field, PrimeField};
use pasta_curves::Fp;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use sumcheck::{
    Arithmetic, Blake2bTranscript, Buffer, Claim, Column, Error, Polynomial, Proof, Proved, Prover,
    Strategy, Transcript, Witness, reduce,
};

pub(crate) const ARITHMETICS: [Arithmetic; 4] = [
    Arithmetic::Fastest,
    Arithmetic::Avx2,
    Arithmetic::Scalar,
    Arithmetic::Plain,
];

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) fn transcript() -> Blake2bTranscript {
    Blake2bTranscript::new(b"tests")
}

pub(crate) fn random<F: Field>(rng: &mut ChaCha8Rng, count: usize) -> Vec<F> {
    (0..count).map(|_| F::random(&mut *rng)).collect()
}

pub(crate) fn pick<T: Copy>(rng: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[rng.next_u32() as usize % choices.len()]
}

pub(crate) fn residue<F: PrimeField>(value: i128) -> F {
    let magnitude = value.unsigned_abs();
    let [high, low] = [magnitude >> 64, magnitude].map(|word| F::from(word as u64));
    let magnitude = high * F::from(1 << 32).square() + low;
    if value < 0 { -magnitude } else { magnitude }
}

/// Field elements at the ends of the range, both as numbers and in Montgomery form.
pub(crate) fn extreme_elements<F: PrimeField>() -> Vec<F> {
    let stored_one = F::TWO_INV.pow_vartime([256]);
    let stored_ones = F::TWO_INV.square() - stored_one;
    let small = [1, 1 << 63, u64::MAX].map(F::from);
    let positive = [F::ZERO, stored_one, stored_ones].into_iter().chain(small);
    positive.flat_map(|value| [value, -value]).collect()
}

#[derive(Clone)]
pub(crate) enum Table<F> {
    Field(Vec<F>),
    U64(Vec<u64>),
    I64(Vec<i64>),
    I128(Vec<i128>),
}

impl<F: PrimeField> Table<F> {
    /// Kinds 0 to 3 are the variants with any values, 4 to 7 with extreme ones, and 8 is bits.
    pub(crate) fn draw(rng: &mut ChaCha8Rng, kind: usize, rows: usize) -> Self {
        let wide = [0, -1, 1 << 63, -(1 << 63), i128::MIN, i128::MAX];
        let (rows, elements) = (0..rows, extreme_elements());
        match kind {
            0 => Self::Field(random(rng, rows.len())),
            1 => Self::U64(rows.map(|_| rng.next_u64()).collect()),
            2 => Self::I64(rows.map(|_| rng.next_u64() as i64).collect()),
            3 => Self::I128(
                rows.map(|_| (rng.next_u64() as i128 - (1 << 63)) * 12345)
                    .collect(),
            ),
            4 => Self::Field(rows.map(|_| pick(rng, &elements)).collect()),
            5 => Self::U64(rows.map(|_| pick(rng, &[0, 1 << 63, u64::MAX])).collect()),
            6 => Self::I64(rows.map(|_| pick(rng, &[0, i64::MIN, i64::MAX])).collect()),
            7 => Self::I128(rows.map(|_| pick(rng, &wide)).collect()),
            _ => Self::U64(rows.map(|_| rng.next_u64() & 1).collect()),
        }
    }

    pub(crate) fn column(&self) -> Column<'_, F> {
        match self {
            Self::Field(values) => Column::Field(values),
            Self::U64(values) => Column::U64(values),
            Self::I64(values) => Column::I64(values),
            Self::I128(values) => Column::I128(values),
        }
    }

    fn at(&self, row: usize) -> F {
        match self {
            Self::Field(values) => values[row],
            Self::U64(values) => F::from(values[row]),
            Self::I64(values) => residue(values[row].into()),
            Self::I128(values) => residue(values[row]),
        }
    }

    fn fill(&self, rows: Range<usize>, buffer: &mut Buffer<F>) {
        match self {
            Self::Field(values) => buffer.field().copy_from_slice(&values[rows]),
            Self::U64(values) => buffer.u64().copy_from_slice(&values[rows]),
            Self::I64(values) => buffer.i64().copy_from_slice(&values[rows]),
            Self::I128(values) => buffer.i128().copy_from_slice(&values[rows]),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Instance<F> {
    pub variables: usize,
    /// Rows in a run of a univariate skip, or 1.
    pub width: usize,
    pub terms: Vec<(F, Vec<usize>)>,
    pub eq: Option<Vec<F>>,
    pub tables: Vec<Table<F>>,
}

pub(crate) fn r1cs_terms<F: Field>() -> Vec<(F, Vec<usize>)> {
    vec![(F::ONE, vec![0, 1]), (-F::ONE, vec![2])]
}

impl<F: PrimeField> Instance<F> {
    /// The product of columns of these kinds.
    pub(crate) fn product(seed: u64, variables: usize, kinds: &[usize]) -> Self {
        let rng = &mut rng(seed);
        let draw = |&kind: &usize| Table::draw(rng, kind, 1 << variables);
        Self {
            variables,
            width: 1,
            terms: vec![(F::ONE, (0..kinds.len()).collect())],
            eq: None,
            tables: kinds.iter().map(draw).collect(),
        }
    }

    /// `eq·(A·B − C)`.
    pub(crate) fn r1cs(seed: u64, variables: usize, kind: usize) -> Self {
        let terms = r1cs_terms();
        let product = Self::product(seed, variables, &[kind; 3]);
        Self { terms, ..product }.with_eq()
    }

    /// Any terms, with repeated columns, constants, and coefficients that are equal up to sign.
    pub(crate) fn arbitrary(seed: u64, variables: usize) -> Self {
        let rng = &mut rng(!seed);
        let kinds = pick(
            rng,
            &[&[0, 4][..], &[1, 2, 5, 6, 8], &[2, 3, 7], &[0, 1, 6, 7]],
        );
        let kinds = [(); 3].map(|()| pick(rng, kinds));
        let mut instance = Self::product(seed, variables, &kinds);
        let any = F::random(&mut *rng);
        let coefficients = [F::ONE, -F::ONE, F::ZERO, any, -any];
        instance.terms = vec![(pick(rng, &coefficients), vec![2])];
        for _ in 0..pick(rng, &[0, 1, 2, 4]) {
            let factors = (0..pick(rng, &[0, 1, 2, 3, 4])).map(|_| pick(rng, &[0, 1, 2]));
            let factors = factors.collect();
            instance.terms.push((pick(rng, &coefficients), factors));
        }
        let coordinates = (0..variables).map(|_| pick(rng, &[F::ZERO, F::ONE, any, -any]));
        instance.eq = (!seed.is_multiple_of(3)).then(|| coordinates.collect());
        instance
    }

    pub(crate) fn with_eq(self) -> Self {
        let eq = Some(random(&mut rng(99), self.variables));
        Self { eq, ..self }
    }

    pub(crate) fn polynomial(&self) -> Polynomial<F> {
        let terms = Vec::from_iter(self.terms.iter().map(|term| (term.0, &term.1[..])));
        let polynomial = Polynomial::new(self.variables, &terms).unwrap();
        match &self.eq {
            Some(point) => polynomial.with_eq(point).unwrap(),
            None => polynomial,
        }
    }

    /// The true claim, by the definition.
    pub(crate) fn claim(&self) -> Claim<F> {
        let run = self.width.next_power_of_two();
        let points = (0..1usize << self.variables).filter(|x| x % run < self.width);
        let summand = |(row, x): (usize, usize)| {
            let values = Vec::from_iter(self.tables.iter().map(|table| table.at(row)));
            let product = |(c, factors): &(F, Vec<usize>)| {
                factors.iter().fold(*c, |product, &k| product * values[k])
            };
            let eq = self.eq.iter().flatten().enumerate();
            let eq = eq.map(|(i, &w)| if x >> i & 1 == 1 { w } else { F::ONE - w });
            eq.product::<F>() * self.terms.iter().map(product).sum::<F>()
        };
        self.polynomial()
            .sums_to(points.enumerate().map(summand).sum())
    }

    pub(crate) fn columns(&self) -> Vec<Column<'_, F>> {
        self.tables.iter().map(Table::column).collect()
    }

    pub(crate) fn witness(&self) -> Witness<'_, F> {
        Witness::tables(&self.columns())
    }

    pub(crate) fn fill(&self, rows: Range<u64>, buffers: &mut [Buffer<F>]) {
        for (table, buffer) in self.tables.iter().zip(buffers) {
            table.fill(rows.start as usize..rows.end as usize, buffer);
        }
    }

    /// A stream that can only go on or start again.
    pub(crate) fn stream(&self) -> Witness<'_, F> {
        let mut next = 0;
        Witness::stream(move |rows, buffers| {
            assert!(
                rows.start == next || rows.start == 0,
                "{rows:?} after {next}"
            );
            next = rows.end;
            self.fill(rows, buffers);
            Ok(())
        })
    }

    pub(crate) fn evaluations(&self, point: &[F]) -> Vec<F> {
        let point = &point[point.len() - self.variables..];
        let evaluate = |table: &Table<F>| table.column().evaluate(point).unwrap();
        self.tables.iter().map(evaluate).collect()
    }

    pub(crate) fn verify(
        &self,
        claim: &Claim<F>,
        proof: &Proof<F>,
        transcript: &mut dyn Transcript<F>,
    ) -> Result<(), Error> {
        let left = reduce(claim, proof, transcript)?;
        let evaluations = self.evaluations(left.point());
        left.verify(&evaluations)
    }

    /// The textbook prover's proof, verified.
    pub(crate) fn reference(&self) -> (Claim<F>, Proved<F>) {
        let (claim, prover) = (self.claim(), Prover::new().strategy(Strategy::Textbook));
        let proved = prover
            .prove(&claim, self.witness(), &mut transcript())
            .unwrap();
        self.verify(&claim, &proved.proof, &mut transcript())
            .unwrap();
        assert_eq!(proved.evaluations, self.evaluations(&proved.point));
        (claim, proved)
    }

    /// Checks that these strategies give the textbook's proof, on every arithmetic.
    #[track_caller]
    pub(crate) fn assert_agree(&self, strategies: &[Strategy]) {
        let (claim, expected) = self.reference();
        for &strategy in strategies {
            for arithmetic in ARITHMETICS {
                let prover = Prover::new().strategy(strategy).arithmetic(arithmetic);
                let proved = prover.prove(&claim, self.witness(), &mut transcript());
                assert_eq!(
                    proved.ok().as_ref(),
                    Some(&expected),
                    "{prover:?} on {claim:?}"
                );
            }
        }
    }
}

/// Gives these challenges whatever it hears, as a broken Fiat–Shamir transform would.
pub(crate) struct Scripted(pub Vec<Fp>);

impl Transcript<Fp> for Scripted {
    fn absorb(&mut self, _: Fp) {}

    fn challenge(&mut self) -> Fp {
        self.0.remove(0)
    }
}

/// The default transcript, keeping its challenges.
pub(crate) struct Recording(Blake2bTranscript, pub Vec<Fp>);

impl Recording {
    pub(crate) fn new() -> Self {
        Self(transcript(), Vec::new())
    }

    pub(crate) fn replay(&self) -> Scripted {
        Scripted(self.1.clone())
    }
}

impl Transcript<Fp> for Recording {
    fn absorb(&mut self, value: Fp) {
        self.0.absorb(value);
    }

    fn challenge(&mut self) -> Fp {
        self.1.push(self.0.challenge());
        self.1[self.1.len() - 1]
    }
}

pub(crate) const HEADER: usize = 13;

/// The proof with `change` added to one of its elements.
pub(crate) fn shifted(proof: &Proof<Fp>, element: usize, change: Fp) -> Proof<Fp> {
    let mut bytes = proof.to_bytes();
    let repr = &mut bytes[HEADER..].as_chunks_mut().0[element];
    *repr = (Fp::from_repr(*repr).unwrap() + change).to_repr();
    Proof::from_bytes(&bytes).unwrap()
}

#[track_caller]
pub(crate) fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}
