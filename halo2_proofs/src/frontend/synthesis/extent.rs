//! Synthesis that only counts rows.

use std::cell::Cell;

use ff::{Field, PrimeField};
use halo2_zkfft::MAX_K;
use upstream::circuit::Value;
use upstream::plonk::{
    self, Advice, Any, Assigned, Assignment, Circuit, Column, Fixed, Instance, Selector,
};

use super::Grid;
use crate::frontend::system::System;

/// One more than the last row that the circuit assigns, copies, enables or reads an instance from.
pub(crate) fn rows_used<F: PrimeField, C: Circuit<F>>(
    system: &System<F>,
    circuit: &C,
    config: C::Config,
) -> Result<usize, plonk::Error> {
    let mut extent = Extent(Cell::new(0));
    let unbounded = Grid::new(system, MAX_K, usize::MAX);
    unbounded.synthesize(&mut extent, circuit, config)?;
    Ok(extent.0.get())
}

/// One more than the last row so far.
struct Extent(Cell<usize>);

impl Extent {
    fn reach(&self, row: usize) -> Result<(), plonk::Error> {
        self.0.update(|rows| rows.max(row.saturating_add(1)));
        Ok(())
    }
}

impl<F: Field> Assignment<F> for Extent {
    fn enable_selector<A, AR>(
        &mut self,
        _: A,
        _: &Selector,
        row: usize,
    ) -> Result<(), plonk::Error> {
        self.reach(row)
    }

    fn query_instance(&self, _: Column<Instance>, row: usize) -> Result<Value<F>, plonk::Error> {
        self.reach(row).map(|()| Value::unknown())
    }

    fn assign_advice<V, VR, A, AR>(
        &mut self,
        _: A,
        _: Column<Advice>,
        row: usize,
        _: V,
    ) -> Result<(), plonk::Error> {
        self.reach(row)
    }

    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        _: A,
        _: Column<Fixed>,
        row: usize,
        _: V,
    ) -> Result<(), plonk::Error> {
        self.reach(row)
    }

    fn copy(
        &mut self,
        _: Column<Any>,
        left: usize,
        _: Column<Any>,
        right: usize,
    ) -> Result<(), plonk::Error> {
        self.reach(left.max(right))
    }

    fn fill_from_row(
        &mut self,
        _: Column<Fixed>,
        row: usize,
        _: Value<Assigned<F>>,
    ) -> Result<(), plonk::Error> {
        self.reach(row)
    }

    fn enter_region<NR, N>(&mut self, _: N) {}

    fn exit_region(&mut self) {}

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
