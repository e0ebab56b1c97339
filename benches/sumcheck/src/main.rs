//! The sum-check suite.

fn main() {}
