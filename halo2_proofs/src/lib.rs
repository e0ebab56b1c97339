#![doc = include_str!("../README.md")]

mod btree;
mod codec;
pub mod committed;
mod error;
mod frontend;
pub mod plonk;
pub mod poly;

pub use upstream::{arithmetic, circuit, dev, pasta, transcript};
