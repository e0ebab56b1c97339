#![doc = include_str!("../README.md")]

mod btree;
mod codec;
pub mod committed;
mod error;
mod frontend;
pub mod plonk;
pub mod poly;
mod proving;
pub mod sumcheck;

pub use upstream::{arithmetic, circuit, dev, pasta, transcript};
