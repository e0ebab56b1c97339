//! Finds all that a witness breaks, from its circuit's layout alone.

mod cells;
mod failures;

use ff::PrimeField;
use halo2_zkfft::Opening;
use upstream::plonk::Circuit;

use super::synthesis::{Layout, Outline, advice_columns};
use crate::error::{Error, check_count};
use cells::Cells;
use failures::Checker;

pub(crate) use cells::Rotations;

/// `rows` is the length of the layout's columns. Advice past the usable rows counts as random.
pub(crate) fn check_witness<F: PrimeField>(
    layout: &Layout<F>,
    rows: usize,
    rotations: Rotations,
    circuit: &impl Circuit<F>,
    instances: &[&[F]],
    openings: &[Opening<F>],
) -> Result<(), Error> {
    let Layout {
        system,
        fixtures,
        declarations,
    } = layout;
    check_count("instance columns", system.instance_columns, instances.len())?;
    declarations.check_every_column_is_loaded()?;
    declarations.check_labels()?;
    let count = system.advice_columns;
    let advice = advice_columns(&fixtures.grid, count, circuit, instances, &|_, _, _| ())?;
    declarations.check_openings(0, openings, |column| &advice[column])?;

    let checker = Checker {
        system,
        fixtures,
        outline: &Outline::new(&fixtures.grid, circuit, instances)?,
        cells: Cells {
            rows,
            rotations,
            usable_rows: fixtures.grid.usable_rows,
            advice: &advice,
            fixed: &fixtures.fixed,
            instances,
        },
    };
    let failures = checker.failures();
    match failures.is_empty() {
        true => Ok(()),
        false => Err(Error::Unsatisfied(failures)),
    }
}
