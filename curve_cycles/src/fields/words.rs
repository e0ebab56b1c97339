//! The words of `prime_lanes`, from and to text, bytes and `primefield`'s integers.

use std::array;

use primefield::bigint::{U256, Word};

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

/// A `U256` has one limb for each word, or two on a 32-bit target.
const LIMBS_PER_WORD: usize = U256::LIMBS / 4;

#[inline(always)]
#[allow(clippy::modulo_one, reason = "a limb may have 32 bits")]
pub(super) const fn from_uint(integer: &U256) -> Words {
    let limbs = integer.as_words();
    let mut words = [0; 4];
    prime_lanes::unrolled!(i < U256::LIMBS, {
        let shift = (i % LIMBS_PER_WORD) as u32 * Word::BITS;
        #[allow(clippy::unnecessary_cast, reason = "a limb may have 32 bits")]
        let limb = limbs[i] as u64;
        words[i / LIMBS_PER_WORD] |= limb << shift;
    });
    words
}

#[inline(always)]
#[allow(clippy::modulo_one, reason = "a limb may have 32 bits")]
pub(super) const fn to_uint(words: Words) -> U256 {
    let mut limbs = [0; U256::LIMBS];
    prime_lanes::unrolled!(i < U256::LIMBS, {
        let shift = (i % LIMBS_PER_WORD) as u32 * Word::BITS;
        limbs[i] = (words[i / LIMBS_PER_WORD] >> shift) as Word;
    });
    U256::from_words(limbs)
}
