//! Adds up a window over blocks of rows, with eq split between the block and its number (§6).

use std::sync::Mutex;

use ff::PrimeField;

use crate::eq::{self, SplitEq};
use crate::kernels::Kernels;
use crate::window::Window;
use crate::{Column, Polynomial, parallel};

pub(super) struct Summer<'a, F> {
    window: &'a Window<F>,
    /// eq over the variables that tell a block's groups apart.
    inner: Option<Vec<F>>,
    /// eq over those that tell the blocks apart.
    outer: SplitEq<F>,
    totals: Mutex<Vec<F>>,
}

impl<'a, F: PrimeField> Summer<'a, F> {
    /// For a window that starts after `done` rounds, and blocks of `block_bits` variables.
    pub(super) fn new(
        window: &'a Window<F>,
        polynomial: &Polynomial<F>,
        done: usize,
        block_bits: usize,
    ) -> Self {
        let (start, end) = (done + window.shape.rounds(), done + block_bits);
        let w = polynomial.eq.as_ref();
        Self {
            window,
            inner: w.map(|w| eq::table(&w[start..end], F::ONE)),
            outer: SplitEq::new(w.map_or(&[], |w| &w[end..])),
            totals: Mutex::new(vec![F::ZERO; window.program.slots]),
        }
    }

    pub(super) fn add(&self, kernels: &Kernels<F>, block: u64, columns: &[Column<'_, F>]) {
        let (inner, outer) = (self.inner.as_deref(), self.outer.at(block));
        let sums = kernels.sums(self.window, columns, inner, outer);
        for (total, sum) in parallel::lock(&self.totals).iter_mut().zip(sums) {
            *total += sum;
        }
    }

    pub(super) fn finish(self) -> Vec<F> {
        parallel::take(&self.totals)
    }
}
