//! The constraints: six advice columns, degree 5, and no permutation or lookup.
//!
//! | column | on a window's row | on a closing row |
//! | --- | --- | --- |
//! | z | 1, and then `z' = 8z + e` | `2S + 1` |
//! | a, b | the bits of `abs(e) = 1 + 2a + 4b` | for a child, a slope and an inverse |
//! | λ | the slope to the window's point | the selection's carry, or a child's slot |
//! | x, y | the sum so far | the sum after the block |

use std::array::from_fn;

use curve_trees::Curve;
use ff::PrimeField;
use halo2_proofs::committed::CommittedColumn;
use halo2_proofs::plonk::{
    Advice, Column, ConstraintSystem, Constraints, Expression, Fixed, Instance, Selector,
    VirtualCells,
};
use halo2_proofs::poly::Rotation;

use super::layout::BLOCK;
use super::trace::Row;
use crate::{START_LABEL, coordinates, generator};

#[derive(Clone)]
pub struct Config {
    pub advice: Row<Column<Advice>>,
    /// One for each child: the x column, and then the y column. Only the ties' row is committed.
    pub ties: Vec<CommittedColumn>,
    pub table_x: [Column<Fixed>; 4],
    pub table_y: [Column<Fixed>; 4],
    public: Column<Instance>,
    pub window: Selector,
    pub first_window: Selector,
    pub sum_start: Selector,
    pub sum_goes_on: Selector,
    pub sum_end: Selector,
    pub child: Selector,
    pub first_tie: Selector,
    pub second_tie: Selector,
    pub carry_start: Selector,
    pub carry_step: Selector,
    pub carry_end: Selector,
}

impl Config {
    pub fn new<C: Curve>(meta: &mut ConstraintSystem<C::Base>, children: usize) -> Self {
        let advice = Row::from(from_fn(|_| meta.advice_column()));
        let ties = [advice.x, advice.y].into_iter().take(children);
        let config = Self {
            advice,
            ties: ties
                .map(|column| CommittedColumn::configure(meta, column))
                .collect(),
            table_x: from_fn(|_| meta.fixed_column()),
            table_y: from_fn(|_| meta.fixed_column()),
            public: meta.instance_column(),
            window: meta.selector(),
            first_window: meta.selector(),
            sum_start: meta.selector(),
            sum_goes_on: meta.selector(),
            sum_end: meta.selector(),
            child: meta.selector(),
            first_tie: meta.selector(),
            second_tie: meta.selector(),
            carry_start: meta.selector(),
            carry_step: meta.selector(),
            carry_end: meta.selector(),
        };
        config.windows(meta);
        config.sums(meta, coordinates::<C>(generator(START_LABEL)));
        config.children(meta, C::b());
        config.selection(meta);
        config
    }

    fn windows<F: PrimeField>(&self, meta: &mut ConstraintSystem<F>) {
        self.gate(meta, self.window, |cells, here| {
            let (e, magnitude) = self.digit(cells, &here);
            let Row { a, b, slope, .. } = here.clone();
            let [x_t, y_over_e] = [self.table_x, self.table_y].map(|columns| {
                let [c, c_a, c_b, c_ab] = columns.map(|column| cells.query_fixed(column));
                c + c_a * a.clone() + (c_b + c_ab * a.clone()) * b.clone()
            });
            let rise = y_over_e * e.clone() - here.y.clone();
            let run = x_t.clone() - here.x.clone();
            let [x_gap, y_gap] = chord(&here, slope.clone(), x_t, self.next_sum(cells));
            vec![
                ("a is a bit", a.clone().square() - a),
                ("b is a bit", b.clone().square() - b),
                ("the digit", e.square() - magnitude.square()),
                ("the window's slope", slope * run - rise),
                ("the next x", x_gap),
                ("the next y", y_gap),
            ]
        });
        self.gate(meta, self.first_window, |cells, here| {
            let (e, magnitude) = self.digit(cells, &here);
            vec![
                ("z starts at 1", here.z - constant(1)),
                ("the scalar is below 2^254", e + magnitude),
            ]
        });
    }

    fn sums<F: PrimeField>(&self, meta: &mut ConstraintSystem<F>, start: [F; 2]) {
        let equal = |name, here: Row<Expression<F>>, [x, y]: [Expression<F>; 2]| {
            vec![(name, here.x - x), (name, here.y - y)]
        };
        self.gate(meta, self.sum_start, |_, here| {
            equal("a sum starts at Q", here, start.map(Expression::Constant))
        });
        self.gate(meta, self.sum_goes_on, |cells, here| {
            equal("a sum goes on", here, self.next_sum(cells))
        });
        self.gate(meta, self.sum_end, |cells, here| {
            equal("a sum is public", here, self.public_point(cells))
        });
    }

    /// The child's y needs no cell: it follows from the slope.
    fn children<F: PrimeField>(&self, meta: &mut ConstraintSystem<F>, curve_b: F) {
        self.gate(meta, self.child, |cells, here| {
            let (slot, slope, inverse) = (here.slope.clone(), here.a.clone(), here.b.clone());
            let run = slot.clone() - here.x.clone();
            let y = here.y.clone() + slope.clone() * run.clone();
            let cubic = slot.clone().square() * slot.clone() + Expression::Constant(curve_b);
            let [x_gap, y_gap] = chord(&here, slope, slot, self.public_point(cells));
            vec![
                ("the child is on the curve", y.square() - cubic),
                ("the child's x differs", run * inverse - constant(1)),
                ("the blinded child is public", x_gap),
                ("the blinded child is public", y_gap),
            ]
        });
        self.gate(meta, self.first_tie, |cells, here| {
            let [tied, _] = self.next_sum(cells);
            vec![("the first child is tied", here.slope - tied)]
        });
        self.gate(meta, self.second_tie, |cells, here| {
            vec![("the second child is tied", self.next_carry(cells) - here.y)]
        });
    }

    /// The carry starts as the selected slot's z, can change only at an equal slot, and ends as the
    /// empty slot's.
    fn selection<F: PrimeField>(&self, meta: &mut ConstraintSystem<F>) {
        self.gate(meta, self.carry_start, |cells, here| {
            vec![("the carry starts", self.next_carry(cells) - here.z)]
        });
        self.gate(meta, self.carry_step, |cells, here| {
            let change = self.next_carry(cells) - here.slope.clone();
            vec![("the carry steps", change * (here.slope - here.z))]
        });
        self.gate(meta, self.carry_end, |_, here| {
            vec![("the carry ends", here.slope - constant(1))]
        });
    }

    fn gate<F: PrimeField>(
        &self,
        meta: &mut ConstraintSystem<F>,
        selector: Selector,
        constraints: impl FnOnce(
            &mut VirtualCells<'_, F>,
            Row<Expression<F>>,
        ) -> Vec<(&'static str, Expression<F>)>,
    ) {
        meta.create_gate("msm", |cells| {
            let columns = self.advice.cells();
            let here = columns.map(|column| cells.query_advice(column, Rotation::cur()));
            let constraints = constraints(cells, here.into());
            Constraints::with_selector(cells.query_selector(selector), constraints)
        });
    }

    /// e, and what its magnitude should be.
    fn digit<F: PrimeField>(
        &self,
        cells: &mut VirtualCells<'_, F>,
        here: &Row<Expression<F>>,
    ) -> (Expression<F>, Expression<F>) {
        let Row { z, a, b, .. } = here.clone();
        let e = cells.query_advice(self.advice.z, Rotation::next()) - z * F::from(8);
        (e, constant(1) + a * F::from(2) + b * F::from(4))
    }

    fn next_sum<F: PrimeField>(&self, cells: &mut VirtualCells<'_, F>) -> [Expression<F>; 2] {
        [self.advice.x, self.advice.y].map(|column| cells.query_advice(column, Rotation::next()))
    }

    fn next_carry<F: PrimeField>(&self, cells: &mut VirtualCells<'_, F>) -> Expression<F> {
        cells.query_advice(self.advice.slope, Rotation(BLOCK as i32))
    }

    fn public_point<F: PrimeField>(&self, cells: &mut VirtualCells<'_, F>) -> [Expression<F>; 2] {
        [0, 1].map(|row| cells.query_instance(self.public, Rotation(row)))
    }
}

/// Both vanish if the result is the row's point plus the one at `other_x` along the slope.
fn chord<F: PrimeField>(
    here: &Row<Expression<F>>,
    slope: Expression<F>,
    other_x: Expression<F>,
    [result_x, result_y]: [Expression<F>; 2],
) -> [Expression<F>; 2] {
    let Row { x, y, .. } = here.clone();
    [
        slope.clone().square() - x.clone() - other_x - result_x.clone(),
        slope * (x - result_x) - y - result_y,
    ]
}

fn constant<F: PrimeField>(value: u64) -> Expression<F> {
    Expression::Constant(F::from(value))
}
