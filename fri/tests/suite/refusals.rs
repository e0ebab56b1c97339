//! Damaged proofs, other statements and bad calls.

use std::collections::HashSet;

use fri::binary_fields::{BinaryField, Gf256};
use fri::oracle::{self, Cap};
use fri::{
    Builder, Commitment, Error, Hash, HashTranscript, Parameters, Proof, Prover, Soundness,
    Transcript,
};

use crate::{Opening, random, rng};

type F = Gf256;

fn builder() -> Builder<F> {
    Parameters::builder(64)
        .security_bits(12)
        .folding(2, 4)
        .last_length(2)
        .cap_height(1)
        .zero_knowledge(true)
}

fn opening() -> Opening<F> {
    Opening::new(&builder().build().unwrap(), &[64, 10])
}

#[test]
fn no_cap_value_salt_path_or_last_coefficient_can_change() {
    let opening = opening();
    // Everything after the header is a multiple of 32 bytes long.
    for i in (0..13).chain((13..opening.proof.len()).step_by(31)) {
        assert!(
            opening.verify_after(|o| o.proof[i] ^= 1).is_err(),
            "proof byte {i}"
        );
    }
    for i in 0..opening.commitment.len() {
        assert!(
            opening.verify_after(|o| o.commitment[i] ^= 1).is_err(),
            "commitment byte {i}"
        );
    }
}

#[test]
fn truncated_and_padded_bytes() {
    let opening = opening();
    for length in (4..opening.proof.len())
        .step_by(61)
        .chain([opening.proof.len() - 1])
    {
        assert_eq!(
            opening.verify_after(|o| o.proof.truncate(length)),
            Err(Error::Truncated)
        );
    }
    assert_eq!(
        opening.verify_after(|o| _ = o.commitment.pop()),
        Err(Error::Truncated)
    );
    assert_eq!(
        opening.verify_after(|o| o.proof.extend([0; 32])),
        Err(Error::TrailingBytes { count: 32 })
    );
    assert_eq!(
        opening.verify_after(|o| o.commitment.push(0)),
        Err(Error::TrailingBytes { count: 1 })
    );
}

#[test]
fn other_kinds_and_versions() {
    let (opening, wrong_kind) = (
        opening(),
        Err(Error::WrongKind {
            expected: "a FRI proof",
        }),
    );
    assert_eq!(opening.verify_after(|o| o.proof.clear()), wrong_kind);
    assert_eq!(
        opening.verify_after(|o| o.proof = o.commitment.clone()),
        wrong_kind
    );
    assert_eq!(
        opening.verify_after(|o| o.proof[4] = 2),
        Err(Error::UnknownVersion { version: 2 })
    );
}

#[test]
fn other_statements() {
    let opening = opening();
    let changes: [fn(&mut Opening<F>); 6] = [
        |o| o.context = b"other",
        |o| o.bounds[1] = 9,
        |o| o.bounds.swap(0, 1),
        |o| o.points[1] += F::ONE,
        |o| o.values[3] += F::ONE,
        |o| o.values.swap(0, 1),
    ];
    for (i, change) in changes.into_iter().enumerate() {
        assert!(opening.verify_after(change).is_err(), "change {i}");
    }
    let error = Error::WrongLength {
        what: "values",
        expected: 4,
        actual: 3,
    };
    assert_eq!(opening.verify_after(|o| _ = o.values.pop()), Err(error));
    let in_domain = opening.verify_after(|o| o.points[1] = o.parameters.domain().point(5));
    assert_eq!(in_domain, Err(Error::PointInDomain { index: 1 }));
}

#[test]
fn weaker_parameters_than_the_verifiers() {
    let honest = opening();
    let weaker = [
        builder().security_bits(6),
        builder().soundness(Soundness::Conjectured),
        builder()
            .blowup(2)
            .security_bits(0)
            .queries(honest.parameters.queries()),
        builder().last_length(64),
        builder().zero_knowledge(false),
        builder().hash(Hash::Sha3),
    ];
    for builder in weaker {
        let mut weak = Opening::new(&builder.build().unwrap(), &honest.bounds);
        assert_eq!(
            honest.verify_after(|o| o.proof = weak.proof.clone()),
            Err(Error::OtherParameters { what: "proof" })
        );
        weak.parameters = honest.parameters.clone();
        assert_eq!(
            weak.verify(),
            Err(Error::OtherParameters { what: "commitment" })
        );
        // Claiming the verifier's parameters in the headers gains nothing.
        weak.proof[..13].copy_from_slice(&honest.proof[..13]);
        weak.commitment[..13].copy_from_slice(&honest.commitment[..13]);
        assert!(weak.verify().is_err());
    }
}

#[test]
fn bad_calls() {
    let parameters = builder().build().unwrap();
    let (prover, long) = (Prover::new(&parameters), random::<F>(65, 1));
    let cause = |error: Option<Error>| error.unwrap().to_string();
    let commit = |polynomials: &[&[F]]| prover.commit(polynomials, &mut rng(2));
    assert_eq!(
        cause(commit(&[&long]).err()),
        "a degree bound must be from 1 to 64, but is 65"
    );
    assert_eq!(
        cause(commit(&[&[]]).err()),
        "a degree bound must be from 1 to 64, but is 0"
    );
    assert_eq!(
        cause(commit(&[]).err()),
        "the number of polynomials must be from 1 to 1024, but is 0"
    );
    assert_eq!(
        cause(Cap::from_bytes(&parameters, 1, &[0; 32]).err()),
        "expected 64 bytes in a cap, but there are 32"
    );

    let (committed, transcript) = (commit(&[&long[..8]]).unwrap(), || {
        parameters.transcript(b"")
    });
    let many = prover.open(&committed, &[F::ZERO; 2049], &mut transcript(), &mut rng(3));
    assert_eq!(
        cause(many.err()),
        "the number of opened values must be from 0 to 2048, but is 2049"
    );
    let other = Prover::new(&builder().blowup(4).build().unwrap());
    let mixed = other.prove(&committed, &mut transcript(), &mut rng(4));
    assert_eq!(mixed, Err(Error::OtherParameters { what: "commitment" }));

    let oracle = prover.commit_oracle(&[&long[..8]], &mut rng(5)).unwrap();
    let proof = prover
        .prove_claims(&[&oracle], &[&long[..8]], &mut transcript())
        .unwrap();
    let verify = |columns: Vec<Vec<F>>| {
        oracle::verify_claims(
            &parameters,
            &[oracle.cap()],
            &[8],
            |_, _| columns,
            &mut transcript(),
            &proof,
        )
    };
    assert_eq!(
        cause(verify(vec![]).err()),
        "expected 1 derived columns, but there are 0"
    );
    assert!(matches!(
        verify(vec![vec![]]),
        Err(Error::WrongLength { actual: 0, .. })
    ));
}

/// The quotients would catch most changes by themselves, but not a prover who picks the statement
/// after seeing the challenges.
#[test]
fn the_first_challenge_depends_on_the_whole_statement() {
    struct First(HashTranscript, Option<F>);

    impl Transcript for First {
        fn absorb(&mut self, label: &'static str, bytes: &[u8]) {
            self.0.absorb(label, bytes);
        }

        fn squeeze(&mut self, label: &'static str, _: &mut [u8]) {
            self.1.get_or_insert(self.0.challenge(label));
        }
    }

    let changes: [fn(&mut Opening<F>); 8] = [
        |_| (),
        |o| o.bounds[1] -= 1,
        |o| o.points[1] += F::ONE,
        |o| o.values[3] += F::ONE,
        // The cap, a sample, and the mask's cap.
        |o| o.commitment[13] ^= 1,
        |o| o.commitment[13 + 64] ^= 1,
        |o| o.proof[13] ^= 1,
        |o| o.context = b"other",
    ];
    let challenges = changes.map(|change| {
        let mut o = opening();
        change(&mut o);
        let commitment = Commitment::from_bytes(&o.parameters, &o.bounds, &o.commitment).unwrap();
        let mut first = First(o.parameters.transcript(o.context), None);
        let _ = commitment.verify_opening(
            &o.points,
            &o.values,
            &mut first,
            &Proof::from_bytes(&o.proof).unwrap(),
        );
        first.1.unwrap()
    });
    assert_eq!(HashSet::from(challenges).len(), changes.len());
}

#[test]
fn counts_and_bounds_that_a_verifier_is_given_are_checked() {
    let Opening {
        parameters,
        commitment,
        proof,
        ..
    } = opening();
    let out_of_range = |error: Option<Error>| match error {
        Some(Error::OutOfRange { what, .. }) => what,
        other => panic!("{other:?}"),
    };
    let digests = vec![0; Cap::length(&parameters)];
    for polynomials in [0, 1025] {
        let cap = Cap::from_bytes(&parameters, polynomials, &digests);
        assert_eq!(out_of_range(cap.err()), "the number of polynomials");
    }
    for bound in [0, 65] {
        let commitment = Commitment::from_bytes(&parameters, &[bound, 1], &commitment);
        assert_eq!(out_of_range(commitment.err()), "a degree bound");
    }

    let (cap, proof) = (
        Cap::from_bytes(&parameters, 1, &digests).unwrap(),
        Proof::from_bytes(&proof).unwrap(),
    );
    let refusal = |caps: &[&Cap], bounds: &[usize]| {
        let transcript = &mut parameters.transcript(b"");
        out_of_range(
            oracle::verify_claims(
                &parameters,
                caps,
                bounds,
                |_, columns| columns,
                transcript,
                &proof,
            )
            .err(),
        )
    };
    assert_eq!(refusal(&[], &[64]), "the number of oracles");
    assert_eq!(refusal(&[&cap], &[]), "the number of claims");
    assert_eq!(refusal(&[&cap], &[65]), "a degree bound");

    let blinded = oracle::blind(&[F::ONE], parameters.domain(), usize::MAX, &mut rng(0));
    assert_eq!(out_of_range(blinded.err()), "the number of blinded points");
}
