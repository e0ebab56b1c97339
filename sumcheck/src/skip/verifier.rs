//! The verifier of a univariate skip.

use ff::PrimeField;

use super::Packing;
use crate::error::check_length;
use crate::{Claim, Column, Error, Proof, Transcript, verifier};

/// Reduces a claim about a sum over runs of `width` rows to a claim about one point.
///
/// `Ok` does **not** mean that the claim is true. That is decided by [`FinalClaim::verify`].
pub fn reduce<F: PrimeField>(
    claim: &Claim<F>,
    width: usize,
    proof: &Proof<F>,
    transcript: &mut dyn Transcript<F>,
) -> Result<FinalClaim<F>, Error> {
    let packing = Packing::new(claim, width)?;
    check_length(
        "packed coefficients",
        packing.degree + 1,
        proof.packed.len(),
    )?;
    if !packing.gives_the_sum(&proof.packed) {
        return Err(Error::InvalidProof);
    }
    let (weights, left) = packing.reduce(&proof.packed, transcript);
    let rest = verifier::reduce_rounds(&[left], proof, transcript)?;
    Ok(FinalClaim { weights, rest })
}

/// What is left to check. Dropping it accepts false claims.
#[derive(Debug)]
#[must_use = "nothing is verified until the final claim is checked"]
pub struct FinalClaim<F> {
    weights: Vec<F>,
    rest: crate::FinalClaim<F>,
}

impl<F: PrimeField> FinalClaim<F> {
    /// The weight `L_j(y)` of each row of a run.
    pub fn weights(&self) -> &[F] {
        &self.weights
    }

    /// The challenges for the variables after the run.
    pub fn point(&self) -> &[F] {
        self.rest.point()
    }

    /// `Σ_j weights[j]·p(j, point)`, for a verifier that has the column itself.
    pub fn evaluate(&self, column: Column<'_, F>) -> Result<F, Error> {
        column.evaluate_runs(&self.weights, self.point())
    }

    /// Accepts or rejects the proof, given that value for each column.
    ///
    /// The values must be known to be right: computed by the verifier, or opened from commitments
    /// that the transcript absorbed before the proof. Absorb them before drawing another challenge.
    pub fn verify(self, evaluations: &[F]) -> Result<(), Error> {
        self.rest.verify(evaluations)
    }
}
