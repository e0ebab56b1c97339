//! What a back end does to arrays of Pasta's elements, which it reads and writes in place.

use std::any::TypeId;
use std::sync::LazyLock;

use ff::{Field, PrimeField};
use pasta_curves::{Fp, Fq};
use prime_lanes::stored::{self, words, words_mut};
use prime_lanes::{AnyField, Backend, MAX_WIDTH, Representation, Words, dispatch};

use super::kernels::arrays;

/// Arrays go to a kernel in multiples of this many elements.
pub(crate) const LANES: usize = MAX_WIDTH;

pub(crate) struct Arrays {
    field: TypeId,
    backend: Backend,
    pub(crate) lanes: AnyField,
}

/// Fastest first.
static ALL: LazyLock<Vec<Arrays>> = LazyLock::new(|| {
    let both = |backend| [Arrays::new::<Fp>(backend), Arrays::new::<Fq>(backend)];
    Backend::available().flat_map(both).flatten().collect()
});

impl Arrays {
    /// Those for this field that the processor can run, fastest first.
    pub(crate) fn all<F: Field>() -> impl Iterator<Item = &'static Self> {
        ALL.iter()
            .filter(|arrays| arrays.field == TypeId::of::<F>())
    }

    /// `None` where the field's own operations are at least as fast, as they are than plain words.
    pub(crate) fn best<F: Field>() -> Option<&'static Self> {
        let best = Some(Backend::best()).filter(|&backend| backend != Backend::Plain)?;
        Self::all::<F>().find(|arrays| arrays.backend == best)
    }

    fn new<F: PrimeField>(backend: Backend) -> Option<Self> {
        Some(Self {
            field: TypeId::of::<F>(),
            backend,
            lanes: AnyField::new(*Representation::of::<F>()?.modulus(), backend)?,
        })
    }

    /// `value·R`, for the lanes' radix R.
    pub(super) fn factor<F: Field>(&self, value: F) -> Words {
        stored::to_words(self.scaled(value))
    }

    /// The element whose stored form is [`factor`](Self::factor).
    pub(super) fn scaled<F: Field>(&self, value: F) -> F {
        (stored::SCALE_BITS..self.lanes.radix_bits()).fold(value, |value, _| value.double())
    }

    pub(crate) fn add_scaled<F: Field>(&self, sum: &mut [F], factor: F, addend: &[F]) {
        self.add_scaled_words(words_mut(sum), self.factor(factor), words(addend));
    }

    pub(crate) fn evaluate<F: Field>(&self, coefficients: &[F], x: F) -> F {
        let width = self.lanes.width();
        let step = (0..width.ilog2()).fold(x, |power, _| power.square());
        let mut lanes = [F::ZERO; LANES];
        self.evaluate_words(
            words(coefficients),
            self.factor(step),
            words_mut(&mut lanes),
        );
        lanes[..width]
            .iter()
            .rev()
            .fold(F::ZERO, |sum, c| sum * x + c)
    }

    // Without a type parameter, the kernels are compiled once and here.

    fn add_scaled_words(&self, sum: &mut [Words], factor: Words, addend: &[Words]) {
        dispatch!(&self.lanes, f => arrays::add_scaled(f, sum, factor, addend));
    }

    fn evaluate_words(&self, coefficients: &[Words], step: Words, out: &mut [Words]) {
        dispatch!(&self.lanes, f => arrays::evaluate(f, coefficients, step, out));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::awkward_scalars;

    fn check<F: PrimeField>() {
        let values = awkward_scalars::<F>();
        assert_eq!(Arrays::all::<F>().count(), Backend::available().count());
        for arrays in Arrays::all::<F>() {
            for (i, &factor) in values.iter().enumerate() {
                let mut sum = [&values[i..], &values[..i]].concat();
                let plain: Vec<_> = sum
                    .iter()
                    .zip(&values)
                    .map(|(a, b)| factor * b + a)
                    .collect();
                arrays.add_scaled(&mut sum, factor, &values);
                assert_eq!(sum, plain);

                let plain = sum.iter().rev().fold(F::ZERO, |sum, c| sum * factor + c);
                assert_eq!(arrays.evaluate(&sum, factor), plain);
            }
        }
    }

    #[test]
    fn every_kernel_matches_plain_arithmetic() {
        check::<Fp>();
        check::<Fq>();
    }
}
