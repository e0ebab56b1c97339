//! True statements pass, in every shape.

use fri::additive_fft::{Algorithm, CantorTables, Domain, GaoMateerTables, Plan};
use fri::binary_fields::*;
use fri::{Hash, Parameters, Prover, oracle};

use crate::{Opening, horner, random, rng};

fn field_opens<F: BinaryField>(bits: u32) {
    let parameters = Parameters::<F>::builder(600)
        .security_bits(bits)
        .last_length(16)
        .build()
        .unwrap();
    assert_eq!(Opening::new(&parameters, &[600, 1, 77]).verify(), Ok(()));
}

#[test]
fn every_field() {
    field_opens::<Gf128>(80);
    field_opens::<Gf192>(128);
    field_opens::<Gf256>(128);
    field_opens::<Preon192>(128);
    field_opens::<Preon256>(128);
    field_opens::<Preon320>(128);
}

#[test]
fn mixed_sizes_rates_and_folds() {
    let mut turn = 0;
    for bound in [1usize, 2, 3, 17, 100, 256, 1000] {
        for [first, later] in [[2, 2], [4, 16], [8, 4], [16, 8]] {
            for blowup in [2, 3, 32] {
                turn += 1;
                let builder = Parameters::<Gf256>::builder(bound)
                    .security_bits(30)
                    .blowup(blowup)
                    .folding(first, later)
                    .last_length([1, 5, 64, 1, 2][turn % 5])
                    .cap_height([0, 1, 3, 12, 0, 2, 5][turn % 7])
                    .hash([Hash::Blake3, Hash::Sha3][turn % 2])
                    .zero_knowledge(turn % 11 < 5);
                let opening = Opening::new(&builder.build().unwrap(), &[bound, bound.div_ceil(3)]);
                assert_eq!(opening.verify(), Ok(()), "{builder:?}");
            }
        }
    }
}

#[test]
fn a_general_basis() {
    let domain = Domain::new(&random::<Gf256>(11, 1), random(1, 2)[0]).unwrap();
    let parameters = Parameters::builder(300)
        .domain(domain)
        .last_length(4)
        .build()
        .unwrap();
    assert_eq!(Opening::new(&parameters, &[300, 299]).verify(), Ok(()));
}

#[test]
fn the_l3_shape_is_proved_at_128_bits_in_under_150_kb() {
    let parameters = Parameters::l3().build().unwrap();
    let (prover, transcript) = (Prover::new(&parameters), || parameters.transcript(b"L3"));
    let committed = prover.commit(&[&random(1 << 12, 3)], &mut rng(4)).unwrap();
    let proof = prover
        .prove(&committed, &mut transcript(), &mut rng(5))
        .unwrap();
    assert_eq!(
        committed.commitment().verify(&mut transcript(), &proof),
        Ok(())
    );
    assert!(proof.to_bytes().len() < 150_000);
    // A test is not an opening, even at no points.
    assert!(
        committed
            .commitment()
            .verify_opening(&[], &[], &mut transcript(), &proof)
            .is_err()
    );
}

#[test]
fn every_fft_gives_the_same_commitment() {
    let (parameters, polynomial) = (
        Parameters::<Gf256>::builder(100).build().unwrap(),
        random(90, 6),
    );
    let commit = |prover: Prover<_>| {
        prover
            .commit(&[&polynomial], &mut rng(7))
            .unwrap()
            .commitment()
            .to_bytes()
    };
    for algorithm in [
        Algorithm::Cantor(CantorTables::Special),
        Algorithm::GaoMateer(GaoMateerTables::Level2),
    ] {
        assert_eq!(
            commit(Prover::with_algorithm(&parameters, algorithm).unwrap()),
            commit(Prover::new(&parameters))
        );
    }
}

#[test]
fn zero_knowledge_salts_the_commitment_and_masks_each_proof() {
    for hiding in [false, true] {
        let builder = Parameters::<Gf256>::builder(64)
            .zero_knowledge(hiding)
            .cap_height(0);
        let (parameters, zeros) = (builder.build().unwrap(), [Gf256::ZERO; 64]);
        let prover = Prover::new(&parameters);
        let [first, second] = [1, 2].map(|seed| prover.commit(&[&zeros], &mut rng(seed)).unwrap());
        assert_eq!(
            first.commitment().to_bytes() != second.commitment().to_bytes(),
            hiding
        );

        let proof = prover
            .prove(&first, &mut parameters.transcript(b""), &mut rng(3))
            .unwrap();
        assert_eq!(
            first
                .commitment()
                .verify(&mut parameters.transcript(b""), &proof),
            Ok(())
        );
        // After the header and any mask's cap come the 8 folded coefficients.
        let bytes = proof.to_bytes();
        let last = bytes[13 + 32 * usize::from(hiding)..].chunks(32).take(8);
        assert_eq!(
            last.filter(|&coefficient| coefficient != [0; 32]).count(),
            8 * usize::from(hiding)
        );
    }
}

#[test]
fn blinding_keeps_the_values_on_its_domain_only() {
    let (kept, polynomial) = (Domain::<Gf256>::cantor(4).unwrap(), random(16, 8));
    let blinded = oracle::blind(&polynomial, &kept, 5, &mut rng(9)).unwrap();
    assert_eq!(blinded.len(), 21);
    for (x, value) in kept
        .points()
        .unwrap()
        .into_iter()
        .zip(Plan::new(&kept).evaluate(&polynomial).unwrap())
    {
        assert_eq!(horner(&blinded, x), value);
    }
    let elsewhere = random(1, 10)[0];
    assert_ne!(horner(&blinded, elsewhere), horner(&polynomial, elsewhere));
}
