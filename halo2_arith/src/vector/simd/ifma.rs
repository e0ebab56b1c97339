//! AVX-512 with IFMA: eight lanes, and five limbs of 52 bits.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Lanes, MAX_WIDTH, Point, Row, Words};

pub(super) const LIMBS: usize = 5;

/// Transposes sixteen words as four rows of four.
const BY_WORD: [[u64; 8]; 2] = [[0, 4, 8, 12, 1, 5, 9, 13], [2, 6, 10, 14, 3, 7, 11, 15]];
/// Brings the low halves together, and the high ones.
const HALVES: [[u64; 8]; 2] = [[0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]];

#[derive(Clone, Copy, Debug)]
pub(in crate::vector) struct Ifma(());

impl Ifma {
    pub(super) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma");
        found.then_some(Self(()))
    }

    /// Two vectors, each lane of which is the one of a's and b's sixteen that `sources` names.
    #[inline(always)]
    fn mix(self, a: __m512i, b: __m512i, sources: [[u64; 8]; 2]) -> [__m512i; 2] {
        // SAFETY: `self` proves the features, and any 64 bytes are a vector.
        unsafe {
            let [low, high] = transmute::<[[u64; 8]; 2], [__m512i; 2]>(sources);
            [
                _mm512_permutex2var_epi64(a, low, b),
                _mm512_permutex2var_epi64(a, high, b),
            ]
        }
    }

    /// Three rounds, each of which swaps one bit of the row's number with one of the lane's.
    #[inline(always)]
    fn transpose(self, mut rows: [__m512i; 8]) -> [__m512i; 8] {
        for bit in [1, 2, 4] {
            let [mut low, mut high] = [[0u64; 8]; 2];
            for lane in 0..8 {
                let source = if lane & bit == 0 {
                    lane
                } else {
                    8 + lane - bit
                };
                (low[lane], high[lane]) = (source as u64, (source + bit) as u64);
            }
            for row in 0..8 {
                if row & bit == 0 {
                    [rows[row], rows[row + bit]] =
                        self.mix(rows[row], rows[row + bit], [low, high]);
                }
            }
        }
        rows
    }
}

// SAFETY, for every block here: `self` proves the features, no intrinsic touches memory, and points,
// words and vectors are all any bytes.
impl Lanes<LIMBS> for Ifma {
    const WIDTH: usize = 8;
    const LIMB_BITS: usize = 52;
    type Vector = __m512i;

    #[inline(always)]
    fn splat(self, value: u64) -> __m512i {
        unsafe { _mm512_set1_epi64(value.cast_signed()) }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_add_epi64(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_sub_epi64(a, b) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m512i, bits: usize) -> __m512i {
        unsafe { _mm512_sllv_epi64(a, self.splat(bits as u64)) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m512i, bits: usize) -> __m512i {
        unsafe { _mm512_srlv_epi64(a, self.splat(bits as u64)) }
    }

    #[inline(always)]
    fn any_is_zero(self, a: __m512i) -> bool {
        unsafe { _mm512_testn_epi64_mask(a, a) != 0 }
    }

    #[inline(always)]
    fn select(self, mask: u8, set: __m512i, clear: __m512i) -> __m512i {
        unsafe { _mm512_mask_blend_epi64(mask, clear, set) }
    }

    #[inline(always)]
    fn multiply_add(self, sums: &mut [__m512i], a: __m512i, b: __m512i) {
        unsafe {
            sums[0] = _mm512_madd52lo_epu64(sums[0], a, b);
            sums[1] = _mm512_madd52hi_epu64(sums[1], a, b);
        }
    }

    #[inline(always)]
    fn montgomery_factor(self, a: __m512i, inverse: __m512i) -> __m512i {
        unsafe { _mm512_madd52lo_epu64(self.splat(0), a, inverse) }
    }

    #[inline(always)]
    fn load(self, points: &[&Point; MAX_WIDTH]) -> [__m512i; 8] {
        let mut rows = [self.splat(0); 8];
        unrolled!(
            lane < 8,
            rows[lane] = unsafe { transmute::<Point, __m512i>(*points[lane]) }
        );
        self.transpose(rows)
    }

    #[inline(always)]
    fn store(self, words: [__m512i; 8], out: &mut [Point]) {
        let rows = self.transpose(words);
        unrolled!(
            lane < 8,
            if lane < out.len() {
                out[lane] = unsafe { transmute::<__m512i, Point>(rows[lane]) };
            }
        );
    }

    #[inline(always)]
    fn load_words(self, values: &[Words]) -> [__m512i; 4] {
        let values = *values.first_chunk::<8>().expect("a value for each lane");
        let [a, b, c, d] = unsafe { transmute::<[Words; 8], [__m512i; 4]>(values) };
        let ([a, b], [c, d]) = (self.mix(a, b, BY_WORD), self.mix(c, d, BY_WORD));
        let ([a, c], [b, d]) = (self.mix(a, c, HALVES), self.mix(b, d, HALVES));
        [a, c, b, d]
    }

    #[inline(always)]
    fn store_words(self, [a, c, b, d]: [__m512i; 4], out: &mut [Words]) {
        let ([a, c], [b, d]) = (self.mix(a, c, HALVES), self.mix(b, d, HALVES));
        let ([a, b], [c, d]) = (self.mix(a, b, BY_WORD), self.mix(c, d, BY_WORD));
        out[..8].copy_from_slice(&unsafe { transmute::<[__m512i; 4], [Words; 8]>([a, b, c, d]) });
    }

    #[inline(always)]
    fn load_row(self, row: &Row) -> [__m512i; LIMBS] {
        unsafe { transmute(row.0) }
    }

    #[inline(always)]
    fn store_row(self, limbs: [__m512i; LIMBS], row: &mut Row) {
        row.0 = unsafe { transmute::<[__m512i; LIMBS], [u64; 40]>(limbs) };
    }

    #[inline(always)]
    fn transpose_square(self, rows: [__m512i; 8]) -> [__m512i; 8] {
        self.transpose(rows)
    }
}
