//! The specification's encodings of polynomials.

mod radix;
#[cfg(test)]
mod tests;

use crate::element::{Element, P, ROWS, nearest_third};
use crate::field::{HALF_Q, Q};
use crate::simd::{Backend, Lanes, Simd, array, dispatch, kernel, window};
use radix::Radix;

/// Each coefficient plus 2295.
const FULL: Radix = Radix::new(Q as u32);
/// A third of each coefficient plus 765, once it is rounded to a multiple of 3.
const ROUNDED: Radix = Radix::new(Q as u32 / 3 + 1);

pub(crate) const FULL_BYTES: usize = FULL.bytes;
pub(crate) const ROUNDED_BYTES: usize = ROUNDED.bytes;
pub(crate) const SMALL_BYTES: usize = P.div_ceil(4);

pub(crate) fn encode_full(backend: Backend, bytes: &mut [u8; FULL_BYTES], a: &Element) {
    let mut digits = Element::ZERO;
    dispatch!(backend, |s| kernel!(s, {
        for (digits, row) in digits.iter_mut().zip(a.iter()) {
            s.store(digits, s.load(row) + s.splat(HALF_Q));
        }
        FULL.encode(s, bytes, &mut digits);
    }));
}

pub(crate) fn round_and_encode(backend: Backend, bytes: &mut [u8; ROUNDED_BYTES], a: &Element) {
    let mut digits = Element::ZERO;
    dispatch!(backend, |s| kernel!(s, {
        for (digits, row) in digits.iter_mut().zip(a.iter()) {
            s.store(digits, nearest_third(s, s.load(row)) + s.splat(HALF_Q / 3));
        }
        ROUNDED.encode(s, bytes, &mut digits);
    }));
}

/// Every string decodes to some polynomial, as the specification has it.
pub(crate) fn decode_full(backend: Backend, bytes: &[u8; FULL_BYTES]) -> Element {
    decode::<1>(backend, bytes)
}

pub(crate) fn decode_rounded(backend: Backend, bytes: &[u8; ROUNDED_BYTES]) -> Element {
    decode::<3>(backend, bytes)
}

fn decode<const SPACING: i16>(backend: Backend, bytes: &[u8]) -> Element {
    let mut a = Element::ZERO;
    let digits = &mut a;
    dispatch!(backend, |s| kernel!(s, {
        let radix = const { if SPACING == 1 { &FULL } else { &ROUNDED } };
        radix.decode(s, digits, bytes);
        for row in digits.iter_mut() {
            s.store(
                row,
                s.mul_low(s.load(row), s.splat(SPACING)) - s.splat(HALF_Q),
            );
        }
    }));
    a.clear_padding();
    a
}

/// Two bits for each coefficient plus 1, lowest first.
pub(crate) fn encode_small(backend: Backend, a: &Element) -> [u8; SMALL_BYTES] {
    let mut bytes = [0; SMALL_BYTES];
    let out = &mut bytes;
    dispatch!(backend, |s| kernel!(s, {
        for (byte, four) in out.iter_mut().zip(a.as_flattened().as_chunks::<4>().0) {
            let sum = |low: i16, high: i16, shift| low.wrapping_add(high << shift);
            let signed = sum(sum(four[0], four[1], 2), sum(four[2], four[3], 2), 4);
            *byte = (signed as u8).wrapping_add(0b0101_0101);
        }
    }));
    bytes[SMALL_BYTES - 1] &= 0b11;
    bytes
}

/// The unused code decodes to 2, as in the reference implementation. To refuse it would be to
/// branch on a secret key.
pub(crate) fn decode_small(backend: Backend, bytes: &[u8; SMALL_BYTES]) -> Element {
    let mut a = Element::ZERO;
    let (rows, mut padded) = (&mut a, [0; 4 * ROWS]);
    padded[..SMALL_BYTES].copy_from_slice(bytes);
    dispatch!(backend, |s| kernel!(s, {
        // Lane i takes bits 2i and 2i + 1 of its half of the word to the top, and then down.
        let shifts = s.load(&std::array::from_fn(|i| 1 << (14 - i % 8 * 2)));
        for (row, word) in rows.iter_mut().zip(padded.as_chunks::<4>().0) {
            let [low, high] = array!(2, |i| s
                .join_lanes(s.splat(i16::from_le_bytes(*window(word, 2 * i)))));
            let codes = s.mul_low(s.split_words(s.blend(4, high, low)), shifts);
            s.store(
                row,
                (s.mul_high(codes, s.splat(4)) & s.splat(3)) - s.splat(1),
            );
        }
    }));
    a.clear_padding();
    a
}
