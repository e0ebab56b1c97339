#![doc = include_str!("../README.md")]

mod attributes;
mod circuit;
mod curve;
mod encoding;
mod error;
mod hash;
mod keys;
mod node;
mod nullifier;
mod path;
mod proof;
mod root;
mod shape;
pub mod storage;
#[cfg(test)]
mod testing;
mod tree;

pub use attributes::{Leaf, LeafOpening, Member, Possession};
pub use curve::{Curve, LEAF_LABEL, Pallas, Vesta};
pub use encoding::Kind;
pub use error::Error;
pub use keys::{PublicKey, SecretKey};
pub use nullifier::{Context, Nullifier};
pub use path::Path;
#[cfg(feature = "unstable-split-prover")]
pub use proof::split;
pub use proof::{Proof, Prover, Verified, Verifier};
pub use root::Root;
pub use shape::Shape;
pub use tree::Tree;
