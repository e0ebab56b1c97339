//! Checks a witness with no keys and no curve, committed columns included.

use ff::PrimeField;
use halo2_zkfft::{MAX_K, Opening};

use super::check_k;
use crate::arithmetic::VartimeField;
use crate::error::{Error, check_limit};
use crate::frontend::check::{Rotations, check_witness};
use crate::plonk::Circuit;
use crate::plonk::layout::lay_out;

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
    let layout = lay_out(k, circuit)?;
    check_witness(
        &layout,
        1 << k,
        Rotations::Wrap,
        circuit,
        instances,
        openings,
    )
}
