//! WebAssembly's SIMD128: two lanes, and limbs of 29 bits. A product of two limbs fits one lane.
//!
//! A module cannot ask what its engine has, so these are chosen by `-C target-feature=+simd128`.

use std::arch::wasm32::*;

use super::{Lanes, operators};
use crate::{MAX_WIDTH, Words};

/// Two lanes.
#[derive(Clone, Copy, Debug)]
pub struct Simd128(v128);

operators!(Simd128:
    Add add u64x2_add,
    Sub sub u64x2_sub,
    BitAnd bitand v128_and,
    BitOr bitor v128_or,
    BitXor bitxor v128_xor
);

impl Lanes for Simd128 {
    const COUNT: usize = 2;
    const BITS: u64 = 29;
    /// Engines emulate it on x86-64.
    const HAS_SIGNED_SHIFT: bool = false;

    fn detect() -> Option<Self> {
        Some(Self(u64x2_splat(0)))
    }

    #[inline(always)]
    fn enable<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(u64x2_splat(value))
    }

    #[inline(always)]
    fn tabulate(self, value: impl Fn(usize) -> u64) -> Self {
        Self(u64x2(value(0), value(1)))
    }

    #[inline(always)]
    fn load_words<'a>(self, value: impl Fn(usize) -> &'a Words) -> [Self; 4] {
        let halves = |&[a, b, c, d]: &Words| [Self(u64x2(a, b)), Self(u64x2(c, d))];
        let [first, second] = [halves(value(0)), halves(value(1))];
        let [a, b] = transpose([first[0], second[0]]);
        let [c, d] = transpose([first[1], second[1]]);
        [a, b, c, d]
    }

    #[inline(always)]
    fn store_words([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Words)) {
        let low = transpose([a, b]);
        let high = transpose([c, d]);
        unrolled!(lane < 2, {
            let [a, b] = low[lane].integers();
            let [c, d] = high[lane].integers();
            put(lane, [a, b, c, d]);
        });
    }

    #[inline(always)]
    fn transpose(mut rows: [Self; MAX_WIDTH]) -> [Self; MAX_WIDTH] {
        [rows[0], rows[1]] = transpose([rows[0], rows[1]]);
        rows
    }

    #[inline(always)]
    fn left(self, bits: u64) -> Self {
        Self(u64x2_shl(self.0, bits as u32))
    }

    #[inline(always)]
    fn right(self, bits: u64) -> Self {
        Self(u64x2_shr(self.0, bits as u32))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(i64x2_extmul_low_i32x4(self.narrowed(), other.narrowed()))
    }

    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        self + Self(u64x2_extmul_low_u32x4(a.narrowed(), b.narrowed()))
    }

    #[inline(always)]
    fn add_high(self, _: Self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn select(mask: u8, set: Self, clear: Self) -> Self {
        let chosen = set.tabulate(|lane| u64::from(mask >> lane & 1).wrapping_neg());
        Self(v128_bitselect(set.0, clear.0, chosen.0))
    }

    #[inline(always)]
    fn any_is_zero(self) -> bool {
        !u64x2_all_true(self.0)
    }

    #[inline(always)]
    fn any_is_negative(self) -> bool {
        u64x2_bitmask(self.0) != 0
    }

    #[inline(always)]
    fn add_lanes(self) -> u64 {
        self.integers().iter().sum()
    }
}

impl Simd128 {
    #[inline(always)]
    fn integers(self) -> [u64; 2] {
        [
            u64x2_extract_lane::<0>(self.0),
            u64x2_extract_lane::<1>(self.0),
        ]
    }

    /// The low halves of the lanes, side by side. Averaging them with themselves hides where they came
    /// from. The compiler would otherwise turn some products into ones of 64 bits, which engines emulate.
    #[inline(always)]
    fn narrowed(self) -> v128 {
        let halves = u32x4_shuffle::<0, 2, 0, 2>(self.0, self.0);
        u16x8_avgr(halves, halves)
    }
}

#[inline(always)]
fn transpose([Simd128(a), Simd128(b)]: [Simd128; 2]) -> [Simd128; 2] {
    [
        Simd128(u64x2_shuffle::<0, 2>(a, b)),
        Simd128(u64x2_shuffle::<1, 3>(a, b)),
    ]
}
