//! Pasta's elements as the words that they are stored in: `x·2^256 mod p`.
//!
//! Going through bytes would cost a multiplication each way, which is more than most kernels do.
//! Every function but [`is_pasta`] panics on another field.

use std::any::TypeId;
use std::mem::transmute;
use std::slice;

use ff::Field;
use pasta_curves::{Fp, Fq};

use crate::Words;

/// The stored words are the element times 2 to this power.
pub const SCALE_BITS: usize = 256;
/// c, in the modulus `2^254 + c` of `Fp`.
pub const FP_EXCESS: u128 = 0x224698fc094cf91b_992d30ed00000001;
/// c, in the modulus `2^254 + c` of `Fq`.
pub const FQ_EXCESS: u128 = 0x224698fc0994a8dd_8c46eb2100000001;

/// Whether the words are `2^256 − 3p = 2^254 − 3c`.
const fn is_montgomery_one(words: Words, excess: u128) -> bool {
    let low = (3 * excess).wrapping_neg();
    let is_low_right = words[0] == low as u64 && words[1] == (low >> 64) as u64;
    is_low_right && words[2] == u64::MAX && words[3] == u64::MAX >> 2
}

// A release of `pasta_curves` that stores its elements in another way does not compile.
const _: () = {
    assert!(align_of::<Fp>() == align_of::<Words>() && align_of::<Fq>() == align_of::<Words>());
    // SAFETY: both fields are `repr(transparent)` over `[u64; 4]`.
    assert!(is_montgomery_one(
        unsafe { transmute::<Fp, Words>(Fp::ONE) },
        FP_EXCESS
    ));
    // SAFETY: as above.
    assert!(is_montgomery_one(
        unsafe { transmute::<Fq, Words>(Fq::ONE) },
        FQ_EXCESS
    ));
};

/// Whether F is `Fp` or `Fq`.
#[inline(always)]
pub fn is_pasta<F: 'static>() -> bool {
    TypeId::of::<F>() == TypeId::of::<Fp>() || TypeId::of::<F>() == TypeId::of::<Fq>()
}

/// The words of these elements.
#[inline(always)]
pub fn words<F: 'static>(values: &[F]) -> &[Words] {
    assert!(is_pasta::<F>());
    // SAFETY: both fields are `repr(transparent)` over `[u64; 4]`.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
}

/// Whatever is written must be below the modulus, or later results are wrong.
#[inline(always)]
pub fn words_mut<F: 'static>(values: &mut [F]) -> &mut [Words] {
    assert!(is_pasta::<F>());
    // SAFETY: as above, and any bits are a valid `[u64; 4]`.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
}

/// Undoes [`words`].
#[inline(always)]
pub fn elements<F: 'static>(words: &[Words]) -> &[F] {
    assert!(is_pasta::<F>());
    // SAFETY: as above.
    unsafe { slice::from_raw_parts(words.as_ptr().cast(), words.len()) }
}

/// The words of one element.
#[inline(always)]
pub fn to_words<F: 'static>(value: F) -> Words {
    words(&[value])[0]
}

/// Undoes [`to_words`].
#[inline(always)]
pub fn from_words<F: Copy + 'static>(words: Words) -> F {
    elements(&[words])[0]
}
