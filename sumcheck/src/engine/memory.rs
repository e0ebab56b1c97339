//! Upper bounds on what a plan allocates, in bytes.

use ff::PrimeField;
use prime_lanes::program::scratch_bytes;

use super::plan::Geometry;
use crate::kernels::GROUP_BITS;
use crate::window::{Shape, Window};
use crate::{Error, Polynomial, parallel};

/// Shorter chunks cost time, and are for tight budgets.
const CHUNK_BITS: [usize; 5] = [14, 12, 10, 8, LEAST_CHUNK_BITS];
const LEAST_CHUNK_BITS: usize = 6;
/// Past this a chunk of many columns no longer stays in the cache.
const CHUNK_VALUES: usize = 1 << 17;
/// Binders, eq tables of challenges, the proof, and the like.
const FIXED_ELEMENTS: usize = 4096;
/// An instruction, and what the compiler holds while it makes one.
const INSTRUCTION_BYTES: usize = 128;

pub(super) struct Memory<'a, F> {
    pub polynomial: &'a Polynomial<F>,
    pub packed: Option<&'a Window<F>>,
    pub is_stream: bool,
    pub budget: u64,
}

impl<F: PrimeField> Memory<'_, F> {
    /// The columns, once this many variables are bound.
    pub(super) fn tables(&self, bound: usize) -> u64 {
        let row = (self.polynomial.columns * size_of::<F>()) as u64;
        let values = row.saturating_mul(1 << (self.polynomial.variables - bound));
        // The lists of blocks are a small part of that.
        values.saturating_add(values / 16)
    }

    /// All but the tables.
    pub(super) fn working(&self, windows: &[Window<F>], geometry: Geometry) -> u64 {
        let element = size_of::<F>().max(size_of::<i128>());
        let (columns, variables) = (self.polynomial.columns, self.polynomial.variables);
        let chunk = geometry.width << geometry.chunk_bits.min(variables);
        let buffered = if self.is_stream {
            2 * columns * chunk
        } else {
            0
        };
        let windows = || windows.iter().chain(self.packed);
        let worker = |window: &Window<F>| {
            let rows = window.program.stride << geometry.block_bits(window).min(variables);
            let block = columns * (rows >> window.shape.rounds());
            // The block at hand, and two more that are unfinished or about to be freed.
            let values = buffered + chunk + 3 * block + 2 * window.program.slots;
            (values * element + scratch_bytes(&window.program, element)) as u64
        };
        let compiled = |window: &Window<F>| {
            let program = &window.program;
            program.size() * INSTRUCTION_BYTES + 4 * program.slots * element
        };
        let fixed = (FIXED_ELEMENTS + (1 << GROUP_BITS)) * element;
        // Twice, since one of the windows also has a derived form.
        let shared = fixed + 2 * windows().map(compiled).sum::<usize>();
        shared as u64 + geometry.workers as u64 * windows().map(worker).max().unwrap_or(0)
    }

    /// About what a window of this shape would add, judging by a smaller one.
    pub(super) fn expected(&self, shape: Shape, smaller: &Window<F>) -> u64 {
        let degree = self.polynomial.product_degree();
        let bytes = 2 * smaller.program.size() * INSTRUCTION_BYTES / smaller.shape.points(degree);
        bytes as u64 * shape.points(degree) as u64
    }

    /// The fastest geometry that, with these `tables`, stays within `allowance`.
    pub(super) fn geometry(
        &self,
        windows: &[Window<F>],
        tables: u64,
        allowance: u64,
    ) -> Result<Geometry, Error> {
        let width = self.packed.map_or(1, |window| window.program.stride);
        let longest = windows.iter().map(|window| window.shape.rounds()).max();
        let cached = (CHUNK_VALUES / self.polynomial.columns).ilog2() as usize;
        let width_bits = width.next_power_of_two().ilog2() as usize;
        let (mut workers, mut needed) = (parallel::threads(), 0);
        while workers > 0 {
            for bits in CHUNK_BITS {
                let bits = bits.min(cached).saturating_sub(width_bits);
                let geometry = Geometry {
                    width,
                    chunk_bits: bits.max(longest.unwrap_or(1)).max(LEAST_CHUNK_BITS),
                    workers,
                };
                needed = tables.saturating_add(self.working(windows, geometry));
                if needed <= allowance {
                    return Ok(geometry);
                }
            }
            workers /= 2;
        }
        let budget = self.budget;
        Err(Error::BudgetTooSmall { needed, budget })
    }
}
