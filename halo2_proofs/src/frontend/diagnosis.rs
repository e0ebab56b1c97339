//! Says what a witness breaks, by the names that its circuit's author chose.

use std::collections::BTreeSet;

use ff::PrimeField;
use upstream::plonk::Circuit;

use super::expression::{Expr, Poly};
use super::synthesis::{Grid, Outline, Place};
use crate::error::Error;

/// What one circuit's witness breaks.
pub(crate) enum Fault {
    /// Constraints are counted across gates.
    Gate { constraint: usize, row: usize },
    /// Two cells that must be equal, each as its column and its row.
    Copy([(Poly, usize); 2]),
}

/// Keys hold no names, so this synthesises the circuit again. Only a failed proof pays for that.
pub(crate) fn explain<F: PrimeField>(
    gates: &[Expr<F>],
    grid: &Grid,
    circuits: &[impl Circuit<F>],
    instances: &[&[&[F]]],
    (circuit, fault): (usize, Fault),
) -> Error {
    let outline = match Outline::new(grid, &circuits[circuit], instances[circuit]) {
        Ok(outline) => outline,
        Err(error) => return error,
    };
    match fault {
        Fault::Gate { constraint, row } => {
            let Some(name) = constraint_name(&outline, constraint) else {
                return Error::ConstraintFails {
                    circuit,
                    constraint,
                    row,
                };
            };
            let columns = gates[constraint].queries().map(|q| q.poly);
            let place = match row < grid.usable_rows {
                true => region_of(&outline, row, columns.collect())
                    .map_or_else(String::new, |region| format!(", {region}")),
                false => ", which the prover fills at random; is a selector missing?".into(),
            };
            Error::GateFails {
                circuit,
                constraint,
                row,
                name,
                place,
            }
        }
        Fault::Copy(cells) => {
            let [first, second] =
                cells.map(
                    |(column, row)| match region_of(&outline, row, [column].into()) {
                        Some(region) => format!("{column}, row {row} ({region})"),
                        None => format!("{column}, row {row}"),
                    },
                );
            Error::CopyFails {
                circuit,
                first,
                second,
            }
        }
    }
}

/// Nothing, if neither the constraint nor its gate has a name.
fn constraint_name(outline: &Outline, constraint: usize) -> Option<String> {
    let (gate_index, index) = outline.constraints().nth(constraint)?;
    let gate = &outline.gates[gate_index];
    let quote = |name: &str| match name {
        "" => String::new(),
        _ => format!(" ('{name}')"),
    };
    let gate_name = quote(gate.name);
    let name = quote(gate.constraint_names[index]);
    let is_named = !gate_name.is_empty() || !name.is_empty();
    is_named.then(|| format!("constraint {index}{name} of gate {gate_index}{gate_name}"))
}

fn region_of(outline: &Outline, row: usize, columns: BTreeSet<Poly>) -> Option<String> {
    let Place { region, offset } = outline.locate(row, &columns)?;
    let name = &outline.regions[region].name;
    Some(format!("in region {region} ('{name}') at offset {offset}"))
}
