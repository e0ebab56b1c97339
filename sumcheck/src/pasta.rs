//! The Pasta fields opened up (§3): integers of several words, and their reduction.
//!
//! Both moduli are `p = 2^254 + c` with `c < 2^126`. So `h·2^254 + l ≡ l − h·c`, which takes the
//! place of the paper's Barrett reduction.

mod sum;

use std::any::TypeId;

use ff::PrimeField;
use pasta_curves::{Fp, Fq};
use prime_lanes::words::{self, add, multiply, subtract};
use prime_lanes::{Words, stored};

pub(crate) use sum::{Sum, add_product};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pasta {
    Fp,
    Fq,
}

impl Pasta {
    #[inline(always)]
    pub(crate) fn of<F: 'static>() -> Option<Self> {
        if TypeId::of::<F>() == TypeId::of::<Fp>() {
            Some(Self::Fp)
        } else if TypeId::of::<F>() == TypeId::of::<Fq>() {
            Some(Self::Fq)
        } else {
            None
        }
    }

    #[inline(always)]
    pub(crate) const fn modulus(self) -> Modulus {
        Modulus(match self {
            Self::Fp => stored::FP_EXCESS,
            Self::Fq => stored::FQ_EXCESS,
        })
    }

    /// The integer that stored words stand for.
    pub(crate) fn to_integer(self, words: Words) -> Words {
        let bytes = match self {
            Self::Fp => stored::from_words::<Fp>(words).to_repr(),
            Self::Fq => stored::from_words::<Fq>(words).to_repr(),
        };
        std::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
    }
}

/// Holds c.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Modulus(pub u128);

impl Modulus {
    #[inline(always)]
    pub(crate) fn words(self) -> Words {
        [self.0 as u64, (self.0 >> 64) as u64, 0, 1 << 62]
    }

    /// `a − b mod p`, for a difference in `−p..p`.
    #[inline(always)]
    pub(crate) fn subtract(self, a: Words, b: Words) -> Words {
        let (difference, is_negative) = subtract(a, b);
        let mask = u64::from(is_negative).wrapping_neg();
        let [c0, c1, _, top] = self.words();
        add(difference, [c0 & mask, c1 & mask, 0, top & mask])
    }

    /// `p − x` or x, without a branch: signs are hard to predict.
    #[inline(always)]
    pub(crate) fn negate_if(self, is_negative: bool, x: Words) -> Words {
        let (negated, _) = subtract(self.words(), x);
        words::select(is_negative, negated, x)
    }

    /// `x mod p`, for `x < 2^382`.
    #[inline(always)]
    pub(crate) fn fold(self, x: [u64; 6]) -> Words {
        debug_assert!(x[5] < 1 << 62);
        let high = [x[3] >> 62 | x[4] << 2, x[4] >> 62 | x[5] << 2];
        let [c0, c1, ..] = self.words();
        let low = [x[0], x[1], x[2], x[3] & (u64::MAX >> 2)];
        self.subtract(low, multiply(&high, &[c0, c1]))
    }

    /// `x·2^bits mod p`, for `x < p`.
    pub(crate) fn shift(self, mut x: Words, mut bits: u32) -> Words {
        while bits > 0 {
            let step = bits.min(63);
            x = self.fold(multiply(&x, &[1 << step]));
            bits -= step;
        }
        x
    }

    /// `−2^bits mod p`.
    pub(crate) fn negative_power_of_two(self, bits: u32) -> Words {
        self.subtract([0; 4], self.shift([1, 0, 0, 0], bits))
    }

    /// `Σ_i sums[i]·2^(64·i) mod p`, for sums below `2^381`.
    #[inline]
    pub(crate) fn join(self, sums: &[Sum]) -> Words {
        sums.iter().rev().fold([0; 4], |[a, b, c, d], &sum| {
            self.fold(add([0, a, b, c, d, 0], sum))
        })
    }

    /// `x mod p`, for any x of five words or more.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(crate) fn reduce(self, x: &[u64]) -> Words {
        let (low, &[a, b, c, d, e]) = x.split_last_chunk().expect("five words");
        let mut residue = self.fold([a, b, c, d, e, 0]);
        for &word in low.iter().rev() {
            let [a, b, c, d] = residue;
            residue = self.fold([word, a, b, c, d, 0]);
        }
        residue
    }
}

/// Adds `Σ_j big[j]·small[j]` to one sum for each word of the small numbers, after `flip` is XORed
/// into their last words. Taking a word at a time keeps its sum in registers.
#[inline(always)]
pub(crate) fn add_products<const N: usize>(
    sums: &mut [Sum; N],
    big: &[Words],
    small: &[[u64; N]],
    flip: u64,
) {
    for (i, sum) in sums.iter_mut().enumerate() {
        let flip = if i == N - 1 { flip } else { 0 };
        let add = |sum, (big, small): (_, &[u64; N])| add_product(sum, big, small[i] ^ flip);
        *sum = big.iter().zip(small).fold(*sum, add);
    }
}
