//! What tells one curve y² = x³ + a·x + b from another.

use std::fmt::Debug;

use crate::fields::{Coordinate, Field256};
use crate::{Affine, Projective};
use internal::{Format, Sealed, ShapeOfA, Tag};

/// The constants of a group of prime order on y² = x³ + a·x + b. Only this crate implements it.
pub trait Parameters: Sealed + Copy + Debug + Eq + Send + Sync + 'static {
    /// The field of the coordinates.
    type Base: Field256 + Coordinate;
    /// The integers modulo the group's order.
    type Scalar: Field256;
    /// The bytes of a compressed point.
    type Repr: Copy + Debug + Default + Eq + Send + Sync + AsRef<[u8]> + AsMut<[u8]> + 'static;

    /// The number of points on the curve, divided by the group's order. A power of two.
    const COFACTOR: u64 = 1;
    /// The ID of the suite that [`Projective::hash_to_curve`] follows, in RFC 9380's form.
    const HASH_SUITE: &'static str;

    /// The coefficient of x.
    fn a() -> Self::Base;

    /// The constant coefficient, which is never zero.
    fn b() -> Self::Base;

    /// The endomorphism of order 3, which curves with a = 0 have.
    fn endomorphism() -> Option<Endomorphism<Self>> {
        None
    }

    #[doc(hidden)]
    const SHAPE_OF_A: ShapeOfA;

    #[doc(hidden)]
    const FORMAT: Format;

    #[doc(hidden)]
    fn generator() -> Affine<Self>;

    /// Whether a point of the curve is in the group. A curve with a cofactor must say.
    #[doc(hidden)]
    fn is_in_group(_point: &Affine<Self>) -> bool {
        const { assert!(Self::COFACTOR == 1) };
        true
    }

    /// [`is_in_group`](Self::is_in_group) for each of some points that are not the identity.
    #[doc(hidden)]
    fn are_in_group(points: &[Affine<Self>]) -> Vec<bool> {
        points.iter().map(Self::is_in_group).collect()
    }

    #[doc(hidden)]
    fn hash(tag: Tag<'_>, message: &[u8]) -> Projective<Self>;
}

/// Matching cube roots of unity: λ·(x, y) = (ζ·x, y) for every point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endomorphism<P: Parameters> {
    /// ζ, among the coordinates.
    pub zeta: P::Base,
    /// λ, among the scalars.
    pub lambda: P::Scalar,
    /// A and B, where A = B·λ and A² + A·B + B² is the order.
    pub(crate) kernel: [u128; 2],
}

/// The types of the hidden items, which other crates cannot name.
pub(crate) mod internal {
    pub trait Sealed {}

    /// The values of a for which doubling is cheaper.
    #[derive(Clone, Copy, Debug)]
    pub enum ShapeOfA {
        Zero,
        MinusThree,
        General,
    }

    /// How a point is compressed. In both, the identity is all zeros.
    #[derive(Clone, Copy, Debug)]
    pub enum Format {
        /// 33 bytes: 2 for an even y or 3 for an odd one, then x, big-endian.
        Sec1,
        /// 32 bytes: x, little-endian, with the top bit set for an odd y.
        ParityInTopBit,
    }

    /// A domain separation tag that is not empty.
    #[derive(Clone, Copy, Debug)]
    pub struct Tag<'a>(pub(crate) &'a [u8]);
}
