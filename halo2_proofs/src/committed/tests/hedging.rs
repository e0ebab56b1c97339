//! What an onlooker gets from provers whose generator is stuck.

use std::convert::Infallible;
use std::io;

use rand_core::{TryCryptoRng, TryRng};

use super::*;
use crate::plonk::{Advice, TableColumn};
use crate::poly::commitment::{self, Blind};
use crate::poly::multiopen::{self, ProverQuery};
use crate::poly::{Coeff, EvaluationDomain, Polynomial, Rotation};
use crate::transcript::Transcript;

const SECRET: u64 = 1984;
const RANDOM_ROWS: i32 = 6;
/// The rounds of an opening on its own.
const ROUNDS: u32 = 2;

/// Gives this byte for ever.
struct Stuck(u8);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes([self.0; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes([self.0; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}

/// A transcript that keeps the challenges, and the proof's points and scalars.
struct Onlooker {
    writer: Writer,
    challenges: Vec<Fp>,
    points: Vec<EqAffine>,
    scalars: Vec<Fp>,
}

impl Onlooker {
    fn new(context: u64) -> Self {
        let mut writer = writer();
        writer.common_scalar(context.into()).unwrap();
        Self {
            writer,
            challenges: Vec::new(),
            points: Vec::new(),
            scalars: Vec::new(),
        }
    }

    /// The places of the points that the other proof has too.
    fn shared_with(&self, other: &Self) -> Vec<usize> {
        let is_shared = |&i: &usize| other.points.contains(&self.points[i]);
        (0..self.points.len()).filter(is_shared).collect()
    }
}

impl Transcript<EqAffine, Challenge255<EqAffine>> for Onlooker {
    fn squeeze_challenge(&mut self) -> Challenge255<EqAffine> {
        let challenge = self.writer.squeeze_challenge();
        self.challenges.push(challenge.get_scalar());
        challenge
    }

    fn common_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.writer.common_point(point)
    }

    fn common_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.writer.common_scalar(scalar)
    }
}

impl TranscriptWrite<EqAffine, Challenge255<EqAffine>> for Onlooker {
    fn write_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.points.push(point);
        self.writer.write_point(point)
    }

    fn write_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.scalars.push(scalar);
        self.writer.write_scalar(scalar)
    }
}

/// The first unknown of a square linear system, each of whose rows ends with its right side.
fn solve(mut rows: Vec<Vec<Fp>>) -> Fp {
    for i in 0..rows.len() {
        let inverse = rows[i][i].invert().unwrap();
        let pivot: Vec<_> = rows[i].iter().map(|entry| entry * inverse).collect();
        for row in &mut rows {
            let factor = row[i];
            (row.iter_mut().zip(&pivot)).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[i] = pivot;
    }
    rows[0][rows.len()]
}

/// Holds a secret in row 0. It has a lookup and a permutation, so that every phase draws masks.
struct Holder<const COMMITTED: bool>(Fp);

impl<const COMMITTED: bool> Circuit<Fp> for Holder<COMMITTED> {
    type Config = (Column<Advice>, Option<CommittedColumn>, TableColumn);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(Fp::ZERO)
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let advice = meta.advice_column();
        let table = meta.lookup_table_column();
        let never = meta.complex_selector();
        meta.instance_column();
        meta.enable_equality(advice);
        meta.lookup(|cells| {
            let input = cells.query_selector(never) * cells.query_advice(advice, Rotation::cur());
            vec![(input, table)]
        });
        let committed = COMMITTED.then(|| CommittedColumn::configure(meta, advice));
        (advice, committed, table)
    }

    fn synthesize(
        &self,
        (advice, committed, table): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let secret = Value::known(self.0);
        layouter.assign_table(
            || "",
            |mut cells| cells.assign_cell(|| "", table, 0, || Value::known(Fp::ZERO)),
        )?;
        layouter.assign_region(
            || "",
            |mut region| match committed {
                Some(column) => column.load(&mut region, 0, "secret", &[secret]).map(drop),
                None => region.assign_advice(|| "", advice, 0, || secret).map(drop),
            },
        )
    }
}

/// All that can change from one proof to the next.
#[derive(Clone, Copy)]
struct Run {
    secret: u64,
    opening_blind: u64,
    instance: u64,
    context: u64,
    generator: u8,
}

const RUN: Run = Run {
    secret: SECRET,
    opening_blind: 1,
    instance: 0,
    context: 0,
    generator: 0xff,
};

struct Prover {
    params: Params<EqAffine>,
    pk: ProvingKey<EqAffine>,
}

impl Prover {
    /// The plain one, and then those with a separate and a fused link.
    fn all() -> [Self; 3] {
        let params = Params::new(3);
        let plain = Holder::<false>(Fp::ZERO);
        let linked = Holder::<true>(Fp::ZERO);
        let keys = [
            keygen_pk(&params, keygen_vk(&params, &plain).unwrap(), &plain),
            keygen_pk(&params, keygen_vk(&params, &linked).unwrap(), &linked),
            keygen_pk(&params, keygen_vk_fused(&params, &linked).unwrap(), &linked),
        ];
        keys.map(|pk| Self {
            params: params.clone(),
            pk: pk.unwrap(),
        })
    }

    fn watch(&self, run: Run) -> Onlooker {
        let Self { params, pk } = self;
        let secret = Fp::from(run.secret);
        let instances: &[&[&[Fp]]] = &[&[&[run.instance.into()]]];
        let rng = Stuck(run.generator);
        let mut seen = Onlooker::new(run.context);
        if pk.vk.links.is_empty() {
            let circuits = [Holder::<false>(secret)];
            plonk::create_proof(params, pk, &circuits, instances, rng, &mut seen).unwrap();
        } else {
            let circuits = [Holder::<true>(secret)];
            let opening = Opening::with_blind(&[secret], run.opening_blind.into());
            let openings: &[&[_]] = &[&[opening]];
            create_proof(params, pk, &circuits, instances, openings, rng, &mut seen).unwrap();
        }
        seen
    }

    /// Solves `a(x) = secret·L_0(x) + Σ r_i·L_i(x)`, as if the proofs had the same random rows `r_i`.
    fn gives_away_its_secret(&self, vary: impl Fn(u64) -> Run) -> bool {
        let vk = &self.pk.vk;
        let equation = |i| {
            let seen = self.watch(vary(i as u64));
            // After θ, β, γ and y.
            let x = seen.challenges[4];
            let rows = (-RANDOM_ROWS..=0).rev();
            let mut equation = vk.get_domain().l_i_range(x, vk.nth_power(x), rows);
            equation.push(seen.scalars[0]);
            equation
        };
        solve((0..=RANDOM_ROWS).map(equation).collect()) == SECRET.into()
    }
}

#[test]
fn one_witness_for_many_instances_is_kept() {
    for prover in Prover::all() {
        assert!(!prover.gives_away_its_secret(|instance| Run { instance, ..RUN }));
    }
}

#[test]
fn one_vector_under_many_commitments_is_kept() {
    for prover in &Prover::all()[1..] {
        assert!(!prover.gives_away_its_secret(|opening_blind| Run {
            opening_blind,
            ..RUN
        }));
    }
}

#[test]
fn one_witness_under_two_keys_shares_no_point() {
    let [_, separate, fused] = Prover::all().map(|prover| prover.watch(RUN));
    assert_eq!(separate.shared_with(&fused), [0; 0]);
}

#[test]
fn two_witnesses_for_one_statement_do_not_show_their_difference() {
    for prover in Prover::all() {
        let advice = |secret| prover.watch(Run { secret, ..RUN }).points[0];
        let first_row = prover.params.generators().lagrange_points()[0];
        assert_ne!(advice(SECRET + 1) - advice(SECRET), first_row.into());
    }
}

#[test]
fn every_mask_after_the_first_challenge_depends_on_the_context() {
    for prover in Prover::all() {
        let [first, second] = [1, 2].map(|context| prover.watch(Run { context, ..RUN }));
        assert_eq!(first.shared_with(&second), [0]);
    }
}

/// The limit that `plonk::create_proof` states, and its remedy.
#[test]
fn a_context_that_only_the_transcript_has_must_go_into_the_generator() {
    let [prover, ..] = Prover::all();
    assert!(prover.gives_away_its_secret(|context| Run { context, ..RUN }));
    assert!(!prover.gives_away_its_secret(|context| Run {
        context,
        generator: context as u8,
        ..RUN
    }));
}

fn polynomial(last: u64) -> Polynomial<Fp, Coeff> {
    EvaluationDomain::new(1, ROUNDS).coeff_from_vec([1, 2, 3, last].map(Fp::from).into())
}

fn watch_opening(p: &Polynomial<Fp, Coeff>, blind: u64, x: u64, context: u64) -> Onlooker {
    let params = Params::new(ROUNDS);
    let blind = Blind(blind.into());
    let mut seen = Onlooker::new(context);
    commitment::create_proof(&params, Stuck(0xff), &mut seen, p, blind, x.into()).unwrap();
    seen
}

fn watch_multiopen(p: &Polynomial<Fp, Coeff>, context: u64) -> Onlooker {
    let queries = [ProverQuery {
        point: Fp::ONE,
        poly: p,
        blind: Blind(SECRET.into()),
    }];
    let mut seen = Onlooker::new(context);
    multiopen::create_proof(&Params::new(ROUNDS), Stuck(0xff), &mut seen, queries).unwrap();
    seen
}

/// An opening ends with its blind plus masks, whose weights are these challenges and each round's
/// u and `u⁻¹`. Solves for the blind, as if the proofs had the same masks.
fn extract_blind(mask_weights: &[usize], watch: impl Fn(u64) -> Onlooker) -> Fp {
    let equation = |context| {
        let seen = watch(context as u64);
        let mut equation = vec![Fp::ONE];
        equation.extend(mask_weights.iter().map(|&i| seen.challenges[i]));
        for &u in seen.challenges.iter().rev().take(ROUNDS as usize) {
            equation.extend([u, u.invert().unwrap()]);
        }
        equation.extend(seen.scalars.last());
        equation
    };
    let unknowns = 1 + mask_weights.len() + 2 * ROUNDS as usize;
    solve((0..unknowns).map(equation).collect())
}

#[test]
fn openings_in_many_contexts_keep_their_blind() {
    let p = polynomial(4);
    // ξ is the first challenge, or else follows x₁ to x₄.
    let single = extract_blind(&[0], |context| watch_opening(&p, SECRET, 1, context));
    let multiple = extract_blind(&[3, 4], |context| watch_multiopen(&p, context));
    assert_ne!(single, SECRET.into());
    assert_ne!(multiple, SECRET.into());
}

#[test]
fn an_openings_mask_depends_on_the_polynomial_the_blind_and_the_point() {
    let first = watch_opening(&polynomial(4), 1, 1, 0);
    for (last, blind, x) in [(5, 1, 1), (4, 2, 1), (4, 1, 2)] {
        let other = watch_opening(&polynomial(last), blind, x, 0);
        assert_eq!(first.shared_with(&other), [0; 0]);
    }
}

#[test]
fn a_multi_point_opening_hides_its_quotient() {
    let [first, second] = [0, 1].map(|context| watch_multiopen(&polynomial(4), context));
    assert_eq!(first.shared_with(&second), [0; 0]);

    // The two quotients differ by (X³ − 1)/(X − 1).
    let other = watch_multiopen(&polynomial(5), 0);
    let difference = Params::<EqAffine>::new(ROUNDS).commit_coefficients(&[Fp::ONE; 3], Fp::ZERO);
    assert_ne!(other.points[0] - first.points[0], difference);
}
