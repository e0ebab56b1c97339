//! The kernels on a field's own operations.

use ff::{Field, PrimeField};

use super::machine::{self, Machine, Terms};
use crate::Column;
use crate::program::Program;

pub(super) fn bind<F: PrimeField>(weights: &[F], column: Column<'_, F>, out: &mut [F]) {
    for (i, out) in out.iter_mut().enumerate() {
        // The weights add up to 1, which saves the first one's multiplication.
        let first = column.get(i * weights.len());
        *out = first;
        for (j, weight) in weights.iter().enumerate().skip(1) {
            *out += (column.get(i * weights.len() + j) - first) * weight;
        }
    }
}

pub(super) fn sums<F: Field>(
    program: &Program,
    groups: usize,
    columns: &[&[F]],
    weights: Option<&[F]>,
) -> Vec<F> {
    machine::run(&Plain { columns, weights }, program, groups)
}

struct Plain<'a, F> {
    columns: &'a [&'a [F]],
    weights: Option<&'a [F]>,
}

impl<F: Field> Machine for Plain<'_, F> {
    const LANES: usize = 1;
    type Value = F;
    type Weight = F;
    type Sum = F;

    fn zeros(&self) -> (F, F, F) {
        (F::ZERO, F::ZERO, F::ZERO)
    }

    fn load(&self, column: usize, row: usize, stride: usize, out: &mut [F]) {
        let values = &self.columns[column][row..];
        for (i, out) in out.iter_mut().enumerate() {
            *out = values[i * stride];
        }
    }

    fn weight(&self, group: usize) -> Option<F> {
        Some(self.weights?[group])
    }

    fn add(&self, &a: &F, &b: &F) -> F {
        a + b
    }

    fn sub(&self, &a: &F, &b: &F) -> F {
        a - b
    }

    fn mul(&self, &a: &F, &b: &F) -> F {
        a * b
    }

    fn combine(&self, _: Terms<'_, F>, _: Terms<'_, F>) -> F {
        unreachable!("programs for plain arithmetic extrapolate by additions")
    }

    fn sum(&self, sum: &mut F, a: &[F]) {
        a.iter().for_each(|a| *sum += a);
    }

    fn sum_weighted(&self, sum: &mut F, a: &[F], weights: &[F]) {
        a.iter()
            .zip(weights)
            .for_each(|(&a, weight)| *sum += a * weight);
    }
}
