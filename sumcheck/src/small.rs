//! Multiplication by machine integers, and sums of products with one reduction (§3).
//!
//! These are fast on the Pasta fields, and use ordinary field operations on any other. No input can
//! overflow them: a sum keeps a spare word for carries, and a slice has fewer than `2^64` entries.
//!
//! ```
//! use pasta_curves::Fp;
//! use sumcheck::small;
//!
//! let (a, b) = (Fp::from(5), Fp::from(7));
//! assert_eq!(small::mul(a, -3i64), -Fp::from(15));
//! assert_eq!(small::dot(&[a, b], &[i64::MIN, 2])?, Fp::from(14) - a * Fp::from(1 << 63));
//! assert_eq!(small::dot_field(&[a, b], &[b, b])?, Fp::from(84));
//! # Ok::<(), sumcheck::Error>(())
//! ```

use ff::PrimeField;
use pasta_curves::deferred::DeferredField;
use pasta_curves::{Fp, Fq};

use crate::Error;
use crate::error::check_length;
use crate::pasta::stored::{elements, from_words, to_words, words};
use crate::pasta::{self, Modulus, Pasta, Words};

/// `u64`, `i64`, `u128` or `i128`.
pub trait Integer: sealed::Sealed {}

mod sealed {
    pub trait Sealed: Copy {
        /// Whether it is negative, and its absolute value.
        fn split(self) -> (bool, u128);
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {}

        impl sealed::Sealed for $type {
            #[inline(always)]
            fn split(self) -> (bool, u128) {
                (self.lt(&0), self.abs_diff(0).into())
            }
        }
    )*};
}
integers!(u64, i64, u128, i128);

/// `big·small`.
#[inline]
pub fn mul<F: PrimeField, I: Integer>(big: F, small: I) -> F {
    let Some(field) = Pasta::of::<F>() else {
        return big * to_field::<F>(small);
    };
    let (modulus, (is_negative, magnitude)) = (field.modulus(), small.split());
    let big = modulus.negate_if(is_negative, to_words(big));
    from_words(match size_of::<I>() {
        8 => modulus.fold(pasta::multiply(&big, &[magnitude as u64])),
        _ => modulus.reduce(&times(&big, magnitude)[..6]),
    })
}

/// `Σ_i big[i]·small[i]`.
#[inline]
pub fn dot<F: PrimeField, I: Integer>(big: &[F], small: &[I]) -> Result<F, Error> {
    check_length("coefficients", big.len(), small.len())?;
    Ok(match Pasta::of::<F>() {
        Some(field) => from_words(dot_words(field.modulus(), words(big), small)),
        None => big.iter().zip(small).map(|(&a, &b)| mul(a, b)).sum(),
    })
}

/// `Σ_i a[i]·b[i]`.
pub fn dot_field<F: PrimeField>(a: &[F], b: &[F]) -> Result<F, Error> {
    check_length("coefficients", a.len(), b.len())?;
    Ok(match Pasta::of::<F>() {
        Some(Pasta::Fp) => from_words(dot_deferred::<Fp>(words(a), words(b))),
        Some(Pasta::Fq) => from_words(dot_deferred::<Fq>(words(a), words(b))),
        None => a.iter().zip(b).map(|(&a, b)| a * b).sum(),
    })
}

/// The residue, by the field's own operations.
#[inline]
pub(crate) fn to_field<F: PrimeField>(integer: impl Integer) -> F {
    let (is_negative, magnitude) = integer.split();
    let mut value = F::from(magnitude as u64);
    if magnitude >> 64 != 0 {
        let high = F::from((magnitude >> 64) as u64);
        value += high * F::from(u64::MAX) + high;
    }
    if is_negative { -value } else { value }
}

#[inline(always)]
fn times(big: &Words, magnitude: u128) -> [u64; 7] {
    pasta::multiply(big, &[magnitude as u64, (magnitude >> 64) as u64])
}

#[inline]
fn dot_words<I: Integer>(modulus: Modulus, big: &[Words], small: &[I]) -> Words {
    // A product is below 2^383, so seven words hold 2^65 of them.
    let mut sum = [0; 7];
    for (big, small) in big.iter().zip(small) {
        let (is_negative, magnitude) = small.split();
        let big = modulus.negate_if(is_negative, *big);
        sum = pasta::add(sum, times(&big, magnitude));
    }
    match sum {
        [a, b, c, d, e, f, 0] if f < 1 << 62 => modulus.fold([a, b, c, d, e, f]),
        _ => modulus.reduce(&sum),
    }
}

fn dot_deferred<F: DeferredField>(a: &[Words], b: &[Words]) -> Words {
    let mut sum = F::Accumulator::default();
    for (a, b) in elements(a).iter().zip(elements(b)) {
        F::mul_accumulate(&mut sum, a, b);
    }
    to_words(F::reduce(sum))
}
