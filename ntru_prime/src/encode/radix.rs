//! The mixed-radix encoding of 761 digits.
//!
//! A level joins neighbours into `low + m·high`, and writes low bytes of that until its range is
//! below 2^14. What is left is a digit of the next level, and an odd digit out is passed on as it is.
//! Only a level's last digit can have a range of its own, so the others go eight pairs at a time.

use crate::element::{Element, P};
use crate::field::const_for;
use crate::simd::{Simd, WORDS, unroll, window, window_mut};

/// They take 761 digits down to one.
const LEVELS: usize = 10;
const LIMIT: u32 = 1 << 14;
/// Vectors run past the end of a level, into bytes that are written later or never used.
const PADDED_BYTES: usize = 1184;

pub(super) struct Radix {
    levels: [Level; LEVELS],
    /// The digit that is left in the end, which is written whole.
    top: Digit,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
struct Level {
    digits: usize,
    range: u32,
    /// Where the level's bytes start, and how many each pair has.
    start: usize,
    width: usize,
    /// The last digit. If that is half of a pair, the bytes are the pair's.
    last: Digit,
}

#[derive(Clone, Copy)]
struct Digit {
    range: u32,
    start: usize,
    width: usize,
}

/// How many bytes bring the range below the limit, and the range that is left.
const fn shed(mut range: u32, limit: u32) -> (usize, u32) {
    let mut width = 0;
    while range >= limit {
        (width, range) = (width + 1, range.div_ceil(256));
    }
    (width, range)
}

impl Radix {
    pub(super) const fn new(mut range: u32) -> Self {
        let (mut digits, mut last_range, mut start) = (P, range, 0);
        let last = Digit {
            range,
            start,
            width: 0,
        };
        let mut levels = [Level {
            digits,
            range,
            start,
            width: 0,
            last,
        }; LEVELS];
        const_for!(i in 0..LEVELS => {
            let (width, next_range) = shed(range * range, LIMIT);
            assert!(width == 1 || width == 2);
            let (last_width, next_last_range) = match digits % 2 {
                0 => shed(range * last_range, LIMIT),
                _ => (0, last_range),
            };
            let last_start = start + (digits - 1) / 2 * width;
            let last = Digit { range: last_range, start: last_start, width: last_width };
            levels[i] = Level { digits, range, start, width, last };
            (digits, start) = (digits.div_ceil(2), last_start + last_width);
            (range, last_range) = (next_range, next_last_range);
        });
        let top = Digit {
            range: last_range,
            start,
            width: shed(last_range, 2).0,
        };
        Self {
            levels,
            top,
            bytes: start + top.width,
        }
    }

    /// In constant time, since decapsulation encodes a secret. It overwrites the digits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn encode<S: Simd>(&self, s: S, out: &mut [u8], digits: &mut Element) {
        let (digits, mut bytes) = (digits.as_flattened_mut(), [0; PADDED_BYTES]);
        // Unrolled, so that every range and offset is a constant.
        unroll!(2, |i| unroll!(LEVELS / 2, |j| self.levels
            [LEVELS / 2 * i + j]
            .join(s, &mut bytes, digits)));
        self.top.write(&mut bytes, digits[0] as u32);
        out.copy_from_slice(&bytes[..self.bytes]);
    }

    /// For public bytes alone, since it divides. Lanes past the last digit get junk.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn decode<S: Simd>(&self, s: S, digits: &mut Element, encoded: &[u8]) {
        let (digits, mut bytes) = (digits.as_flattened_mut(), [0; PADDED_BYTES]);
        bytes[..self.bytes].copy_from_slice(encoded);
        digits[0] = (self.top.read(&bytes, 0) % self.top.range) as i16;
        unroll!(2, |i| unroll!(LEVELS / 2, |j| self.levels
            [LEVELS - 1 - LEVELS / 2 * i - j]
            .split(s, digits, &bytes)));
    }
}

impl Level {
    /// Those that do not hold the last digit.
    #[inline(always)]
    fn ordinary_pairs(&self) -> usize {
        (self.digits - 1) / 2
    }

    /// Writes this level's bytes, and leaves the next level's digits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn join<S: Simd>(&self, s: S, bytes: &mut [u8], digits: &mut [i16]) {
        let pairs = self.ordinary_pairs();
        let last = match digits[2 * pairs..self.digits] {
            [low, high] => (low as u32).wrapping_add(self.range.wrapping_mul(high as u32)),
            _ => digits[2 * pairs] as u32,
        };
        for first in (0..pairs.div_ceil(WORDS)).map(|i| i * WORDS) {
            let both = s.join_lanes(s.load(window(digits, 2 * first)));
            let high = s.mul_low_words(s.shift_right(both, 16), s.splat_words(self.range as i32));
            let joined = (both & s.splat_words(0xffff)) + high;
            let start = self.start + first * self.width;
            match self.width {
                1 => *window_mut(bytes, start) = s.narrow_to_bytes(joined),
                _ => {
                    let halves = s.narrow(joined).map(i16::to_le_bytes);
                    *window_mut::<_, 16>(bytes, start) = *window(halves.as_flattened(), 0);
                }
            }
            *window_mut(digits, first) = s.narrow(s.shift_right(joined, 8 * self.width as i32));
        }
        digits[pairs] = self.last.write(bytes, last);
    }

    /// Undoes [`Self::join`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn split<S: Simd>(&self, s: S, digits: &mut [i16], bytes: &[u8]) {
        let pairs = self.ordinary_pairs();
        let last = self.last.read(bytes, digits[pairs]);
        let divisor = Divisor::new(s, self.range);
        // Downwards, so that no digit is overwritten before it is read.
        for first in (0..pairs.div_ceil(WORDS)).rev().map(|i| i * WORDS) {
            let start = self.start + first * self.width;
            let shed = match self.width {
                1 => s.widen_bytes(window(bytes, start)),
                _ => {
                    let halves: &[_; WORDS] = window(bytes[start..].as_chunks().0, 0);
                    s.widen(&halves.map(i16::from_le_bytes)) & s.splat_words(0xffff)
                }
            };
            let kept = s.shift_left(s.widen(window(digits, first)), 8 * self.width as i32);
            let [low, high] = divisor.digits(s, kept | shed);
            s.store(
                window_mut(digits, 2 * first),
                s.split_words(low | s.shift_left(high, 16)),
            );
        }
        match &mut digits[2 * pairs..self.digits] {
            [low, high] => {
                *low = (last % self.range) as i16;
                *high = (last / self.range % self.last.range) as i16;
            }
            alone => alone[0] = last as i16,
        }
    }
}

impl Digit {
    /// Returns what is left of the value.
    #[inline(always)]
    fn write(&self, bytes: &mut [u8], value: u32) -> i16 {
        *window_mut(bytes, self.start) = value.to_le_bytes();
        (value >> (8 * self.width)) as i16
    }

    #[inline(always)]
    fn read(&self, bytes: &[u8], kept: i16) -> u32 {
        let (word, bits) = (
            u32::from_le_bytes(*window(bytes, self.start)),
            8 * self.width,
        );
        (kept as u32) << bits | word & ((1 << bits) - 1)
    }
}

/// Division by a range m, of numbers below `m² + 2^16`.
struct Divisor<S: Simd> {
    range: S::Words,
    dropped_bits: i32,
    reciprocal: S::Words,
}

impl<S: Simd> Divisor<S> {
    /// The dropped bits and the reciprocal's rounding each cost the quotient less than a half.
    #[inline(always)]
    fn new(s: S, range: u32) -> Self {
        let dropped_bits = range.ilog2() as i32 - 1;
        let reciprocal = s.splat_words(((1 << (dropped_bits + 17)) / range) as i32);
        Self {
            range: s.splat_words(range as i32),
            dropped_bits,
            reciprocal,
        }
    }

    /// The remainder, and the quotient modulo m.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn digits(&self, s: S, a: S::Words) -> [S::Words; 2] {
        let estimate = s.mul_low_words(s.shift_right(a, self.dropped_bits), self.reciprocal);
        let estimate = s.shift_right(estimate, 17);
        let rest = a - s.mul_low_words(estimate, self.range);
        let was_exact = s.shift_right(rest - self.range, 31);
        let quotient = estimate + s.splat_words(1) - was_exact;
        [
            s.min_max(rest, rest - self.range)[0],
            s.min_max(quotient, quotient - self.range)[0],
        ]
    }
}

#[test]
fn every_levels_divisor_is_exact_around_each_multiple() {
    use crate::simd::{Backend, Lanes, dispatch};

    for level in super::FULL.levels.iter().chain(&super::ROUNDED.levels) {
        let m = level.range as i32;
        let end = (shed(level.range.pow(2), LIMIT).1 << (8 * level.width)) as i32;
        for multiple in (0..end).step_by(m as usize) {
            let a =
                [0, 1, 2, m / 3, m / 2, m - 3, m - 2, m - 1].map(|r| (multiple + r).min(end - 1));
            let mut actual = [[0; WORDS]; 2];
            dispatch!(Backend::best(), |s| {
                let digits = Divisor::new(s, level.range).digits(s, s.load_words(&a));
                (0..2).for_each(|i| s.store_words(&mut actual[i], digits[i]));
            });
            assert_eq!(actual, [a.map(|a| a % m), a.map(|a| a / m % m)]);
        }
    }
}
