//! Synthesis for error messages: a circuit's gates and regions, and which cells it assigns.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use ff::{Field, PrimeField};
use upstream::circuit::Value;
use upstream::plonk::{
    self, Advice, Any, Assigned, Assignment, Circuit, Column, ConstraintSystem, Fixed, Instance,
    Selector,
};

use super::{Grid, configuration};
use crate::error::Error;
use crate::frontend::expression::Poly;
use crate::frontend::system::{Gate, System};

/// What a circuit's author knows it by, and no key keeps.
pub(crate) struct Outline {
    pub(crate) gates: Vec<Gate>,
    pub(crate) regions: Vec<Region>,
    /// For each advice or fixed column that has any, which of the usable rows were assigned.
    assigned: BTreeMap<Poly, Vec<bool>>,
}

pub(crate) struct Region {
    pub(crate) name: String,
    /// From its first assigned cell to its last. As in `MockProver`, selectors do not count.
    pub(crate) rows: Option<RangeInclusive<usize>>,
    columns: BTreeSet<Poly>,
    /// Each selector that it enables, and the row.
    pub(crate) enabled: Vec<(usize, usize)>,
}

/// A row, as a region's index and an offset from that region's first cell.
pub(crate) struct Place {
    pub(crate) region: usize,
    pub(crate) offset: usize,
}

impl Outline {
    /// The circuit sees the values that it would see in a prover, so it takes the same course.
    pub(crate) fn new<F: PrimeField, C: Circuit<F>>(
        grid: &Grid,
        circuit: &C,
        instances: &[&[F]],
    ) -> Result<Self, Error> {
        let mut meta = ConstraintSystem::default();
        let config = C::configure(&mut meta);
        if configuration(&System::new(&meta)?) != grid.configuration {
            return Err(Error::WrongCircuit);
        }
        let mut recorder = Recorder {
            grid,
            instances,
            outline: Self {
                gates: Gate::all(&meta)?,
                regions: Vec::new(),
                assigned: BTreeMap::new(),
            },
            open: Vec::new(),
        };
        grid.synthesize(&mut recorder, circuit, config)?;
        Ok(recorder.outline)
    }

    /// For each constraint of the system in turn, its gate's index and its own within the gate.
    pub(crate) fn constraints(&self) -> impl Iterator<Item = (usize, usize)> {
        let gates = self.gates.iter().enumerate();
        gates.flat_map(|(i, gate)| (0..gate.constraint_names.len()).map(move |j| (i, j)))
    }

    pub(crate) fn is_assigned(&self, column: Poly, row: usize) -> bool {
        self.assigned.get(&column).and_then(|rows| rows.get(row)) == Some(&true)
    }

    /// The first region that has this row and one of these columns.
    pub(crate) fn locate(&self, row: usize, columns: &BTreeSet<Poly>) -> Option<Place> {
        self.regions.iter().enumerate().find_map(|(index, region)| {
            let rows = region.rows.as_ref()?;
            (rows.contains(&row) && !region.columns.is_disjoint(columns)).then(|| Place {
                region: index,
                offset: row - rows.start(),
            })
        })
    }
}

struct Recorder<'a, F> {
    grid: &'a Grid,
    instances: &'a [&'a [F]],
    outline: Outline,
    /// The regions that were entered and not yet left.
    open: Vec<usize>,
}

impl<F> Recorder<'_, F> {
    fn region(&mut self) -> Option<&mut Region> {
        Some(&mut self.outline.regions[*self.open.last()?])
    }

    fn assign(&mut self, column: Column<Any>, row: usize) -> Result<(), plonk::Error> {
        let row = self.grid.row(row)?;
        let column = self.grid.column(column)?;
        let assigned = self.outline.assigned.entry(column);
        assigned.or_insert_with(|| vec![false; self.grid.usable_rows])[row] = true;
        if let Some(region) = self.region() {
            let (first, last) = region.rows.take().unwrap_or(row..=row).into_inner();
            region.rows = Some(first.min(row)..=last.max(row));
            region.columns.insert(column);
        }
        Ok(())
    }
}

impl<F: Field> Assignment<F> for Recorder<'_, F> {
    fn enter_region<NR: Into<String>, N: FnOnce() -> NR>(&mut self, name: N) {
        self.open.push(self.outline.regions.len());
        self.outline.regions.push(Region {
            name: name().into(),
            rows: None,
            columns: BTreeSet::new(),
            enabled: Vec::new(),
        });
    }

    fn exit_region(&mut self) {
        self.open.pop();
    }

    fn enable_selector<A, AR>(
        &mut self,
        _: A,
        selector: &Selector,
        row: usize,
    ) -> Result<(), plonk::Error> {
        let enabled = (self.grid.selector(selector)?, self.grid.row(row)?);
        if let Some(region) = self.region() {
            region.enabled.push(enabled);
        }
        Ok(())
    }

    fn query_instance(
        &self,
        column: Column<Instance>,
        row: usize,
    ) -> Result<Value<F>, plonk::Error> {
        self.grid.instance(self.instances, column, row)
    }

    fn assign_advice<V, VR, A, AR>(
        &mut self,
        _: A,
        column: Column<Advice>,
        row: usize,
        to: V,
    ) -> Result<(), plonk::Error>
    where
        V: FnOnce() -> Value<VR>,
    {
        // This is how the assigned cell learns its value.
        to();
        self.assign(column.into(), row)
    }

    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        _: A,
        column: Column<Fixed>,
        row: usize,
        _: V,
    ) -> Result<(), plonk::Error> {
        self.assign(column.into(), row)
    }

    fn copy(
        &mut self,
        _: Column<Any>,
        _: usize,
        _: Column<Any>,
        _: usize,
    ) -> Result<(), plonk::Error> {
        Ok(())
    }

    fn fill_from_row(
        &mut self,
        column: Column<Fixed>,
        row: usize,
        _: Value<Assigned<F>>,
    ) -> Result<(), plonk::Error> {
        (row..self.grid.usable_rows).try_for_each(|row| self.assign(column.into(), row))
    }

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
