#![doc = include_str!("../README.md")]

mod bounded;
mod comparison;
mod gadgets;
mod integer;
mod range;
mod set;
mod sum;

pub use bounded::Bounded;
pub use gadgets::Gadgets;
pub use integer::to_integer;
