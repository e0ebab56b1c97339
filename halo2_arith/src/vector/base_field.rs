//! What a kernel needs to know of a field.
//!
//! `pasta_curves` stores an element a as `a·S`, for `S = 2^256`. A kernel's Montgomery form is `a·R`,
//! for its radix R.

use ff::PrimeField;
use pasta_curves::arithmetic::{VartimeBatchInvert, VartimeField};

use super::Words;
use super::simd::{Kernel, stored, stored_mut};

#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "wasm32")),
    expect(dead_code, reason = "there is no kernel")
)]
pub(super) struct BaseField {
    /// `2^254 + c`, with `c < 2^126`.
    pub(super) modulus: Words,
    /// S. Multiplying by it gives the stored form.
    pub(super) stored_one: Words,
    /// `R²/S`, which takes the stored form to the kernel's.
    pub(super) from_stored: Words,
    /// `R³/S²`, which corrects what [`invert`](Self::invert) makes of the kernel's form.
    pub(super) from_inverted: Words,
    /// Inverts up to eight stored elements, or returns `None` if one is 0.
    pub(super) invert: fn(&mut [Words]) -> Option<()>,
}

impl BaseField {
    /// `None` if elements are not stored as the kernels expect, which `pasta_curves` does not promise.
    pub(super) fn new<F: PrimeField + VartimeField>(kernel: Kernel) -> Option<Self> {
        let power = |bits: usize| to_words(&F::from(2).pow_vartime([bits as u64]));
        let (r, s) = (kernel.radix_bits(), 256);
        let mut modulus = to_words(&-F::ONE);
        modulus[0] += 1;
        let (samples, radix) = ([F::ONE, F::DELTA], F::from(2).pow_vartime([s as u64]));
        (stored(&samples) == samples.map(|a| to_words(&(a * radix)))).then(|| Self {
            modulus,
            stored_one: power(s),
            from_stored: power(2 * r - s),
            from_inverted: power(3 * r - 2 * s),
            invert: invert::<F>,
        })
    }
}

/// The plain integer.
#[inline]
pub(super) fn to_words(value: &impl PrimeField) -> Words {
    let bytes = value.to_repr();
    let words = bytes.as_ref().as_chunks().0;
    std::array::from_fn(|i| u64::from_le_bytes(words[i]))
}

fn invert<F: VartimeField>(values: &mut [Words]) -> Option<()> {
    if values.contains(&[0; 4]) {
        return None;
    }
    let elements = &mut [F::ZERO; 8][..values.len()];
    stored_mut(elements).copy_from_slice(values);
    elements.iter_mut().batch_invert_vartime();
    values.copy_from_slice(stored(elements));
    Some(())
}
