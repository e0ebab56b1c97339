//! Monero's Selene: y² = x³ − 3x + b, of order 2^255 − 19. Its scalars are the coordinates of
//! [Helios](crate::helios) and of [Ed25519](crate::ed25519).

use primefield::bigint::U256;

use crate::Parameters;
use crate::hash::hash_with_map;
use crate::hash::maps::simplified_swu;
use crate::parameters::internal::{Format, Sealed, ShapeOfA, Tag};

/// The field of the coordinates.
pub type Base = crate::fields::SeleneBase;
/// The integers modulo the group's order.
pub type Scalar = crate::fields::Field25519;
/// A point, as its coordinates.
pub type Affine = crate::Affine<Selene>;
/// A point, in the form for arithmetic.
pub type Point = crate::Projective<Selene>;

/// The curve's [`Parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selene {}

impl Sealed for Selene {}

const A: Base = Base::from_u64(3).neg();
const B: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "38c40d10c226ef3bc597c2e1e25bc748e3401c3d031d14ca2265f309ba81efe4",
));
/// Monero's generator has x = 1 and this y, which is even.
const GENERATOR_Y: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "39098c0a54bd9d2781c7d734720d5ca639ee79deeefcd74517fced93ad6635c0",
));
/// The map's constant, by the rule of RFC 9380's appendix H.2.
pub(crate) const Z: Base = Base::from_u64(6);

impl Parameters for Selene {
    type Base = Base;
    type Scalar = Scalar;
    type Repr = [u8; 32];

    const HASH_SUITE: &'static str = "selene_XMD:SHA-256_SSWU_RO_";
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
