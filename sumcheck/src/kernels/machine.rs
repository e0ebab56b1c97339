//! Runs a program on any arithmetic.
//!
//! Each instruction is applied to a strip of groups before the next is read, which hides the cost
//! of reading it and leaves the processor independent work to overlap.

use std::cell::Cell;
use std::slice;

use crate::program::{Instruction, Program};

/// What a strip's registers should fit in.
const CACHE_BYTES: usize = 24 << 10;

/// Arithmetic on `LANES` groups at once, over columns that it holds.
///
/// A vector machine's methods are inlined into a function that enables its instructions. So nothing
/// here calls them from a closure, which would be compiled without those.
pub(super) trait Machine {
    const LANES: usize;
    type Value: Copy;
    type Weight: Copy;
    type Sum: Copy;

    fn zeros(&self) -> (Self::Value, Self::Weight, Self::Sum);
    /// Fills `out` from the rows `row, row + stride, …` of a column.
    fn load(&self, column: usize, row: usize, stride: usize, out: &mut [Self::Value]);
    /// `None` if there are no weights.
    fn weight(&self, group: usize) -> Option<Self::Weight>;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn sub(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn mul(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn combine(
        &self,
        added: Terms<'_, Self::Value>,
        subtracted: Terms<'_, Self::Value>,
    ) -> Self::Value;
    fn sum(&self, sum: &mut Self::Sum, a: &[Self::Value]);
    fn sum_weighted(&self, sum: &mut Self::Sum, a: &[Self::Value], weights: &[Self::Weight]);

    #[inline(always)]
    fn sum_products(&self, sum: &mut Self::Sum, a: &[Self::Value], b: &[Self::Value]) {
        for (a, b) in a.iter().zip(b) {
            self.sum(sum, &[self.mul(a, b)]);
        }
    }
}

/// One side of a combination, as pairs of a coefficient and a value.
pub(super) struct Terms<'a, V> {
    terms: slice::Iter<'a, (u64, u32)>,
    /// From this group's place in register 0 on.
    registers: &'a [V],
    strip: usize,
}

impl<'a, V> Iterator for Terms<'a, V> {
    type Item = (u64, &'a V);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let &(coefficient, register) = self.terms.next()?;
        Some((coefficient, &self.registers[register as usize * self.strip]))
    }
}

/// `groups` is a power of two, and at least `M::LANES`.
#[inline(always)]
pub(super) fn run<M: Machine>(machine: &M, program: &Program, groups: usize) -> Vec<M::Sum> {
    let fitting = CACHE_BYTES / (program.registers.max(1) * size_of::<M::Value>());
    let strip = (1 << fitting.clamp(4, 64).ilog2()).min(groups / M::LANES);
    let (value, weight, sum) = machine.zeros();
    let mut registers = vec![value; program.registers * strip];
    let span = |number: u32| number as usize * strip..(number as usize + 1) * strip;
    let (mut weights, mut sums) = (vec![weight; strip], vec![sum; program.slots]);

    macro_rules! apply {
        ($operation:ident, $to:ident, $a:ident, $b:ident) => {{
            // Cells, because the result may replace an operand.
            let cells = Cell::from_mut(&mut registers[..]).as_slice_of_cells();
            let (to, a, b) = (&cells[span($to)], &cells[span($a)], &cells[span($b)]);
            for ((to, a), b) in to.iter().zip(a).zip(b) {
                to.set(machine.$operation(&a.get(), &b.get()));
            }
        }};
    }
    for first in (0..groups).step_by(strip * M::LANES) {
        let mut is_weighted = false;
        for (i, slot) in weights.iter_mut().enumerate() {
            if let Some(weight) = machine.weight(first + i * M::LANES) {
                (*slot, is_weighted) = (weight, true);
            }
        }
        for &instruction in &program.instructions {
            match instruction {
                Instruction::Load { to, column, row } => {
                    let row = first * program.stride + row as usize;
                    machine.load(
                        column as usize,
                        row,
                        program.stride,
                        &mut registers[span(to)],
                    );
                }
                Instruction::Add { to, a, b } => apply!(add, to, a, b),
                Instruction::Sub { to, a, b } => apply!(sub, to, a, b),
                Instruction::Mul { to, a, b } => apply!(mul, to, a, b),
                Instruction::Combine { to, combination } => {
                    let sides = &program.combinations[combination as usize];
                    for i in 0..strip {
                        let terms = |terms| Terms {
                            terms,
                            registers: &registers[i..],
                            strip,
                        };
                        let (added, subtracted) = (sides.added.iter(), sides.subtracted.iter());
                        let value = machine.combine(terms(added), terms(subtracted));
                        registers[span(to).start + i] = value;
                    }
                }
                Instruction::Sum { slot, a } => {
                    let (sum, a) = (&mut sums[slot as usize], &registers[span(a)]);
                    match is_weighted {
                        true => machine.sum_weighted(sum, a, &weights),
                        false => machine.sum(sum, a),
                    }
                }
                Instruction::SumProduct { slot, a, b } => {
                    let (a, b) = (&registers[span(a)], &registers[span(b)]);
                    machine.sum_products(&mut sums[slot as usize], a, b);
                }
            }
        }
    }
    sums
}

/// The most that [`run`] allocates on any machine here, for elements of this size.
pub(crate) fn scratch_bytes(program: &Program, element: usize) -> usize {
    let value = element.max(320);
    CACHE_BYTES + value * (4 * program.registers + 64 + 2 * program.slots)
}
