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

/// Evaluates an expression with a name that stands for the curve of a [`KeyKind`]. That of ctree's own
/// keys is [`Vesta`](crate::Vesta).
///
/// ```
/// use curve_trees::{KeyKind, SecretKey, with_key_curve};
///
/// let kind = KeyKind::Ed25519;
/// let hex = with_key_curve!(kind, C => SecretKey::<C>::generate(rand::rng()).public_key().to_string());
/// assert_eq!(hex.len(), 64);
/// ```
#[macro_export]
macro_rules! with_key_curve {
    ($kind:expr, $curve:ident => $body:expr) => {
        match $kind {
            $crate::KeyKind::Secp256k1 => {
                type $curve = $crate::Secp256k1;
                $body
            }
            $crate::KeyKind::Ed25519 => {
                type $curve = $crate::Ed25519;
                $body
            }
            _ => {
                type $curve = $crate::Vesta;
                $body
            }
        }
    };
}
