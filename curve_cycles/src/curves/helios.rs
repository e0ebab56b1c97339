//! Monero's Helios: y² = x³ − 3x + b over Ed25519's field. It forms a cycle with [Selene](crate::selene).

use primefield::bigint::U256;

use crate::Parameters;
use crate::hash::hash_with_map;
use crate::hash::maps::simplified_swu;
use crate::parameters::internal::{Format, Sealed, ShapeOfA, Tag};

/// The field of the coordinates.
pub type Base = crate::fields::Field25519;
/// The integers modulo the group's order.
pub type Scalar = crate::fields::SeleneBase;
/// A point, as its coordinates.
pub type Affine = crate::Affine<Helios>;
/// A point, in the form for arithmetic.
pub type Point = crate::Projective<Helios>;

/// The curve's [`Parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helios {}

impl Sealed for Helios {}

const A: Base = Base::from_u64(3).neg();
const B: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "26bdec0884fe05f20cb42071569fab6432be360d07da8c5b460b82b980fd8c60",
));
/// Monero's generator has x = 1 and this y, which is even.
const GENERATOR_Y: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "611dffc62fe02c759e5ac10f40e009b8e3b147387068aaf810dbdf2d817c67ba",
));
/// The map's constant, by the rule of RFC 9380's appendix H.2.
pub(crate) const Z: Base = Base::from_u64(8);

impl Parameters for Helios {
    type Base = Base;
    type Scalar = Scalar;
    type Repr = [u8; 32];

    const HASH_SUITE: &'static str = "helios_XMD:SHA-256_SSWU_RO_";
    const SHAPE_OF_A: ShapeOfA = ShapeOfA::MinusThree;
    const FORMAT: Format = Format::ParityInTopBit;

    fn a() -> Base {
        A
    }

    fn b() -> Base {
        B
    }

    fn generator() -> Affine {
        Affine::from_xy_unchecked(Base::ONE, GENERATOR_Y)
    }

    fn hash(tag: Tag<'_>, message: &[u8]) -> Point {
        hash_with_map(tag, message, |u| simplified_swu(Z, u))
    }
}
