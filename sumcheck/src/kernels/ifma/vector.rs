//! Eight 64-bit lanes. Every intrinsic is here.
//!
//! SAFETY, for every block: an [`Ifma`] exists only if the processor has the features, and a
//! [`Vector`] only if an `Ifma` did. Blocks that touch memory say more.

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

use crate::pasta::Words;

pub(in crate::kernels) const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Ifma(());

#[derive(Clone, Copy)]
pub(super) struct Vector(__m512i);

impl Ifma {
    pub(in crate::kernels) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512ifma");
        found.then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn splat(self, value: u64) -> Vector {
        Vector(unsafe { _mm512_set1_epi64(value as i64) })
    }

    /// Word `word` of the integers `0, stride, …, 7·stride`.
    #[inline(always)]
    pub(super) fn gather<T: Plain>(self, values: &[T], stride: usize, word: usize) -> Vector {
        assert!(stride.saturating_mul(7) < values.len() && 8 * word < size_of::<T>());
        macro_rules! lanes {
            ($($lane:literal)*) => {
                _mm512_setr_epi64($(*values.as_ptr().add($lane * stride).cast::<i64>().add(word)),*)
            };
        }
        // SAFETY: the assertion keeps each read inside a value, all of whose bytes are set.
        Vector(unsafe { lanes!(0 1 2 3 4 5 6 7) })
    }

    /// The four words of the values `0, stride, …, 7·stride`.
    #[inline(always)]
    pub(super) fn gather_words(self, values: &[Words], stride: usize) -> [Vector; 4] {
        assert!(stride.saturating_mul(7) < values.len());
        let mut pairs = [self.splat(0); 4];
        // SAFETY: the assertion keeps each read inside the slice.
        unrolled!(i < 4, unsafe {
            let low = _mm256_loadu_si256(values.as_ptr().add(i * stride).cast());
            let high = _mm256_loadu_si256(values.as_ptr().add((i + 4) * stride).cast());
            pairs[i] = Vector(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high));
        });
        transpose_halves(pairs)
    }
}

/// An integer type of whole words.
pub(super) trait Plain {}
impl Plain for u64 {}
impl Plain for i64 {}
impl Plain for i128 {}

#[inline(always)]
pub(super) fn store_words(words: [Vector; 4], out: &mut [Words; LANES]) {
    let pairs = transpose_halves(words);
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

/// Transposes the low halves as a square of four, and the high halves too.
#[inline(always)]
fn transpose_halves([Vector(a), Vector(b), Vector(c), Vector(d)]: [Vector; 4]) -> [Vector; 4] {
    unsafe {
        let even = [_mm512_unpacklo_epi64(a, b), _mm512_unpacklo_epi64(c, d)];
        let odd = [_mm512_unpackhi_epi64(a, b), _mm512_unpackhi_epi64(c, d)];
        let first = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
        let second = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
        [
            Vector(_mm512_permutex2var_epi64(even[0], first, even[1])),
            Vector(_mm512_permutex2var_epi64(odd[0], first, odd[1])),
            Vector(_mm512_permutex2var_epi64(even[0], second, even[1])),
            Vector(_mm512_permutex2var_epi64(odd[0], second, odd[1])),
        ]
    }
}

impl Vector {
    #[inline(always)]
    pub(super) fn splat(self, value: u64) -> Self {
        Ifma(()).splat(value)
    }

    #[inline(always)]
    pub(super) fn left(self, bits: u64) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    pub(super) fn right(self, bits: u64) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    pub(super) fn right_signed(self, bits: u64) -> Self {
        Self(unsafe { _mm512_srav_epi64(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    pub(super) fn low_bits(self, bits: u64) -> Self {
        self & self.splat((1 << bits) - 1)
    }

    /// Adds the low 52 bits of the product of a's and b's low 52 bits.
    #[inline(always)]
    pub(super) fn add_low(self, a: Self, b: Self) -> Self {
        Self(unsafe { _mm512_madd52lo_epu64(self.0, a.0, b.0) })
    }

    /// Adds the high 52 bits of that product.
    #[inline(always)]
    pub(super) fn add_high(self, a: Self, b: Self) -> Self {
        Self(unsafe { _mm512_madd52hi_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    pub(super) fn any_is_negative(self) -> bool {
        unsafe { _mm512_movepi64_mask(self.0) != 0 }
    }

    #[inline(always)]
    pub(super) fn add_lanes(self) -> u64 {
        unsafe { _mm512_reduce_add_epi64(self.0) as u64 }
    }
}

macro_rules! wrapping_operators {
    ($($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl $trait for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
wrapping_operators!(
    Add add _mm512_add_epi64,
    Sub sub _mm512_sub_epi64,
    Mul mul _mm512_mullo_epi64,
    BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512
);
