//! Clearing secrets from memory.

use crate::simd::Rows;

/// More stack than any operation but key generation uses in an optimised build.
pub(crate) const SHALLOW: usize = 48 << 10;
/// The same for key generation.
pub(crate) const DEEP: usize = 96 << 10;

/// Runs `work`, then clears the stack under the caller. That reaches the copies and spilled
/// registers which clearing each variable would miss.
pub(crate) fn with_stack_wiped<const BYTES: usize, R>(work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn below<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    let result = below(work);
    zeroize::zeroize_stack::<BYTES>();
    result
}

impl<const N: usize> zeroize::Zeroize for Rows<N> {
    /// A vector at a time, where the slice's method would write a lane at a time.
    fn zeroize(&mut self) {
        *self = Self::ZERO;
        zeroize::optimization_barrier(self);
    }
}
