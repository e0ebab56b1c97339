//! The circuit about points of one curve: it recomputes a parent and its tie, and blinds children.
//! A proof has one copy for each parent, and the copies share the tables.

mod gates;
mod layout;
mod plan;
mod table;
#[cfg(test)]
mod tests;
mod trace;

use std::cell::RefCell;
use std::sync::Arc;

use curve_trees::Curve;
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem};

use crate::{Error, TIE_LABEL};
use gates::Config;
pub use layout::Layout;
pub use plan::Plan;
use plan::TIES_ROW;
use trace::{Row, trace};

thread_local! {
    static PLAN: RefCell<Option<Arc<Plan>>> = const { RefCell::new(None) };
}

/// Runs a call of Halo2's on [`Sums`] with this plan. `Circuit::configure` takes no arguments, and a
/// type for each plan would fix at compile time the layouts that can be measured.
pub fn with_plan<T>(plan: &Arc<Plan>, call: impl FnOnce() -> T) -> T {
    // A thread that waits inside one curve's call may take up the other curve's.
    let outer = PLAN.replace(Some(plan.clone()));
    let result = call();
    PLAN.set(outer);
    result
}

pub struct Sums<'a, C: Curve> {
    layout: &'a Layout<C>,
    rows: Option<Vec<Row<C::Base>>>,
}

impl<'a, C: Curve> Sums<'a, C> {
    pub fn blank(layout: &'a Layout<C>) -> Self {
        Self { layout, rows: None }
    }

    /// `scalars` has one for each of the layout's blocks, and `children` has each child plus Δ.
    pub fn new(
        layout: &'a Layout<C>,
        scalars: &[C::Scalar],
        children: &[C],
    ) -> Result<Self, Error> {
        if (scalars.len(), children.len()) != (layout.plan.blocks.len(), layout.plan.children) {
            return Err("the witness is for another layout".into());
        }
        let rows = Some(trace(layout, scalars, children)?);
        Ok(Self { layout, rows })
    }

    fn assign_advice(
        &self,
        config: &Config,
        region: &mut Region<'_, C::Base>,
    ) -> Result<(), plonk::Error> {
        let plan = &self.layout.plan;
        let rows = self.rows.as_ref().map_or(Value::unknown(), Value::known);
        for row in 0..plan.trace_rows() {
            let (lane, offset) = plan.place(row);
            let cells = rows.map(|rows| rows[row].cells());
            for (i, column) in config.lanes[lane].advice.cells().into_iter().enumerate() {
                region.assign_advice(|| "cell", column, offset, || cells.map(|cells| cells[i]))?;
            }
        }
        let ties = rows.map(|rows| [rows[TIES_ROW].x, rows[TIES_ROW].y]);
        for (i, column) in config.ties.iter().enumerate() {
            column.load(region, TIES_ROW, TIE_LABEL, &[ties.map(|ties| ties[i])])?;
        }
        Ok(())
    }

    fn assign_fixed(
        &self,
        config: &Config,
        region: &mut Region<'_, C::Base>,
    ) -> Result<(), plonk::Error> {
        let plan = &self.layout.plan;
        for block in &plan.blocks {
            let (lane, first_row) = plan.place(block.first_row);
            let lane = &config.lanes[lane];
            for (offset, window) in (first_row..).zip(self.layout.table(block.role)) {
                let columns = lane.table_x.iter().chain(&lane.table_y);
                for (&column, &value) in columns.zip(window.x.iter().chain(&window.y)) {
                    region.assign_fixed(|| "table", column, offset, || Value::known(value))?;
                }
            }
        }
        for (selector, switch) in config.selectors.iter().zip(&plan.switches) {
            for &row in &switch.rows {
                selector.enable(region, row)?;
            }
        }
        Ok(())
    }
}

impl<C: Curve> Circuit<C::Base> for Sums<'_, C> {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::blank(self.layout)
    }

    fn configure(meta: &mut ConstraintSystem<C::Base>) -> Config {
        let plan = PLAN.with_borrow(Clone::clone);
        Config::new::<C>(meta, &plan.expect("Halo2 is called inside `with_plan`"))
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<C::Base>,
    ) -> Result<(), plonk::Error> {
        // The only region starts at row 0, where the instance column does.
        layouter.assign_region(
            || "sums",
            |mut region| {
                self.assign_fixed(&config, &mut region)?;
                self.assign_advice(&config, &mut region)
            },
        )
    }
}
