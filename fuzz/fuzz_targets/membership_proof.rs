//! Membership proofs and proofs of possession.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::membership::{keys, members, shape};
use ctree_fuzz::{rng, seed};
use curve_trees::{
    Context, Leaf, Opening, Possession, Proof, Prover, PublicKey, Root, System, Tree, Verifier,
};

struct Sample {
    verifier: Verifier,
    root: Root,
    member: PublicKey,
    proofs: [Vec<u8>; 2],
    possession: Vec<u8>,
}

fn context() -> Context<'static> {
    Context::new(b"message").in_scope(b"scope")
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let (key, tree) = (&keys()[4], Tree::new(shape(), &members()).unwrap());
    let member = key.public_key();
    let prove = |system| {
        let prover = Prover::with_system(shape(), system).unwrap();
        let proof = prover.prove(&tree.path(&member).unwrap(), key, context(), rng());
        proof.unwrap().to_bytes()
    };
    Sample {
        verifier: Verifier::new(shape()).unwrap(),
        root: tree.root(),
        member,
        proofs: [System::SumCheck, System::ZkFft].map(prove),
        possession: key.prove_possession(b"issuer").to_bytes(),
    }
});

libfuzzer_sys::fuzz_target!(init: seed!(SAMPLE.proofs.iter().chain([&SAMPLE.possession])), |bytes: &[u8]| {
    if let Ok(proof) = Proof::from_bytes(bytes) {
        assert_eq!(proof.to_bytes(), bytes);
        let is_honest = SAMPLE.proofs.iter().any(|honest| honest == bytes);
        let verdict = SAMPLE.verifier.verify(&SAMPLE.root, context(), &proof);
        assert_eq!(verdict.is_ok(), is_honest);
        let precheck = proof.precheck(&SAMPLE.root, context());
        assert_eq!(precheck.is_ok(), is_honest);
    }
    if let Ok(possession) = Possession::from_bytes(bytes) {
        assert_eq!(possession.to_bytes(), bytes);
        let leaf = Leaf::issue_blinded(&SAMPLE.member, &possession, b"issuer", &Opening::new(&[], rng()));
        assert_eq!(leaf.is_ok(), bytes == SAMPLE.possession);
    }
});
