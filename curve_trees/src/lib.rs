#![doc = include_str!("../README.md")]

mod attributes;
mod circuit;
mod context;
mod curve;
#[doc(hidden)]
pub mod disk;
mod encoding;
mod error;
mod hash;
mod keys;
mod kind;
mod limits;
mod node;
mod nullifier;
mod path;
mod proof;
mod root;
#[cfg(feature = "serde")]
mod serialization;
mod shape;
mod spent;
pub mod storage;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod text;
mod tree;

pub use attributes::{Leaf, LeafOpening, Member, Possession};
pub use context::{Context, Message};
pub use curve::{Curve, LEAF_LABEL, Pallas, Vesta};
pub use error::Error;
#[doc(no_inline)]
pub use halo2_proofs::committed::Opening;
pub use keys::{PublicKey, SecretKey};
pub use kind::Kind;
pub use nullifier::Nullifier;
pub use path::Path;
#[cfg(feature = "unstable-split-prover")]
pub use proof::split;
pub use proof::{Proof, Prover, System, Verified, Verifier};
pub use root::Root;
pub use shape::Shape;
pub use spent::SpentFile;
pub use tree::Tree;
