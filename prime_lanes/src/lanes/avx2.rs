//! AVX2: four lanes, and limbs of 29 bits. A product of two limbs fits one lane.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Lanes, operators};
use crate::{MAX_WIDTH, Words};

/// Four lanes.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(__m256i);

operators!(Avx2:
    Add add _mm256_add_epi64,
    Sub sub _mm256_sub_epi64,
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256
);

// SAFETY, for every block: a value of the type proves the feature, no intrinsic touches memory, and
// four words and a vector are both any 32 bytes.
impl Lanes for Avx2 {
    const COUNT: usize = 4;
    const BITS: u64 = 29;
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
    fn enable_on<A: ?Sized, B: ?Sized, C>(
        self,
        a: &A,
        b: &B,
        out: &mut C,
        job: impl FnOnce(&A, &B, &mut C),
    ) {
        #[target_feature(enable = "avx2")]
        fn enabled<A: ?Sized, B: ?Sized, C>(
            a: &A,
            b: &B,
            out: &mut C,
            job: impl FnOnce(&A, &B, &mut C),
        ) {
            job(a, b, out);
        }
        unsafe { enabled(a, b, out, job) }
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(unsafe { _mm256_set1_epi64x(value.cast_signed()) })
    }

    #[inline(always)]
    fn tabulate(self, value: impl Fn(usize) -> u64) -> Self {
        let [a, b, c, d] = [value(0), value(1), value(2), value(3)];
        Self(unsafe { _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64) })
    }

    #[inline(always)]
    fn load_words<'a>(self, value: impl Fn(usize) -> &'a Words) -> [Self; 4] {
        let rows = [*value(0), *value(1), *value(2), *value(3)];
        transpose(unsafe { transmute::<[Words; 4], [Self; 4]>(rows) })
    }

    #[inline(always)]
    fn store_words(words: [Self; 4], mut put: impl FnMut(usize, Words)) {
        let rows = transpose(words);
        unrolled!(
            lane < 4,
            put(lane, unsafe { transmute::<Self, Words>(rows[lane]) })
        );
    }

    #[inline(always)]
    fn transpose(mut rows: [Self; MAX_WIDTH]) -> [Self; MAX_WIDTH] {
        [rows[0], rows[1], rows[2], rows[3]] = transpose([rows[0], rows[1], rows[2], rows[3]]);
        rows
    }

    #[inline(always)]
    fn left(self, bits: u64) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn right(self, bits: u64) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(unsafe { _mm256_mul_epi32(self.0, other.0) })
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
    fn select(mask: u8, set: Self, clear: Self) -> Self {
        unsafe {
            let bits = Self(_mm256_setr_epi64x(1, 2, 4, 8));
            let chosen = _mm256_cmpeq_epi64((set.splat(mask.into()) & bits).0, bits.0);
            Self(_mm256_blendv_epi8(clear.0, set.0, chosen))
        }
    }

    #[inline(always)]
    fn any_is_zero(self) -> bool {
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi64(self.0, self.splat(0).0)) != 0 }
    }

    #[inline(always)]
    fn any_is_negative(self) -> bool {
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) != 0 }
    }

    #[inline(always)]
    fn add_lanes(self) -> u64 {
        unsafe { transmute::<Self, Words>(self) }.iter().sum()
    }

    #[inline(always)]
    fn reread(&self) -> Self {
        // SAFETY: a reference is valid and aligned.
        Self(unsafe { std::ptr::read_volatile(&self.0) })
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn pinned(mut vector: __m256i) -> __m256i {
            // SAFETY: there is no instruction in it.
            unsafe {
                asm!("/* {} */", inout(ymm_reg) vector, options(nomem, nostack, preserves_flags))
            };
            vector
        }
        Self(unsafe { pinned(self.0) })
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
