#![doc = include_str!("../README.md")]

mod argument;
mod batch;
mod channel;
mod coefficient_generators;
mod commitment;
mod encoding;
mod error;
mod generators;
#[doc(hidden)]
pub mod hedge;
pub mod link;
mod mipa;
#[doc = include_str!("notes.md")]
pub mod notes {}
mod opening;
mod pedersen;
mod proof;
mod relation;
#[cfg(feature = "serde")]
mod serialization;
#[cfg(test)]
mod testing;
mod transcript;

pub use batch::Batch;
pub use coefficient_generators::CoefficientGenerators;
pub use commitment::{Commitment, Pair};
pub use error::Error;
pub use generators::Generators;
pub use mipa::{Mipa, Products};
pub use opening::Opening;
pub use pasta_curves as pasta;
pub use proof::Proof;
pub use relation::Relation;
pub use transcript::{Blake2bTranscript, Transcript};

/// No vector has more than `2^MAX_K` entries.
pub const MAX_K: u32 = 28;
