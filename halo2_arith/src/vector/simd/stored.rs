//! Pasta's field elements as the four words that they are stored in.
//!
//! Converting through bytes would cost two multiplications an element, more than most kernels do.
//! [`BaseField::new`](crate::vector::BaseField::new) checks what the words mean.

use std::any::TypeId;
use std::slice;

use pasta_curves::{Fp, Fq};

use super::Words;

const _: () =
    assert!(size_of::<Fp>() == size_of::<Words>() && align_of::<Fp>() == align_of::<Words>());
const _: () =
    assert!(size_of::<Fq>() == size_of::<Words>() && align_of::<Fq>() == align_of::<Words>());

#[inline]
fn check_is_pasta<F: 'static>() {
    let field = TypeId::of::<F>();
    assert!(field == TypeId::of::<Fp>() || field == TypeId::of::<Fq>());
}

#[inline]
pub(in crate::vector) fn stored<F: 'static>(values: &[F]) -> &[Words] {
    check_is_pasta::<F>();
    // SAFETY: both fields are `repr(transparent)` over `[u64; 4]`.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
}

/// Whatever is written must be below the modulus, or later results are wrong.
#[inline]
pub(in crate::vector) fn stored_mut<F: 'static>(values: &mut [F]) -> &mut [Words] {
    check_is_pasta::<F>();
    // SAFETY: as above, and any bits are a valid `[u64; 4]`.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
}
