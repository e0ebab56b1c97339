//! The verifier (Figure 1). It is the same for every prover, and has no fast path.

use std::slice;

use ff::PrimeField;

use crate::batch::Batch;
use crate::error::check_length;
use crate::{Claim, Error, Polynomial, Proof, Transcript, univariate};

/// Reduces a claim about a sum to a claim about one point.
///
/// `Ok` does **not** mean that the claim is true. That is decided by [`FinalClaim::verify`].
pub fn reduce<F: PrimeField>(
    claim: &Claim<F>,
    proof: &Proof<F>,
    transcript: &mut dyn Transcript<F>,
) -> Result<FinalClaim<F>, Error> {
    reduce_batch(slice::from_ref(claim), proof, transcript)
}

/// As [`reduce`], for a proof of several claims. They may differ in degree and in size.
pub fn reduce_batch<F: PrimeField>(
    claims: &[Claim<F>],
    proof: &Proof<F>,
    transcript: &mut dyn Transcript<F>,
) -> Result<FinalClaim<F>, Error> {
    check_length("packed coefficients", 0, proof.packed.len())?;
    reduce_rounds(claims, proof, transcript)
}

pub(crate) fn reduce_rounds<F: PrimeField>(
    claims: &[Claim<F>],
    proof: &Proof<F>,
    transcript: &mut dyn Transcript<F>,
) -> Result<FinalClaim<F>, Error> {
    Batch::check_size(claims)?;
    let batch = Batch::start(claims, transcript);
    check_length("coefficients in a round", batch.degree, proof.degree)?;
    let rounds = proof.rounds.chunks(batch.degree);
    check_length("rounds", batch.variables, rounds.len())?;

    let mut value = F::ZERO;
    for (claim, &weight) in claims.iter().zip(&batch.weights) {
        value += weight * claim.sum * F::from(1 << batch.delay(claim));
    }
    let mut point = Vec::new();
    for message in rounds {
        message.iter().for_each(|&part| transcript.absorb(part));
        // The only linear coefficient for which s(0) + s(1) is the running claim.
        let mut round = message.to_vec();
        round.insert(1, value - univariate::boolean_sum(message));
        let challenge = transcript.challenge();
        value = univariate::evaluate(&round, challenge);
        point.push(challenge);
    }
    let polynomials = claims.iter().map(|claim| claim.polynomial.clone());
    Ok(FinalClaim {
        point,
        value,
        parts: batch.weights.into_iter().zip(polynomials).collect(),
    })
}

/// What is left to check: that the polynomial has a certain value at a random point.
///
/// Any proof of the right shape gets this far, so dropping it accepts every claim. The compiler
/// cannot see the mistake in `reduce(..).is_ok()`, or in using only the point. It does warn of this:
///
/// ```compile_fail
/// #![deny(unused_must_use)]
/// # use sumcheck::{Blake2bTranscript, Claim, Error, Proof, reduce};
/// fn accept(claim: &Claim<pasta_curves::Fp>, proof: &Proof<pasta_curves::Fp>) -> Result<(), Error> {
///     reduce(claim, proof, &mut Blake2bTranscript::new(b""))?;
///     Ok(())
/// }
/// ```
#[derive(Debug)]
#[must_use = "nothing is verified until the final claim is checked"]
pub struct FinalClaim<F> {
    point: Vec<F>,
    value: F,
    parts: Vec<(F, Polynomial<F>)>,
}

impl<F: PrimeField> FinalClaim<F> {
    /// Where the columns must be evaluated. In a batch, a claim of n variables uses the last n
    /// coordinates.
    pub fn point(&self) -> &[F] {
        &self.point
    }

    /// Accepts or rejects the proof, given each column's value at the point, claim after claim.
    ///
    /// The values must be known to be right: computed by the verifier, or opened from commitments
    /// that the transcript absorbed before the proof. Absorb them before drawing another challenge.
    pub fn verify(self, evaluations: &[F]) -> Result<(), Error> {
        let columns = self.parts.iter().map(|part| part.1.columns).sum();
        check_length("evaluations", columns, evaluations.len())?;
        let (mut total, mut rest) = (F::ZERO, evaluations);
        for (weight, polynomial) in &self.parts {
            let own;
            (own, rest) = rest.split_at(polynomial.columns);
            let point = &self.point[self.point.len() - polynomial.variables..];
            total += polynomial.evaluate(point, own) * weight;
        }
        match total == self.value {
            true => Ok(()),
            false => Err(Error::InvalidProof),
        }
    }

    /// The point, the value, and the weight of each claim, for a caller that shows in some other
    /// way that the weighted polynomials add up to that value there. The first weight is 1.
    #[must_use = "nothing is verified until the value is checked"]
    pub fn into_unchecked(self) -> (Vec<F>, F, Vec<F>) {
        let weights = self.parts.iter().map(|part| part.0).collect();
        (self.point, self.value, weights)
    }
}
