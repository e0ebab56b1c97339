//! Ed25519's subgroup of prime order, in the short Weierstrass form known as Wei25519.
//!
//! The Edwards point (x, y) is (u, v) = ((1 + y)/(1 − y), c·u/x) on the Montgomery curve
//! v² = u³ + 486662·u² + u, where c² = −486664. Here it is (u + 486662/3, v).
//!
//! `From` takes `curve25519-dalek`'s [`SubgroupPoint`] and gives back its [`EdwardsPoint`]. An
//! `EdwardsPoint` may have torsion: first apply `clear_cofactor` or `into_subgroup`, of
//! [`CofactorGroup`](group::cofactor::CofactorGroup).
//!
//! A point's 32 bytes hold its Weierstrass x, so they are not an Ed25519 public key's.

mod subgroup;

use curve25519_dalek::edwards::{CompressedEdwardsY, EdwardsPoint, SubgroupPoint};
use group::{CurveAffine, Group};
use primefield::bigint::U256;
use sha2::{Digest, Sha512};

use crate::Parameters;
use crate::fields::Field256;
use crate::parameters::internal::{Format, Sealed, ShapeOfA, Tag};

/// The field of the coordinates.
pub type Base = crate::fields::Field25519;
/// The integers modulo the group's order.
pub type Scalar = crate::fields::Ed25519Scalar;
/// A point, as its coordinates.
pub type Affine = crate::Affine<Ed25519>;
/// A point, in the form for arithmetic.
pub type Point = crate::Projective<Ed25519>;

/// The curve's [`Parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ed25519 {}

impl Sealed for Ed25519 {}

const A: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa984914a144",
));
const B: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "7b425ed097b425ed097b425ed097b425ed097b425ed097b4260b5e9c7710c864",
));

/// 486662/3, which is x − u.
const SHIFT: Base = Base::from_u64(486662).multiply(&Base::from_u64(3).const_invert());
/// The square root of −486664 that takes Ed25519's base point to the generator.
const C: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "70d9120b9f5ff9442d84f723fc03b0813a5e2c2eb482e57d3391fb5500ba81e7",
));

/// With fewer, too many of a kernel's lanes are idle.
const MIN_POINTS_TO_HALVE: usize = 4;

/// Curve25519's base point has u = 9.
const GENERATOR_X: Base = Base::from_u64(9).add(&SHIFT);
const GENERATOR_Y: Base = Base::from_uint_unchecked(U256::from_be_hex(
    "20ae19a1b8a086b4e01edd2c7748d14c923d4d7e6d7c61b229e9c5a27eced3d9",
));

impl Parameters for Ed25519 {
    type Base = Base;
    type Scalar = Scalar;
    type Repr = [u8; 32];

    const COFACTOR: u64 = 8;
    const HASH_SUITE: &'static str = "edwards25519_XMD:SHA-512_ELL2_RO_";
    const SHAPE_OF_A: ShapeOfA = ShapeOfA::General;
    const FORMAT: Format = Format::ParityInTopBit;

    fn a() -> Base {
        A
    }

    fn b() -> Base {
        B
    }

    fn generator() -> Affine {
        Affine::from_xy_unchecked(GENERATOR_X, GENERATOR_Y)
    }

    fn is_in_group(point: &Affine) -> bool {
        // Multiplying by the order is quicker in Edwards form, even with the conversion.
        EdwardsPoint::from(*point).is_torsion_free()
    }

    fn are_in_group(points: &[Affine]) -> Vec<bool> {
        match points.len() >= MIN_POINTS_TO_HALVE {
            true => subgroup::are_in_subgroup(points),
            false => points.iter().map(Self::is_in_group).collect(),
        }
    }

    fn hash(tag: Tag<'_>, message: &[u8]) -> Point {
        // RFC 9380, §5.3.3. `curve25519-dalek` would panic on a longer tag.
        let point = if tag.0.len() > usize::from(u8::MAX) {
            let short_tag = Sha512::new_with_prefix(b"H2C-OVERSIZE-DST-")
                .chain_update(tag.0)
                .finalize();
            EdwardsPoint::hash_to_curve::<Sha512>(&[message], &[&short_tag])
        } else {
            EdwardsPoint::hash_to_curve::<Sha512>(&[message], &[tag.0])
        };
        from_edwards(&point).to_curve()
    }
}

/// Maps any point of the curve, in the subgroup or not.
fn from_edwards(point: &EdwardsPoint) -> Affine {
    // `curve25519-dalek` shows only y and the parity of x.
    let mut bytes = point.compress().to_bytes();
    let edwards_x_is_odd = bytes[31] >> 7 == 1;
    bytes[31] &= 0x7f;
    let edwards_y = Base::from_uint_unchecked(U256::from_le_slice(&bytes));

    let Some(inverse) = (Base::ONE - edwards_y).inverse_vartime() else {
        return Affine::identity();
    };
    let u = (Base::ONE + edwards_y) * inverse;
    let even = Affine::from_x(u + SHIFT, false).expect("the map stays on the curve");
    if bool::from(edwards_x(even).is_odd()) == edwards_x_is_odd {
        even
    } else {
        -even
    }
}

/// c·u/v, or 0 for the identity and for the point of order 2, which has v = 0.
fn edwards_x(point: Affine) -> Base {
    let (x, v) = point.coordinates().unwrap_or_default();
    C * (x - SHIFT) * v.inverse_vartime().unwrap_or(Base::ZERO)
}

impl From<SubgroupPoint> for Affine {
    fn from(point: SubgroupPoint) -> Self {
        from_edwards(&point.into())
    }
}

impl From<Affine> for EdwardsPoint {
    fn from(point: Affine) -> Self {
        let Some((x, _)) = point.coordinates() else {
            return Self::identity();
        };
        let u = x - SHIFT;
        let inverse = (u + Base::ONE).inverse_vartime();
        let edwards_y = (u - Base::ONE) * inverse.expect("no point has u = −1");

        let mut bytes = edwards_y.to_le_bytes();
        bytes[31] |= edwards_x(point).is_odd().unwrap_u8() << 7;
        CompressedEdwardsY(bytes)
            .decompress()
            .expect("the map stays on the curve")
    }
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::constants::EIGHT_TORSION;
    use group::{Curve, GroupEncoding};

    use super::*;

    /// The points of small order, and a point of large order in each of their cosets.
    fn all_cosets() -> impl Iterator<Item = EdwardsPoint> {
        let large = EdwardsPoint::mul_base(&Scalar::from(1_000_003u64));
        EIGHT_TORSION
            .into_iter()
            .flat_map(move |torsion| [torsion, torsion + large])
    }

    fn is_in_group_plain(point: Affine) -> bool {
        let order_minus_one = -Scalar::ONE;
        (point * order_minus_one + point).is_identity().into()
    }

    #[test]
    fn the_group_law_and_the_maps_hold_outside_the_subgroup() {
        let pairs: Vec<_> = all_cosets()
            .map(|edwards| (edwards, from_edwards(&edwards)))
            .collect();
        for &(edwards, point) in &pairs {
            assert_eq!(EdwardsPoint::from(point), edwards);
            for &(other_edwards, other) in &pairs {
                let sum = from_edwards(&(edwards + other_edwards));
                assert_eq!((point.to_curve() + other).to_affine(), sum);
                assert_eq!((point.to_curve() + other.to_curve()).to_affine(), sum);
            }
        }
    }

    #[test]
    fn of_the_eight_cosets_only_the_subgroup_decodes() {
        let mut accepted = 0;
        for point in all_cosets().map(|edwards| from_edwards(&edwards)) {
            let bytes = point.to_bytes();
            let expected = is_in_group_plain(point).then_some(point);
            assert_eq!(Affine::from_bytes(&bytes).into_option(), expected);
            assert_eq!(Affine::from_bytes_unchecked(&bytes).into_option(), expected);
            assert_eq!(
                Point::from_bytes(&bytes).into_option(),
                expected.map(Point::from)
            );
            accepted += usize::from(expected.is_some());
        }
        assert_eq!(accepted, 2);
    }

    #[test]
    fn halving_finds_the_subgroup_as_multiplying_does() {
        let multiples = (0..40u64).map(|k| EdwardsPoint::mul_base(&Scalar::from(k * k * 1009)));
        let points = multiples.flat_map(|point| EIGHT_TORSION.map(|torsion| point + torsion));
        let encodings: Vec<_> = points
            .map(|point| from_edwards(&point).to_bytes())
            .collect();
        let decoded = halo2_arith::decode_points_vartime::<Affine>(&encodings);
        let one_by_one = encodings
            .iter()
            .map(|bytes| Affine::from_bytes(bytes).into_option());
        assert_eq!(decoded, Vec::from_iter(one_by_one));
        assert_eq!(decoded.iter().flatten().count(), 40);
    }

    #[test]
    fn the_points_with_x_zero_are_outside_the_subgroup() {
        for y_is_odd in [false, true] {
            let point = Affine::from_x(Base::ZERO, y_is_odd).unwrap();
            assert!(point.coordinates().is_some());
            assert!(!is_in_group_plain(point));
            assert!(!Ed25519::is_in_group(&point));
        }
    }

    #[test]
    fn the_point_of_order_two_has_no_odd_y() {
        assert!(Affine::from_x(SHIFT, false).is_some());
        assert!(Affine::from_x(SHIFT, true).is_none());
    }
}
