//! Several claims in one proof.

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Claim, Error, Proof, Proved, Prover, Strategy, Transcript, reduce_batch};

use crate::fixtures::*;

fn instances() -> Vec<Instance<Fp>> {
    vec![
        Instance::r1cs(1, 4, 2),
        Instance::product(2, 6, &[0; 5]),
        Instance::product(3, 0, &[1, 0]),
        Instance::arbitrary(4, 6),
        Instance::product(5, 1, &[2]).with_eq(),
    ]
}

fn claims() -> Vec<Claim<Fp>> {
    instances().iter().map(Instance::claim).collect()
}

fn prove(
    strategy: Strategy,
    claims: &[Claim<Fp>],
    transcript: &mut dyn Transcript<Fp>,
) -> Result<Proved<Fp>, Error> {
    let instances = instances();
    let mut witnesses = Vec::from_iter(instances.iter().map(Instance::witness));
    witnesses[1] = instances[1].stream();
    Prover::new()
        .strategy(strategy)
        .prove_batch(claims, witnesses, transcript)
}

fn check(
    claims: &[Claim<Fp>],
    proof: &Proof<Fp>,
    transcript: &mut dyn Transcript<Fp>,
) -> Result<(), Error> {
    let left = reduce_batch(claims, proof, transcript)?;
    let evaluate = |instance: &Instance<Fp>| instance.evaluations(left.point());
    let evaluations = Vec::from_iter(instances().iter().flat_map(evaluate));
    left.verify(&evaluations)
}

#[test]
fn claims_of_different_sizes_and_degrees_share_their_rounds() {
    let expected = prove(Strategy::Textbook, &claims(), &mut transcript()).unwrap();
    check(&claims(), &expected.proof, &mut transcript()).unwrap();
    assert_eq!(expected.proof.to_bytes().len(), HEADER + 6 * 5 * 32);
    let left = reduce_batch(&claims(), &expected.proof, &mut transcript()).unwrap();
    left.verify(&expected.evaluations).unwrap();
    for strategy in [
        Strategy::Auto,
        Strategy::SmallValue { rounds: 2 },
        Strategy::LogSpace,
    ] {
        assert_eq!(
            prove(strategy, &claims(), &mut transcript()).unwrap(),
            expected
        );
    }
}

#[test]
fn one_false_claim_is_named_by_the_prover_and_fails_the_batch() {
    let proof = prove(Strategy::Auto, &claims(), &mut transcript())
        .unwrap()
        .proof;
    for i in 0..5 {
        let mut claims = claims();
        claims[i].sum += Fp::ONE;
        let refused = prove(Strategy::Auto, &claims, &mut transcript());
        assert!(matches!(refused, Err(Error::WrongSum { claim }) if claim == i));
        assert_refused(
            check(&claims, &proof, &mut transcript()),
            "the proof is invalid",
        );
    }
}

#[test]
fn two_lies_cannot_be_made_to_cancel() {
    let mut recording = Recording::new();
    let proof = prove(Strategy::Auto, &claims(), &mut recording)
        .unwrap()
        .proof;
    let mut lies = claims();
    lies[3].sum += Fp::ONE;
    lies[1].sum -= recording.1[0].square();
    // They do cancel under the weights that were drawn before the claims changed.
    check(&lies, &proof, &mut recording.replay()).unwrap();
    assert_refused(
        check(&lies, &proof, &mut transcript()),
        "the proof is invalid",
    );
}

#[test]
fn a_batch_needs_claims_and_one_witness_for_each() {
    let proof = prove(Strategy::Auto, &claims(), &mut transcript())
        .unwrap()
        .proof;
    let message = "the number of claims is 0, and must be at least 1";
    assert_refused(prove(Strategy::Auto, &[], &mut transcript()), message);
    assert_refused(check(&[], &proof, &mut transcript()), message);
    let refused = prove(Strategy::Auto, &claims()[..2], &mut transcript());
    assert_refused(refused, "expected 2 witnesses, got 5");
    let many = vec![claims()[2].clone(); 1025];
    let refused = check(&many, &proof, &mut transcript());
    assert_refused(
        refused,
        "the number of claims is 1025, and the limit is 1024",
    );
}
