//! Aurora's proofs, which are mostly parsed while they are verified.
#![no_main]

use std::sync::LazyLock;

use aurora::binary_fields::{BinaryField, Preon192};
use aurora::{Aurora, Builder, Proof, Settings};
use ctree_fuzz::{rng, seed};

const ROOT: Preon192 = Preon192::new([3, 1, 4]);

static SAMPLE: LazyLock<(Aurora<Preon192>, Vec<u8>)> = LazyLock::new(|| {
    let mut builder = Builder::new();
    let (square, root) = (builder.public(ROOT.square()), builder.private(ROOT));
    builder.enforce(root, root, square);
    let (r1cs, assignment) = builder.finish().unwrap();
    // Few queries keep the proof short enough to explore.
    let aurora = Aurora::with_settings(r1cs, &Settings::default().security_bits(8)).unwrap();
    let proof = aurora.prove(&assignment, b"", &mut rng()).unwrap();
    (aurora, proof.to_bytes())
});

libfuzzer_sys::fuzz_target!(init: seed!([&SAMPLE.1]), |bytes: &[u8]| {
    let (aurora, honest) = &*SAMPLE;
    if let Ok(proof) = Proof::from_bytes(bytes) {
        assert_eq!(proof.to_bytes(), bytes);
        let verdict = aurora.verify(&[ROOT.square()], b"", &proof);
        assert_eq!(verdict.is_ok(), bytes == honest);
    }
});
