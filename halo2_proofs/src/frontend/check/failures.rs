//! Finds all that a witness breaks, and describes it as `MockProver` would.

use std::collections::{BTreeMap, BTreeSet};

use ff::PrimeField;

use super::cells::{Cells, Content};
use crate::dev::{FailureLocation, VerifyFailure, metadata};
use crate::frontend::expression::{Expr, Poly, Query};
use crate::frontend::synthesis::{Cell, Fixtures, Outline, Place};
use crate::frontend::system::{Gate, Lookup, System};

pub(super) struct Checker<'a, F> {
    pub(super) system: &'a System<F>,
    pub(super) fixtures: &'a Fixtures<F>,
    pub(super) outline: &'a Outline,
    pub(super) cells: Cells<'a, F>,
}

impl<F: PrimeField> Checker<'_, F> {
    pub(super) fn failures(&self) -> Vec<VerifyFailure> {
        let mut failures = Vec::new();
        for region in 0..self.outline.regions.len() {
            failures.extend(self.unassigned_cells(region));
        }
        let mut constraints = &self.system.gates[..];
        for (index, gate) in self.outline.gates.iter().enumerate() {
            let own;
            (own, constraints) = constraints.split_at(gate.constraint_names.len());
            failures.extend(self.broken_constraints(index, own));
        }
        for (index, lookup) in self.system.lookups.iter().enumerate() {
            failures.extend(self.missing_inputs(index, lookup));
        }
        failures.extend(self.broken_copies());
        failures
    }

    /// Cells that nothing assigns, though the region enables a gate that reads them. They are zero
    /// to a prover, which may satisfy the gate by luck.
    fn unassigned_cells(&self, region_index: usize) -> Vec<VerifyFailure> {
        let region = &self.outline.regions[region_index];
        let first_cell = region.rows.as_ref().map(|rows| *rows.start());
        let first_selector = region.enabled.iter().map(|&(_, row)| row).min();
        let start = first_cell.or(first_selector).unwrap_or(0);
        let failure = |gate_index: usize, gate_row: usize, cell: Query| {
            let row = self.cells.row_of(cell, gate_row);
            if self.is_assigned(cell.poly, row) && !self.cells.is_outside(cell, gate_row) {
                return None;
            }
            let gate = self.gate(gate_index);
            let region = self.region(region_index);
            let column = self.fixtures.grid.handle(cell.poly);
            // Despite its name, `gate_offset` is an absolute row in upstream's failures too.
            Some(match column.try_into() {
                Ok(column) => VerifyFailure::InstanceCellNotAssigned {
                    gate,
                    region,
                    gate_offset: gate_row,
                    column,
                    row,
                },
                Err(_) => VerifyFailure::CellNotAssigned {
                    gate,
                    region,
                    gate_offset: gate_row,
                    column,
                    offset: row as isize - start as isize,
                },
            })
        };

        let mut failures = Vec::new();
        for &(selector, row) in &region.enabled {
            let gates = self.outline.gates.iter().enumerate();
            for (index, gate) in gates.filter(|(_, gate)| gate.selectors.contains(&selector)) {
                failures.extend((gate.cells.iter()).filter_map(|&cell| failure(index, row, cell)));
            }
        }
        failures
    }

    fn broken_constraints(&self, gate_index: usize, constraints: &[Expr<F>]) -> Vec<VerifyFailure> {
        let gate = &self.outline.gates[gate_index];
        let factors: Vec<_> = constraints.iter().map(Expr::split_first_factor).collect();
        let mut failures = Vec::new();
        let mut poisoned = BTreeSet::new();
        for row in 0..self.cells.rows {
            for (index, (switch, rest)) in factors.iter().enumerate() {
                // On most rows a selector is off, which settles it.
                let switch = self.cells.evaluate(switch, row);
                if switch.is_zero() {
                    continue;
                }
                let name = gate.constraint_names[index];
                let constraint = (self.gate(gate_index), index, name).into();
                match switch.times(self.cells.evaluate(rest, row)) {
                    value if value.is_zero() => {}
                    Content::Known(_) => failures.push(VerifyFailure::ConstraintNotSatisfied {
                        constraint,
                        location: self.locate(row, columns(&constraints[index..=index])),
                        cell_values: self.cell_values(gate, &constraints[index], row),
                    }),
                    Content::Random if poisoned.insert(index) => {
                        failures.push(VerifyFailure::ConstraintPoisoned { constraint });
                    }
                    Content::Random => {}
                }
            }
        }
        failures
    }

    fn cell_values(
        &self,
        gate: &Gate,
        constraint: &Expr<F>,
        row: usize,
    ) -> Vec<(metadata::VirtualCell, String)> {
        let describe = |query: Query| {
            let column = self.fixtures.grid.handle(query.poly).into();
            let value = self.cells.get(query, row).describe();
            ((column, query.rotation).into(), value)
        };
        // This leaves out the columns that replace selectors.
        let queries = constraint.queries().filter(|q| gate.cells.contains(q));
        let sorted: BTreeMap<_, _> = queries.map(describe).collect();
        sorted.into_iter().collect()
    }

    fn missing_inputs(&self, lookup_index: usize, lookup: &Lookup<F>) -> Vec<VerifyFailure> {
        let tuple = |expressions: &[Expr<F>], row| -> Vec<_> {
            let evaluate = |expression| self.cells.evaluate(expression, row).sort_key();
            expressions.iter().map(evaluate).collect()
        };
        let rows = 0..self.cells.usable_rows;
        let table: BTreeSet<_> = rows.clone().map(|row| tuple(&lookup.tables, row)).collect();
        let inputs = rows.map(|row| (tuple(&lookup.inputs, row), row));
        let missing: BTreeSet<_> = inputs.filter(|(input, _)| !table.contains(input)).collect();
        let failure = |(_, row)| VerifyFailure::Lookup {
            lookup_index,
            location: self.locate(row, columns(&lookup.inputs)),
        };
        missing.into_iter().map(failure).collect()
    }

    /// A cell that nothing assigns differs from an assigned zero, since copying it is a mistake.
    fn broken_copies(&self) -> Vec<VerifyFailure> {
        let content = |(position, row): Cell| {
            let column = self.system.permutation[position];
            let is_set = matches!(column, Poly::Instance(_)) || self.is_assigned(column, row);
            is_set.then(|| self.cells.get(column.at(0), row))
        };
        let failure = |&((position, row), _): &(Cell, Cell)| {
            let column = self.system.permutation[position];
            VerifyFailure::Permutation {
                column: self.fixtures.grid.handle(column).into(),
                location: self.locate(row, [column].into()),
            }
        };
        let copies = self.fixtures.copies.iter();
        let broken = copies.filter(|&&(cell, next)| content(cell) != content(next));
        broken.map(failure).collect()
    }

    fn is_assigned(&self, column: Poly, row: usize) -> bool {
        match column {
            Poly::Instance(index) => row < self.cells.instances[index].len(),
            _ => self.outline.is_assigned(column, row),
        }
    }

    fn locate(&self, row: usize, columns: BTreeSet<Poly>) -> FailureLocation {
        match self.outline.locate(row, &columns) {
            Some(Place { region, offset }) => FailureLocation::InRegion {
                region: self.region(region),
                offset,
            },
            None => FailureLocation::OutsideRegion { row },
        }
    }

    fn gate(&self, index: usize) -> metadata::Gate {
        (index, self.outline.gates[index].name).into()
    }

    fn region(&self, index: usize) -> metadata::Region {
        (index, self.outline.regions[index].name.as_str()).into()
    }
}

fn columns<F: PrimeField>(expressions: &[Expr<F>]) -> BTreeSet<Poly> {
    let queries = expressions.iter().flat_map(Expr::queries);
    queries.map(|query| query.poly).collect()
}
