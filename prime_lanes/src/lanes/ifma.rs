//! AVX-512 with IFMA: eight lanes, and limbs of 52 bits. A product of two limbs comes in halves.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Lanes, operators};
use crate::{MAX_WIDTH, Words};

/// Eight lanes.
#[derive(Clone, Copy, Debug)]
pub struct Ifma(__m512i);

operators!(Ifma:
    Add add _mm512_add_epi64,
    Sub sub _mm512_sub_epi64,
    BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512
);

// SAFETY, for every block: a value of the type proves the features, no intrinsic touches memory, and
// words and vectors are both any bytes.
impl Lanes for Ifma {
    const COUNT: usize = 8;
    const BITS: u64 = 52;
    const HAS_SIGNED_SHIFT: bool = true;

    fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512ifma");
        // SAFETY: zero bytes are a vector.
        found.then_some(Self(unsafe { std::mem::zeroed() }))
    }

    #[inline(always)]
    fn enable<R>(self, job: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
        fn enabled<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        unsafe { enabled(job) }
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(unsafe { _mm512_set1_epi64(value as i64) })
    }

    #[inline(always)]
    fn tabulate(self, value: impl Fn(usize) -> u64) -> Self {
        macro_rules! lanes {
            ($($lane:literal)*) => { _mm512_setr_epi64($(value($lane) as i64),*) };
        }
        Self(unsafe { lanes!(0 1 2 3 4 5 6 7) })
    }

    #[inline(always)]
    fn load_words<'a>(self, value: impl Fn(usize) -> &'a Words) -> [Self; 4] {
        let mut pairs = [self; 4];
        unrolled!(i < 4, unsafe {
            let low = transmute::<Words, __m256i>(*value(i));
            let high = transmute::<Words, __m256i>(*value(i + 4));
            pairs[i] = Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high));
        });
        transpose_halves(pairs)
    }

    #[inline(always)]
    fn store_words(words: [Self; 4], mut put: impl FnMut(usize, Words)) {
        let pairs = transpose_halves(words);
        unrolled!(i < 4, unsafe {
            let low = _mm512_castsi512_si256(pairs[i].0);
            let high = _mm512_extracti64x4_epi64::<1>(pairs[i].0);
            put(i, transmute::<__m256i, Words>(low));
            put(i + 4, transmute::<__m256i, Words>(high));
        });
    }

    /// Three rounds, each of which swaps one bit of the row's number with one of the lane's.
    #[inline(always)]
    fn transpose(mut rows: [Self; MAX_WIDTH]) -> [Self; MAX_WIDTH] {
        unrolled!(round < 3, {
            let bit = 1 << round;
            // Positions from 8 up are in the second vector.
            let source = |lane: usize| {
                if lane & bit == 0 {
                    lane
                } else {
                    8 + lane - bit
                }
            };
            let low = rows[0].tabulate(|lane| source(lane) as u64);
            let high = rows[0].tabulate(|lane| (source(lane) + bit) as u64);
            unrolled!(
                row < 8,
                if row & bit == 0 {
                    let (first, second) = (rows[row].0, rows[row | bit].0);
                    rows[row] = Self(unsafe { _mm512_permutex2var_epi64(first, low.0, second) });
                    rows[row | bit] =
                        Self(unsafe { _mm512_permutex2var_epi64(first, high.0, second) });
                }
            );
        });
        rows
    }

    #[inline(always)]
    fn left(self, bits: u64) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn right(self, bits: u64) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn right_signed(self, bits: u64) -> Self {
        Self(unsafe { _mm512_srav_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(unsafe { _mm512_mullo_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        Self(unsafe { _mm512_madd52lo_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn add_high(self, a: Self, b: Self) -> Self {
        Self(unsafe { _mm512_madd52hi_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn select(mask: u8, set: Self, clear: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi64(mask, clear.0, set.0) })
    }

    #[inline(always)]
    fn any_is_zero(self) -> bool {
        unsafe { _mm512_testn_epi64_mask(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn any_is_negative(self) -> bool {
        unsafe { _mm512_movepi64_mask(self.0) != 0 }
    }

    #[inline(always)]
    fn add_lanes(self) -> u64 {
        unsafe { _mm512_reduce_add_epi64(self.0) as u64 }
    }
}

/// Transposes the low halves as a square of four, and the high halves too.
#[inline(always)]
fn transpose_halves([Ifma(a), Ifma(b), Ifma(c), Ifma(d)]: [Ifma; 4]) -> [Ifma; 4] {
    // SAFETY: the arguments prove the features.
    unsafe {
        let even = [_mm512_unpacklo_epi64(a, b), _mm512_unpacklo_epi64(c, d)];
        let odd = [_mm512_unpackhi_epi64(a, b), _mm512_unpackhi_epi64(c, d)];
        let first = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
        let second = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
        [
            Ifma(_mm512_permutex2var_epi64(even[0], first, even[1])),
            Ifma(_mm512_permutex2var_epi64(odd[0], first, odd[1])),
            Ifma(_mm512_permutex2var_epi64(even[0], second, even[1])),
            Ifma(_mm512_permutex2var_epi64(odd[0], second, odd[1])),
        ]
    }
}
