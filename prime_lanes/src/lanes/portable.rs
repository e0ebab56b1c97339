//! Lanes in plain integers. They are WebAssembly's back end, and the others' twin in tests.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use super::Lanes;
use crate::{MAX_WIDTH, Words};

/// `COUNT` lanes, for limbs of `BITS` bits.
#[derive(Clone, Copy, Debug)]
pub struct Portable<const COUNT: usize, const BITS: u64>([u64; COUNT]);

impl<const COUNT: usize, const BITS: u64> Portable<COUNT, BITS> {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for i in 0..COUNT {
            self.0[i] = operation(self.0[i], other.0[i]);
        }
        self
    }

    /// The limb of each product from this bit up. Like IFMA, it ignores the factors' higher bits.
    #[inline(never)]
    fn half_product(self, other: Self, first_bit: u64) -> Self {
        let product = |a, b| ((u128::from(a) * u128::from(b)) >> first_bit) as u64;
        self.limb().zip(other.limb(), product).limb()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $operation:ident),*) => {$(
        impl<const COUNT: usize, const BITS: u64> $trait for Portable<COUNT, BITS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$operation)
            }
        }
    )*};
}
operators!(
    Add add wrapping_add,
    Sub sub wrapping_sub,
    BitAnd bitand bitand,
    BitOr bitor bitor,
    BitXor bitxor bitxor
);

impl<const COUNT: usize, const BITS: u64> Lanes for Portable<COUNT, BITS> {
    const COUNT: usize = COUNT;
    const BITS: u64 = BITS;
    const HAS_SIGNED_SHIFT: bool = true;

    fn detect() -> Option<Self> {
        Some(Self([0; COUNT]))
    }

    #[inline(always)]
    fn enable<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self([value; COUNT])
    }

    #[inline(always)]
    fn tabulate(mut self, value: impl Fn(usize) -> u64) -> Self {
        for i in 0..COUNT {
            self.0[i] = value(i);
        }
        self
    }

    #[inline(always)]
    fn load_words<'a>(self, value: impl Fn(usize) -> &'a Words) -> [Self; 4] {
        let mut words = [self; 4];
        unrolled!(i < 4, words[i] = self.tabulate(|lane| value(lane)[i]));
        words
    }

    #[inline(always)]
    fn store_words([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Words)) {
        for lane in 0..COUNT {
            put(lane, [a.0[lane], b.0[lane], c.0[lane], d.0[lane]]);
        }
    }

    #[inline(always)]
    fn transpose(rows: [Self; MAX_WIDTH]) -> [Self; MAX_WIDTH] {
        from_fn(|row| rows[row].tabulate(|lane| rows[lane].0[row % COUNT]))
    }

    #[inline(always)]
    fn left(self, bits: u64) -> Self {
        self.tabulate(|i| self.0[i] << bits)
    }

    #[inline(always)]
    fn right(self, bits: u64) -> Self {
        self.tabulate(|i| self.0[i] >> bits)
    }

    #[inline(always)]
    fn right_signed(self, bits: u64) -> Self {
        self.tabulate(|i| (self.0[i].cast_signed() >> bits).cast_unsigned())
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_mul)
    }

    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        match Self::IS_NARROW {
            true => self + a.times(b),
            false => self + a.half_product(b, 0),
        }
    }

    #[inline(always)]
    fn add_high(self, a: Self, b: Self) -> Self {
        match Self::IS_NARROW {
            true => self,
            false => self + a.half_product(b, BITS),
        }
    }

    #[inline(always)]
    fn select(mask: u8, set: Self, clear: Self) -> Self {
        set.tabulate(|i| select_unpredictable(mask >> i & 1 == 1, set.0[i], clear.0[i]))
    }

    #[inline(always)]
    fn any_is_zero(self) -> bool {
        self.0.contains(&0)
    }

    #[inline(always)]
    fn any_is_negative(self) -> bool {
        self.0.iter().any(|lane| lane.cast_signed() < 0)
    }

    #[inline(always)]
    fn add_lanes(self) -> u64 {
        self.0.iter().sum()
    }
}
