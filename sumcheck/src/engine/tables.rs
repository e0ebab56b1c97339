//! The columns of the linear-time prover (Figure 4), in blocks that fit the cache.
//!
//! A block is summed right after it is bound, and the blocks that it came from are freed at once.
//! So a round reads memory once, and needs no second table.

use std::sync::Mutex;

use ff::PrimeField;

use super::summer::Summer;
use crate::kernels::Kernels;
use crate::{Column, parallel};

/// Some adjacent rows of every column.
pub(super) type Block<F> = Vec<Vec<F>>;

pub(super) struct Tables<F>(Vec<Mutex<Block<F>>>);

pub(super) fn columns_of<F>(block: &Block<F>) -> Vec<Column<'_, F>> {
    block.iter().map(|values| Column::Field(values)).collect()
}

impl<F: PrimeField> Tables<F> {
    pub(super) fn empty(blocks: usize) -> Self {
        Self((0..blocks).map(|_| Mutex::default()).collect())
    }

    pub(super) fn put(
        &self,
        kernels: &Kernels<F>,
        index: u64,
        block: Block<F>,
        summer: Option<&Summer<'_, F>>,
    ) {
        if let Some(summer) = summer {
            summer.add(kernels, index, &columns_of(&block));
        }
        *parallel::lock(&self.0[index as usize]) = block;
    }

    /// Binds the first variable. The new blocks are as long as the old, or there is only one.
    pub(super) fn bind(
        self,
        kernels: &Kernels<F>,
        challenge: F,
        workers: usize,
        summer: Option<&Summer<'_, F>>,
    ) -> Self {
        let binder = kernels.binder(vec![F::ONE - challenge, challenge]);
        let sources = Vec::from_iter(self.0.chunks(2));
        let next = Self::empty(sources.len());
        parallel::for_each(sources.len() as u64, workers, &|index| {
            let old = Vec::from_iter(sources[index as usize].iter().map(parallel::take));
            let half = old[0][0].len() / 2;
            let mut block = vec![Vec::new(); old[0].len()];
            for (k, values) in block.iter_mut().enumerate() {
                values.resize(half * old.len(), F::ZERO);
                for (old, out) in old.iter().zip(values.chunks_mut(half)) {
                    kernels.bind(&binder, Column::Field(&old[k]), out);
                }
            }
            next.put(kernels, index, block, summer);
        });
        next
    }

    pub(super) fn into_only_row(self) -> Vec<F> {
        parallel::take(&self.0[0]).concat()
    }
}
