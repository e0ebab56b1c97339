//! The specification's encodings of polynomials.

mod radix;
#[cfg(test)]
mod tests;

use crate::element::{Element, P, nearest_third};
use crate::field::{HALF_Q, Q};
use crate::simd::{Backend, Lanes, Simd, dispatch, kernel};
use radix::Radix;

/// Each coefficient plus 2295.
static FULL: Radix = Radix::new(Q as u32);
/// A third of each coefficient plus 765, once it is rounded to a multiple of 3.
static ROUNDED: Radix = Radix::new(Q as u32 / 3 + 1);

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
    decode(backend, &FULL, bytes, 1)
}

pub(crate) fn decode_rounded(backend: Backend, bytes: &[u8; ROUNDED_BYTES]) -> Element {
    decode(backend, &ROUNDED, bytes, 3)
}

fn decode(backend: Backend, radix: &Radix, bytes: &[u8], spacing: i16) -> Element {
    let mut a = Element::ZERO;
    let digits = &mut a;
    dispatch!(backend, |s| kernel!(s, {
        radix.decode(s, digits, bytes);
        for row in digits.iter_mut() {
            s.store(
                row,
                s.mul_low(s.load(row), s.splat(spacing)) - s.splat(HALF_Q),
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
    let lanes = a.as_flattened_mut();
    dispatch!(backend, |s| kernel!(s, {
        for (four, &byte) in lanes.as_chunks_mut::<4>().0.iter_mut().zip(bytes) {
            *four = [0, 2, 4, 6].map(|shift| i16::from(byte >> shift & 3).wrapping_sub(1));
        }
    }));
    a.clear_padding();
    a
}
