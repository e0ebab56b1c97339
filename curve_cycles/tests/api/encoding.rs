//! Compressed points: frozen samples, round trips, and what is refused.
//! The cosets of Ed25519's subgroup are tested beside its source, since no caller can build them.

use curve_cycles::ed25519::Ed25519;
use curve_cycles::helios::Helios;
use curve_cycles::secp256k1::Secp256k1;
use curve_cycles::secq256k1::Secq256k1;
use curve_cycles::selene::Selene;
use curve_cycles::{Affine, Parameters, Projective};
use ff::Field;
use group::{Curve, CurveAffine, Group, GroupEncoding};
use primefield::bigint::U256;

use crate::fixtures::{modulus, points};

on_every_curve!(
    points_come_back,
    the_identity_is_all_zeros,
    a_small_x_decodes_only_to_a_point_of_the_group,
    an_x_from_the_modulus_up_is_refused,
);

/// Decodes in all four ways, which must agree.
fn decode<P: Parameters>(repr: &P::Repr) -> Option<Affine<P>> {
    let point = Affine::<P>::from_bytes(repr).into_option();
    assert_eq!(Affine::from_bytes_unchecked(repr).into_option(), point);
    let projective = point.map(Projective::from);
    assert_eq!(Projective::from_bytes(repr).into_option(), projective);
    assert_eq!(
        Projective::from_bytes_unchecked(repr).into_option(),
        projective
    );
    point
}

fn encode<P: Parameters>(x: U256, y_is_odd: bool) -> P::Repr {
    let mut repr = P::Repr::default();
    let bytes = repr.as_mut();
    if bytes.len() == 33 {
        bytes[0] = 2 + u8::from(y_is_odd);
        bytes[1..].copy_from_slice(&x.to_be_bytes());
    } else {
        bytes.copy_from_slice(&x.to_le_bytes());
        bytes[31] |= u8::from(y_is_odd) << 7;
    }
    repr
}

fn points_come_back<P: Parameters>() {
    for point in points::<P>() {
        assert_eq!(point.to_bytes(), point.to_affine().to_bytes());
        assert_eq!(decode(&point.to_bytes()), Some(point.to_affine()));
    }
}

fn the_identity_is_all_zeros<P: Parameters>() {
    let repr = Affine::<P>::identity().to_bytes();
    assert!(repr.as_ref().iter().all(|&byte| byte == 0));
    assert_eq!(decode::<P>(&encode::<P>(U256::ZERO, true)), None);
}

fn a_small_x_decodes_only_to_a_point_of_the_group<P: Parameters>() {
    let mut accepted = 0;
    for small in 1..=48 {
        let x = P::Base::from(small);
        let is_on_curve = bool::from((x.cube() + P::a() * x + P::b()).sqrt().is_some());
        let reprs = [false, true].map(|y_is_odd| encode::<P>(U256::from(small), y_is_odd));
        let [even, odd] = reprs.each_ref().map(decode::<P>);
        assert_eq!(odd, even.map(|point| -point));
        if let Some(point) = even {
            assert!(is_on_curve);
            assert_eq!([point.to_bytes(), (-point).to_bytes()], reprs);
            assert_eq!(point * -P::Scalar::ONE, -point.to_curve());
            accepted += 1;
        } else {
            assert!(!is_on_curve || P::COFACTOR > 1);
        }
    }
    assert!((1..48).contains(&accepted));
}

fn an_x_from_the_modulus_up_is_refused<P: Parameters>() {
    // Only 19 such values fit beside the parity of y in Ed25519's field.
    for excess in 0..19u64 {
        let x = modulus::<P::Base>() + U256::from(excess);
        for y_is_odd in [false, true] {
            assert_eq!(decode::<P>(&encode::<P>(x, y_is_odd)), None);
        }
    }
}

#[test]
fn only_sec1s_compressed_forms_decode() {
    fn check<P: Parameters>() {
        let mut generator = Affine::<P>::generator().to_bytes();
        let mut zeros = P::Repr::default();
        for first in 0..=u8::MAX {
            generator.as_mut()[0] = first;
            assert_eq!(decode::<P>(&generator).is_some(), matches!(first, 2 | 3));
            zeros.as_mut()[0] = first;
            assert_eq!(decode::<P>(&zeros).is_some(), first == 0);
        }
    }
    check::<Secp256k1>();
    check::<Secq256k1>();
}

#[test]
fn the_generator_and_minus_its_double_have_their_frozen_bytes() {
    fn check<P: Parameters>(samples: [&str; 2]) {
        let generator = Projective::<P>::generator();
        let points = [generator, -generator.double()];
        assert_eq!(points.map(|point| hex::encode(point.to_bytes())), samples);
    }
    check::<Secp256k1>([
        "0279be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
        "03c6047f9441ed7d6d3045406e95c07cd85c778e4b8cef3ca7abac09b95c709ee5",
    ]);
    check::<Secq256k1>([
        "0376c39f5585cb160eb6b06c87a2ce32e23134e45a097781a6a24288e37702eda6",
        "03c17340f13398a692e5f455d1275059e44c085f188a12ab0aae2fa282098c29c0",
    ]);
    check::<Helios>([
        "0100000000000000000000000000000000000000000000000000000000000000",
        "ebffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
    ]);
    check::<Selene>([
        "0100000000000000000000000000000000000000000000000000000000000000",
        "51df11df680b85f917f369191d4835f7ffffffffffffffffffffffffffffff7f",
    ]);
    check::<Ed25519>([
        "5a24adaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        "4c73158847f1580707b6dfc89707ea39bf1bc02713b71f84629c1ec37fed7d4b",
    ]);
}
