//! The trait that every field shares.

use std::fmt::Debug;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign};
use std::slice;

use bytemuck::Pod;
use rand_core::Rng;

use crate::{Backend, Kernels, cantor};

/// A field of characteristic two.
///
/// An element is laid out as `[u64; BITS / 64]`, lowest word first. Every bit pattern is an
/// element, addition is exclusive or, and one is the integer 1.
pub trait BinaryField:
    Pod
    + Eq
    + Debug
    + Send
    + Sync
    + Add<Output = Self>
    + AddAssign
    + Mul<Output = Self>
    + MulAssign
    + Sum
{
    /// Tells the field from others of its size. Proofs are bound to it.
    const NAME: &'static str;
    /// The field has 2^`BITS` elements.
    const BITS: usize;
    /// The length of an encoded element.
    const BYTES: usize = Self::BITS / 8;
    /// The identity of addition.
    const ZERO: Self;
    /// The identity of multiplication.
    const ONE: Self;

    /// The element's words, lowest first.
    #[inline]
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(slice::from_ref(self))
    }

    /// The element's words, to be changed.
    #[inline]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(slice::from_mut(self))
    }

    /// The element with these lowest 64 bits, and no others.
    #[inline]
    fn from_u64(bits: u64) -> Self {
        let mut element = Self::ZERO;
        element.words_mut()[0] = bits;
        element
    }

    /// A uniformly random element.
    fn random(rng: &mut (impl Rng + ?Sized)) -> Self {
        let mut element = Self::ZERO;
        element.words_mut().fill_with(|| rng.next_u64());
        element
    }

    /// Reads exactly [`BYTES`](Self::BYTES) little-endian bytes.
    fn from_bytes(bytes: &[u8]) -> Result<Self, WrongLength> {
        if bytes.len() != Self::BYTES {
            return Err(WrongLength {
                expected: Self::BYTES,
                actual: bytes.len(),
            });
        }
        let mut element = Self::ZERO;
        for (word, bytes) in element.words_mut().iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        Ok(element)
    }

    /// The little-endian bytes.
    fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|w| w.to_le_bytes()).collect()
    }

    /// The element times itself.
    #[inline]
    fn square(self) -> Self {
        self * self
    }

    /// A power, in time that depends on the exponent.
    fn pow_vartime(self, exponent: u64) -> Self {
        let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| match exponent >> bit & 1 {
            0 => power.square(),
            _ => power.square() * self,
        })
    }

    /// The inverse, or `None` for zero. The time depends on nothing else.
    fn invert(self) -> Option<Self> {
        // Itoh and Tsujii: `power` is self^(2^ones − 1), and the inverse is self^(2^BITS − 2).
        let (mut power, mut ones) = (self, 1);
        let target = Self::BITS - 1;
        for bit in (0..target.ilog2()).rev() {
            power *= (0..ones).fold(power, |shifted, _| shifted.square());
            ones *= 2;
            if target >> bit & 1 == 1 {
                power = power.square() * self;
                ones += 1;
            }
        }
        let any_bit = self.words().iter().fold(0, |all, word| all | word);
        (any_bit != 0).then_some(power.square())
    }

    /// The Cantor basis: β₀ = 1, and βᵢ is the root of x² + x = βᵢ₋₁ whose lowest bit is clear.
    ///
    /// Its length is the largest power of two that divides [`BITS`](Self::BITS).
    fn cantor_basis() -> Vec<Self> {
        cantor::derive_basis()
    }

    /// The slice kernels of a back end. A field defined elsewhere gets [`Kernels::plain`].
    fn kernels(_backend: Backend) -> Kernels<Self> {
        Kernels::plain()
    }
}

/// Bytes that are too few or too many for an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a field element takes {expected} bytes, but there are {actual}")]
#[non_exhaustive]
pub struct WrongLength {
    /// The bytes in an element.
    pub expected: usize,
    /// The bytes given.
    pub actual: usize,
}
