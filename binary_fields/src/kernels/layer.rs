//! What describes a layer of butterflies.

use crate::BinaryField;

/// Which way a butterfly runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From coefficients towards values.
    Forward,
    /// Undoes `Forward`.
    Inverse,
}

/// The twiddles of a layer, which form an affine subspace.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a, F> {
    pub(super) offset: F,
    pub(super) basis: &'a [F],
}

impl<'a, F: BinaryField> Layer<'a, F> {
    /// Block j has the twiddle `offset` plus `basis[b]` for each set bit b of j that `basis` has.
    #[inline]
    pub fn new(offset: F, basis: &'a [F]) -> Self {
        Self { offset, basis }
    }

    /// The twiddle of a block.
    #[inline]
    pub fn twiddle(&self, block: usize) -> F {
        let (mut twiddle, mut bits) = (self.offset, block);
        while bits != 0 {
            twiddle += self.step(bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
        twiddle
    }

    #[inline]
    pub(super) fn step(&self, bit: usize) -> F {
        self.basis.get(bit).copied().unwrap_or(F::ZERO)
    }
}
