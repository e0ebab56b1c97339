//! Proofs of the two systems, side by side.

use super::*;

#[test]
fn one_batch_takes_both_and_finds_one_nullifier() {
    let context = Context::new(MESSAGE).in_scope(b"poll");
    let root = DEPTH_3[0].tree.root();
    let [honest, forged] = [MEMBER, OUTSIDER].map(|signer| {
        DEPTH_3.each_ref().map(|s| {
            let mut witness = s.witness(signer);
            witness.points.nullifier = crate::nullifier::Scope::new(b"poll")
                .nullifier(&key(signer))
                .ok();
            s.forge_in(context, witness, &key(signer), None)
        })
    });
    assert_eq!(honest.each_ref().map(Proof::system), SYSTEMS);
    let batch = [&forged[1], &honest[0], &honest[1], &forged[0], &honest[0]];
    let own = key::<Vesta>(MEMBER).nullifier(b"poll").ok();
    // Each verifier derives the other system's keys by itself.
    for s in &*DEPTH_3 {
        let verdicts = s
            .verifier
            .verify_batch(&batch.map(|proof| (&root, context, proof)));
        let nullifiers = verdicts
            .into_iter()
            .map(|verdict| verdict.ok()?.nullifier());
        assert!(nullifiers.eq([None, own, own, None, own]));
    }
}

#[test]
fn a_proof_is_none_of_the_other_system_even_if_signed() {
    let [first, second] = &*DEPTH_3;
    for (s, other) in [(first, second), (second, first)] {
        let mut proof = s.honest();
        proof.version = Version::of(other.system, MESSAGE.into());
        assert_eq!(s.verdict(&proof), Some(WRONG_STATEMENT));
        other.reseal(&mut proof, &s.tree.root(), MESSAGE);
        assert_eq!(s.verdict(&proof), Some(NOT_IN_TREE));
    }
}

/// Even with a generator that repeats, or the two proofs could be linked.
#[test]
fn the_systems_blind_a_path_differently() {
    let [first, second] = DEPTH_3.each_ref().map(|s| {
        s.prover
            .prove(&s.path, &key(MEMBER), MESSAGE, rng(0))
            .unwrap()
    });
    assert_ne!(first.points.leaf, second.points.leaf);
}
