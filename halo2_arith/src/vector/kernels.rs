//! The inner loops, written once for every [`LaneField`](prime_lanes::LaneField).
//!
//! Each is inlined into a function that enables a back end's instructions. So none of them works on
//! elements from inside a closure, which would be compiled without those.

pub(super) mod arrays;
pub(super) mod curve;
pub(super) mod fft;
pub(super) mod runs;
