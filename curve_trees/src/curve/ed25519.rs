//! SSH's keys, and the cycle above them.
//!
//! The curve has cofactor 8. The leaf of a key K is `8·K`, so keys that differ by torsion are one
//! member. Every point of the type [`Ed25519`] is in the subgroup of prime order, since decoding refuses
//! the others: one key would otherwise have eight nullifiers.

use curve_cycles::curve25519_dalek::Scalar;
use curve_cycles::curve25519_dalek::edwards::{CompressedEdwardsY, EdwardsPoint};
use ff::PrimeField;
use group::CurveAffine;
use group::cofactor::CofactorGroup;

use super::{KeyCurve, LeafCurve, NOT_ON_CURVE, NodeCurve, TreeCurve, own_cache};
use crate::KeyKind;

/// The curve of SSH's keys, in Weierstrass form.
pub type Ed25519 = curve_cycles::ed25519::Affine;

pub(crate) type Helios = curve_cycles::helios::Affine;
pub(crate) type Selene = curve_cycles::selene::Affine;

/// Each of the three curves has about 2^255 points. Their chains share a circuit's rows.
const BLIND_BITS: usize = 255;

impl TreeCurve for Ed25519 {
    const BLIND_BITS: usize = BLIND_BITS;

    own_cache!(Ed25519);

    fn standard_base() -> Option<Self> {
        Some(Self::generator())
    }
}

impl TreeCurve for Helios {
    const BLIND_BITS: usize = BLIND_BITS;

    own_cache!(Helios);
}

impl TreeCurve for Selene {
    const BLIND_BITS: usize = BLIND_BITS;

    own_cache!(Selene);
}

impl NodeCurve for Helios {
    type Partner = Selene;
    type Leaves = Selene;

    const STORED_GENERATORS: &[u8] = include_bytes!("helios.bin");
}

impl NodeCurve for Selene {
    type Partner = Helios;
    type Leaves = Ed25519;

    const STORED_GENERATORS: &[u8] = include_bytes!("selene.bin");
}

impl LeafCurve for Ed25519 {
    type Parent = Selene;

    const TAG: u8 = b'E';

    /// Multiplying an eighth of the sum by 8 is the cheap way to show that it is in the subgroup.
    fn secret_sum(bases: &[Self], scalars: &[Scalar]) -> Self {
        let multiple = |(&base, k)| EdwardsPoint::from(base) * (k * one_eighth());
        let eighth: EdwardsPoint = bases.iter().zip(scalars).map(multiple).sum();
        eighth.clear_cofactor().into()
    }

    fn leaf_of_key(key: &[u8; 32]) -> Result<Self, &'static str> {
        let key = CompressedEdwardsY(*key);
        let point = key.decompress().ok_or(NOT_ON_CURVE)?;
        if point.compress() != key {
            return Err("it is not the canonical encoding of its point");
        }
        match point.is_small_order() {
            true => Err("it is a point of small order, for which anyone can sign"),
            false => Ok(point.clear_cofactor().into()),
        }
    }

    /// The one that has no torsion.
    fn key_of_leaf(&self) -> [u8; 32] {
        (EdwardsPoint::from(*self) * one_eighth()).compress().0
    }
}

impl KeyCurve for Ed25519 {
    const KIND: KeyKind = KeyKind::Ed25519;
}

fn one_eighth() -> Scalar {
    Scalar::TWO_INV * Scalar::TWO_INV * Scalar::TWO_INV
}
