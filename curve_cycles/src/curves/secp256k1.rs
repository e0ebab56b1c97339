//! secp256k1: y² = x³ + 7, the curve of Bitcoin and Nostr. `From` converts its points to and
//! from `k256`'s.

use group::CurveAffine;
use hash2curve::ExpandMsgXmd;
use k256::elliptic_curve::point::AffineCoordinates;
use primefield::bigint::U256;
use sha2::Sha256;

use crate::fields::constant;
use crate::parameters::internal::{Format, Sealed, ShapeOfA, Tag};
use crate::{Endomorphism, Parameters};

/// The field of the coordinates.
pub type Base = crate::fields::Secp256k1Base;
/// The integers modulo the group's order.
pub type Scalar = crate::fields::Secp256k1Scalar;
/// A point, as its coordinates.
pub type Affine = crate::Affine<Secp256k1>;
/// A point, in the form for arithmetic.
pub type Point = crate::Projective<Secp256k1>;

/// The curve's [`Parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secp256k1 {}

impl Sealed for Secp256k1 {}

// The cube roots of unity that libsecp256k1 calls β and λ.
pub(super) const ZETA: U256 =
    U256::from_be_hex("7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee");
pub(super) const LAMBDA: U256 =
    U256::from_be_hex("5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72");

impl Parameters for Secp256k1 {
    type Base = Base;
    type Scalar = Scalar;
    type Repr = k256::CompressedPoint;

    const HASH_SUITE: &'static str = "secp256k1_XMD:SHA-256_SSWU_RO_";
    const SHAPE_OF_A: ShapeOfA = ShapeOfA::Zero;
    const FORMAT: Format = Format::Sec1;

    fn a() -> Base {
        Base::ZERO
    }

    fn b() -> Base {
        const { Base::from_u64(7) }
    }

    fn endomorphism() -> Option<Endomorphism<Self>> {
        Some(Endomorphism {
            zeta: constant(ZETA),
            lambda: constant(LAMBDA),
            kernel: [
                0x3086d221a7d46bcde86c90e49284eb15,
                0xe4437ed6010e88286f547fa90abfe4c3,
            ],
        })
    }

    fn generator() -> Affine {
        k256::AffinePoint::GENERATOR.into()
    }

    fn hash(tag: Tag<'_>, message: &[u8]) -> Point {
        let point = hash2curve::hash_from_bytes::<k256::Secp256k1, ExpandMsgXmd<Sha256>>(
            &[message],
            &[tag.0],
        );
        Affine::from(point.expect("the tag is not empty").to_affine()).to_curve()
    }
}

impl From<k256::AffinePoint> for Affine {
    fn from(point: k256::AffinePoint) -> Self {
        if point.is_identity().into() {
            return Self::identity();
        }
        let read = |bytes: k256::FieldBytes| Base::from_uint_unchecked(U256::from_be_slice(&bytes));
        Self::from_xy_unchecked(read(point.x()), read(point.y()))
    }
}

impl From<Affine> for k256::AffinePoint {
    fn from(point: Affine) -> Self {
        let Some((x, y)) = point.coordinates() else {
            return Self::IDENTITY;
        };
        Self::from_coordinates(&x.to_bytes(), &y.to_bytes()).expect("the point is on the curve")
    }
}
