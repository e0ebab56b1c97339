#![doc = include_str!("../README.md")]

mod curves;
mod encoding;
pub mod fields;
mod hash;
mod parameters;
mod point;
mod sums;

pub use curves::{ed25519, helios, secp256k1, secq256k1, selene};
pub use hash::EmptyTag;
pub use parameters::{Endomorphism, Parameters};
pub use point::{Affine, Projective};

// The crates whose traits and types are part of this one's interface.
pub use {curve25519_dalek, ff, group, k256};
