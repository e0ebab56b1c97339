//! The same circuit on every curve, against frozen keys and proofs.

use curve_cycles::{ed25519, helios, secp256k1, secq256k1, selene};

use super::*;
use crate::pasta::EpAffine;

/// A line for each curve: its name, its key's digest and a proof of two circuits, in hex.
const FROZEN: &str = include_str!("frozen/proofs.txt");

fn check<C: Curve>() {
    let circuits = [sample::<C::Scalar>(), Product::new([1, 0, 4, 9])];
    let (pk, public) = (keys::<C>(&circuits[0]), Public::of(&circuits));
    let proof = prove(&pk, &circuits).unwrap();
    let line = [
        C::curve_name(),
        &hex::encode(pk.vk.digest()),
        &hex::encode(&proof),
    ]
    .join(" ");
    assert!(FROZEN.lines().any(|frozen| frozen == line), "{line}");
    assert_eq!(proof.len(), pk.vk.proof_len(2));

    let mut file = Vec::new();
    pk.vk.write(&mut file).unwrap();
    let vk = VerifyingKey::<C>::read(&file[..]).unwrap();
    assert!(public.accepts(&vk, &proof));
    // Where the signs are packed at the end, these are a sign and a spare bit.
    for bit in [1, 0x80] {
        let mut changed = proof.clone();
        *changed.last_mut().unwrap() ^= bit;
        assert!(!public.accepts(&vk, &changed));
    }
    let commitment = public.commitments[0];
    assert_eq!(
        Commitment::from_bytes(&commitment.to_bytes()).unwrap(),
        commitment
    );

    let mut wrong = sample::<C::Scalar>();
    wrong.products[1] = C::Scalar::from(0x1234);
    let failures = mock_check(&wrong, &[&wrong.public()], &[wrong.opening()])
        .unwrap_err()
        .to_string();
    assert!(
        failures.contains("running product") && failures.contains("= 0x1234\n"),
        "{failures}"
    );
}

#[test]
fn pasta() {
    check::<EqAffine>();
    check::<EpAffine>();
}

#[test]
fn the_cycle_of_secp256k1() {
    check::<secp256k1::Affine>();
    check::<secq256k1::Affine>();
}

#[test]
fn ed25519_and_the_cycle_above_it() {
    check::<ed25519::Affine>();
    check::<selene::Affine>();
    check::<helios::Affine>();
}
