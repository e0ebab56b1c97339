//! A running sum that cannot wrap around: `total_i = total_(i−1) + term_i`.
//!
//! The rows hold the first term, and then each further term followed by the total so far.

use ff::PrimeField;
use halo2_proofs::circuit::Region;
use halo2_proofs::plonk::{Advice, Column, ConstraintSystem, Error, Selector};
use halo2_proofs::poly::Rotation;

use crate::bounded::Bounded;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    column: Column<Advice>,
    add: Selector,
}

impl Sum {
    pub(crate) fn configure<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
    ) -> Self {
        let add = meta.selector();
        meta.create_gate("the total takes in a term", |cells| {
            let [before, term, after] =
                [0, 1, 2].map(|row| cells.query_advice(column, Rotation(row)));
            [cells.query_selector(add) * (before + term - after)]
        });
        Self { column, add }
    }

    pub(crate) fn assign<F: PrimeField>(
        &self,
        region: &mut Region<'_, F>,
        first: &Bounded<F>,
        others: &[Bounded<F>],
    ) -> Result<Bounded<F>, Error> {
        let mut bound = first.bound();
        let mut total = first
            .cell()
            .copy_advice(|| "term", region, self.column, 0)?;
        for (i, term) in others.iter().enumerate() {
            bound = bound.plus(term.bound())?;
            let row = 2 * i;
            self.add.enable(region, row)?;
            let term = term
                .cell()
                .copy_advice(|| "term", region, self.column, row + 1)?;
            let next = total.value().copied() + term.value();
            total = region.assign_advice(|| "total", self.column, row + 2, || next)?;
        }
        Ok(Bounded::new(total, bound))
    }
}
