//! A change to anything in `tests/frozen` is a change of format, and needs a new version.

use fri::binary_fields::{BinaryField, Gf128, Gf256, Preon192, Preon320};
use fri::{Commitment, Hash, Parameters, Proof, Prover, Soundness};

use crate::{Opening, rng};

#[test]
fn frozen_openings_still_verify_and_are_still_made() {
    for (hash, frozen) in [
        (Hash::Blake3, &include_bytes!("../frozen/blake3-v1.bin")[..]),
        (Hash::Sha3, include_bytes!("../frozen/sha3-v1.bin")),
    ] {
        let builder = Parameters::<Preon192>::builder(40)
            .security_bits(8)
            .folding(2, 4)
            .last_length(2);
        let parameters = builder
            .cap_height(1)
            .hash(hash)
            .zero_knowledge(true)
            .build()
            .unwrap();
        let opening = Opening::new(&parameters, &[40, 9]);
        assert!([&opening.commitment[..], &opening.proof].concat() == frozen);
        assert_eq!(opening.verify(), Ok(()));
    }
}

#[test]
fn a_frozen_low_degree_test_without_zero_knowledge_still_verifies_and_is_still_made() {
    let builder = Parameters::builder(100).security_bits(8).last_length(2);
    let (parameters, rng) = (builder.build().unwrap(), &mut rng(0));
    let polynomial = Vec::from_iter((0..100).map(Gf256::from_u64));
    let (prover, transcript) = (Prover::new(&parameters), || parameters.transcript(b"test"));
    let committed = prover.commit(&[&polynomial], rng).unwrap();
    let proof = prover.prove(&committed, &mut transcript(), rng).unwrap();
    let made = [committed.commitment().to_bytes(), proof.to_bytes()];

    let stored = include_bytes!("../frozen/low-degree-v1.bin");
    assert!(made.concat() == stored);
    let (commitment, proof) = stored.split_at(made[0].len());
    let commitment = Commitment::from_bytes(&parameters, &[100], commitment).unwrap();
    assert_eq!(
        commitment.verify(&mut transcript(), &Proof::from_bytes(proof).unwrap()),
        Ok(())
    );
}

/// Proofs do not store it, so stored ones verify only while it is derived as it was.
#[test]
fn the_frozen_numbers_of_queries_are_still_derived() {
    /// A line for each size and blowup. A dash is a level that cannot be reached.
    fn table<F: BinaryField>() -> String {
        let mut text = String::new();
        for (log_bound, blowup) in [6, 12, 20]
            .into_iter()
            .flat_map(|k| [2, 8, 32].map(|b| (k, b)))
        {
            text += &format!("{} 2^{log_bound} x{blowup}:", F::NAME);
            for soundness in [Soundness::Proven, Soundness::Conjectured] {
                for bits in [80, 100, 128] {
                    let builder = Parameters::<F>::builder(1 << log_bound).blowup(blowup);
                    let built = builder.soundness(soundness).security_bits(bits).build();
                    text += &built.map_or(" -".into(), |built| format!(" {}", built.queries()));
                }
            }
            text += "\n";
        }
        text
    }
    let tables = [
        table::<Gf128>(),
        table::<Preon192>(),
        table::<Gf256>(),
        table::<Preon320>(),
    ];
    assert_eq!(tables.concat(), include_str!("../frozen/queries-v1.txt"));
}
