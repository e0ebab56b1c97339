//! Synthesis without a witness: fixed columns, selectors, copies and committed vectors.

use ff::PrimeField;
use halo2_arith::parallel;
use upstream::circuit::Value;
use upstream::plonk::{
    self, Advice, Any, Assigned, Assignment, Circuit, Column, Fixed, Instance, Selector,
};

use super::cycles::{Cell, Cycles};
use super::{Grid, Placement, known, resolve};
use crate::error::Error;
use crate::frontend::declarations::Declarations;
use crate::frontend::expression::Poly;
use crate::frontend::system::System;

/// Everything about a circuit that its witness does not change.
pub(crate) struct Layout<F> {
    /// With its selectors turned into columns.
    pub(crate) system: System<F>,
    pub(crate) fixtures: Fixtures<F>,
    pub(crate) declarations: Declarations,
}

/// What a prover needs of a layout, and a verifier has only commitments to.
pub(crate) struct Fixtures<F> {
    pub(crate) grid: Grid,
    /// The circuit's own fixed columns, and then those that replace its selectors.
    pub(crate) fixed: Vec<Vec<F>>,
    /// The cells that the permutation moves, each with the next in its cycle.
    pub(crate) copies: Vec<(Cell, Cell)>,
}

/// A layout whose selectors are not yet columns. How they share columns is a back end's choice.
pub(crate) struct Recording<F> {
    layout: Layout<F>,
    selectors: Vec<Vec<bool>>,
    /// For each committed column, the rows that the circuit assigns.
    committed_rows: Vec<Vec<usize>>,
}

impl<F: PrimeField> Recording<F> {
    /// Every column gets `rows` rows, of which the circuit may touch the grid's usable ones.
    pub(crate) fn new<C: Circuit<F>>(
        system: System<F>,
        mut grid: Grid,
        rows: usize,
        circuit: &C,
        config: C::Config,
    ) -> Result<Self, Error> {
        let mut recorder = Recorder {
            grid: &grid,
            permutation: &system.permutation,
            fixed: vec![vec![Assigned::Zero; rows]; system.fixed_columns],
            selectors: vec![vec![false; rows]; system.selectors],
            cycles: Cycles::default(),
            declarations: Declarations::new(&system.gates, system.advice_columns),
            committed_rows: vec![Vec::new(); system.advice_columns],
            placement: Placement::for_planner_of::<F, C>(),
        };
        grid.synthesize(&mut recorder, circuit, config)?;
        let Recorder {
            fixed,
            selectors,
            cycles,
            declarations,
            committed_rows,
            placement,
            ..
        } = recorder;
        grid.placement = placement;

        // A circuit may have ignored the error of a `load` that ran out of rows.
        grid.row(declarations.last_row().unwrap_or(0))?;

        let fixtures = Fixtures {
            grid,
            fixed: parallel::map(&fixed, |column| resolve(column)),
            copies: cycles.into_moves(),
        };
        let layout = Layout {
            system,
            fixtures,
            declarations,
        };
        Ok(Self {
            layout,
            selectors,
            committed_rows,
        })
    }

    /// As configured.
    pub(crate) fn system(&self) -> &System<F> {
        &self.layout.system
    }

    /// For each selector, whether it is on in each row.
    pub(crate) fn selectors(&self) -> &[Vec<bool>] {
        &self.selectors
    }

    /// Whether an advice column is an ordinary one, or has cells assigned beside its vectors.
    pub(crate) fn has_ordinary_cells(&self, column: usize) -> bool {
        let declarations = &self.layout.declarations;
        if !declarations.is_committed(column) {
            return true;
        }
        let mut is_loaded = vec![false; self.layout.fixtures.grid.usable_rows];
        for vector in declarations.vectors.iter().filter(|v| v.column == column) {
            is_loaded[vector.rows.clone()].fill(true);
        }
        self.committed_rows[column]
            .iter()
            .any(|&row| !is_loaded[row])
    }

    /// Gives each group of selectors a column. Every selector must be in one group, and no two of a
    /// group may be on in the same row.
    pub(crate) fn into_layout(self, groups: &[Vec<usize>]) -> Layout<F> {
        let mut layout = self.layout;
        let columns = layout.system.replace_selectors(&self.selectors, groups);
        layout.fixtures.fixed.extend(columns);
        layout
    }
}

struct Recorder<'a, F> {
    grid: &'a Grid,
    permutation: &'a [Poly],
    fixed: Vec<Vec<Assigned<F>>>,
    selectors: Vec<Vec<bool>>,
    cycles: Cycles,
    declarations: Declarations,
    committed_rows: Vec<Vec<usize>>,
    placement: Option<Placement>,
}

impl<F> Recorder<'_, F> {
    fn position(&self, column: Column<Any>) -> Result<usize, plonk::Error> {
        let poly = self.grid.column(column).ok();
        let position = self.permutation.iter().position(|&p| Some(p) == poly);
        position.ok_or(plonk::Error::ColumnNotInPermutation(column))
    }
}

impl<F: PrimeField> Assignment<F> for Recorder<'_, F> {
    fn enable_selector<A, AR>(
        &mut self,
        _: A,
        selector: &Selector,
        row: usize,
    ) -> Result<(), plonk::Error> {
        self.selectors[self.grid.selector(selector)?][self.grid.row(row)?] = true;
        Ok(())
    }

    fn query_instance(&self, _: Column<Instance>, row: usize) -> Result<Value<F>, plonk::Error> {
        self.grid.row(row).map(|_| Value::unknown())
    }

    fn assign_advice<V, VR, A, AR>(
        &mut self,
        annotation: A,
        column: Column<Advice>,
        row: usize,
        _: V,
    ) -> Result<(), plonk::Error>
    where
        A: FnOnce() -> AR,
        AR: Into<String>,
    {
        if let Some(placement) = &mut self.placement {
            placement.note_cell(column, row);
        }
        let column = self.grid.index(column)?;
        if self.declarations.is_committed(column) {
            let row = self.grid.row(row)?;
            self.declarations.note(column, row, &annotation().into());
            self.committed_rows[column].push(row);
        }
        Ok(())
    }

    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        _: A,
        column: Column<Fixed>,
        row: usize,
        to: V,
    ) -> Result<(), plonk::Error>
    where
        V: FnOnce() -> Value<VR>,
        VR: Into<Assigned<F>>,
    {
        let row = self.grid.row(row)?;
        let column = self.grid.index(column)?;
        self.fixed[column][row] = known(to())?.into();
        Ok(())
    }

    fn copy(
        &mut self,
        left_column: Column<Any>,
        left_row: usize,
        right_column: Column<Any>,
        right_row: usize,
    ) -> Result<(), plonk::Error> {
        let (left_row, right_row) = (self.grid.row(left_row)?, self.grid.row(right_row)?);
        let (left, right) = (self.position(left_column)?, self.position(right_column)?);
        self.cycles.join((left, left_row), (right, right_row));
        Ok(())
    }

    fn fill_from_row(
        &mut self,
        column: Column<Fixed>,
        row: usize,
        to: Value<Assigned<F>>,
    ) -> Result<(), plonk::Error> {
        let rows = self.grid.row(row)?..self.grid.usable_rows;
        self.fixed[self.grid.index(column)?][rows].fill(known(to)?);
        Ok(())
    }

    fn enter_region<NR, N>(&mut self, _: N) {
        if let Some(placement) = &mut self.placement {
            placement.note_region();
        }
    }

    fn exit_region(&mut self) {}

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
