#![doc = include_str!("../README.md")]

mod attributes;
mod circuit;
mod condition;
mod context;
mod curve;
#[doc(hidden)]
pub mod disk;
mod encoding;
mod error;
mod hash;
mod key_kind;
mod keys;
mod kind;
mod leaf;
mod limits;
mod node;
mod nullifier;
mod path;
mod proof;
mod recognition;
mod root;
#[cfg(feature = "serde")]
mod serialization;
mod shape;
mod sigma;
mod spent;
pub mod storage;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod text;
mod tree;

pub use attributes::{LeafOpening, Member, Possession};
pub use condition::Condition;
pub use context::{Context, Message};
pub use curve::{ATTRIBUTES_LABEL, Curve, Ed25519, KeyCurve, LEAF_LABEL, Pallas, Secp256k1, Vesta};
pub use error::Error;
#[doc(no_inline)]
pub use halo2_proofs::committed::Opening;
pub use key_kind::KeyKind;
pub use keys::{PublicKey, SecretKey};
pub use kind::Kind;
pub use leaf::Leaf;
pub use nullifier::Nullifier;
pub use path::Path;
#[cfg(feature = "unstable-split-prover")]
pub use proof::split;
pub use proof::{AttributeOpenings, Proof, Prover, System, Verified, Verifier, issuance, joint};
pub use root::Root;
pub use shape::Shape;
pub use spent::SpentFile;
pub use tree::Tree;
