//! The constraints: six advice columns in each lane, degree 5, and no permutation or lookup.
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

use super::plan::{BLOCK, Gate, Next, Plan, public_offset};
use super::trace::Row;
use crate::{START_LABEL, coordinates, generator};

#[derive(Clone)]
pub struct Config {
    pub lanes: Vec<Lane>,
    /// One for each child: the first lane's x column, and then its y. Only the ties' row is committed.
    pub ties: Vec<CommittedColumn>,
    /// One for each of the plan's switches.
    pub selectors: Vec<Selector>,
    public: Column<Instance>,
}

#[derive(Clone)]
pub struct Lane {
    pub advice: Row<Column<Advice>>,
    pub table_x: [Column<Fixed>; 4],
    pub table_y: [Column<Fixed>; 4],
}

impl Config {
    pub fn new<C: Curve>(meta: &mut ConstraintSystem<C::Base>, plan: &Plan) -> Self {
        let lane = |_| Lane {
            advice: Row::from(from_fn(|_| meta.advice_column())),
            table_x: from_fn(|_| meta.fixed_column()),
            table_y: from_fn(|_| meta.fixed_column()),
        };
        let lanes: Vec<_> = (0..plan.lanes()).map(lane).collect();
        let tied = [lanes[0].advice.x, lanes[0].advice.y];
        let tie = |&column| CommittedColumn::configure(meta, column);
        let config = Self {
            ties: tied[..plan.children].iter().map(tie).collect(),
            selectors: plan.switches.iter().map(|_| meta.selector()).collect(),
            public: meta.instance_column(),
            lanes,
        };
        let start = coordinates::<C>(generator(START_LABEL));
        for (&selector, switch) in config.selectors.iter().zip(&plan.switches) {
            meta.create_gate("msm", |cells| {
                let mut constraints = Vec::new();
                for &(lane, gate) in &switch.gates {
                    let mut view = View {
                        cells: &mut *cells,
                        config: &config,
                        lane,
                        stride: plan.stride as i32,
                    };
                    constraints.extend(view.constraints(gate, start, C::b()));
                }
                Constraints::with_selector(cells.query_selector(selector), constraints)
            });
        }
        config
    }
}

type Named<F> = Vec<(&'static str, Expression<F>)>;

/// The cells that a gate in one lane can read.
struct View<'a, 'b, F: PrimeField> {
    cells: &'a mut VirtualCells<'b, F>,
    config: &'a Config,
    lane: usize,
    stride: i32,
}

impl<F: PrimeField> View<'_, '_, F> {
    fn constraints(&mut self, gate: Gate, start: [F; 2], curve_b: F) -> Named<F> {
        let columns = self.config.lanes[self.lane].advice.cells();
        let here =
            Row::from(columns.map(|column| self.cells.query_advice(column, Rotation::cur())));
        let sum_is = |name, [x, y]: [Expression<F>; 2]| {
            vec![(name, here.x.clone() - x), (name, here.y.clone() - y)]
        };
        match gate {
            Gate::Window => self.window(&here),
            Gate::FirstWindow => {
                let (e, magnitude) = self.digit(&here);
                vec![
                    ("z starts at 1", here.z - constant(1)),
                    ("the scalar is below 2^254", e + magnitude),
                ]
            }
            Gate::SumStart => sum_is("a sum starts at Q", start.map(Expression::Constant)),
            Gate::SumGoesOn(next) => sum_is("a sum goes on", self.next_sum(next)),
            Gate::SumEnd => sum_is("a sum is public", self.public_point()),
            Gate::Child => self.child(&here, curve_b),
            Gate::FirstTie => {
                let [tied, _] = self.next_sum(Next::Below);
                vec![("the first child is tied", here.slope - tied)]
            }
            Gate::SecondTie => {
                let slot = self.next_carry(Next::Below);
                vec![("the second child is tied", slot - here.y)]
            }
            // The carry starts as the selected slot's z, can change only at an equal slot, and ends as
            // the empty slot's.
            Gate::CarryStart => vec![("the carry starts", self.next_carry(Next::Below) - here.z)],
            Gate::CarryStep(next) => {
                let change = self.next_carry(next) - here.slope.clone();
                vec![("the carry steps", change * (here.slope - here.z))]
            }
            Gate::CarryEnd => vec![("the carry ends", here.slope - constant(1))],
        }
    }

    fn window(&mut self, here: &Row<Expression<F>>) -> Named<F> {
        let (e, magnitude) = self.digit(here);
        let Row { a, b, slope, .. } = here.clone();
        let lane = &self.config.lanes[self.lane];
        let [x_t, y_over_e] = [lane.table_x, lane.table_y].map(|columns| {
            let [c, c_a, c_b, c_ab] = columns.map(|column| self.cells.query_fixed(column));
            c + c_a * a.clone() + (c_b + c_ab * a.clone()) * b.clone()
        });
        let rise = y_over_e * e.clone() - here.y.clone();
        let run = x_t.clone() - here.x.clone();
        let [x_gap, y_gap] = chord(here, slope.clone(), x_t, self.next_sum(Next::Below));
        vec![
            ("a is a bit", a.clone().square() - a),
            ("b is a bit", b.clone().square() - b),
            ("the digit", e.square() - magnitude.square()),
            ("the window's slope", slope * run - rise),
            ("the next x", x_gap),
            ("the next y", y_gap),
        ]
    }

    /// The child's y needs no cell: it follows from the slope.
    fn child(&mut self, here: &Row<Expression<F>>, curve_b: F) -> Named<F> {
        let (slot, slope, inverse) = (here.slope.clone(), here.a.clone(), here.b.clone());
        let run = slot.clone() - here.x.clone();
        let y = here.y.clone() + slope.clone() * run.clone();
        let cubic = slot.clone().square() * slot.clone() + Expression::Constant(curve_b);
        let [x_gap, y_gap] = chord(here, slope, slot, self.public_point());
        vec![
            ("the child is on the curve", y.square() - cubic),
            ("the child's x differs", run * inverse - constant(1)),
            ("the blinded child is public", x_gap),
            ("the blinded child is public", y_gap),
        ]
    }

    /// e, and what its magnitude should be.
    fn digit(&mut self, here: &Row<Expression<F>>) -> (Expression<F>, Expression<F>) {
        let Row { z, a, b, .. } = here.clone();
        let (advice, rotation) = self.later(1, Next::Below);
        let e = self.cells.query_advice(advice.z, rotation) - z * F::from(8);
        (e, constant(1) + a * F::from(2) + b * F::from(4))
    }

    fn next_sum(&mut self, next: Next) -> [Expression<F>; 2] {
        let (advice, rotation) = self.later(1, next);
        [advice.x, advice.y].map(|column| self.cells.query_advice(column, rotation))
    }

    fn next_carry(&mut self, next: Next) -> Expression<F> {
        let (advice, rotation) = self.later(BLOCK as i32, next);
        self.cells.query_advice(advice.slope, rotation)
    }

    /// Where the circuit has the row that is so many rows later in the trace.
    fn later(&self, rows: i32, next: Next) -> (Row<Column<Advice>>, Rotation) {
        let lanes = &self.config.lanes;
        match next {
            Next::Below => (lanes[self.lane].advice, Rotation(rows)),
            Next::AtopNextLane => (lanes[self.lane + 1].advice, Rotation(rows - self.stride)),
        }
    }

    fn public_point(&mut self) -> [Expression<F>; 2] {
        let x_row = public_offset(self.lane) as i32;
        [x_row, x_row + 1].map(|row| self.cells.query_instance(self.config.public, Rotation(row)))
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
