//! AVX2: four lanes, and nine limbs of 29 bits. A product of two limbs fits one lane.
#![allow(unsafe_code, reason = "the processor's vector instructions")]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::lanes::{Lanes, WholeWords, operators};
use crate::kernels::NARROW_COMBINATION_BITS;
use crate::pasta::Words;

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Avx2(__m256i);

operators!(Avx2:
    Add add _mm256_add_epi64,
    Sub sub _mm256_sub_epi64,
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256
);

// SAFETY, for every block: a value of the type proves the feature, and any four words are a vector.
impl Lanes for Avx2 {
    const COUNT: usize = 4;
    const BITS: u64 = 29;
    const SPARE_BITS: u64 = 5;
    /// A product adds less than `9·2^58` to a limb.
    const PRODUCTS: Option<usize> = Some(7);
    const COMBINATION_BITS: u64 = NARROW_COMBINATION_BITS;
    const HAS_SIGNED_SHIFT: bool = false;

    fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(unsafe { std::mem::zeroed() }))
    }

    #[inline(always)]
    fn enable<R>(self, job: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        fn enabled<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        unsafe { enabled(job) }
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(unsafe { _mm256_set1_epi64x(value as i64) })
    }

    #[inline(always)]
    fn gather<T: WholeWords>(self, values: &[T], stride: usize, word: usize) -> Self {
        assert!(stride.saturating_mul(3) < values.len() && word < size_of::<T>() / 8);
        macro_rules! lanes {
            ($($lane:literal)*) => {
                _mm256_setr_epi64x($(*values.as_ptr().add($lane * stride).cast::<i64>().add(word)),*)
            };
        }
        // SAFETY: the assertion keeps each read inside a value.
        Self(unsafe { lanes!(0 1 2 3) })
    }

    #[inline(always)]
    fn gather_words(self, values: &[Words], stride: usize) -> [Self; 4] {
        let rows = [
            values[0],
            values[stride],
            values[2 * stride],
            values[3 * stride],
        ];
        transpose(unsafe { transmute::<[Words; 4], [Self; 4]>(rows) })
    }

    #[inline(always)]
    fn store_words(words: [Self; 4], out: &mut [Words]) {
        out[..4].copy_from_slice(&unsafe { transmute::<[Self; 4], [Words; 4]>(transpose(words)) });
    }

    #[inline(always)]
    fn left(self, bits: u64) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn right(self, bits: u64) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, self.splat(bits).0) })
    }

    /// The value is raised to be unsigned and lowered again.
    #[inline(always)]
    fn right_signed(self, bits: u64) -> Self {
        (self ^ self.splat(1 << 63)).right(bits) - self.splat(1 << (63 - bits))
    }

    #[inline(always)]
    fn times_limb(self, limb: Self) -> Self {
        Self(unsafe { _mm256_mul_epi32(self.0, limb.0) })
    }

    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        self + Self(unsafe { _mm256_mul_epu32(a.0, b.0) })
    }

    #[inline(always)]
    fn add_high(self, _: Self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn any_is_negative(self) -> bool {
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) != 0 }
    }

    #[inline(always)]
    fn add_lanes(self) -> u64 {
        unsafe { transmute::<Self, Words>(self) }.iter().sum()
    }
}

#[inline(always)]
fn transpose([Avx2(a), Avx2(b), Avx2(c), Avx2(d)]: [Avx2; 4]) -> [Avx2; 4] {
    // SAFETY: the arguments prove the feature.
    unsafe {
        let even = [_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d)];
        let odd = [_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d)];
        [
            Avx2(_mm256_permute2x128_si256::<0x20>(even[0], even[1])),
            Avx2(_mm256_permute2x128_si256::<0x20>(odd[0], odd[1])),
            Avx2(_mm256_permute2x128_si256::<0x31>(even[0], even[1])),
            Avx2(_mm256_permute2x128_si256::<0x31>(odd[0], odd[1])),
        ]
    }
}
