//! The cycle above Nostr's and Bitcoin's keys.
//!
//! A member is an x-coordinate, as in BIP 340. Its leaf is the point with the even y, so both
//! compressed forms of a key are one member, with one nullifier.

use curve_cycles::k256::elliptic_curve::point::{AffineCoordinates, DecompressPoint};
use curve_cycles::k256::{AffinePoint, ProjectivePoint, Scalar};
use group::CurveAffine;
use subtle::{Choice, ConditionallySelectable};

use super::{KeyCurve, LeafCurve, NOT_ON_CURVE, NodeCurve, TreeCurve, own_cache};
use crate::KeyKind;

/// The curve of Nostr's and Bitcoin's keys.
pub type Secp256k1 = curve_cycles::secp256k1::Affine;

pub(crate) type Secq256k1 = curve_cycles::secq256k1::Affine;

/// Both groups have just under 2^256 elements.
const BLIND_BITS: usize = 256;

impl TreeCurve for Secp256k1 {
    const BLIND_BITS: usize = BLIND_BITS;

    own_cache!(Secp256k1);

    fn standard_base() -> Option<Self> {
        Some(Self::generator())
    }
}

impl TreeCurve for Secq256k1 {
    const BLIND_BITS: usize = BLIND_BITS;

    own_cache!(Secq256k1);
}

impl NodeCurve for Secp256k1 {
    type Partner = Secq256k1;
    type Leaves = Secq256k1;

    const STORED_GENERATORS: &[u8] = include_bytes!("secp256k1.bin");
}

impl NodeCurve for Secq256k1 {
    type Partner = Secp256k1;
    type Leaves = Secp256k1;

    const STORED_GENERATORS: &[u8] = include_bytes!("secq256k1.bin");
}

impl LeafCurve for Secp256k1 {
    type Parent = Secq256k1;

    const TAG: u8 = b'K';

    fn secret_sum(bases: &[Self], scalars: &[Scalar]) -> Self {
        let bases = bases.iter().map(|&base| AffinePoint::from(base));
        let sum: ProjectivePoint = bases.zip(scalars).map(|(base, k)| base * k).sum();
        sum.to_affine().into()
    }

    fn leaf_of_key(x: &[u8; 32]) -> Result<Self, &'static str> {
        let y_is_odd = Choice::from(0);
        let point = AffinePoint::decompress(x.into(), y_is_odd).into_option();
        point.map(Self::from).ok_or(NOT_ON_CURVE)
    }

    fn opening_secret(secret: Scalar) -> Scalar {
        let public = (ProjectivePoint::GENERATOR * secret).to_affine();
        Scalar::conditional_select(&secret, &-secret, public.y_is_odd())
    }
}

impl KeyCurve for Secp256k1 {
    const KIND: KeyKind = KeyKind::Secp256k1;
}
