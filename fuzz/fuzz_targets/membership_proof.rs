//! Membership proofs and proofs of possession.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::membership::{keys, members, shape};
use ctree_fuzz::{rng, seed};
use curve_trees::{
    Context, Leaf, Opening, Possession, Proof, Prover, PublicKey, Root, Tree, Verifier,
};

struct Sample {
    verifier: Verifier,
    root: Root,
    member: PublicKey,
    proof: Vec<u8>,
    possession: Vec<u8>,
}

fn context() -> Context<'static> {
    Context::new(b"message").in_scope(b"scope")
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let (key, tree) = (&keys()[4], Tree::new(shape(), &members()).unwrap());
    let (prover, member) = (Prover::new(shape()).unwrap(), key.public_key());
    let proof = prover.prove(&tree.path(&member).unwrap(), key, context(), rng());
    Sample {
        verifier: prover.verifier(),
        root: tree.root(),
        member,
        proof: proof.unwrap().to_bytes(),
        possession: key.prove_possession(b"issuer").to_bytes(),
    }
});

libfuzzer_sys::fuzz_target!(init: seed!([&SAMPLE.proof, &SAMPLE.possession]), |bytes: &[u8]| {
    if let Ok(proof) = Proof::from_bytes(bytes) {
        assert_eq!(proof.to_bytes(), bytes);
        let verdict = SAMPLE.verifier.verify(&SAMPLE.root, context(), &proof);
        assert_eq!(verdict.is_ok(), bytes == SAMPLE.proof);
        let precheck = proof.precheck(&SAMPLE.root, context());
        assert_eq!(precheck.is_ok(), bytes == SAMPLE.proof);
    }
    if let Ok(possession) = Possession::from_bytes(bytes) {
        assert_eq!(possession.to_bytes(), bytes);
        let leaf = Leaf::issue_blinded(&SAMPLE.member, &possession, b"issuer", &Opening::new(&[], rng()));
        assert_eq!(leaf.is_ok(), bytes == SAMPLE.possession);
    }
});
