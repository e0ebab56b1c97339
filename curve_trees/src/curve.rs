//! The curves of a tree: that of its leaves, and the cycle of two that its nodes are on.
//!
//! ```text
//! keys        leaves      odd heights   even heights
//! ctree's     Vesta       Pallas        Vesta
//! secp256k1   secp256k1   secq256k1     secp256k1
//! Ed25519     Ed25519     Selene        Helios
//! ```

mod bases;
mod ed25519;
mod node_generators;
mod pasta;
mod secp256k1;

use std::fmt::Debug;
use std::sync::OnceLock;

use ff::{FromUniformBytes, PrimeField};
use group::GroupEncoding;
use halo2_arith::{CurveAffine, Weierstrass};
use subtle::ConditionallySelectable;

use crate::KeyKind;

pub use bases::{ATTRIBUTES_LABEL, LEAF_LABEL};
pub(crate) use bases::{
    Bases, NODE_LABEL, WEIGHT_LABEL, attribute_generators, leaf_generators, slot, slots, x,
};
pub use ed25519::Ed25519;
pub(crate) use ed25519::{Helios, Selene};
pub(crate) use node_generators::STORED as STORED_GENERATORS;
pub use pasta::{Pallas, Vesta};
pub use secp256k1::Secp256k1;
pub(crate) use secp256k1::Secq256k1;

/// The curve of a tree's keys: [`Vesta`] or [`Pallas`] for ctree's own, [`Secp256k1`] for Nostr's
/// and Bitcoin's, and [`Ed25519`] for SSH's.
pub trait KeyCurve: LeafCurve {
    /// The kind of key, for a program that learns it at run time.
    const KIND: KeyKind;
}

/// [`Vesta`] or [`Pallas`]. Keys on these also have files of their own and zkFFT proofs.
pub trait Curve:
    KeyCurve + CurveAffine<ScalarExt: Element, Base: Element> + GroupEncoding<Repr = [u8; 32]>
{
    /// The curve whose scalars are this one's coordinates.
    type Other: Curve<Other = Self, ScalarExt = Self::Base, Base = Self::ScalarExt>;
}

/// What this crate needs of either of Pasta's fields.
pub trait Element: PrimeField<Repr = [u8; 32]> + FromUniformBytes<64> {}

impl<F: PrimeField<Repr = [u8; 32]> + FromUniformBytes<64>> Element for F {}

// Other crates cannot name the traits below.

/// A curve whose points are children in a tree.
pub trait TreeCurve:
    Weierstrass<Scalar: FromUniformBytes<64>, Coordinate: FromUniformBytes<64>>
    + GroupEncoding<Repr: Debug + Eq>
    + ConditionallySelectable
{
    /// The steps of a chain. `2^BLIND_BITS` is very near a multiple of the group's order.
    const BLIND_BITS: usize;

    fn cache() -> &'static OnceLock<Bases<Self>>;

    /// `G`, if a standard fixes it.
    fn standard_base() -> Option<Self> {
        None
    }
}

/// One curve of a cycle.
pub trait NodeCurve: TreeCurve {
    /// The other.
    type Partner: NodeCurve<
            Partner = Self,
            Scalar = Self::Coordinate,
            Coordinate = Self::Scalar,
            Repr = Self::Repr,
        >;
    /// The curve of this one's children at height 1. Only Selene's is not its partner.
    type Leaves: TreeCurve<Coordinate = Self::Scalar>;

    /// The first of `u`, compressed.
    const STORED_GENERATORS: &[u8];
}

/// What keys on a curve need.
pub trait LeafCurve: TreeCurve {
    /// The curve of the nodes of odd height.
    type Parent: NodeCurve<Leaves = Self, Scalar = Self::Coordinate, Repr = Self::Repr>;

    /// Names the curve in stored formats.
    const TAG: u8;

    /// `Σ scalars[i]·bases[i]`, in a time that does not depend on the scalars.
    fn secret_sum(bases: &[Self], scalars: &[Self::Scalar]) -> Self;

    /// The leaf of a public key, or why it has none.
    fn leaf_of_key(key: &[u8; 32]) -> Result<Self, &'static str>;

    /// One of the public keys that have this leaf.
    fn key_of_leaf(&self) -> [u8; 32] {
        last_32_bytes(self)
    }

    /// Of k and −k, the one that opens the leaf of k's public key.
    fn opening_secret(secret: Self::Scalar) -> Self::Scalar {
        secret
    }
}

/// The curve of the nodes of odd height, above leaves on `C`.
pub(crate) type Odd<C> = <C as LeafCurve>::Parent;
/// That of the nodes of even height.
pub(crate) type Even<C> = <Odd<C> as NodeCurve>::Partner;

const NOT_ON_CURVE: &str = "it is not a point on the curve";

/// A `static` in a generic function would be shared by all curves.
macro_rules! own_cache {
    ($curve:ty) => {
        fn cache() -> &'static std::sync::OnceLock<super::Bases<Self>> {
            static BASES: std::sync::OnceLock<super::Bases<$curve>> = std::sync::OnceLock::new();
            &BASES
        }
    };
}
use own_cache;

/// The compressed point. On secp256k1, where that has 33 bytes, it is x alone.
pub(crate) fn last_32_bytes<C: GroupEncoding>(point: &C) -> [u8; 32] {
    let encoding = point.to_bytes();
    *encoding.as_ref().last_chunk().expect("no point has fewer")
}

/// A field's own encoding, which is big-endian in secp256k1's two and little-endian in the others.
pub(crate) fn element_bytes<F: PrimeField>(element: &F) -> [u8; 32] {
    let encoding = element.to_repr();
    encoding.as_ref().try_into().expect("every field has 32")
}

/// Undoes [`element_bytes`], in constant time. `None` from the modulus up.
pub(crate) fn element_from<F: PrimeField>(bytes: &[u8; 32]) -> Option<F> {
    let mut encoding = F::Repr::default();
    encoding.as_mut().copy_from_slice(bytes);
    F::from_repr(encoding).into_option()
}

/// The kind of key and the name of the curve that a stored tag stands for.
pub(crate) fn meaning_of_tag(tag: u8) -> Option<(KeyKind, &'static str)> {
    match tag {
        Vesta::TAG => Some((Vesta::KIND, "Vesta")),
        Pallas::TAG => Some((Pallas::KIND, "Pallas")),
        Secp256k1::TAG => Some((Secp256k1::KIND, "secp256k1")),
        Ed25519::TAG => Some((Ed25519::KIND, "Ed25519")),
        _ => None,
    }
}

/// Refuses a stored tag that is not `C`'s.
pub(crate) fn check_curve<C: KeyCurve>(tag: u8) -> Result<(), String> {
    let name = |tag| meaning_of_tag(tag).map_or("an unknown curve", |(_, name)| name);
    match meaning_of_tag(tag) {
        _ if tag == C::TAG => Ok(()),
        Some((kind, _)) if kind != C::KIND => {
            Err(format!("it is for {kind} keys, not {} keys", C::KIND))
        }
        _ => Err(format!(
            "it is for leaves on {}, not {}",
            name(tag),
            name(C::TAG)
        )),
    }
}
