//! An odd modulus p, and plain arithmetic on its least residues.

use crate::words::{self, Words};

/// An odd number from 3 to `2^256 − 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modulus {
    words: Words,
    negated_inverse: u64,
    stored_one: Words,
}

impl Modulus {
    /// `None` for 1 and for an even number.
    pub fn new(words: Words) -> Option<Self> {
        (words[0] % 2 == 1 && words != [1, 0, 0, 0]).then(|| Self {
            words,
            negated_inverse: words::negated_inverse(words[0]),
            stored_one: words::divide_shifted([1, 0, 0, 0], 256, words).1,
        })
    }

    /// p.
    #[inline(always)]
    pub fn words(&self) -> Words {
        self.words
    }

    /// `−1/p mod 2^64`.
    #[inline(always)]
    pub(crate) fn negated_inverse(&self) -> u64 {
        self.negated_inverse
    }

    /// `2^256 mod p`.
    #[inline(always)]
    pub fn stored_one(&self) -> Words {
        self.stored_one
    }

    /// Whether `p = 2^254 + c`, with c below `2^126` and 1 modulo `2^32`, as both of Pasta's are.
    #[inline(always)]
    pub(crate) fn is_like_pasta(&self) -> bool {
        let [first, second, third, last] = self.words;
        first as u32 == 1 && second < 1 << 62 && third == 0 && last == 1 << 62
    }

    /// `2^exponent mod p`.
    pub fn power_of_two(&self, exponent: usize) -> Words {
        self.shift([1, 0, 0, 0], exponent)
    }

    /// `a·2^bits mod p`, for `a < p`. It takes a step for each bit.
    pub fn shift(&self, a: Words, bits: usize) -> Words {
        words::divide_shifted(a, bits, self.words).1
    }

    /// `a + b mod p`, for `a, b < p`.
    #[inline(always)]
    pub fn add(&self, a: Words, b: Words) -> Words {
        words::add_modulo(self.words, a, b)
    }

    /// `a − b mod p`, for `a, b < p`.
    #[inline(always)]
    pub fn subtract(&self, a: Words, b: Words) -> Words {
        words::subtract_modulo(self.words, a, b)
    }
}
