//! Provers that try to show a false claim.
//!
//! Most pick some part of the statement or the proof after seeing the challenges. Each such forgery
//! is first shown to pass when the challenges stay the same, so only the transcript stops it.

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Blake2bTranscript, Claim, Proof, Prover, Transcript, reduce};

use crate::fixtures::*;

const INVALID: &str = "the proof is invalid";

/// An honest run, whose challenges the cheater knows.
struct Run {
    instance: Instance<Fp>,
    sum: Fp,
    proof: Proof<Fp>,
    recording: Recording,
}

impl Run {
    fn new() -> Self {
        let (mut instance, mut recording) = (Instance::r1cs(1, 4, 0), Recording::new());
        instance.terms.push((Fp::from(7), vec![]));
        let claim = instance.claim();
        let proved = Prover::new().prove(&claim, instance.witness(), &mut recording);
        Self {
            sum: claim.sum,
            proof: proved.unwrap().proof,
            instance,
            recording,
        }
    }

    /// How far the final check is from passing, under the known challenges.
    fn gap(&self, instance: &Instance<Fp>, sum: Fp, proof: &Proof<Fp>) -> Fp {
        let claim = instance.polynomial().sums_to(sum);
        let left = reduce(&claim, proof, &mut self.recording.replay()).unwrap();
        let (point, value, _) = left.into_unchecked();
        let columns = instance.evaluations(&point);
        let term =
            |(c, factors): &(Fp, Vec<usize>)| factors.iter().fold(*c, |p, &k| p * columns[k]);
        let eq = instance.eq.iter().flatten().zip(&point);
        let eq = eq.map(|(w, r)| w * r + (Fp::ONE - w) * (Fp::ONE - r));
        value - eq.product::<Fp>() * instance.terms.iter().map(term).sum::<Fp>()
    }

    /// Solves for the one free value of a forgery, in which the gap is linear.
    fn assert_stopped(&self, forge: impl Fn(Fp) -> (Instance<Fp>, Fp, Proof<Fp>)) {
        let [at_zero, at_one] = [Fp::ZERO, Fp::ONE].map(|free| {
            let (instance, sum, proof) = forge(free);
            self.gap(&instance, sum, &proof)
        });
        let (instance, sum, proof) = forge(at_zero * (at_zero - at_one).invert().unwrap());
        let lie = instance.polynomial().sums_to(sum);
        assert_ne!(lie, instance.claim());
        instance
            .verify(&lie, &proof, &mut self.recording.replay())
            .unwrap();
        assert_refused(instance.verify(&lie, &proof, &mut transcript()), INVALID);
    }

    /// Also that the challenges move, which a forgery of several changes cannot show for each.
    fn assert_bound(&self, claim: &Claim<Fp>, proof: &Proof<Fp>) {
        let left = reduce(claim, proof, &mut transcript()).unwrap();
        assert_ne!(left.point().last(), self.recording.1.last());
    }
}

#[test]
fn a_prover_that_picks_any_message_last() {
    let run = Run::new();
    for element in 0..12 {
        let forged = |free| shifted(&run.proof, element, free);
        run.assert_stopped(|free| (run.instance.clone(), run.sum + Fp::ONE, forged(free)));
        run.assert_bound(&run.instance.claim(), &forged(Fp::ONE));
    }
}

#[test]
fn a_prover_that_picks_the_sum_last() {
    let run = Run::new();
    run.assert_stopped(|sum| (run.instance.clone(), sum, shifted(&run.proof, 0, Fp::ONE)));
    run.assert_bound(&run.instance.polynomial().sums_to(Fp::ONE), &run.proof);
}

#[test]
fn a_prover_that_picks_a_coefficient_or_a_coordinate_of_eq_last() {
    let run = Run::new();
    for part in 0..7 {
        let changed = |free| {
            let mut instance = run.instance.clone();
            match part {
                0..3 => instance.terms[part].0 = free,
                _ => instance.eq.as_mut().unwrap()[part - 3] = free,
            }
            instance
        };
        run.assert_stopped(|free| (changed(free), run.sum + Fp::ONE, run.proof.clone()));
        run.assert_bound(&changed(Fp::ZERO).polynomial().sums_to(run.sum), &run.proof);
    }
}

#[test]
fn a_prover_that_renames_columns_or_changes_the_context() {
    let run = Run::new();
    let mut renamed = run.instance.clone();
    renamed.terms[0].1 = vec![1, 0];
    run.assert_bound(&renamed.polynomial().sums_to(run.sum), &run.proof);

    let mut with_commitment = transcript();
    with_commitment.absorb_bytes(b"");
    for mut other in [Blake2bTranscript::new(b"other"), with_commitment] {
        let refused = run
            .instance
            .verify(&run.instance.claim(), &run.proof, &mut other);
        assert_refused(refused, INVALID);
    }
}

/// Draws its challenges as the verifier of a false claim does, and keeps up the lie.
#[test]
fn a_prover_that_carries_a_lie_through_every_round() {
    let Run { instance, sum, .. } = Run::new();
    let lie = instance.polynomial().sums_to(sum + Fp::ONE);
    let (mut challenges, mut proof) = (vec![Fp::ZERO; 5], None);
    // Each attempt settles one more round, since a round depends only on earlier challenges.
    for _ in 0..5 {
        let script = &mut Scripted(challenges);
        let proved = Prover::new().prove(&instance.claim(), instance.witness(), script);
        let mut recording = Recording::new();
        let _left = reduce(&lie, proof.insert(proved.unwrap().proof), &mut recording).unwrap();
        challenges = recording.1;
    }
    let proof = proof.unwrap();
    instance
        .verify(&instance.claim(), &proof, &mut Scripted(challenges))
        .unwrap();
    assert_refused(instance.verify(&lie, &proof, &mut transcript()), INVALID);
}

#[test]
fn a_prover_that_sends_another_degree_or_number_of_rounds() {
    let Run { instance, .. } = Run::new();
    for (rounds, degree, message) in [
        (4, 4, "expected 3 coefficients in a round, got 4"),
        (6, 2, "expected 3 coefficients in a round, got 2"),
        (3, 3, "expected 4 rounds, got 3"),
        (5, 3, "expected 4 rounds, got 5"),
        (0, 3, "expected 4 rounds, got 0"),
    ] {
        let mut bytes = [&b"sumcheck"[..], &[1, rounds, degree, 0, 0]].concat();
        bytes.resize(HEADER + 32 * usize::from(rounds * degree), 0);
        let proof = Proof::from_bytes(&bytes).unwrap();
        assert_refused(
            instance.verify(&instance.claim(), &proof, &mut transcript()),
            message,
        );
    }
}

#[test]
fn a_false_claim_with_no_rounds() {
    let instance = Instance::<Fp>::r1cs(2, 0, 0);
    let (mut claim, proved) = instance.reference();
    claim.sum += Fp::ONE;
    assert_refused(
        instance.verify(&claim, &proved.proof, &mut transcript()),
        INVALID,
    );
}

#[test]
fn wrong_evaluations() {
    let (claim, proved) = Instance::<Fp>::r1cs(3, 3, 0).reference();
    let left = || reduce(&claim, &proved.proof, &mut transcript()).unwrap();
    for column in 0..3 {
        let mut evaluations = proved.evaluations.clone();
        evaluations[column] += Fp::ONE;
        assert_refused(left().verify(&evaluations), INVALID);
    }
    assert_refused(
        left().verify(&proved.evaluations[1..]),
        "expected 3 evaluations, got 2",
    );
}

#[test]
fn both_sides_leave_their_transcripts_alike() {
    let instance = Instance::<Fp>::r1cs(4, 3, 1);
    let [mut ours, mut theirs] = [transcript(), transcript()];
    let proved = Prover::new().prove(&instance.claim(), instance.witness(), &mut ours);
    instance
        .verify(&instance.claim(), &proved.unwrap().proof, &mut theirs)
        .unwrap();
    let next: [Fp; 3] = [ours.challenge(), theirs.challenge(), theirs.challenge()];
    assert!(next[0] == next[1] && next[1] != next[2]);
}
