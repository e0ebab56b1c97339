#![doc = include_str!("../README.md")]

mod backend;
mod cantor;
mod elements;
mod field;
mod kernels;
mod modulus;
mod simd;

pub use backend::Backend;
pub use elements::{Gf64, Gf128, Gf192, Gf256, Preon192, Preon256, Preon320};
pub use field::{BinaryField, WrongLength};
pub use kernels::Kernels;

// Hidden items serve `additive_fft` and `fri`, and may change.
#[doc(hidden)]
pub use kernels::{Direction, Layer, Run};
