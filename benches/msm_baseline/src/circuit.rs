//! The circuit about points of one curve: it recomputes a parent and its tie, and blinds children.
//! A proof has one copy for each parent, and the copies share the tables.

mod gates;
mod layout;
mod table;
#[cfg(test)]
mod tests;
mod trace;

use curve_trees::Curve;
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem, Selector};

use crate::{Error, TIE_LABEL};
use gates::Config;
pub use layout::Layout;
use layout::{Block, Role, TIES_ROW};
use trace::{Row, trace};

/// `CHILDREN` repeats the layout's, since Halo2 takes a circuit's columns from its type.
pub struct Sums<'a, C: Curve, const CHILDREN: usize> {
    layout: &'a Layout<C>,
    rows: Option<Vec<Row<C::Base>>>,
}

impl<'a, C: Curve, const CHILDREN: usize> Sums<'a, C, CHILDREN> {
    pub fn blank(layout: &'a Layout<C>) -> Self {
        assert_eq!(layout.children, CHILDREN);
        Self { layout, rows: None }
    }

    /// `scalars` has one for each of the layout's blocks, and `children` has each child plus Δ.
    pub fn new(
        layout: &'a Layout<C>,
        scalars: &[C::Scalar],
        children: &[C],
    ) -> Result<Self, Error> {
        if (scalars.len(), children.len()) != (layout.blocks.len(), layout.children) {
            return Err("the witness is for another layout".into());
        }
        let rows = Some(trace(layout, scalars, children)?);
        Ok(Self {
            rows,
            ..Self::blank(layout)
        })
    }

    fn assign_advice(
        &self,
        config: &Config,
        region: &mut Region<'_, C::Base>,
    ) -> Result<(), plonk::Error> {
        let rows = self.rows.as_ref().map_or(Value::unknown(), Value::known);
        for offset in 0..self.layout.rows() {
            let cells = rows.map(|rows| rows[offset].cells());
            for (i, column) in config.advice.cells().into_iter().enumerate() {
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
        block: Block,
    ) -> Result<(), plonk::Error> {
        for (offset, window) in (block.first_row..).zip(self.layout.table(block.role)) {
            config.window.enable(region, offset)?;
            let columns = config.table_x.iter().chain(&config.table_y);
            for (&column, &value) in columns.zip(window.x.iter().chain(&window.y)) {
                region.assign_fixed(|| "table", column, offset, || Value::known(value))?;
            }
        }
        config.first_window.enable(region, block.first_row)?;
        if block.role.starts_a_sum() {
            config.sum_start.enable(region, block.first_row)?;
        }
        let (sum, carry) = closing_gates(config, block.role);
        let carry = carry.filter(|_| CHILDREN > 0);
        let mut selectors = carry.into_iter().chain([sum]);
        selectors.try_for_each(|selector| selector.enable(region, block.closing_row()))
    }
}

/// The gates of a closing row: the sum's, and the selection's.
fn closing_gates(config: &Config, role: Role) -> (Selector, Option<Selector>) {
    match role {
        Role::ChildBlind => (config.child, None),
        Role::TieBlind => (config.sum_goes_on, None),
        Role::SelectedSlot => (config.sum_end, Some(config.carry_start)),
        Role::Slot(_) => (config.sum_goes_on, Some(config.carry_step)),
        Role::ParentBlind => (config.sum_end, Some(config.carry_end)),
    }
}

impl<C: Curve, const CHILDREN: usize> Circuit<C::Base> for Sums<'_, C, CHILDREN> {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::blank(self.layout)
    }

    fn configure(meta: &mut ConstraintSystem<C::Base>) -> Config {
        Config::new::<C>(meta, CHILDREN)
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<C::Base>,
    ) -> Result<(), plonk::Error> {
        let ties = [
            (config.first_tie, TIES_ROW - 1),
            (config.second_tie, TIES_ROW),
        ];
        // The only region starts at row 0, where the instance column does.
        layouter.assign_region(
            || "sums",
            |mut region| {
                for &block in &self.layout.blocks {
                    self.assign_fixed(&config, &mut region, block)?;
                }
                for (selector, offset) in &ties[..CHILDREN] {
                    selector.enable(&mut region, *offset)?;
                }
                self.assign_advice(&config, &mut region)
            },
        )
    }
}
