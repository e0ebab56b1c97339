//! Pasta's elements as the words that they are stored in: `x·2^256 mod p`.
//!
//! Going through bytes would cost a multiplication each way, which is more than §3 saves.
#![allow(unsafe_code, reason = "the vector and word kernels share these views")]

use std::mem::transmute;
use std::slice;

use ff::Field;
use pasta_curves::{Fp, Fq};

use super::{Pasta, Words};

/// Whether the words are `2^256 − 3p = 2^254 − 3c`.
const fn is_montgomery_one(words: Words, field: Pasta) -> bool {
    let low = (3 * field.modulus().0).wrapping_neg();
    let is_low_right = words[0] == low as u64 && words[1] == (low >> 64) as u64;
    is_low_right && words[2] == u64::MAX && words[3] == u64::MAX >> 2
}

// A release of `pasta_curves` that stores its elements in another way does not compile.
const _: () = {
    assert!(align_of::<Fp>() == align_of::<Words>() && align_of::<Fq>() == align_of::<Words>());
    // SAFETY: both fields are `repr(transparent)` over `[u64; 4]`.
    let [p, q] = unsafe {
        [
            transmute::<Fp, Words>(Fp::ONE),
            transmute::<Fq, Words>(Fq::ONE),
        ]
    };
    assert!(is_montgomery_one(p, Pasta::Fp) && is_montgomery_one(q, Pasta::Fq));
};

#[inline(always)]
pub(crate) fn words<F: 'static>(values: &[F]) -> &[Words] {
    assert!(Pasta::of::<F>().is_some());
    // SAFETY: both fields are `repr(transparent)` over `[u64; 4]`.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
}

/// Whatever is written must be below the modulus, or later results are wrong.
#[inline(always)]
pub(crate) fn words_mut<F: 'static>(values: &mut [F]) -> &mut [Words] {
    assert!(Pasta::of::<F>().is_some());
    // SAFETY: as above, and any bits are a valid `[u64; 4]`.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
}

/// Undoes [`words`].
#[inline(always)]
pub(crate) fn elements<F: 'static>(words: &[Words]) -> &[F] {
    assert!(Pasta::of::<F>().is_some());
    // SAFETY: as above.
    unsafe { slice::from_raw_parts(words.as_ptr().cast(), words.len()) }
}

#[inline(always)]
pub(crate) fn to_words<F: 'static>(value: F) -> Words {
    words(&[value])[0]
}

#[inline(always)]
pub(crate) fn from_words<F: Copy + 'static>(words: Words) -> F {
    elements(&[words])[0]
}
