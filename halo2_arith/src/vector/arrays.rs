//! A kernel for one field, and what it does to arrays of that field.

use std::any::TypeId;
use std::sync::{LazyLock, OnceLock};

use ff::{Field, PrimeField};
use pasta_curves::arithmetic::VartimeField;
use pasta_curves::{Fp, Fq};

use super::roots::RootTables;
use super::simd::{Kernel, stored, stored_mut};
use super::{BaseField, Words};
use crate::program::Code;

/// Arrays go to a kernel in multiples of this many elements.
pub(crate) const LANES: usize = 8;

pub(crate) struct Arrays {
    field: TypeId,
    pub(super) kernel: Kernel,
    pub(super) base: BaseField,
    pub(super) root_tables: OnceLock<RootTables>,
}

/// Fastest first.
static ALL: LazyLock<Vec<Arrays>> = LazyLock::new(|| {
    let both = |kernel| [Arrays::new::<Fp>(kernel), Arrays::new::<Fq>(kernel)];
    let all = Kernel::available().into_iter().flat_map(both);
    all.flatten().collect()
});

impl Arrays {
    /// Those for this field that the processor can run, fastest first.
    pub(crate) fn all<F: Field>() -> impl Iterator<Item = &'static Self> {
        ALL.iter()
            .filter(|arrays| arrays.field == TypeId::of::<F>())
    }

    pub(crate) fn best<F: Field>() -> Option<&'static Self> {
        Self::all::<F>().next()
    }

    fn new<F: PrimeField + VartimeField>(kernel: Kernel) -> Option<Self> {
        Some(Self {
            field: TypeId::of::<F>(),
            kernel,
            base: BaseField::new::<F>(kernel)?,
            root_tables: OnceLock::new(),
        })
    }

    /// A value in the kernel's Montgomery form.
    pub(super) fn factor<F: Field>(&self, value: F) -> Words {
        stored(&[self.scaled(value)])[0]
    }

    /// The element whose stored form is [`factor`](Self::factor).
    pub(super) fn scaled<F: Field>(&self, value: F) -> F {
        (256..self.kernel.radix_bits()).fold(value, |value, _| value.double())
    }

    pub(crate) fn add_scaled<F: Field>(&self, sum: &mut [F], factor: F, addend: &[F]) {
        let factor = self.factor(factor);
        (self.kernel).add_scaled(&self.base, stored_mut(sum), factor, stored(addend));
    }

    pub(crate) fn evaluate<F: Field>(&self, coefficients: &[F], x: F) -> F {
        let (width, mut lanes) = (self.kernel.width(), [F::ZERO; LANES]);
        let step = self.factor((0..width.ilog2()).fold(x, |power, _| power.square()));
        let out = stored_mut(&mut lanes);
        (self.kernel).evaluate(&self.base, stored(coefficients), step, out);
        lanes[..width]
            .iter()
            .rev()
            .fold(F::ZERO, |sum, c| sum * x + c)
    }

    /// Raises each value to a nonzero power.
    pub(super) fn raise<F: Field>(&self, values: &mut [F], exponent: Words) {
        let digits = (0..64)
            .rev()
            .map(|i| (exponent[i / 16] >> (i % 16 * 4) & 15) as u8);
        let digits: Vec<_> = digits.skip_while(|&digit| digit == 0).collect();
        self.kernel.raise(&self.base, stored_mut(values), &digits);
    }

    /// Returns what writes a program's values from a given row, in multiples of `4·LANES`.
    pub(crate) fn machine<'a, F: Field>(
        &'a self,
        code: &'a Code,
        scalars: &[F],
        columns: &[(&'a [F], usize)],
    ) -> impl Fn(usize, &mut [F]) + Send + Sync + use<'a, F> {
        let scalars: Vec<_> = scalars.iter().map(|&scalar| self.factor(scalar)).collect();
        let columns = columns
            .iter()
            .map(|&(column, rotation)| (stored(column), rotation));
        let columns: Vec<_> = columns.collect();
        move |start, out| {
            (self.kernel).run(&self.base, code, &scalars, &columns, start, stored_mut(out));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::awkward_scalars;

    fn check<F: PrimeField>() {
        let values = awkward_scalars::<F>();
        for arrays in Arrays::all::<F>() {
            for (i, &factor) in values.iter().enumerate() {
                let mut sum = [&values[i..], &values[..i]].concat();
                let plain: Vec<_> =
                    (sum.iter().zip(&values).map(|(a, b)| factor * b + a)).collect();
                arrays.add_scaled(&mut sum, factor, &values);
                assert_eq!(sum, plain);

                let plain = sum.iter().rev().fold(F::ZERO, |sum, c| sum * factor + c);
                assert_eq!(arrays.evaluate(&sum, factor), plain);
            }
            for exponent in [[1, 0, 0, 0], [256, 0, 0, 0], [0x0123_4567_89ab_cdef; 4]] {
                let mut powers = values.clone();
                arrays.raise(&mut powers, exponent);
                assert!(
                    powers
                        .into_iter()
                        .eq(values.iter().map(|v| v.pow_vartime(exponent)))
                );
            }
        }
    }

    #[test]
    fn every_kernel_matches_plain_arithmetic() {
        check::<Fp>();
        check::<Fq>();
    }

    #[test]
    fn the_stored_form_is_the_one_that_the_kernels_know() {
        assert_eq!(ALL.len(), 2 * Kernel::available().len());
    }
}
