//! secq256k1: y² = x³ + 7 over the scalars of [secp256k1], with which it forms a cycle.

use std::sync::LazyLock;

use primefield::bigint::U256;

use crate::fields::constant;
use crate::hash::hash_with_map;
use crate::hash::maps::ShallueVanDeWoestijne;
use crate::parameters::internal::{Format, Sealed, ShapeOfA, Tag};
use crate::{Endomorphism, Parameters, secp256k1};

/// The field of the coordinates.
pub type Base = crate::fields::Secp256k1Scalar;
/// The integers modulo the group's order.
pub type Scalar = crate::fields::Secp256k1Base;
/// A point, as its coordinates.
pub type Affine = crate::Affine<Secq256k1>;
/// A point, in the form for arithmetic.
pub type Point = crate::Projective<Secq256k1>;

/// The curve's [`Parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secq256k1 {}

impl Sealed for Secq256k1 {}

// No standard names a generator. This is the one that arkworks uses.
const GENERATOR_X: U256 =
    U256::from_be_hex("76c39f5585cb160eb6b06c87a2ce32e23134e45a097781a6a24288e37702eda6");
const GENERATOR_Y: U256 =
    U256::from_be_hex("3ffc646c7b2918b5dc2d265a8e82a7f7d18983d26e8dc055a4120ddad952677f");

/// The rule of RFC 9380's appendix H.1 gives Z = 1.
pub(crate) static MAP: LazyLock<ShallueVanDeWoestijne<Secq256k1>> =
    LazyLock::new(|| ShallueVanDeWoestijne::new(Base::ONE));

impl Parameters for Secq256k1 {
    type Base = Base;
    type Scalar = Scalar;
    type Repr = k256::CompressedPoint;

    const HASH_SUITE: &'static str = "secq256k1_XMD:SHA-256_SVDW_RO_";
    const SHAPE_OF_A: ShapeOfA = ShapeOfA::Zero;
    const FORMAT: Format = Format::Sec1;

    fn a() -> Base {
        Base::ZERO
    }

    fn b() -> Base {
        Base::from(7u64)
    }

    /// secp256k1's two roots, in each other's roles.
    fn endomorphism() -> Option<Endomorphism<Self>> {
        Some(Endomorphism {
            zeta: constant(secp256k1::LAMBDA),
            lambda: constant(secp256k1::ZETA),
            kernel: [
                0x3086d221a7d46bcde86c90e49284eb16,
                0xe4437ed6010e88286f547fa90abfe4c3,
            ],
        })
    }

    fn generator() -> Affine {
        Affine::from_xy_unchecked(constant(GENERATOR_X), constant(GENERATOR_Y))
    }

    fn hash(tag: Tag<'_>, message: &[u8]) -> Point {
        hash_with_map(tag, message, |u| MAP.map(u))
    }
}
