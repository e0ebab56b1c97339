//! The words of `prime_lanes`, from and to text and bytes.

use std::array;

pub(super) use prime_lanes::words::*;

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
