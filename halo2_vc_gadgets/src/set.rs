//! Membership of a set: `Π (value − member) = 0`.
//!
//! Each member has three rows: the value, the member and their difference. The first difference
//! starts the product. Every later one is followed by a copy of the product so far, and the new product.
//! One gate over four rows would save two of the five, but its extra rotation would add 32 bytes to
//! the proofs of every circuit, with a set or without.

use ff::PrimeField;
use halo2_proofs::circuit::{AssignedCell, Region};
use halo2_proofs::plonk::{Advice, Column, ConstraintSystem, Error, Selector};
use halo2_proofs::poly::Rotation;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Set {
    column: Column<Advice>,
    subtract: Selector,
    multiply: Selector,
    end: Selector,
}

impl Set {
    pub(crate) fn configure<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
    ) -> Self {
        let [subtract, multiply, end] = [(); 3].map(|()| meta.selector());
        meta.create_gate("the difference is value − member", |cells| {
            let [value, member, difference] =
                [0, 1, 2].map(|row| cells.query_advice(column, Rotation(row)));
            [cells.query_selector(subtract) * (value - member - difference)]
        });
        meta.create_gate("the product takes in a difference", |cells| {
            let [difference, before, after] =
                [0, 1, 2].map(|row| cells.query_advice(column, Rotation(row)));
            [cells.query_selector(multiply) * (difference * before - after)]
        });
        meta.create_gate("the value is in the set", |cells| {
            let product = cells.query_advice(column, Rotation::cur());
            [cells.query_selector(end) * product]
        });
        Self {
            column,
            subtract,
            multiply,
            end,
        }
    }

    /// Requires `value` to equal `first` or one of `others`.
    pub(crate) fn assign<F: PrimeField>(
        &self,
        region: &mut Region<'_, F>,
        value: &AssignedCell<F, F>,
        first: &AssignedCell<F, F>,
        others: &[AssignedCell<F, F>],
    ) -> Result<(), Error> {
        let mut product = self.difference(region, 0, value, first)?;
        let mut product_row = 2;
        for member in others {
            let difference = self.difference(region, product_row + 1, value, member)?;
            let difference_row = product_row + 3;
            self.multiply.enable(region, difference_row)?;
            product.copy_advice(|| "product so far", region, self.column, difference_row + 1)?;
            let next = product.value().copied() * difference.value();
            product_row = difference_row + 2;
            product = region.assign_advice(|| "product", self.column, product_row, || next)?;
        }
        self.end.enable(region, product_row)
    }

    /// Fills three rows from `offset` on, and returns the last, which holds `value − member`.
    fn difference<F: PrimeField>(
        &self,
        region: &mut Region<'_, F>,
        offset: usize,
        value: &AssignedCell<F, F>,
        member: &AssignedCell<F, F>,
    ) -> Result<AssignedCell<F, F>, Error> {
        self.subtract.enable(region, offset)?;
        value.copy_advice(|| "value", region, self.column, offset)?;
        member.copy_advice(|| "member", region, self.column, offset + 1)?;
        let difference = value.value().copied() - member.value();
        region.assign_advice(|| "difference", self.column, offset + 2, || difference)
    }
}
