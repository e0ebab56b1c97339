#![doc = include_str!("../README.md")]

mod element;
mod encode;
mod error;
mod field;
mod hash;
#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod internals;
mod invert;
mod key_types;
mod multiply;
pub mod ntrulpr761;
mod ring;
mod sample;
mod shared_secret;
mod simd;
pub mod sntrup761;
mod sort;
mod steps;
#[cfg(test)]
mod testing;
mod transform;
mod wipe;

pub use error::Error;
#[cfg(feature = "kem")]
pub use kem;
pub use multiply::{Engine, Multiplier};
pub use ring::{Poly, SmallPoly};
pub use shared_secret::SharedSecret;
pub use simd::Backend;
