//! `a < b` and `a ≤ b`, by a range check on the gap between them.
//!
//! The rows hold a, b and the gap, and then the gap's range check. The gate says `a + gap + 1 = b`,
//! or `a + gap = b`. Both a and the gap are bounded, so the left side is below p, and the equation
//! holds between integers.

use ff::PrimeField;
use halo2_proofs::circuit::{Region, Value};
use halo2_proofs::plonk::{Advice, Column, ConstraintSystem, Error, Expression, Selector};
use halo2_proofs::poly::Rotation;

use crate::bounded::Bounded;
use crate::range::Range;

/// `a + least_difference ≤ b`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    column: Column<Advice>,
    range: Range,
    start: Selector,
    least_difference: u64,
}

impl Comparison {
    pub(crate) fn less_than<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
        range: Range,
    ) -> Self {
        Self::configure(meta, column, range, "the gap is b − a − 1", 1)
    }

    pub(crate) fn at_most<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
        range: Range,
    ) -> Self {
        Self::configure(meta, column, range, "the gap is b − a", 0)
    }

    fn configure<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
        range: Range,
        gate_name: &'static str,
        least_difference: u64,
    ) -> Self {
        let start = meta.selector();
        meta.create_gate(gate_name, |cells| {
            let [a, b, gap] = [0, 1, 2].map(|row| cells.query_advice(column, Rotation(row)));
            let least = Expression::Constant(F::from(least_difference));
            [cells.query_selector(start) * (b - a - least - gap)]
        });
        Self {
            column,
            range,
            start,
            least_difference,
        }
    }

    pub(crate) fn assign<F: PrimeField>(
        &self,
        region: &mut Region<'_, F>,
        a: &Bounded<F>,
        b: &Bounded<F>,
    ) -> Result<(), Error> {
        self.start.enable(region, 0)?;
        a.cell().copy_advice(|| "a", region, self.column, 0)?;
        b.cell().copy_advice(|| "b", region, self.column, 1)?;
        let least = Value::known(F::from(self.least_difference));
        let gap = b.cell().value().copied() - a.cell().value() - least;
        region.assign_advice(|| "gap", self.column, 2, || gap)?;
        // A true gap is at most b, however many bits a has.
        self.range.shift_to_zero(region, 2, gap, b.bits())
    }
}
