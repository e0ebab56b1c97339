//! Arithmetic on many values at a time, for Pallas and Vesta on x86-64 and WebAssembly.
//!
//! Curve arithmetic is all batches of affine additions. They share an inversion, cost 6
//! multiplications each, and fill every lane. The [`Engine`] does the batches, and the other modules
//! arrange them. [`Arrays`] does the same for field elements.

mod arrays;
mod base_field;
mod eisenstein;
mod engine;
mod field_fft;
mod kernel;
mod lockstep;
mod pippenger;
mod point_fft;
mod roots;
#[allow(unsafe_code, reason = "the processor's vector instructions")]
#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "wasm32")),
    path = "vector/no_simd.rs"
)]
mod simd;
mod sums;
mod table;

pub(crate) use arrays::{Arrays, LANES};
use base_field::BaseField;
pub(crate) use engine::Engine;
pub(crate) use field_fft::FFT_SIZES;
pub(crate) use table::Table;

/// Little-endian.
type Words = [u64; 4];

/// An affine point on a cache line of its own. The identity is all zeros.
///
/// Coordinates are in the kernel's Montgomery form, and not fully reduced: `x < 2.1·p` and `y < 3·p`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Point {
    x: Words,
    y: Words,
}

impl Point {
    const IDENTITY: Self = Self {
        x: [0; 4],
        y: [0; 4],
    };
}

/// One field element in each lane, limb by limb.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "wasm32"), repr(C, align(64)))]
struct Row([u64; if cfg!(target_arch = "wasm32") { 9 } else { 40 }]);

impl Row {
    const ZERO: Self = Self([0; _]);
}

/// Points that were given, and points that were made of them.
type Sources<'a> = [&'a [Point]; 2];

/// A point's position in one of two [`Sources`], and whether it is negated.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Signed(u32);

impl Signed {
    const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    fn plus(position: usize) -> Self {
        Self((position as u32) << 2)
    }

    #[inline(always)]
    fn minus(position: usize) -> Self {
        Self::plus(position).negated_if(true)
    }

    /// In the second source.
    #[inline(always)]
    fn made(position: usize) -> Self {
        Self(Self::plus(position).0 | 2)
    }

    /// `unit·points[position]`, in the list that [`Engine::rotations`] makes of `points`.
    #[inline(always)]
    fn multiple(unit: eisenstein::Unit, position: usize) -> Self {
        Self::plus(3 * position + unit.rotation()).negated_if(unit.is_negative())
    }

    #[inline(always)]
    fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }

    #[inline(always)]
    fn position(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline(always)]
    fn source(self) -> usize {
        self.0 as usize >> 1 & 1
    }

    /// The point, without the sign.
    #[inline(always)]
    fn find<'a>(self, sources: &Sources<'a>) -> &'a Point {
        &sources[self.source()][self.position()]
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }
}
