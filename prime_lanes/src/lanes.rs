//! Vectors of 64-bit integers: all that the arithmetic needs of an instruction set.
//!
//! Every function that touches a vector must be inlined into [`Lanes::enable`]. So none is called
//! from a closure, which could be compiled without the instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "x86_64", not(emulate_ifma)))]
mod ifma;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, BitXor, Range, Sub};

use crate::{MAX_WIDTH, Words};
#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
#[cfg(all(target_arch = "x86_64", not(emulate_ifma)))]
pub use ifma::Ifma;
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use portable::Portable;
#[cfg(target_feature = "simd128")]
pub use simd128::Simd128 as Wasm;

/// With `--cfg emulate_ifma`, any x86-64 processor tests the kernels with IFMA's lanes and limbs.
#[cfg(all(target_arch = "x86_64", emulate_ifma))]
pub type Ifma = Portable<8, 52>;

/// WebAssembly has neither a carry flag nor the high half of a product, so full words would cost a
/// library call for each multiplication. Limbs of 29 bits need neither.
#[cfg(not(target_feature = "simd128"))]
pub type Wasm = Portable<1, 29>;

/// A vector of 64-bit integers that wrap. One can exist only if the processor has its instructions.
pub trait Lanes:
    Copy
    + Debug
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// How many integers there are, at most [`MAX_WIDTH`].
    const COUNT: usize;
    /// The bits in a limb: 29 or 52.
    const BITS: u64;
    /// Whether [`right_signed`](Self::right_signed) is one instruction.
    const HAS_SIGNED_SHIFT: bool;

    /// Whether the product of two limbs fits one lane. If not, it comes in two halves.
    const IS_NARROW: bool = Self::BITS <= 32;
    /// The factors of [`add_low`](Self::add_low) and [`add_high`](Self::add_high) may have these many bits.
    const FACTOR_BITS: u64 = if Self::IS_NARROW { 32 } else { Self::BITS };

    /// Any vector, if the processor has the instructions.
    fn detect() -> Option<Self>;
    /// Runs `job`, which must be `#[inline(always)]`, with the instructions enabled.
    fn enable<R>(self, job: impl FnOnce() -> R) -> R;

    /// The same value in every lane.
    fn splat(self, value: u64) -> Self;
    /// Lane i is `value(i)`.
    fn tabulate(self, value: impl Fn(usize) -> u64) -> Self;
    /// Lane i of the four vectors has the four words of `value(i)`.
    fn load_words<'a>(self, value: impl Fn(usize) -> &'a Words) -> [Self; 4];
    /// Undoes [`load_words`](Self::load_words), by calling `put(i, value)` for each lane.
    fn store_words(words: [Self; 4], put: impl FnMut(usize, Words));
    /// Transposes the first `COUNT` vectors.
    fn transpose(rows: [Self; MAX_WIDTH]) -> [Self; MAX_WIDTH];

    /// Shifts left, by less than 64.
    fn left(self, bits: u64) -> Self;
    /// Shifts right, by less than 64.
    fn right(self, bits: u64) -> Self;
    /// The product of two signed numbers, if it fits. Narrow lanes need both below `2^31` in size.
    fn times(self, other: Self) -> Self;
    /// With [`add_high`](Self::add_high) on the next limb, this adds the product of two limbs.
    fn add_low(self, a: Self, b: Self) -> Self;
    /// Adds the part of `a·b` that [`add_low`](Self::add_low) leaves out, over `2^BITS`.
    fn add_high(self, a: Self, b: Self) -> Self;

    /// Lane i is from `set` if bit i of `mask` is, and otherwise from `clear`.
    fn select(mask: u8, set: Self, clear: Self) -> Self;
    /// Whether some lane is 0.
    fn any_is_zero(self) -> bool;
    /// Whether some lane has its top bit set.
    fn any_is_negative(self) -> bool;
    /// The sum of the lanes, which must fit.
    fn add_lanes(self) -> u64;

    /// Shifts a signed number right. By default it is raised to be unsigned, and lowered again.
    #[inline(always)]
    fn right_signed(self, bits: u64) -> Self {
        (self ^ self.splat(1 << 63)).right(bits) - self.splat(1 << (63 - bits))
    }

    /// `⌊self·other / 2^FACTOR_BITS⌋`, for factors below `2^FACTOR_BITS`.
    #[inline(always)]
    fn high_product(self, other: Self) -> Self {
        match Self::IS_NARROW {
            true => self.splat(0).add_low(self, other).right(Self::FACTOR_BITS),
            false => self.splat(0).add_high(self, other),
        }
    }

    /// The residue modulo `2^bits`.
    #[inline(always)]
    fn low_bits(self, bits: u64) -> Self {
        self & self.splat((1 << bits) - 1)
    }

    /// The residue modulo `2^BITS`.
    #[inline(always)]
    fn limb(self) -> Self {
        self.low_bits(Self::BITS)
    }

    /// [`enable`](Self::enable) for a short job, whose three references then stay in registers.
    #[inline(always)]
    fn enable_on<A: ?Sized, B: ?Sized, C>(
        self,
        a: &A,
        b: &B,
        out: &mut C,
        job: impl FnOnce(&A, &B, &mut C),
    ) {
        self.enable(
            #[inline(always)]
            || job(a, b, out),
        );
    }

    /// The value, read from memory again. The compiler would otherwise read it once, find no register
    /// for it, and keep a copy that may straddle two cache lines.
    #[inline(always)]
    fn reread(&self) -> Self {
        *self
    }

    /// Hides from the compiler how the value was computed. It would otherwise regroup long sums so
    /// that all their terms are alive at once, and keep them in memory.
    #[inline(always)]
    fn pinned(self) -> Self {
        self
    }
}

/// What gives lane i the value at `i·stride`, with one check of the bounds for all `COUNT` lanes.
///
/// # Panics
///
/// If the last lane's value is missing.
#[inline(always)]
pub fn strided<'a, T>(values: &'a [T], stride: usize, lanes: usize) -> impl Fn(usize) -> &'a T {
    assert!(lanes > 0 && stride.saturating_mul(lanes - 1) < values.len());
    // SAFETY: the assertion keeps each index inside the slice.
    #[inline(always)]
    move |lane| unsafe { values.get_unchecked(lane % lanes * stride) }
}

/// Asks for a cache line that will be needed soon. The position need not be inside the slice.
#[inline(always)]
pub fn prefetch<T>(values: &[T], position: usize) {
    let address = values.as_ptr().wrapping_add(position);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this hint, and it never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// [`prefetch`] for each cache line of these positions.
#[inline(always)]
pub fn prefetch_all<T>(values: &[T], positions: Range<usize>) {
    const LINE_BYTES: usize = 64;
    let mut position = positions.start;
    while position < positions.end {
        prefetch(values, position);
        position += LINE_BYTES.div_ceil(size_of::<T>());
    }
}

#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
macro_rules! operators {
    ($vector:ty: $($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl std::ops::$trait for $vector {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe, reason = "WebAssembly's intrinsics are safe")]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves that the processor has the instruction.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
use operators;
