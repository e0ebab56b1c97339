//! secp256k1 against `k256`, and Ed25519 against `curve25519-dalek`.

use curve_cycles::{ed25519, secp256k1};
use curve25519_dalek::edwards::{EdwardsPoint, SubgroupPoint};
use group::{Curve, CurveAffine, Group, GroupEncoding};

use crate::fixtures::{elements, points};

#[test]
fn multiples_of_the_generator_are_k256s() {
    for scalar in elements::<secp256k1::Scalar>() {
        let theirs = (k256::ProjectivePoint::GENERATOR * scalar).to_affine();
        let ours = (secp256k1::Point::generator() * scalar).to_affine();
        assert_eq!(secp256k1::Affine::from(theirs), ours);
        assert_eq!(k256::AffinePoint::from(ours), theirs);
        assert_eq!(ours.to_bytes(), theirs.to_bytes());
    }
}

#[test]
fn sums_are_k256s() {
    let theirs = |point: secp256k1::Point| k256::AffinePoint::from(point.to_affine()).to_curve();
    let points = points();
    for &left in &points {
        for &right in &points {
            assert_eq!(theirs(left + right), theirs(left) + theirs(right));
        }
    }
}

#[test]
fn multiples_of_the_generator_are_daleks() {
    for scalar in elements::<ed25519::Scalar>() {
        let theirs = SubgroupPoint::generator() * scalar;
        let ours = (ed25519::Point::generator() * scalar).to_affine();
        assert_eq!(ed25519::Affine::from(theirs), ours);
        assert_eq!(EdwardsPoint::from(ours), EdwardsPoint::from(theirs));
    }
}

#[test]
fn sums_are_daleks() {
    let theirs = |point: ed25519::Point| EdwardsPoint::from(point.to_affine());
    let points = points();
    for &left in &points {
        for &right in &points {
            assert_eq!(theirs(left + right), theirs(left) + theirs(right));
        }
    }
}
