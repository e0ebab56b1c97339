//! Programs on integers modulo `2^(64·N)` (§5.1).

use std::cell::Cell;

use crate::kernels::machine::{self, Machine};
use crate::pasta::{self, Pasta, Words};
use crate::program::Program;
use crate::witness::Integers;

/// The residues of `Σ weight·(value + 2^bias_bit)`, with the weights as they are stored, and
/// `bias_bit`. The values must fit `width` bits, which is at most 256.
pub(in crate::kernels) fn integer_sums(
    field: Pasta,
    program: &Program,
    groups: usize,
    columns: &[Integers<'_>],
    weights: Option<&[Words]>,
    width: u32,
) -> (Vec<Words>, u32) {
    let words = width.div_ceil(64);
    // A sum has the weight's four words, the value's, and one for carries.
    let run = match words {
        1 => run::<1, 6>,
        2 => run::<2, 7>,
        3 => run::<3, 8>,
        4 => run::<4, 9>,
        _ => unreachable!("wider sums are taken in the field"),
    };
    (
        run(field, program, groups, columns, weights),
        64 * words - 1,
    )
}

fn run<const N: usize, const SUM: usize>(
    field: Pasta,
    program: &Program,
    groups: usize,
    columns: &[Integers<'_>],
    weights: Option<&[Words]>,
) -> Vec<Words> {
    let sums = machine::run(&Wrapping::<N, SUM> { columns, weights }, program, groups);
    sums.iter().map(|sum| field.modulus().reduce(sum)).collect()
}

struct Wrapping<'a, const N: usize, const SUM: usize> {
    columns: &'a [Integers<'a>],
    weights: Option<&'a [Words]>,
}

#[inline(always)]
fn load<const N: usize>(values: &[impl Copy + Into<i128>], stride: usize, out: &[Cell<[u64; N]>]) {
    for (i, out) in out.iter().enumerate() {
        let value: i128 = values[i * stride].into();
        out.set(std::array::from_fn(|k| (value >> (64 * k).min(127)) as u64));
    }
}

#[inline(always)]
fn biased<const N: usize>(mut value: [u64; N]) -> [u64; N] {
    value[N - 1] ^= 1 << 63;
    value
}

impl<const N: usize, const SUM: usize> Machine for Wrapping<'_, N, SUM> {
    const LANES: usize = 1;
    type Value = [u64; N];
    type Weight = Words;
    type Sum = [u64; SUM];

    fn zeros(&self) -> ([u64; N], Words, [u64; SUM]) {
        ([0; N], [0; 4], [0; SUM])
    }

    #[inline(always)]
    fn load(&self, column: usize, row: usize, stride: usize, out: &[Cell<[u64; N]>]) {
        match self.columns[column] {
            Integers::U64(values) => load(&values[row..], stride, out),
            Integers::I64(values) => load(&values[row..], stride, out),
            Integers::I128(values) => load(&values[row..], stride, out),
        }
    }

    #[inline(always)]
    fn weight(&self, group: usize) -> Option<Words> {
        Some(self.weights?[group])
    }

    #[inline(always)]
    fn add(&self, a: [u64; N], b: [u64; N]) -> [u64; N] {
        pasta::add(a, b)
    }

    #[inline(always)]
    fn sub(&self, a: [u64; N], b: [u64; N]) -> [u64; N] {
        pasta::subtract(a, b).0
    }

    #[inline(always)]
    fn mul(&self, a: [u64; N], b: [u64; N]) -> [u64; N] {
        pasta::multiply(&a, &b)
    }

    #[inline(always)]
    fn sum(&self, sum: &mut [u64; SUM], a: [u64; N]) {
        *sum = pasta::add(*sum, pasta::multiply(&biased(a), &[1]));
    }

    #[inline(always)]
    fn sum_weighted(&self, sum: &mut [u64; SUM], a: [u64; N], weight: &Words) {
        *sum = pasta::add(*sum, pasta::multiply(weight, &biased(a)));
    }
}
