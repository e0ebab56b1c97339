//! The kinds of key that a tree can hold.

use std::fmt;

/// The kind of a tree's keys, which its root, paths and proofs record. Each has a
/// [`KeyCurve`](crate::KeyCurve), and [`with_key_curve!`](crate::with_key_curve) goes from one to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyKind {
    /// What `ctree keygen` makes.
    #[default]
    Ctree,
    /// Nostr's and Bitcoin's.
    Secp256k1,
    /// SSH's.
    Ed25519,
}

impl fmt::Display for KeyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ctree => "ctree",
            Self::Secp256k1 => "secp256k1",
            Self::Ed25519 => "ed25519",
        })
    }
}
