//! A circuit as this back end sees it, apart from any curve.

use std::ops::Range;

use ff::PrimeField;
use upstream::plonk::Circuit;

use super::fixed::FixedColumn;
use super::sizes::padded_rows;
use crate::error::{Error, check_limit};
use crate::frontend::declarations::Declarations;
use crate::frontend::expression::{Expr, Poly};
use crate::frontend::synthesis::{self, Grid, Layout, Recording, rows_used};
use crate::frontend::system::{Lookup, System};

const MAX_ROWS: u64 = 1 << 26;
const MAX_COLUMNS: u64 = 1 << 16;

/// A column and a row.
pub(super) type Cell = (Poly, usize);

/// All that a key's digest covers, but for the generators.
#[derive(Clone, PartialEq)]
pub(super) struct Description<F> {
    /// Before padding.
    pub(super) rows: usize,
    pub(super) instance_columns: usize,
    /// For each advice column, whether it has cells that are not of a pre-committed vector.
    pub(super) is_ordinary: Vec<bool>,
    /// The circuit's own, and then one for each selector.
    pub(super) fixed: Vec<FixedColumn<F>>,
    pub(super) gates: Vec<Expr<F>>,
    pub(super) lookups: Vec<Lookup<F>>,
    /// Cells that must be equal.
    pub(super) copies: Vec<[Cell; 2]>,
    pub(super) declarations: Declarations,
}

/// How far down a circuit goes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The rows that it assigns, copies or enables.
    pub(super) used: usize,
    /// Those, and as many more as a query can read past them.
    pub(super) rows: usize,
}

impl Extent {
    pub(super) fn of<F: PrimeField, C: Circuit<F>>(circuit: &C) -> Result<Self, Error> {
        let (system, config) = System::configure::<C>()?;
        let reach = system
            .queries()
            .map(|query| query.rotation)
            .fold(0, i32::max);
        let used = rows_used(&system, circuit, config)?;
        let rows = used.saturating_add(reach as usize);
        check_rows(rows).map(|()| Self { used, rows })
    }
}

pub(super) fn check_rows(rows: usize) -> Result<(), Error> {
    check_limit("the number of rows", rows as u64, MAX_ROWS)
}

pub(super) fn check_columns(count: usize) -> Result<usize, Error> {
    check_limit(
        "the number of columns of one type",
        count as u64,
        MAX_COLUMNS,
    )
    .map(|()| count)
}

/// A circuit may touch every row, the padding too. There is no k for an error to name.
pub(super) fn grid<F: PrimeField>(configured: &System<F>, rows: usize) -> Grid {
    Grid::new(configured, 0, padded_rows(rows))
}

/// Each selector has a column to itself.
pub(super) fn selector_groups(selectors: usize) -> Vec<Vec<usize>> {
    (0..selectors).map(|selector| vec![selector]).collect()
}

impl<F: PrimeField> Description<F> {
    /// Lays the circuit out in this many rows, and their padding.
    pub(super) fn new<C: Circuit<F>>(circuit: &C, rows: usize) -> Result<(Self, Layout<F>), Error> {
        let (system, config) = System::configure::<C>()?;
        check_columns(system.advice_columns)?;
        check_columns(system.instance_columns)?;
        check_columns(system.fixed_columns + system.selectors)?;
        let grid = grid(&system, rows);
        let groups = selector_groups(system.selectors);
        let advice_columns = 0..system.advice_columns;
        let recording = Recording::new(system, grid, padded_rows(rows), circuit, config)?;
        let is_ordinary = advice_columns.map(|column| recording.has_ordinary_cells(column));
        let is_ordinary = is_ordinary.collect();

        let layout = recording.into_layout(&groups);
        layout.declarations.check_every_column_is_loaded()?;
        let system = &layout.system;
        let description = Self {
            rows,
            instance_columns: system.instance_columns,
            is_ordinary,
            fixed: layout
                .fixtures
                .fixed
                .iter()
                .map(|cells| FixedColumn::new(cells))
                .collect(),
            gates: system.gates.clone(),
            lookups: system.lookups.clone(),
            copies: equal_pairs(&layout.fixtures.copies, &system.permutation),
            declarations: layout.declarations.clone(),
        };
        Ok((description, layout))
    }
}

impl<F> Description<F> {
    /// The advice columns that the prover commits to.
    pub(super) fn ordinary_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.is_ordinary.len()).filter(|&column| self.is_ordinary[column])
    }

    /// The rows of each vector in an advice column.
    pub(super) fn loaded_rows(&self, column: usize) -> impl Iterator<Item = Range<usize>> {
        let vectors = self.declarations.vectors.iter();
        vectors
            .filter(move |vector| vector.column == column)
            .map(|vector| vector.rows.clone())
    }
}

/// Pairs the first cell of each of the permutation's cycles with each of the others.
fn equal_pairs(moves: &[(synthesis::Cell, synthesis::Cell)], columns: &[Poly]) -> Vec<[Cell; 2]> {
    let cell = |(position, row): synthesis::Cell| (columns[position], row);
    let mut is_paired = vec![false; moves.len()];
    let mut pairs = Vec::with_capacity(moves.len());
    for (i, &(first, mut next)) in moves.iter().enumerate() {
        while !is_paired[i] && next != first {
            pairs.push([cell(first), cell(next)]);
            let index = moves.partition_point(|&(moved, _)| moved < next);
            is_paired[index] = true;
            next = moves[index].1;
        }
    }
    pairs
}
