//! The NTRU Prime suite.

fn main() {}
