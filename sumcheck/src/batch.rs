//! How claims are joined into one: `Σ_i γ^i·g_i`.
//!
//! A claim with fewer variables than the largest does not depend on the first ones, so each of
//! those doubles its sum.

use ff::PrimeField;

use crate::error::check_range;
use crate::{Claim, Error, Transcript, limits};

/// Separates this protocol from the univariate skip, and from later versions.
const PROTOCOL: u64 = u64::from_le_bytes(*b"sumchk-1");

pub(crate) struct Batch<F> {
    pub variables: usize,
    pub degree: usize,
    /// `γ^i`.
    pub weights: Vec<F>,
}

impl<F: PrimeField> Batch<F> {
    pub(crate) fn check_size(claims: &[Claim<F>]) -> Result<(), Error> {
        check_range("the number of claims", claims.len(), 1, limits::MAX_CLAIMS)
    }

    /// Absorbs the claims, and only then draws γ.
    pub(crate) fn start(claims: &[Claim<F>], transcript: &mut dyn Transcript<F>) -> Self {
        transcript.absorb(F::from(PROTOCOL));
        transcript.absorb(F::from(claims.len() as u64));
        for claim in claims {
            claim.absorb_into(transcript);
        }
        let gamma = transcript.challenge();
        let powers = std::iter::successors(Some(F::ONE), |&power| Some(power * gamma));
        let polynomials = || claims.iter().map(|claim| &claim.polynomial);
        Self {
            variables: polynomials().map(|g| g.variables).max().unwrap_or(0),
            degree: polynomials().map(|g| g.degree()).max().unwrap_or(1),
            weights: powers.take(claims.len()).collect(),
        }
    }

    /// How many rounds pass before the claim's first variable.
    pub(crate) fn delay(&self, claim: &Claim<F>) -> usize {
        self.variables - claim.polynomial.variables
    }
}
