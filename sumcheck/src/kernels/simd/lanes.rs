//! What the kernels need of an instruction set.

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use crate::pasta::Words;

/// A vector of 64-bit integers that wrap. One can exist only if the processor has its instructions.
pub(in crate::kernels) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    const COUNT: usize;
    /// In a limb.
    const BITS: u64;
    /// How many more than 256 a field element's limbs have.
    const SPARE_BITS: u64;
    /// Where `2^254` is in the last limb.
    const TOP_BIT: u64 = Self::BITS - Self::SPARE_BITS - 2;
    /// A sum of products must pass on its carries after this many, if a block can have more.
    const PRODUCTS: Option<usize>;
    /// A combination's coefficients add up to at most 2 to this power.
    const COMBINATION_BITS: u64;
    /// Whether [`right_signed`](Self::right_signed) is one instruction.
    const HAS_SIGNED_SHIFT: bool;

    fn detect() -> Option<Self>;
    /// Runs `job`, which must be `#[inline(always)]`, with the instructions enabled.
    fn enable<R>(self, job: impl FnOnce() -> R) -> R;

    fn splat(self, value: u64) -> Self;
    /// Word `word` of the integers `0, stride, 2·stride, …`.
    fn gather<T: WholeWords>(self, values: &[T], stride: usize, word: usize) -> Self;
    /// The four words of the values `0, stride, 2·stride, …`.
    fn gather_words(self, values: &[Words], stride: usize) -> [Self; 4];
    fn store_words(words: [Self; 4], out: &mut [Words]);

    fn left(self, bits: u64) -> Self;
    fn right(self, bits: u64) -> Self;
    fn right_signed(self, bits: u64) -> Self;
    /// For a signed `self` below `2^10` in size.
    fn times_limb(self, limb: Self) -> Self;
    /// With [`add_high`](Self::add_high) on the next limb, this adds the product of two limbs.
    fn add_low(self, a: Self, b: Self) -> Self;
    fn add_high(self, a: Self, b: Self) -> Self;
    fn any_is_negative(self) -> bool;
    fn add_lanes(self) -> u64;

    #[inline(always)]
    fn low_bits(self, bits: u64) -> Self {
        self & self.splat((1 << bits) - 1)
    }

    #[inline(always)]
    fn limb(self) -> Self {
        self.low_bits(Self::BITS)
    }
}

/// An integer type that is at least as large and as aligned as a word.
pub(in crate::kernels) trait WholeWords {}
impl WholeWords for u64 {}
impl WholeWords for i64 {}
impl WholeWords for i128 {}

macro_rules! operators {
    ($vector:ty: $($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl std::ops::$trait for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves that the processor has the instruction.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
pub(super) use operators;
