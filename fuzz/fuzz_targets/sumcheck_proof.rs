//! Sum-check proofs, with and without a univariate skip.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::seed;
use halo2_zkfft::pasta::Fp;
use sumcheck::{Blake2bTranscript, Claim, Column, Error, Polynomial, Proof, Prover, Witness, skip};

const COLUMN: Column<'_, Fp> = Column::I64(&[3, 1, 4, 1, 5, 9, 2, 6]);
const WIDTH: usize = 4;

fn claim() -> Claim<Fp> {
    Polynomial::product(3, 2).unwrap().sums_to(Fp::from(173))
}

fn transcript() -> Blake2bTranscript {
    Blake2bTranscript::new(b"")
}

static SAMPLES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let (prover, witness) = (Prover::new(), || Witness::tables(&[COLUMN; 2]));
    let plain = prover.prove(&claim(), witness(), &mut transcript());
    let skipped = skip::prove(&prover, &claim(), WIDTH, witness(), &mut transcript());
    [plain.unwrap().proof, skipped.unwrap().proof].map(|proof| proof.to_bytes())
});

fn verify_plain(proof: &Proof<Fp>) -> Result<(), Error> {
    let left = sumcheck::reduce(&claim(), proof, &mut transcript())?;
    let value = COLUMN.evaluate(left.point())?;
    left.verify(&[value; 2])
}

fn verify_skipped(proof: &Proof<Fp>) -> Result<(), Error> {
    let left = skip::reduce(&claim(), WIDTH, proof, &mut transcript())?;
    let value = left.evaluate(COLUMN)?;
    left.verify(&[value; 2])
}

libfuzzer_sys::fuzz_target!(init: seed!(&*SAMPLES), |bytes: &[u8]| {
    if let Ok(proof) = Proof::from_bytes(bytes) {
        assert_eq!(proof.to_bytes(), bytes);
        assert_eq!(verify_plain(&proof).is_ok(), bytes == SAMPLES[0]);
        assert_eq!(verify_skipped(&proof).is_ok(), bytes == SAMPLES[1]);
    }
});
