//! Checks a witness with no keys and no curve, committed columns included.

mod cells;
mod failures;

use ff::PrimeField;
use halo2_zkfft::{Generators, MAX_K, Opening};

use super::check_k;
use crate::arithmetic::VartimeField;
use crate::error::{Error, check_count, check_limit};
use crate::pasta::EqAffine;
use crate::plonk::Circuit;
use crate::plonk::synthesis::{Layout, Outline, advice_columns};
use cells::Cells;
use failures::Checker;

/// Checks gates, lookups and copies as `MockProver` does, and also that each loaded vector is its
/// opening. A cell that differs is named by its column and row.
///
/// `instances` and `openings` are one circuit's part of what [`create_proof`](super::create_proof)
/// takes. Failures other than a vector's come as [`Error::Unsatisfied`], with their gates' and
/// regions' names, and their offsets in a region or else their rows. They show the cells' values.
///
/// It does not run `MockProver`, and takes the circuits on which that panics. Rotations wrap around
/// however far they reach, and a gate may read a cell that another region assigns. A cell that nothing
/// assigns is a failure if an enabled gate reads it, even where zero would do.
pub fn mock_check<F: PrimeField + VartimeField + Ord>(
    k: u32,
    circuit: &impl Circuit<F>,
    instances: &[&[F]],
    openings: &[Opening<F>],
) -> Result<(), Error> {
    check_limit("k", k.into(), MAX_K.min(F::S).into())?;
    check_k(k, [circuit], &[instances])?;
    let Layout {
        system,
        fixtures,
        declarations,
    } = Layout::new(k, circuit)?;
    check_count("instance columns", system.instance_columns, instances.len())?;
    declarations.check_every_column_is_loaded()?;
    let limit = Generators::<EqAffine>::MAX_LABEL_LEN as u64;
    check_limit(
        "a label's length",
        declarations.longest_label() as u64,
        limit,
    )?;
    let advice = advice_columns(&fixtures.grid, system.advice_columns, circuit, instances)?;
    declarations.check_openings(0, openings, |column| &advice[column])?;

    let checker = Checker {
        system: &system,
        fixtures: &fixtures,
        outline: &Outline::new(&fixtures.grid, circuit, instances)?,
        cells: Cells {
            rows: 1 << k,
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
