//! Points, and the group law.

mod affine;
mod operators;
mod projective;

pub use affine::Affine;
pub(crate) use affine::y_squared;
pub use projective::Projective;
