//! Synthesis with the regions where key generation found them.
//!
//! Upstream's `V1` planner runs the whole circuit once to measure it, and then packs its regions. That
//! is a fifth of Orchard's synthesis, and always has the same result. So a key notes where each region
//! began, and a prover lays the regions out itself. It keeps the outcome only if the circuit assigned
//! the same advice cells in the same order.

use std::any::type_name;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use ff::Field;
use upstream::circuit::floor_planner::V1;
use upstream::circuit::layouter::{RegionLayouter, RegionShape};
use upstream::circuit::{Cell, Layouter, Region, Table, TableLayouter, Value};
use upstream::plonk::{
    Advice, Assigned, Assignment, Circuit, Column, Error, Fixed, Instance, Selector, TableColumn,
};

/// Where a circuit's advice cells went.
#[derive(Clone, Debug, Default)]
pub(super) struct Placement {
    /// For each region or table, the row of the first advice cell that it assigned.
    first_rows: Vec<Option<usize>>,
    /// Of every cell's column and row.
    cells: DefaultHasher,
}

impl Placement {
    /// An empty one, if the circuit's planner is `V1`. Other planners may call a region's closure
    /// twice, and some circuits count on that.
    pub(super) fn for_planner_of<F: Field, C: Circuit<F>>() -> Option<Self> {
        // A planner need not be `'static`, so it has no `TypeId`.
        (type_name::<C::FloorPlanner>() == type_name::<V1>()).then(Self::default)
    }

    pub(super) fn note_region(&mut self) {
        self.first_rows.push(None);
    }

    pub(super) fn note_cell(&mut self, column: Column<Advice>, row: usize) {
        if let Some(first_row) = self.first_rows.last_mut() {
            first_row.get_or_insert(row);
        }
        (column, row).hash(&mut self.cells);
    }

    /// Tells `recorder` of the circuit's advice cells, and of nothing else. If this returns false, the
    /// circuit failed or has another shape, and what was recorded means nothing.
    pub(super) fn replay<F: Field, C: Circuit<F>>(
        &self,
        recorder: &mut impl Assignment<F>,
        circuit: &C,
        config: C::Config,
    ) -> bool {
        let mut seen = Self::default();
        let replay = Replay {
            recorder,
            expected: self,
            seen: &mut seen,
            start: None,
            shape: RegionShape::new(0.into()),
        };
        circuit.synthesize(config, replay).is_ok()
            && seen.first_rows == self.first_rows
            && seen.cells.finish() == self.cells.finish()
    }
}

/// The layouter of the circuit, and of its current region or table.
struct Replay<'a, R> {
    recorder: &'a mut R,
    expected: &'a Placement,
    seen: &'a mut Placement,
    /// The row of the region's offset 0, once it has assigned an advice cell.
    start: Option<usize>,
    /// Only upstream's layouters can make a [`Cell`].
    shape: RegionShape,
}

impl<R> Replay<'_, R> {
    fn row(&mut self, offset: usize) -> Option<usize> {
        if self.start.is_none() {
            let region = self.seen.first_rows.len() - 1;
            let first_row = (*self.expected.first_rows.get(region)?)?;
            self.start = first_row.checked_sub(offset);
        }
        self.start?.checked_add(offset)
    }
}

impl<R> fmt::Debug for Replay<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").finish_non_exhaustive()
    }
}

impl<F: Field, R: Assignment<F>> Layouter<F> for Replay<'_, R> {
    type Root = Self;

    fn assign_region<A, AR, N, NR>(&mut self, _: N, mut assignment: A) -> Result<AR, Error>
    where
        A: FnMut(Region<'_, F>) -> Result<AR, Error>,
    {
        self.shape = RegionShape::new(self.seen.first_rows.len().into());
        self.start = None;
        self.seen.note_region();
        assignment((self as &mut dyn RegionLayouter<F>).into())
    }

    fn assign_table<A, N, NR>(&mut self, _: N, mut assignment: A) -> Result<(), Error>
    where
        A: FnMut(Table<'_, F>) -> Result<(), Error>,
    {
        self.seen.note_region();
        assignment((self as &mut dyn TableLayouter<F>).into())
    }

    fn constrain_instance(&mut self, _: Cell, _: Column<Instance>, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn get_root(&mut self) -> &mut Self {
        self
    }

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}

type Name<'v> = &'v (dyn Fn() -> String + 'v);
type Content<'v, F> = &'v mut (dyn FnMut() -> Value<Assigned<F>> + 'v);

impl<F: Field, R: Assignment<F>> RegionLayouter<F> for Replay<'_, R> {
    fn assign_advice<'v>(
        &'v mut self,
        name: Name<'v>,
        column: Column<Advice>,
        offset: usize,
        to: Content<'v, F>,
    ) -> Result<Cell, Error> {
        let row = self.row(offset).ok_or(Error::Synthesis)?;
        self.seen.note_cell(column, row);
        self.recorder.assign_advice(name, column, row, &mut *to)?;
        self.shape.assign_advice(name, column, offset, to)
    }

    fn assign_advice_from_constant<'v>(
        &'v mut self,
        name: Name<'v>,
        column: Column<Advice>,
        offset: usize,
        constant: Assigned<F>,
    ) -> Result<Cell, Error> {
        self.assign_advice(name, column, offset, &mut || Value::known(constant))
    }

    fn assign_advice_from_instance<'v>(
        &mut self,
        name: Name<'v>,
        instance: Column<Instance>,
        row: usize,
        column: Column<Advice>,
        offset: usize,
    ) -> Result<(Cell, Value<F>), Error> {
        let value = self.instance_value(instance, row)?;
        let cell = self.assign_advice(name, column, offset, &mut || value.to_field())?;
        Ok((cell, value))
    }

    fn instance_value(&mut self, column: Column<Instance>, row: usize) -> Result<Value<F>, Error> {
        self.recorder.query_instance(column, row)
    }

    fn assign_fixed<'v>(
        &'v mut self,
        name: Name<'v>,
        column: Column<Fixed>,
        offset: usize,
        to: Content<'v, F>,
    ) -> Result<Cell, Error> {
        self.shape.assign_fixed(name, column, offset, to)
    }

    fn enable_selector<'v>(&'v mut self, _: Name<'v>, _: &Selector, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn constrain_constant(&mut self, _: Cell, _: Assigned<F>) -> Result<(), Error> {
        Ok(())
    }

    fn constrain_equal(&mut self, _: Cell, _: Cell) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: Field, R> TableLayouter<F> for Replay<'_, R> {
    fn assign_cell<'v>(
        &'v mut self,
        _: Name<'v>,
        _: TableColumn,
        _: usize,
        _: Content<'v, F>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use upstream::plonk::ConstraintSystem;

    use super::*;
    use crate::frontend::synthesis::{Grid, Recording, advice_columns};
    use crate::frontend::system::System;
    use crate::pasta::Fp;

    /// Regions of these lengths, each assigned from its last row up, with a table after each.
    #[derive(Clone)]
    struct Runs {
        lengths: Vec<usize>,
        syntheses: Rc<AtomicUsize>,
    }

    impl Circuit<Fp> for Runs {
        type Config = (Column<Advice>, Column<Instance>, [TableColumn; 4]);
        type FloorPlanner = V1;

        fn without_witnesses(&self) -> Self {
            self.clone()
        }

        fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
            let (advice, instance) = (meta.advice_column(), meta.instance_column());
            meta.enable_equality(advice);
            meta.enable_equality(instance);
            let constants = meta.fixed_column();
            meta.enable_constant(constants);
            let tables = [(); 4].map(|()| meta.lookup_table_column());
            (advice, instance, tables)
        }

        fn synthesize(
            &self,
            (advice, instance, tables): Self::Config,
            mut layouter: impl Layouter<Fp>,
        ) -> Result<(), Error> {
            self.syntheses.fetch_add(1, Ordering::Relaxed);
            for (&length, table) in self.lengths.iter().zip(tables) {
                let value = |offset| Fp::from((100 * length + offset) as u64);
                let assign = |mut region: Region<'_, Fp>| {
                    for offset in (2..length).rev() {
                        let value = || Value::known(value(offset));
                        region.assign_advice(|| "", advice, offset, value)?;
                    }
                    region.assign_advice_from_constant(|| "", advice, 1, value(1))?;
                    region.assign_advice_from_instance(|| "", instance, 0, advice, 0)
                };
                layouter.assign_region(|| "", assign)?;
                let entry = || Value::known(Fp::ONE);
                layouter
                    .assign_table(|| "", |mut cells| cells.assign_cell(|| "", table, 0, entry))?;
            }
            Ok(())
        }
    }

    fn runs(lengths: &[usize]) -> Runs {
        Runs {
            lengths: lengths.to_vec(),
            syntheses: Rc::default(),
        }
    }

    /// Compares the advice with the planner's own, under a key for other or the same lengths. Returns
    /// how often the circuit was run.
    fn syntheses_under(key: &[usize], lengths: &[usize]) -> usize {
        let (system, config) = System::configure::<Runs>().unwrap();
        let plain = Grid::new(&system, 5, 26);
        let recording = Recording::new(system, plain.clone(), 32, &runs(key), config).unwrap();
        let placed = recording.into_layout(&[]).fixtures.grid;
        let advice = |grid, circuit: &Runs| {
            let advice = advice_columns(grid, 1, circuit, &[&[Fp::from(7)]], &|_, _, _| ());
            advice.map_err(|error| error.to_string())
        };
        let circuit = runs(lengths);
        assert_eq!(advice(&placed, &circuit), advice(&plain, &runs(lengths)));
        circuit.syntheses.load(Ordering::Relaxed)
    }

    #[test]
    fn the_keys_own_circuit_is_run_once() {
        assert_eq!(syntheses_under(&[3, 9, 2, 5], &[3, 9, 2, 5]), 1);
    }

    #[test]
    fn any_other_goes_back_to_its_planner() {
        for lengths in [&[9, 3][..], &[3, 8], &[3], &[3, 9, 4], &[3, 40], &[]] {
            assert_eq!(syntheses_under(&[3, 9], lengths), 3, "{lengths:?}");
        }
    }
}
