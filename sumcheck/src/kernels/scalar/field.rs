//! Programs in the field, with each sum reduced once (§3.3).

use std::cell::Cell;

use pasta_curves::deferred::DeferredField;
use pasta_curves::{Fp, Fq};

use crate::kernels::machine::{self, Machine};
use crate::pasta::stored::{elements, to_words};
use crate::pasta::{Pasta, Words};
use crate::program::Program;

pub(in crate::kernels) fn field_sums(
    field: Pasta,
    program: &Program,
    groups: usize,
    columns: &[&[Words]],
    weights: Option<&[Words]>,
) -> Vec<Words> {
    match field {
        Pasta::Fp => run::<Fp>(program, groups, columns, weights.map(elements)),
        Pasta::Fq => run::<Fq>(program, groups, columns, weights.map(elements)),
    }
}

fn run<F: DeferredField>(
    program: &Program,
    groups: usize,
    columns: &[&[Words]],
    weights: Option<&[F]>,
) -> Vec<Words> {
    let sums = machine::run(&Delayed { columns, weights }, program, groups);
    let reduce = |sum| to_words(F::reduce(sum));
    sums.into_iter().map(reduce).collect()
}

struct Delayed<'a, F> {
    columns: &'a [&'a [Words]],
    weights: Option<&'a [F]>,
}

impl<F: DeferredField> Machine for Delayed<'_, F> {
    const LANES: usize = 1;
    type Value = F;
    type Weight = F;
    type Sum = F::Accumulator;

    fn zeros(&self) -> (F, F, Self::Sum) {
        (F::ZERO, F::ZERO, Self::Sum::default())
    }

    #[inline(always)]
    fn load(&self, column: usize, row: usize, stride: usize, out: &[Cell<F>]) {
        let values = elements(&self.columns[column][row..]);
        for (i, out) in out.iter().enumerate() {
            out.set(values[i * stride]);
        }
    }

    #[inline(always)]
    fn weight(&self, group: usize) -> Option<F> {
        Some(self.weights?[group])
    }

    #[inline(always)]
    fn add(&self, a: F, b: F) -> F {
        a + b
    }

    #[inline(always)]
    fn sub(&self, a: F, b: F) -> F {
        a - b
    }

    #[inline(always)]
    fn mul(&self, a: F, b: F) -> F {
        a * b
    }

    fn sum(&self, sum: &mut Self::Sum, a: F) {
        F::mul_accumulate(sum, &a, &F::ONE);
    }

    #[inline(always)]
    fn sum_weighted(&self, sum: &mut Self::Sum, a: F, weight: &F) {
        F::mul_accumulate(sum, &a, weight);
    }

    #[inline(always)]
    fn sum_product(&self, sum: &mut Self::Sum, a: F, b: F) {
        F::mul_accumulate(sum, &a, &b);
    }
}
