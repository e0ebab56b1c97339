//! The cycle of ctree's own keys. Either curve can hold the leaves.

use group::GroupEncoding;

use super::{Curve, KeyCurve, LeafCurve, NOT_ON_CURVE, NodeCurve, TreeCurve, own_cache};
use crate::KeyKind;

/// The usual curve for leaves. Its scalars are Fp, the field of `halo2_gadgets`.
pub type Vesta = pasta_curves::EqAffine;

/// The other curve of the cycle.
pub type Pallas = pasta_curves::EpAffine;

macro_rules! pasta_curve {
    ($curve:ty, $other:ty, $tag:literal, $generators:literal) => {
        impl TreeCurve for $curve {
            // Both groups have just over 2^254 elements.
            const BLIND_BITS: usize = 254;

            own_cache!($curve);
        }

        impl NodeCurve for $curve {
            type Partner = $other;
            type Leaves = $other;

            const STORED_GENERATORS: &[u8] = include_bytes!($generators);
        }

        impl LeafCurve for $curve {
            type Parent = $other;

            const TAG: u8 = $tag;

            fn secret_sum(bases: &[Self], scalars: &[Self::Scalar]) -> Self {
                let multiples = bases.iter().zip(scalars).map(|(base, k)| base * k);
                multiples.sum::<Self::Curve>().into()
            }

            fn leaf_of_key(key: &[u8; 32]) -> Result<Self, &'static str> {
                Self::from_bytes(key).into_option().ok_or(NOT_ON_CURVE)
            }
        }

        impl KeyCurve for $curve {
            const KIND: KeyKind = KeyKind::Ctree;
        }

        impl Curve for $curve {
            type Other = $other;
        }
    };
}

pasta_curve!(Vesta, Pallas, b'V', "vesta.bin");
pasta_curve!(Pallas, Vesta, b'P', "pallas.bin");
