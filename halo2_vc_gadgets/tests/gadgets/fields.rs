//! The widest values, in fields of either byte order.

use curve_cycles::{ed25519, secp256k1};
use ff::PrimeField;
use halo2_proofs::pasta::Fp;
use halo2_vc_gadgets::to_integer;

use crate::back_ends::Fault;
use crate::claims::{Claim, every_gadget, power_of_two};
use crate::range::LEFTOVER;
use crate::set::ABSENT;

fn check_integers<F: PrimeField>() {
    for integer in [0, 1, 0x0102, 1 << 64, 1 << 127, u128::MAX] {
        assert_eq!(to_integer(F::from_u128(integer)), Some(integer));
    }
    for too_large in [power_of_two(128), power_of_two(250), -F::ONE] {
        assert_eq!(to_integer(too_large), None);
    }
}

fn check_gadgets<F: PrimeField>(most_bits: usize) {
    every_gadget::<F>([100, 127, 49, 9]).mock_check().unwrap();
    LEFTOVER.assert_is_all_of(every_gadget::<F>([100, 100, 49, 9]).mock_check());
    LEFTOVER.assert_is_all_of(every_gadget::<F>([101, 127, 49, 9]).mock_check());
    ABSENT.assert_is_all_of(every_gadget::<F>([100, 127, 45, 9]).mock_check());
    Fault::Copy.assert_is_all_of(every_gadget::<F>([100, 127, 49, 8]).mock_check());

    let mut constant = Claim::Constant(u128::MAX).about::<F>(&[0]);
    constant.public = vec![power_of_two::<F>(128) - F::ONE];
    constant.mock_check().unwrap();

    let largest = power_of_two::<F>(most_bits) - F::ONE;
    let check = |claim: Claim, leaf: &[F]| claim.about_leaves(vec![leaf.to_vec()]).mock_check();
    LEFTOVER.assert_is_all_of(check(Claim::Range(most_bits), &[largest + F::ONE]));
    check(Claim::AtMost(most_bits, most_bits), &[F::ZERO, largest]).unwrap();
    // The most negative gap is the one that comes nearest to wrapping into range.
    LEFTOVER.assert_is_all_of(check(
        Claim::LessThan(most_bits, most_bits),
        &[largest, F::ZERO],
    ));
    let too_wide = check(Claim::Range(most_bits + 1), &[F::ZERO]).unwrap_err();
    assert!(
        too_wide
            .to_string()
            .ends_with(&format!("the limit is {most_bits}"))
    );
}

#[test]
fn pasta_is_little_endian_with_253_bits() {
    check_integers::<Fp>();
    check_gadgets::<Fp>(253);
}

#[test]
fn secp256k1_is_big_endian_with_254_bits() {
    check_integers::<secp256k1::Scalar>();
    check_gadgets::<secp256k1::Scalar>(254);
}

#[test]
fn ed25519_is_little_endian_with_251_bits() {
    check_integers::<ed25519::Scalar>();
    check_gadgets::<ed25519::Scalar>(251);
}
