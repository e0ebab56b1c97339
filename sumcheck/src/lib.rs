//! The sum-check protocol.
#![allow(dead_code, reason = "the provers use the rest")]

mod batch;
mod eq;
mod error;
pub mod limits;
mod polynomial;
mod proof;
mod transcript;
mod univariate;
mod verifier;

pub use error::Error;
pub use polynomial::{Claim, Polynomial};
pub use proof::Proof;
pub use transcript::{Blake2bTranscript, Transcript};
pub use verifier::{FinalClaim, verify, verify_batch};
