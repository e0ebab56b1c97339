//! One lane, and nine limbs of 29 bits, for WebAssembly.
//!
//! WebAssembly has neither a carry flag nor the high half of a product, so full words cost a library
//! call for each multiplication. These limbs need neither. Tests run it on x86-64 too.

use std::array::from_fn;

use super::{Lanes, MAX_WIDTH, Point, Row, Words};

pub(super) const LIMBS: usize = 9;

#[derive(Clone, Copy, Debug)]
pub(in crate::vector) struct Single;

impl Lanes<LIMBS> for Single {
    const WIDTH: usize = 1;
    const LIMB_BITS: usize = 29;
    type Vector = u64;

    #[inline(always)]
    fn splat(self, value: u64) -> u64 {
        value
    }

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn sub(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b)
    }

    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn shift_left(self, a: u64, bits: usize) -> u64 {
        a << bits
    }

    #[inline(always)]
    fn shift_right(self, a: u64, bits: usize) -> u64 {
        a >> bits
    }

    #[inline(always)]
    fn any_is_zero(self, a: u64) -> bool {
        a == 0
    }

    /// Signs are random, so a branch would often be mispredicted.
    #[inline(always)]
    fn select(self, mask: u8, set: u64, clear: u64) -> u64 {
        std::hint::select_unpredictable(mask & 1 == 1, set, clear)
    }

    #[inline(always)]
    fn multiply_add(self, sums: &mut [u64], a: u64, b: u64) {
        sums[0] = sums[0].wrapping_add(a * b);
    }

    /// Both moduli are 1 modulo 2^32, so the inverse is −1.
    #[inline(always)]
    fn montgomery_factor(self, a: u64, _: u64) -> u64 {
        a.wrapping_neg() & ((1 << Self::LIMB_BITS) - 1)
    }

    #[inline(always)]
    fn load(self, &[Point { x, y }, ..]: &[&Point; MAX_WIDTH]) -> [u64; 8] {
        [x[0], x[1], x[2], x[3], y[0], y[1], y[2], y[3]]
    }

    #[inline(always)]
    fn store(self, [a, b, c, d, y @ ..]: [u64; 8], out: &mut [Point]) {
        out[0] = Point { x: [a, b, c, d], y };
    }

    #[inline(always)]
    fn load_words(self, values: &[Words]) -> Words {
        values[0]
    }

    #[inline(always)]
    fn store_words(self, words: Words, out: &mut [Words]) {
        out[0] = words;
    }

    #[inline(always)]
    fn load_row(self, row: &Row) -> [u64; LIMBS] {
        from_fn(|i| row.0[i])
    }

    #[inline(always)]
    fn store_row(self, limbs: [u64; LIMBS], row: &mut Row) {
        row.0[..LIMBS].copy_from_slice(&limbs);
    }

    #[inline(always)]
    fn transpose_square(self, rows: [u64; MAX_WIDTH]) -> [u64; MAX_WIDTH] {
        rows
    }
}
