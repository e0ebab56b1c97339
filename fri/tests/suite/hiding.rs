//! Hiding openings as their users call them. That they hide is tested in `src/extraction`.

use fri::additive_fft::Domain;
use fri::binary_fields::{BinaryField, Gf128, Gf256, Preon192};
use fri::hiding::{Commitment, Scheme};
use fri::{Builder, Error, Hash, Parameters, Proof};

use crate::{horner, random, rng};

type F = Gf256;

fn builder(coefficients: usize) -> Builder<F> {
    Parameters::builder(coefficients)
        .security_bits(12)
        .cap_height(1)
}

fn parties<F: BinaryField>(count: u64) -> Vec<F> {
    (1..=count).map(F::from_u64).collect()
}

fn deals<F: BinaryField>(scheme: &Scheme<F>, coefficients: usize) {
    let secret = random(coefficients, 1);
    let (commitment, shares) = scheme.deal(&secret, &parties(2), b"", &mut rng(2)).unwrap();
    let commitment = Commitment::from_bytes(scheme, &commitment.to_bytes()).unwrap();
    assert_eq!(shares.len(), 2);
    for (party, (value, proof)) in parties(2).into_iter().zip(shares) {
        assert_eq!(value, horner(&secret, party));
        let proof = Proof::from_bytes(&proof.to_bytes()).unwrap();
        assert_eq!(
            commitment.verify_opening(&[party], &[value], b"", &proof),
            Ok(())
        );
    }
}

#[test]
fn every_share_verifies_in_every_shape() {
    let general = Domain::new(&random::<F>(9, 3), random(1, 4)[0]).unwrap();
    for (coefficients, builder) in [
        (1, builder(1)),
        (2, builder(2).folding(16, 2).last_length(1)),
        (5, builder(5).domain(general).hash(Hash::Sha3)),
        (600, builder(600).blowup(2)),
    ] {
        deals(&builder.build_hiding(2).unwrap(), coefficients);
    }
    let scheme = Parameters::<Preon192>::builder(3).build_hiding(2).unwrap();
    assert_eq!(scheme.parameters().security().proven_bits, 128.0);
    deals(&scheme, 3);
}

#[test]
fn the_highest_level_that_a_small_field_sets_up_also_deals() {
    let scheme = |bits| {
        Parameters::<Gf128>::builder(3)
            .security_bits(bits)
            .build_hiding(2)
    };
    deals(
        &(100..=128)
            .rev()
            .find_map(|bits| scheme(bits).ok())
            .unwrap(),
        3,
    );
}

#[test]
fn an_opening_has_any_number_of_points_and_the_budget_is_enforced() {
    let secret = random(3, 1);
    let scheme = builder(3).build_hiding(2).unwrap();
    let mut committed = scheme.commit(&secret, &mut rng(2)).unwrap();
    let in_domain = [F::ONE, scheme.parameters().domain().point(5)];
    for points in [vec![], [vec![F::ZERO], parties(5)].concat()] {
        // A refusal spends nothing.
        let refusal = committed.open(&in_domain, b"", &mut rng(3));
        assert_eq!(refusal, Err(Error::PointInDomain { index: 1 }));

        let (values, proof) = committed.open(&points, b"", &mut rng(3)).unwrap();
        assert!(
            values
                .iter()
                .copied()
                .eq(points.iter().map(|&z| horner(&secret, z)))
        );
        let verdict = committed
            .commitment()
            .verify_opening(&points, &values, b"", &proof);
        assert_eq!(verdict, Ok(()));
    }
    let refusal = committed.open(&[F::ONE], b"", &mut rng(3));
    assert_eq!(refusal, Err(Error::OpeningsSpent { budget: 2 }));
    assert!(!format!("{committed:?}").contains(&format!("{:?}", secret[0])));
}

#[test]
fn bad_calls() {
    let cause = |error: Option<Error>| error.unwrap().to_string();
    for openings in [0, usize::MAX] {
        assert_eq!(
            cause(builder(3).build_hiding(openings).err()),
            format!("the number of openings must be from 1 to 65536, but is {openings}")
        );
    }
    for coefficients in [0, usize::MAX] {
        let refusal = builder(coefficients).build_hiding(1);
        assert!(cause(refusal.err()).starts_with("the degree bound must be from 1 to"));
    }
    let with_zero = builder(3).domain(Domain::cantor(9).unwrap());
    assert_eq!(with_zero.build_hiding(1).err(), Some(Error::ZeroInDomain));

    let scheme = builder(3).build_hiding(2).unwrap();
    let deal = |coefficients, points: &[F]| {
        let secret = random(coefficients, 1);
        scheme.deal(&secret, points, b"", &mut rng(2)).err()
    };
    assert_eq!(
        cause(deal(2, &parties(2))),
        "expected 3 coefficients, but there are 2"
    );
    assert_eq!(
        cause(deal(3, &parties(3))),
        "the number of shares must be from 0 to 2, but is 3"
    );
    assert_eq!(
        deal(3, &[F::ONE, F::ZERO]),
        Some(Error::ShareAtZero { index: 1 })
    );
    let in_domain = scheme.parameters().domain().point(0);
    assert_eq!(
        deal(3, &[F::ONE, in_domain]),
        Some(Error::PointInDomain { index: 1 })
    );

    let mut committed = scheme.commit(&random(3, 1), &mut rng(2)).unwrap();
    assert_eq!(
        cause(committed.open(&parties(1025), b"", &mut rng(3)).err()),
        "the number of points must be from 0 to 1024, but is 1025"
    );
}

#[test]
fn damage_other_statements_and_other_schemes_are_refused() {
    let scheme = builder(3).build_hiding(1).unwrap();
    let (commitment, shares) = scheme
        .deal(&random(3, 1), &[F::ONE], b"", &mut rng(2))
        .unwrap();
    let (value, proof) = &shares[0];
    let check = |points: &[F], values: &[F], context: &[u8]| {
        commitment.verify_opening(points, values, context, proof)
    };
    assert!(check(&[F::ONE], &[*value], b"other").is_err());
    assert!(check(&[F::ZERO], &[*value], b"").is_err());
    assert!(check(&[F::ONE], &[*value + F::ONE], b"").is_err());
    assert!(matches!(
        check(&[F::ONE], &[], b""),
        Err(Error::WrongLength { .. })
    ));
    let in_domain = scheme.parameters().domain().point(0);
    assert_eq!(
        check(&[in_domain], &[*value], b""),
        Err(Error::PointInDomain { index: 0 })
    );

    let commitment = commitment.to_bytes();
    let bytes = [&commitment[..], &proof.to_bytes()].concat();
    let verify = |scheme: &Scheme<F>, bytes: &[u8]| {
        let (commitment, proof) = bytes.split_at(commitment.len().min(bytes.len()));
        let commitment = Commitment::from_bytes(scheme, commitment)?;
        commitment.verify_opening(&[F::ONE], &[*value], b"", &Proof::from_bytes(proof)?)
    };
    assert_eq!(verify(&scheme, &bytes), Ok(()));
    for i in (0..commitment.len() + 13).chain((0..bytes.len()).step_by(31)) {
        let mut changed = bytes.clone();
        changed[i] ^= 1;
        assert!(verify(&scheme, &changed).is_err(), "byte {i} changed");
        assert!(verify(&scheme, &bytes[..i]).is_err(), "cut at {i}");
    }
    let padded = [&bytes[..], &[0]].concat();
    assert_eq!(
        verify(&scheme, &padded),
        Err(Error::TrailingBytes { count: 1 })
    );

    for other in [builder(2).build_hiding(1), builder(3).build_hiding(2)] {
        let verdict = verify(&other.unwrap(), &bytes);
        assert_eq!(verdict, Err(Error::OtherParameters { what: "commitment" }));
    }
    let plain = fri::Commitment::from_bytes(scheme.parameters(), &[3], &commitment);
    assert!(matches!(plain, Err(Error::WrongKind { .. })));
}
