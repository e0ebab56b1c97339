//! A FRI commitment followed by an opening, with each hash and with and without zero knowledge.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::{rng, seed};
use fri::binary_fields::{BinaryField, Preon192};
use fri::{Commitment, Error, Hash, Parameters, Proof, Prover};

const POINTS: [Preon192; 1] = [Preon192::new([3, 1, 4])];

struct Sample {
    parameters: Parameters<Preon192>,
    values: Vec<Preon192>,
    commitment_len: usize,
    bytes: Vec<u8>,
}

static SAMPLES: LazyLock<[Sample; 2]> = LazyLock::new(|| {
    [(Hash::Blake3, true), (Hash::Sha3, false)].map(|(hash, hiding)| {
        // Few queries keep the proof short enough to explore.
        let builder = Parameters::builder(64).security_bits(8).folding(2, 4);
        let builder = builder.last_length(2).hash(hash).zero_knowledge(hiding);
        let (parameters, rng) = (builder.build().unwrap(), &mut rng());
        let polynomial = Vec::from_iter((0..50).map(|_| Preon192::random(rng)));
        let (prover, mut transcript) = (Prover::new(&parameters), parameters.transcript(b""));
        let committed = prover.commit(&[&polynomial], rng).unwrap();
        let opened = prover.open(&committed, &POINTS, &mut transcript, rng);
        let (commitment, (values, proof)) = (committed.commitment().to_bytes(), opened.unwrap());
        Sample {
            parameters,
            values,
            commitment_len: commitment.len(),
            bytes: [commitment, proof.to_bytes()].concat(),
        }
    })
});

fn verify(sample: &Sample, bytes: &[u8]) -> Result<(), Error> {
    let (start, rest) = bytes.split_at(sample.commitment_len.min(bytes.len()));
    let commitment = Commitment::from_bytes(&sample.parameters, &[50], start)?;
    assert_eq!(commitment.to_bytes(), start);
    let (proof, mut transcript) = (Proof::from_bytes(rest)?, sample.parameters.transcript(b""));
    assert!(commitment.verify(&mut transcript.clone(), &proof).is_err());
    commitment.verify_opening(&POINTS, &sample.values, &mut transcript, &proof)
}

libfuzzer_sys::fuzz_target!(init: seed!(SAMPLES.iter().map(|s| &s.bytes)), |bytes: &[u8]| {
    for sample in &*SAMPLES {
        assert_eq!(verify(sample, bytes).is_ok(), bytes == sample.bytes);
    }
});
