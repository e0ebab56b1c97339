//! An opening's stored forms.

use ff::PrimeField;
use halo2_zkfft::pasta::{EqAffine, Fp, Fq};

use super::*;

const FROZEN: &str = include_str!("../frozen/opening.txt");
/// Where the count starts, after the frame.
const COUNT: usize = 13;

fn frozen_bytes() -> Vec<u8> {
    hex::decode(FROZEN.trim().strip_prefix("zkfft_opening_").unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn assert_same<F: Field>(first: &Opening<F>, second: &Opening<F>) {
    assert_eq!(first.values(), second.values());
    assert_eq!(first.blind(), second.blind());
}

#[test]
fn the_frozen_opening_still_opens() {
    let expected = Opening::with_blind(&[Fp::from(1984), Fp::ZERO, -Fp::ONE], Fp::from(7));
    assert_same(&FROZEN.parse().unwrap(), &expected);
    assert_eq!(*expected.to_secret_text().unwrap(), FROZEN.trim());
    assert_eq!(*expected.to_secret_bytes().unwrap(), frozen_bytes());
}

#[test]
fn a_seed_keeps_giving_the_same_blind() {
    let opening = Opening::new(&[Fp::ONE], rng(7));
    assert_eq!(opening.blind(), Fp::random(&mut rng(7)));
}

#[test]
fn openings_of_any_length_come_back_on_both_curves() {
    fn check<F: PrimeField>(len: usize) {
        let opening = Opening::<F>::new(&random_vector(len, &mut rng(1)), rng(2));
        let bytes = opening.to_secret_bytes().unwrap();
        let text = opening.to_secret_text().unwrap();
        assert_same(&Opening::from_secret_bytes(&bytes).unwrap(), &opening);
        assert_same(&text.parse().unwrap(), &opening);
        assert_same(&format!(" {}\r\n", *text).parse().unwrap(), &opening);
        // A buffer that had grown would have left a copy unwiped.
        assert_eq!(bytes.capacity(), bytes.len());
        assert_eq!(text.capacity(), text.len());
    }
    for len in [0, 1, 300] {
        check::<Fp>(len);
        check::<Fq>(len);
    }
}

#[test]
fn no_damage_passes_and_no_error_quotes_the_secret() {
    let marked = Fp::from_u128(u128::from_le_bytes(*b"SECRETSECRETSECR"));
    let opening = Opening::with_blind(&[marked; 9], marked);
    let bytes = opening.to_secret_bytes().unwrap();
    let refuse = |bytes: &[u8]| {
        let error = Opening::<Fp>::from_secret_bytes(bytes).unwrap_err();
        let others = [
            Commitment::<EqAffine>::from_bytes(bytes).err(),
            Proof::<EqAffine>::from_bytes(bytes).err(),
        ];
        let said = format!("{error} {error:?} {others:?}");
        assert!(!said.contains("SECR"), "{said}");
    };
    for i in 0..bytes.len() {
        refuse(&bytes[..i]);
        refuse(&[&bytes[..i], &bytes[i + 1..]].concat());
        for bit in 0..8 {
            let mut changed = bytes.to_vec();
            changed[i] ^= 1 << bit;
            refuse(&changed);
        }
    }
    assert_eq!(format!("{opening:?}"), "Opening { len: 9, .. }");
}

#[test]
fn errors_in_bytes_name_their_cause() {
    let refusal = |edit: &dyn Fn(&mut Vec<u8>), cause: &str| {
        let mut bytes = frozen_bytes();
        edit(&mut bytes);
        let message = format!("not a valid opening: {cause}");
        assert_error(Opening::<Fp>::from_secret_bytes(&bytes), &message);
    };
    let claim = |count: u32| {
        move |bytes: &mut Vec<u8>| bytes[COUNT..][..4].copy_from_slice(&count.to_le_bytes())
    };
    refusal(&|b| b[5] = b'C', "it is a commitment");
    refusal(
        &|b| b[6] = 2,
        "it has format version 2, and only 1 is known",
    );
    refusal(&claim(1 << 28), "it is cut short");
    refusal(
        &claim((1 << 28) + 1),
        "it claims more than 268435456 values",
    );
    refusal(&|b| b.push(0), "1 bytes follow its end");
    refusal(&|b| b[50] ^= 1, "its checksum is wrong, so it is damaged");
    assert_error(
        FROZEN.parse::<Opening<Fq>>(),
        "not a valid opening: its curve is not pallas",
    );
    assert_error(
        Proof::<EqAffine>::from_bytes(&frozen_bytes()),
        "not a valid zkFFT proof: it is a secret opening",
    );
}

#[test]
fn a_right_checksum_does_not_excuse_a_scalar_out_of_range() {
    let mut bytes = frozen_bytes();
    bytes.truncate(bytes.len() - 32);
    *bytes.last_mut().unwrap() = 0xff;
    let mut params = blake2b_simd::Params::new();
    let mut state = params
        .hash_length(32)
        .personal(b"zkFFT-Digest-v1")
        .to_state();
    for part in [b"checksum", &bytes[..]] {
        state
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
    }
    bytes.extend(state.finalize().as_bytes());
    assert_error(
        Opening::<Fp>::from_secret_bytes(&bytes),
        "not a valid opening: a scalar is out of range",
    );
}

#[test]
fn errors_in_text_name_their_cause() {
    let text = FROZEN.trim();
    for (wrong, cause) in [
        (&text[1..], "it does not start with \"zkfft_opening_\""),
        (&text[..text.len() - 1], "it has an odd number of digits"),
        (&text[..text.len() - 2], "it is cut short"),
        (
            &format!("{text}é"),
            "a character is not a lower-case hex digit",
        ),
    ] {
        let message = format!("not a valid opening: {cause}");
        assert_error(wrong.parse::<Opening<Fp>>(), &message);
    }
}
