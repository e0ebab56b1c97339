//! The encodings against a plain recursion on lists of digits and ranges.

use rand::{Rng, RngExt};

use super::*;
use crate::testing::{random, rng};

fn plain_encode(digits: &[(u32, u32)], out: &mut Vec<u8>) {
    let limit = if digits.len() == 1 { 2 } else { 1 << 14 };
    let next = digits.chunks(2).map(|pair| {
        let ((low, m), (high, n)) = (pair[0], *pair.get(1).unwrap_or(&(0, 1)));
        let (mut value, mut range) = (low + m * high, m * n);
        while range >= limit {
            out.push(value as u8);
            (value, range) = (value >> 8, range.div_ceil(256));
        }
        (value, range)
    });
    let next: Vec<_> = next.collect();
    if digits.len() > 1 {
        plain_encode(&next, out);
    }
}

fn plain_decode(ranges: &[u32], bytes: &mut std::slice::Iter<'_, u8>) -> Vec<u32> {
    let limit = if ranges.len() == 1 { 2 } else { 1 << 14 };
    let (mut shed, mut next) = (Vec::new(), Vec::new());
    for pair in ranges.chunks(2) {
        let (mut value, mut weight, mut range) = (0, 1, pair.iter().product::<u32>());
        while range >= limit {
            value += weight * u32::from(*bytes.next().unwrap());
            (weight, range) = (weight << 8, range.div_ceil(256));
        }
        shed.push((value, weight));
        next.push(range);
    }
    let kept = if ranges.len() == 1 {
        vec![0]
    } else {
        plain_decode(&next, bytes)
    };
    let mut digits = Vec::new();
    for ((pair, (value, weight)), kept) in ranges.chunks(2).zip(shed).zip(kept) {
        let mut value = value + weight * kept;
        for range in pair {
            digits.push(value % range);
            value /= range;
        }
    }
    digits
}

#[test]
fn encodings_match_the_recursion() {
    let mut rng = rng();
    let extremes = [-HALF_Q, HALF_Q].map(|c| Element::from_fn(|_| c));
    for a in (0..50).map(|_| random(&mut rng, HALF_Q)).chain(extremes) {
        let (mut full, mut rounded) = (Vec::new(), Vec::new());
        let shifted = a.coefficients().map(|c| (c + HALF_Q) as u32);
        plain_encode(&shifted.map(|c| (c, 4591)), &mut full);
        plain_encode(&shifted.map(|c| ((c + 1) / 3, 1531)), &mut rounded);
        for backend in Backend::available() {
            let mut bytes = [0; 1158];
            encode_full(backend, &mut bytes, &a);
            assert_eq!(bytes[..], full, "{backend}");
            assert_eq!(*decode_full(backend, &bytes), *a, "{backend}");
            let mut bytes = [0; 1007];
            round_and_encode(backend, &mut bytes, &a);
            assert_eq!(bytes[..], rounded, "{backend}");
        }
    }
}

/// Mostly strings that no encoder writes: runs of 0xff take digits past their ranges.
#[test]
fn any_bytes_decode_as_in_the_recursion() {
    let mut rng = rng();
    for saturated in 0..=50 {
        let mut bytes = [0; FULL_BYTES];
        rng.fill_bytes(&mut bytes);
        bytes
            .iter_mut()
            .filter(|_| rng.random_ratio(saturated, 50))
            .for_each(|byte| *byte = 0xff);
        let expected = |range, spacing| {
            let digits = plain_decode(&[range; P], &mut bytes.iter());
            Element::from_fn(|i| spacing * digits[i] as i16 - HALF_Q)
        };
        for backend in Backend::available() {
            assert_eq!(
                *decode_full(backend, &bytes),
                *expected(4591, 1),
                "{backend}"
            );
            let rounded = decode_rounded(backend, bytes.first_chunk().unwrap());
            assert_eq!(*rounded, *expected(1531, 3), "{backend}");
        }
    }
}

#[test]
fn small_polynomials_take_two_bits_a_coefficient() {
    let a = random(&mut rng(), 1);
    let byte = |four: &[i16]| {
        four.iter()
            .rev()
            .fold(0, |byte, c| 4 * byte + (c + 1) as u8)
    };
    let expected: Vec<_> = a.coefficients().chunks(4).map(byte).collect();
    for backend in Backend::available() {
        let bytes = encode_small(backend, &a);
        assert_eq!(bytes[..], expected);
        assert_eq!(*decode_small(backend, &bytes), *a);
    }
}
