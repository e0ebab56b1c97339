//! AVX-512 with IFMA: eight lanes, and five limbs of 52 bits.
#![allow(unsafe_code, reason = "the processor's vector instructions")]

use std::arch::x86_64::*;

use super::lanes::{Lanes, WholeWords, operators};
use crate::kernels::WIDE_COMBINATION_BITS;
use crate::pasta::Words;

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Ifma(__m512i);

operators!(Ifma:
    Add add _mm512_add_epi64,
    Sub sub _mm512_sub_epi64,
    BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512
);

// SAFETY, for every block: a value of the type proves the features. Blocks that touch memory say more.
impl Lanes for Ifma {
    const COUNT: usize = 8;
    const BITS: u64 = 52;
    const SPARE_BITS: u64 = 4;
    /// A product adds less than `10·2^52` to a limb, and a block has at most 128.
    const PRODUCTS: Option<usize> = None;
    const COMBINATION_BITS: u64 = WIDE_COMBINATION_BITS;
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
    fn gather<T: WholeWords>(self, values: &[T], stride: usize, word: usize) -> Self {
        assert!(stride.saturating_mul(7) < values.len() && word < size_of::<T>() / 8);
        macro_rules! lanes {
            ($($lane:literal)*) => {
                _mm512_setr_epi64($(*values.as_ptr().add($lane * stride).cast::<i64>().add(word)),*)
            };
        }
        // SAFETY: the assertion keeps each read inside a value.
        Self(unsafe { lanes!(0 1 2 3 4 5 6 7) })
    }

    #[inline(always)]
    fn gather_words(self, values: &[Words], stride: usize) -> [Self; 4] {
        assert!(stride.saturating_mul(7) < values.len());
        let mut pairs = [self; 4];
        // SAFETY: the assertion keeps each read inside the slice.
        unrolled!(i < 4, unsafe {
            let low = _mm256_loadu_si256(values.as_ptr().add(i * stride).cast());
            let high = _mm256_loadu_si256(values.as_ptr().add((i + 4) * stride).cast());
            pairs[i] = Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high));
        });
        transpose_halves(pairs)
    }

    #[inline(always)]
    fn store_words(words: [Self; 4], out: &mut [Words]) {
        let (pairs, out) = (transpose_halves(words), &mut out[..8]);
        // SAFETY: each write is to one element of `out`.
        unrolled!(i < 4, unsafe {
            _mm256_storeu_si256(
                out[i].as_mut_ptr().cast(),
                _mm512_castsi512_si256(pairs[i].0),
            );
            let high = _mm512_extracti64x4_epi64::<1>(pairs[i].0);
            _mm256_storeu_si256(out[i + 4].as_mut_ptr().cast(), high);
        });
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
    fn times_limb(self, limb: Self) -> Self {
        Self(unsafe { _mm512_mullo_epi64(self.0, limb.0) })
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
