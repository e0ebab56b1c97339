#![doc = include_str!("../README.md")]
#![allow(
    clippy::needless_doctest_main,
    reason = "the README has a whole program"
)]
#![allow(
    clippy::needless_range_loop,
    reason = "plain loops unroll, and need no closures"
)]

#[doc(hidden)]
#[macro_use]
mod unrolled;

mod backend;
mod bounds;
#[cfg(test)]
mod conformance;
mod field;
mod guarded;
#[doc(hidden)]
#[allow(unsafe_code, reason = "the processor's vector instructions")]
pub mod lanes;
#[doc(hidden)]
pub mod limbs;
mod modulus;
#[doc(hidden)]
pub mod program;
mod representation;
#[doc(hidden)]
#[allow(unsafe_code, reason = "it views Pasta's elements as words")]
pub mod stored;
#[doc(hidden)]
pub mod words;

pub use backend::{Backend, limit_to};

// Hidden items serve the workspace's own crates, and may change.
#[doc(hidden)]
pub use {
    field::{AnyField, InLimbs, InWords, LaneField, MAX_PRODUCTS, MAX_WIDTH},
    guarded::Guarded,
    modulus::Modulus,
    representation::Representation,
    words::Words,
};
