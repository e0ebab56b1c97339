//! Integers of 256 bits, as four words with the lowest first.

use std::array;

pub(super) type Words = [u64; 4];

/// Reads the last 64 digits, so a prefix of `0x` does no harm.
pub(super) const fn from_hex(mut hex: &str) -> Words {
    let mut words = [0; 4];
    let mut i = 0;
    while i < 4 {
        let (higher, digits) = hex.split_at(hex.len() - 16);
        let Ok(word) = u64::from_str_radix(digits, 16) else {
            panic!("not hexadecimal");
        };
        words[i] = word;
        hex = higher;
        i += 1;
    }
    words
}

#[inline]
pub(super) fn from_le_bytes(bytes: [u8; 32]) -> Words {
    array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
}

#[inline]
pub(super) fn to_le_bytes(words: Words) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
    bytes
}

/// a + b modulo 2^256, and the carry.
#[inline(always)]
pub(super) fn add(a: Words, b: Words) -> (Words, bool) {
    let (w0, carry) = a[0].overflowing_add(b[0]);
    let (w1, carry) = a[1].carrying_add(b[1], carry);
    let (w2, carry) = a[2].carrying_add(b[2], carry);
    let (w3, carry) = a[3].carrying_add(b[3], carry);
    ([w0, w1, w2, w3], carry)
}

/// a − b modulo 2^256, and the borrow.
#[inline(always)]
pub(super) fn sub(a: Words, b: Words) -> (Words, bool) {
    let (w0, borrow) = a[0].overflowing_sub(b[0]);
    let (w1, borrow) = a[1].borrowing_sub(b[1], borrow);
    let (w2, borrow) = a[2].borrowing_sub(b[2], borrow);
    let (w3, borrow) = a[3].borrowing_sub(b[3], borrow);
    ([w0, w1, w2, w3], borrow)
}

/// a·factor + addend, as its low words and a fifth.
#[inline(always)]
pub(super) fn mul_add(a: Words, factor: u64, addend: Words) -> (Words, u64) {
    let (w0, carry) = a[0].carrying_mul(factor, addend[0]);
    let (w1, carry) = a[1].carrying_mul_add(factor, addend[1], carry);
    let (w2, carry) = a[2].carrying_mul_add(factor, addend[2], carry);
    let (w3, carry) = a[3].carrying_mul_add(factor, addend[3], carry);
    ([w0, w1, w2, w3], carry)
}

/// −1/odd modulo 2^64, by Newton's method: each step doubles the number of right bits.
pub(super) const fn negated_inverse(odd: u64) -> u64 {
    let mut inverse = 1u64;
    while inverse.wrapping_mul(odd) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(odd)));
    }
    inverse.wrapping_neg()
}
