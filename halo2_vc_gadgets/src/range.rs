//! `value < 2^bits`, by shifting the value down to zero, two bits in each row.
//!
//! The rows hold `rest_0 = value` and `rest_(i+1) = (rest_i − digit_i) / 4`, with each digit below 4.
//! An odd number of bits ends with a step that divides by 2. The last rest is 0, so
//! `value = Σ digit_i·4^i`.

use ff::PrimeField;
use halo2_proofs::circuit::{AssignedCell, Region, Value};
use halo2_proofs::plonk::{Advice, Column, ConstraintSystem, Error, Expression, Selector};
use halo2_proofs::poly::Rotation;

use crate::integer::halve;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    column: Column<Advice>,
    two_bits: Selector,
    one_bit: Selector,
    end: Selector,
}

impl Range {
    pub(crate) fn configure<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
    ) -> Self {
        let [two_bits, one_bit, end] = [(); 3].map(|()| meta.selector());
        let steps = [
            ("a digit is below 4", two_bits, 4),
            ("the top bit is 0 or 1", one_bit, 2),
        ];
        for (name, selector, radix) in steps {
            meta.create_gate(name, |cells| {
                let [rest, next] = [0, 1].map(|row| cells.query_advice(column, Rotation(row)));
                let digit = rest - next * F::from(radix);
                // digit·(digit − 1)·…·(digit − (radix − 1))
                let vanishing = (1..radix).fold(digit.clone(), |product, allowed| {
                    product * (digit.clone() - Expression::Constant(F::from(allowed)))
                });
                [cells.query_selector(selector) * vanishing]
            });
        }
        meta.create_gate("the value is in range", |cells| {
            let leftover = cells.query_advice(column, Rotation::cur());
            [cells.query_selector(end) * leftover]
        });
        Self {
            column,
            two_bits,
            one_bit,
            end,
        }
    }

    /// Requires `cell < 2^bits`, in a region of its own.
    pub(crate) fn assign<F: PrimeField>(
        &self,
        region: &mut Region<'_, F>,
        cell: &AssignedCell<F, F>,
        bits: usize,
    ) -> Result<(), Error> {
        cell.copy_advice(|| "value", region, self.column, 0)?;
        self.shift_to_zero(region, 0, cell.value().copied(), bits)
    }

    /// Requires the cell at `offset`, which holds `value`, to be below 2^bits. Fills the
    /// `⌈bits / 2⌉` rows after it.
    pub(crate) fn shift_to_zero<F: PrimeField>(
        &self,
        region: &mut Region<'_, F>,
        offset: usize,
        value: Value<F>,
        bits: usize,
    ) -> Result<(), Error> {
        let mut row = offset;
        let mut rest = value;
        for _ in 0..bits / 2 {
            self.two_bits.enable(region, row)?;
            row += 1;
            rest = rest.map(halve).map(halve);
            region.assign_advice(|| "rest", self.column, row, || rest)?;
        }
        if bits % 2 == 1 {
            self.one_bit.enable(region, row)?;
            row += 1;
            region.assign_advice(|| "rest", self.column, row, || rest.map(halve))?;
        }
        self.end.enable(region, row)
    }
}
