//! AVX2: four lanes, and nine limbs of 29 bits, whose products leave room to add up.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Lanes, MAX_WIDTH, Point, Row, Words};

pub(super) const LIMBS: usize = 9;

#[derive(Clone, Copy, Debug)]
pub(in crate::vector) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
        // SAFETY: `self` proves the feature.
        unsafe {
            let (even_top, odd_top) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let (even, odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            [
                _mm256_permute2x128_si256::<0x20>(even_top, even),
                _mm256_permute2x128_si256::<0x20>(odd_top, odd),
                _mm256_permute2x128_si256::<0x31>(even_top, even),
                _mm256_permute2x128_si256::<0x31>(odd_top, odd),
            ]
        }
    }
}

// SAFETY, for every block here: `self` proves the feature, no intrinsic touches memory, and four words
// and a vector are both any 32 bytes.
impl Lanes<LIMBS> for Avx2 {
    const WIDTH: usize = 4;
    const LIMB_BITS: usize = 29;
    type Vector = __m256i;

    #[inline(always)]
    fn splat(self, value: u64) -> __m256i {
        unsafe { _mm256_set1_epi64x(value.cast_signed()) }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_add_epi64(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_sub_epi64(a, b) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m256i, bits: usize) -> __m256i {
        unsafe { _mm256_sllv_epi64(a, self.splat(bits as u64)) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m256i, bits: usize) -> __m256i {
        unsafe { _mm256_srlv_epi64(a, self.splat(bits as u64)) }
    }

    #[inline(always)]
    fn any_is_zero(self, a: __m256i) -> bool {
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi64(a, self.splat(0))) != 0 }
    }

    #[inline(always)]
    fn select(self, mask: u8, set: __m256i, clear: __m256i) -> __m256i {
        unsafe {
            let bits = _mm256_setr_epi64x(1, 2, 4, 8);
            let chosen = _mm256_cmpeq_epi64(self.and(self.splat(mask.into()), bits), bits);
            _mm256_blendv_epi8(clear, set, chosen)
        }
    }

    #[inline(always)]
    fn multiply_add(self, sums: &mut [__m256i], a: __m256i, b: __m256i) {
        sums[0] = self.add(sums[0], unsafe { _mm256_mul_epu32(a, b) });
    }

    /// Both moduli are 1 modulo 2^32, so the inverse is −1.
    #[inline(always)]
    fn montgomery_factor(self, a: __m256i, _: __m256i) -> __m256i {
        self.and(
            self.sub(self.splat(0), a),
            self.splat((1 << Self::LIMB_BITS) - 1),
        )
    }

    #[inline(always)]
    fn load(self, &[a, b, c, d, ..]: &[&Point; MAX_WIDTH]) -> [__m256i; 8] {
        let rows = [[a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y]];
        let [xs, ys] = unsafe { transmute::<[[Words; 4]; 2], [[__m256i; 4]; 2]>(rows) };
        let (x, y) = (self.transpose(xs), self.transpose(ys));
        [x[0], x[1], x[2], x[3], y[0], y[1], y[2], y[3]]
    }

    #[inline(always)]
    fn store(self, [a, b, c, d, ys @ ..]: [__m256i; 8], out: &mut [Point]) {
        let rows = [self.transpose([a, b, c, d]), self.transpose(ys)];
        let [xs, ys] = unsafe { transmute::<[[__m256i; 4]; 2], [[Words; 4]; 2]>(rows) };
        for lane in 0..Self::WIDTH {
            if let Some(point) = out.get_mut(lane) {
                *point = Point {
                    x: xs[lane],
                    y: ys[lane],
                };
            }
        }
    }

    #[inline(always)]
    fn load_words(self, values: &[Words]) -> [__m256i; 4] {
        let values = *values.first_chunk::<4>().expect("a value for each lane");
        self.transpose(unsafe { transmute::<[Words; 4], [__m256i; 4]>(values) })
    }

    #[inline(always)]
    fn store_words(self, words: [__m256i; 4], out: &mut [Words]) {
        let values = unsafe { transmute::<[__m256i; 4], [Words; 4]>(self.transpose(words)) };
        out[..4].copy_from_slice(&values);
    }

    #[inline(always)]
    fn load_row(self, row: &Row) -> [__m256i; LIMBS] {
        let [limbs @ .., _] = unsafe { transmute::<[u64; 40], [__m256i; LIMBS + 1]>(row.0) };
        limbs
    }

    #[inline(always)]
    fn store_row(self, limbs: [__m256i; LIMBS], row: &mut Row) {
        let words = unsafe { transmute::<[__m256i; LIMBS], [u64; 4 * LIMBS]>(limbs) };
        row.0[..words.len()].copy_from_slice(&words);
    }

    #[inline(always)]
    fn transpose_square(self, mut rows: [__m256i; 8]) -> [__m256i; 8] {
        let square = self.transpose([rows[0], rows[1], rows[2], rows[3]]);
        rows[..4].copy_from_slice(&square);
        rows
    }
}
