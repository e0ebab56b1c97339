//! One pass over the witness, with the challenges so far bound on the way:
//!
//! `p(r, x) = Σ_b eq(r, b)·p(b, x)`.
//!
//! The witness comes in chunks of a fixed size, and bound values leave in blocks. Once many
//! variables are bound, a block is put together from many chunks.

use std::sync::Mutex;

use ff::PrimeField;

use super::plan::Geometry;
use super::summer::Summer;
use super::tables::{Block, Tables, columns_of};
use crate::eq::{self, SplitEq};
use crate::kernels::{BIND_BITS, Binder, Kernels};
use crate::window::Window;
use crate::witness::Chunks;
use crate::{Column, Error, Polynomial, Witness, parallel, univariate};

pub(super) struct Reader<'a, F> {
    witness: Witness<'a, F>,
    kernels: &'a Kernels<F>,
    variables: usize,
    columns: usize,
    geometry: Geometry,
    /// What a univariate skip's rows are weighted with, once that is known.
    packed: Option<Vec<F>>,
}

impl<'a, F: PrimeField> Reader<'a, F> {
    pub(super) fn new(
        witness: Witness<'a, F>,
        kernels: &'a Kernels<F>,
        polynomial: &Polynomial<F>,
        geometry: Geometry,
    ) -> Self {
        Self {
            witness,
            kernels,
            variables: polynomial.variables,
            columns: polynomial.columns,
            geometry,
            packed: None,
        }
    }

    pub(super) fn bind_packed(&mut self, weights: Vec<F>) {
        self.packed = Some(weights);
    }

    pub(super) fn sums(
        &mut self,
        window: &Window<F>,
        polynomial: &Polynomial<F>,
        challenges: &[F],
    ) -> Result<Vec<F>, Error> {
        let (kernels, done) = (self.kernels, challenges.len());
        let block_bits = self.geometry.block_bits(window).min(self.variables - done);
        let summer = Summer::new(window, polynomial, done, block_bits);
        if done == 0 && self.packed.is_none() {
            // With nothing to bind, small values reach the kernels as they are.
            let add = |index, columns: &[Column<'_, F>]| summer.add(kernels, index, columns);
            self.witness.visit(self.chunks(block_bits), &add)?;
        } else {
            let add = |index, block| summer.add(kernels, index, &columns_of(&block));
            self.bound_blocks(challenges, block_bits, &add)?;
        }
        Ok(summer.finish())
    }

    pub(super) fn store(
        &mut self,
        challenges: &[F],
        block_bits: usize,
        summer: Option<&Summer<'_, F>>,
    ) -> Result<Tables<F>, Error> {
        let kernels = self.kernels;
        let tables = Tables::empty(1 << (self.variables - challenges.len() - block_bits));
        let put = |index, block| tables.put(kernels, index, block, summer);
        self.bound_blocks(challenges, block_bits, &put)?;
        Ok(tables)
    }

    fn chunks(&self, bits: usize) -> Chunks {
        Chunks {
            count: 1 << (self.variables - bits),
            rows: self.geometry.width << bits,
            columns: self.columns,
            workers: self.geometry.workers,
        }
    }

    fn bound_blocks(
        &mut self,
        challenges: &[F],
        block_bits: usize,
        consume: &(dyn Fn(u64, Block<F>) + Sync),
    ) -> Result<(), Error> {
        let kernels = self.kernels;
        let span_bits = block_bits + challenges.len();
        let chunk_bits = span_bits.min(self.geometry.chunk_bits);
        let (inner, outer) = challenges.split_at(challenges.len().min(chunk_bits));
        let stages = inner.chunks(BIND_BITS).map(|part| eq::table(part, F::ONE));
        let stages = self.packed.clone().into_iter().chain(stages);
        let stages = Vec::from_iter(stages.map(|weights| kernels.binder(weights)));
        let assembly = Assembly {
            pending: Mutex::default(),
            weights: SplitEq::new(outer),
            outer_bits: outer.len(),
            chunk_count_bits: span_bits - chunk_bits,
            block_rows: 1 << block_bits,
        };
        self.witness
            .visit(self.chunks(chunk_bits), &|index, columns| {
                let bound = columns.iter().map(|&column| bind(kernels, &stages, column));
                if let Some((index, block)) = assembly.add(index, bound.collect()) {
                    consume(index, block);
                }
            })
    }
}

fn bind<F: PrimeField>(
    kernels: &Kernels<F>,
    stages: &[Binder<F>],
    column: Column<'_, F>,
) -> Vec<F> {
    let apply = |binder: &Binder<F>, column: Column<'_, F>| {
        let mut out = vec![F::ZERO; column.len() / binder.len()];
        kernels.bind(binder, column, &mut out);
        out
    };
    let Some((first, rest)) = stages.split_first() else {
        return kernels.to_field(column).into_owned();
    };
    let next = |values: Vec<F>, binder| apply(binder, Column::Field(&values));
    rest.iter().fold(apply(first, column), next)
}

/// Gathers the chunks of each block, in whatever order they are finished.
struct Assembly<F> {
    pending: Mutex<Vec<Pending<F>>>,
    /// eq over the bound variables that tell chunks apart.
    weights: SplitEq<F>,
    outer_bits: usize,
    /// A block takes 2 to this power of chunks.
    chunk_count_bits: usize,
    block_rows: usize,
}

struct Pending<F> {
    index: u64,
    missing: u64,
    block: Block<F>,
}

impl<F: PrimeField> Assembly<F> {
    /// The block, if this was its last chunk.
    fn add(&self, chunk: u64, part: Block<F>) -> Option<(u64, Block<F>)> {
        let index = chunk >> self.chunk_count_bits;
        if self.chunk_count_bits == 0 {
            return Some((index, part));
        }
        let rows = part[0].len();
        let start = ((chunk >> self.outer_bits) * rows as u64 % self.block_rows as u64) as usize;
        let weight = self.weights.at(chunk);
        let mut pending = parallel::lock(&self.pending);
        let found = pending.iter().position(|entry| entry.index == index);
        let position = found.unwrap_or_else(|| {
            pending.push(Pending {
                index,
                missing: 1 << self.chunk_count_bits,
                block: vec![vec![F::ZERO; self.block_rows]; part.len()],
            });
            pending.len() - 1
        });
        let entry = &mut pending[position];
        for (values, part) in entry.block.iter_mut().zip(&part) {
            match self.outer_bits {
                0 => values[start..start + rows].copy_from_slice(part),
                _ => univariate::add_scaled(&mut values[start..], weight, part),
            }
        }
        entry.missing -= 1;
        (entry.missing == 0).then(|| (index, pending.swap_remove(position).block))
    }
}
