use halo2_zkfft::pasta::{EpAffine, EqAffine};

use super::mipa::Case;
use super::*;

fn frozen(text: &str) -> Vec<u8> {
    hex::decode(text.trim()).unwrap()
}

fn frozen_proof() -> Vec<u8> {
    frozen(include_str!("../frozen/fft-proof.hex"))
}

fn frozen_statement() -> [Pair<Commitment<EqAffine>>; 1] {
    let commitment = |text| Commitment::from_bytes(&frozen(text)).unwrap();
    [Pair {
        coefficients: commitment(include_str!("../frozen/coefficients.hex")),
        values: commitment(include_str!("../frozen/values.hex")),
    }]
}

#[test]
fn frozen_samples_still_mean_the_same() {
    let setup = Setup::<EqAffine>::fft(2);
    assert_eq!(setup.instance(1, 7).statement, frozen_statement());
    let proof = Proof::from_bytes(&frozen_proof()).unwrap();
    setup.verify(&frozen_statement(), &proof).unwrap();
    assert_eq!(proof.to_bytes(), frozen_proof());
    let values = frozen(include_str!("../frozen/values.hex"));
    assert_eq!(frozen_statement()[0].values.to_bytes(), values);
}

#[test]
fn frozen_proofs_verify() {
    let relations = [
        (
            Setup::<EqAffine>::fft(2),
            include_str!("../frozen/fft-proof.hex"),
        ),
        (
            Setup::coset(2, 1),
            include_str!("../frozen/coset-proof.hex"),
        ),
        (
            Setup::matrix(2, 3),
            include_str!("../frozen/matrix-proof.hex"),
        ),
        (
            Setup::fft(2).with_values(Setup::own_blinding_base),
            include_str!("../frozen/own-blinding-base-proof.hex"),
        ),
    ];
    for (setup, text) in relations {
        let proof = Proof::from_bytes(&frozen(text)).unwrap();
        (setup.verify(&setup.instance(1, 7).statement, &proof)).unwrap();
    }
    for (public, text) in [
        (false, include_str!("../frozen/mipa-committed-proof.hex")),
        (true, include_str!("../frozen/mipa-public-proof.hex")),
    ] {
        let proof = Proof::from_bytes(&frozen(text)).unwrap();
        Case::<EpAffine>::new(3, 2, public).verify(&proof).unwrap();
    }
}

/// No verifier notices a lost blind. The last scalar depends on them all, so this does. If a prover
/// changes on purpose, pin its new scalar.
#[test]
fn seeded_proofs_end_as_pinned() {
    let setups = [
        Setup::<EqAffine>::fft(2),
        Setup::matrix(2, 3),
        Setup::fft(2).with_values(Setup::own_blinding_base),
    ];
    let relations = setups.map(|setup| setup.prove(&setup.instance(1, 7)).unwrap());
    let mipa = Case::<EqAffine>::new(3, 2, true).prove(0).unwrap();
    let ending = |proof: &Proof<_>| hex::encode(proof.to_bytes().last_chunk::<32>().unwrap());
    assert_eq!(
        Vec::from_iter(relations.iter().chain([&mipa]).map(ending)),
        [
            "892dc6b6dfa6ec75c5929137e64ac1150bc5f01bdb8b3707991a15b064bf2407",
            "7a0a8be13057464d6df6137b84607170ab3cf218cb78213f53f07c298ae30328",
            "68f095feba646a76348adb7fe0ef508d79aac0295742940deca2c1e71621503f",
            "bff74aece6990d7c8c04c6c65a8847147279ee02c26c4a287d36b2d9848b5a16"
        ]
    );
}

#[test]
fn no_changed_or_shortened_proof_passes() {
    fn check(proof: Proof<EqAffine>, verify: impl Fn(&Proof<EqAffine>) -> Result<(), Error>) {
        verify(&proof).unwrap();
        let bytes = proof.to_bytes();
        for i in 0..bytes.len() {
            assert!(Proof::<EqAffine>::from_bytes(&bytes[..i]).is_err());
            for bit in [0x01, 0x80] {
                let mut changed = bytes.clone();
                changed[i] ^= bit;
                let verdict = Proof::from_bytes(&changed).and_then(|proof| verify(&proof));
                assert!(verdict.is_err(), "byte {i}");
            }
        }
    }
    for setup in [Setup::fft(2), Setup::matrix(2, 3)] {
        let instance = setup.instance(1, 1);
        check(setup.prove(&instance).unwrap(), |proof| {
            setup.verify(&instance.statement, proof)
        });
    }
    let case = Case::new(3, 2, true);
    check(case.prove(0).unwrap(), |proof| case.verify(proof));
}

#[test]
fn decoding_errors_name_their_cause() {
    let refusal = |edit: &dyn Fn(&mut Vec<u8>), cause: &str| {
        let mut bytes = frozen_proof();
        edit(&mut bytes);
        let message = format!("not a valid zkFFT proof: {cause}");
        assert_error(Proof::<EqAffine>::from_bytes(&bytes), &message);
    };
    refusal(&|b| b.clear(), "it does not start with \"zkFFT\"");
    refusal(&|b| b[5] = b'C', "it is a commitment");
    refusal(
        &|b| b[6] = 2,
        "it has format version 2, and only 1 is known",
    );
    refusal(&|b| b[8] = 0x1b, "its curve is \"\\x1besta\", not vesta");
    refusal(&|b| b[14] = 1, "it claims 261 points, and the limit is 58");
    refusal(&|b| b[17..49].fill(0xff), "a point is not on the curve");
    refusal(
        &|b| *b.last_mut().unwrap() = 0xff,
        "a scalar is out of range",
    );
    refusal(&|b| b.truncate(100), "it is cut short");
    refusal(&|b| b.extend([0; 3]), "3 bytes follow its end");
    let longer = [frozen_statement()[0].values.to_bytes(), vec![0; 2]].concat();
    assert_error(
        Commitment::<EqAffine>::from_bytes(&longer),
        "not a valid commitment: 2 bytes follow its end",
    );
    assert_error(
        Commitment::<EpAffine>::from_bytes(&frozen_statement()[0].values.to_bytes()),
        "not a valid commitment: its curve is \"vesta\", not pallas",
    );
}
