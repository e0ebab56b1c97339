//! Single steps, so that the benchmarks can time them. It may change at any time.

use std::hint::black_box;

use crate::encode::{self, FULL_BYTES, ROUNDED_BYTES};
use crate::multiply::fold::{Product, fold};
use crate::multiply::good_rader_bruun::{self as steps, Spectrum};
use crate::simd::dispatch;
use crate::{Backend, Poly, SmallPoly, invert, sort};

/// `1/(3a)`.
pub fn invert_triple(backend: Backend, a: &SmallPoly) -> Poly {
    Poly(invert::invert_triple(backend, &a.0.0))
}

pub fn invert_modulo_3(backend: Backend, a: &SmallPoly) -> Option<Poly> {
    let (inverse, exists) = invert::invert_modulo_3(backend, &a.0.0);
    bool::from(exists).then_some(Poly(inverse))
}

pub fn encode_full(backend: Backend, bytes: &mut [u8; FULL_BYTES], a: &Poly) {
    encode::encode_full(backend, bytes, &a.0);
}

pub fn decode_full(backend: Backend, bytes: &[u8; FULL_BYTES]) -> Poly {
    Poly(encode::decode_full(backend, bytes))
}

pub fn round_and_encode(backend: Backend, bytes: &mut [u8; ROUNDED_BYTES], a: &Poly) {
    encode::round_and_encode(backend, bytes, &a.0);
}

pub fn decode_rounded(backend: Backend, bytes: &[u8; ROUNDED_BYTES]) -> Poly {
    Poly(encode::decode_rounded(backend, bytes))
}

/// As unsigned numbers.
pub fn sort(backend: Backend, words: &mut [i32; 768]) {
    let mut list = sort::EMPTY;
    list.as_flattened_mut().copy_from_slice(words);
    words.copy_from_slice(sort::sort(backend, &mut list).as_flattened());
}

/// A step of Good–Rader–Bruun.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    GoodRader,
    Radix32,
    CooleyTukey,
    Bruun,
    Weighted8,
    Trinomial8,
    Weighted16,
    CooleyTukeyInverse,
    BruunInverse,
    Radix32Inverse,
    GoodRaderInverse,
    Fold,
}

impl Stage {
    /// Runs it on its own output, which means nothing and takes the same time as real input.
    pub fn repeat(self, backend: Backend, input: &Poly, times: usize) {
        let [mut out, mut a, mut b] = [Spectrum::ZERO; 3];
        let (mut product, mut residue) = (Product::ZERO, input.0);
        for _ in 0..times {
            let (out, a, b, product) = black_box((&mut out, &mut a, &mut b, &mut product));
            let residue = black_box(&mut residue);
            dispatch!(backend, |s| match self {
                Self::GoodRader => steps::good_rader(s, out, &*input.0),
                Self::Radix32 => steps::radix_3_2(s, out),
                Self::CooleyTukey => steps::cooley_tukey(s, out),
                Self::Bruun => steps::bruun(s, out),
                Self::Weighted8 => steps::weighted_8(s, out, a, b),
                Self::Trinomial8 => steps::trinomial_8(s, out, a, b),
                Self::Weighted16 => steps::weighted_16(s, out, a, b),
                Self::CooleyTukeyInverse => steps::cooley_tukey_inverse(s, out),
                Self::BruunInverse => steps::bruun_inverse(s, out),
                Self::Radix32Inverse => steps::radix_3_2_inverse(s, out),
                Self::GoodRaderInverse => steps::good_rader_inverse(s, product, a),
                Self::Fold => fold(s, residue, product),
            });
        }
    }
}
