//! Univariate skip: honest provers, and cheating ones.

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Claim, Error, Proof, Prover, Strategy, Transcript, reduce, skip};

use crate::fixtures::*;

const INVALID: &str = "the proof is invalid";

/// Cuts the tables down to runs of `width` rows.
pub(crate) fn in_runs(mut instance: Instance<Fp>, width: usize) -> Instance<Fp> {
    let rows = (width << instance.variables) / width.next_power_of_two();
    for table in &mut instance.tables {
        match table {
            Table::Field(values) => values.truncate(rows),
            Table::U64(values) => values.truncate(rows),
            Table::I64(values) => values.truncate(rows),
            Table::I128(values) => values.truncate(rows),
        }
    }
    Instance { width, ..instance }
}

pub(crate) fn prove(
    instance: &Instance<Fp>,
    transcript: &mut dyn Transcript<Fp>,
) -> skip::Proved<Fp> {
    let (claim, witness) = (instance.claim(), instance.witness());
    skip::prove(&Prover::new(), &claim, instance.width, witness, transcript).unwrap()
}

pub(crate) fn check(
    instance: &Instance<Fp>,
    claim: &Claim<Fp>,
    proof: &Proof<Fp>,
    transcript: &mut dyn Transcript<Fp>,
) -> Result<(), Error> {
    let left = skip::reduce(claim, instance.width, proof, transcript)?;
    let evaluations = instance
        .columns()
        .into_iter()
        .map(|column| left.evaluate(column));
    let evaluations = evaluations.collect::<Result<Vec<_>, _>>()?;
    left.verify(&evaluations)
}

#[test]
fn every_strategy_and_arithmetic_gives_one_valid_proof() {
    for (seed, width) in (0..14).zip([2, 3, 4, 5, 8, 10, 19].into_iter().cycle()) {
        let variables = usize::next_power_of_two(width).ilog2() as usize + seed as usize % 5;
        let instance = in_runs(Instance::arbitrary(seed, variables), width);
        let (claim, expected) = (instance.claim(), prove(&instance, &mut transcript()));
        check(&instance, &claim, &expected.proof, &mut transcript()).unwrap();
        let left = skip::reduce(&claim, width, &expected.proof, &mut transcript()).unwrap();
        assert_eq!(
            (left.weights(), left.point()),
            (&expected.weights[..], &expected.point[..])
        );
        left.verify(&expected.evaluations).unwrap();
        for strategy in [
            Strategy::Linear,
            Strategy::Streaming { k: 2 },
            Strategy::LogSpace,
        ] {
            for arithmetic in ARITHMETICS {
                let prover = Prover::new().strategy(strategy).arithmetic(arithmetic);
                let proved =
                    skip::prove(&prover, &claim, width, instance.stream(), &mut transcript());
                assert_eq!(proved.unwrap(), expected, "{seed}, {prover:?}");
            }
        }
    }
}

#[test]
fn across_many_blocks_and_at_the_greatest_width() {
    for (width, variables) in [(10, 15), (64, 10)] {
        let instance = in_runs(Instance::r1cs(1, variables, 6), width);
        let (claim, expected) = (instance.claim(), prove(&instance, &mut transcript()));
        check(&instance, &claim, &expected.proof, &mut transcript()).unwrap();
        let prover = Prover::new().strategy(Strategy::Streaming { k: 9 });
        let proved = skip::prove(&prover, &claim, width, instance.stream(), &mut transcript());
        assert_eq!(proved.unwrap(), expected);
    }
}

#[test]
fn a_challenge_on_a_node_picks_that_row() {
    let instance = in_runs(Instance::r1cs(2, 3, 2), 4);
    let script = || Scripted(vec![-Fp::ONE, Fp::from(5), Fp::from(6)]);
    let proved = prove(&instance, &mut script());
    assert_eq!(proved.weights, [0, 1, 0, 0].map(Fp::from));
    check(&instance, &instance.claim(), &proved.proof, &mut script()).unwrap();
}

#[test]
fn a_false_claim_is_refused_by_both_sides() {
    let instance = in_runs(Instance::r1cs(3, 4, 1), 3);
    let (mut lie, proof) = (instance.claim(), prove(&instance, &mut transcript()).proof);
    lie.sum += Fp::ONE;
    let refused = skip::prove(
        &Prover::new(),
        &lie,
        3,
        instance.witness(),
        &mut transcript(),
    );
    assert_refused(refused, "the witness does not add up to the sum of claim 0");
    assert_refused(skip::reduce(&lie, 3, &proof, &mut transcript()), INVALID);
}

#[test]
fn a_prover_that_bends_the_packed_polynomial_away_from_the_challenge() {
    let instance = in_runs(Instance::product(4, 4, &[2, 2]), 3);
    let mut recording = Recording::new();
    let proof = prove(&instance, &mut recording).proof;
    // Adding Y − y keeps t(y), and moves the sum over −1, 0 and 1 by −3y.
    let y = recording.1[0];
    let forged = shifted(&shifted(&proof, 1, Fp::ONE), 0, -y);
    let mut lie = instance.claim();
    lie.sum -= Fp::from(3) * y;
    check(&instance, &lie, &forged, &mut recording.replay()).unwrap();
    assert_refused(check(&instance, &lie, &forged, &mut transcript()), INVALID);
}

#[test]
fn a_change_that_the_nodes_cannot_see_moves_the_challenge() {
    let instance = in_runs(Instance::product(5, 2, &[2, 2]), 3);
    let honest = prove(&instance, &mut transcript());
    // Y³ − Y vanishes at −1, 0 and 1.
    let forged = shifted(&shifted(&honest.proof, 3, Fp::ONE), 1, -Fp::ONE);
    let left = skip::reduce(&instance.claim(), 3, &forged, &mut transcript()).unwrap();
    assert_ne!(left.weights(), honest.weights);
    assert_refused(
        check(&instance, &instance.claim(), &forged, &mut transcript()),
        INVALID,
    );
}

#[test]
fn a_prover_that_picks_eq_for_the_run_last() {
    let instance = in_runs(Instance::r1cs(6, 3, 0), 2);
    let honest = prove(&instance, &mut transcript());
    let mut other = instance.clone();
    other.eq.as_mut().unwrap()[0] += Fp::ONE;
    // The packed polynomial is the same for both claims, so only the transcript tells them apart.
    let left = skip::reduce(&other.claim(), 2, &honest.proof, &mut transcript()).unwrap();
    assert_ne!(left.weights(), honest.weights);
}

#[test]
fn proofs_of_another_width_or_protocol_are_refused() {
    let instance = in_runs(Instance::r1cs(7, 4, 1), 4);
    let (claim, packed) = (instance.claim(), prove(&instance, &mut transcript()).proof);
    let ordinary = Instance::<Fp>::r1cs(7, 4, 1).reference().1.proof;
    let skip = |width, proof| skip::reduce(&claim, width, proof, &mut transcript());
    assert_refused(skip(3, &packed), "expected 5 packed coefficients, got 7");
    assert_refused(skip(4, &ordinary), "expected 7 packed coefficients, got 0");
    let refused = reduce(&claim, &packed, &mut transcript());
    assert_refused(refused, "expected 0 packed coefficients, got 7");
    assert_refused(
        skip(1, &packed),
        "the skip's width is 1, and must be at least 2",
    );
    assert_refused(
        skip(17, &packed),
        "the skip's width is 17, and the limit is 16",
    );

    let steep = Instance::<Fp>::product(8, 6, &[8; 9]).claim();
    let refused = skip::reduce(&steep, 64, &packed, &mut transcript());
    assert_refused(refused, "the skip's degree is 567, and the limit is 512");
    let refused = skip::prove(
        &Prover::new(),
        &claim,
        3,
        instance.witness(),
        &mut transcript(),
    );
    assert_refused(refused, "column 0 has 16 rows, and the claim needs 12");
}
