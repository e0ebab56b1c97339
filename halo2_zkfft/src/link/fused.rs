//! A link that also opens the host's polynomial p at z, so that the host needs no argument of its own.
//!
//! The host's commitment `P` gets a partner `D = ⟨B·p, u⟩ + d·W`, and is one more pair:
//!
//! ```text
//! P + ξ·D + ρ·Σ_j s^j·(A_j + ξ·C_j) + η·(p(z) + ρ·a(z))·U,        a = Σ_j s^j·a_j.
//! ```
//!
//! [`notes`](crate::notes) shows why that is sound.

#[cfg(test)]
mod cheats;

use ff::Field;
use halo2_arith::poly::{evaluate, inner_product, powers};
use halo2_arith::{CurveAffine, Equation};
use pasta_curves::arithmetic::CurveExt;
use rand_core::Rng;

use super::{ColumnWitness, Link, PendingEquation, ProverChannel, VerifierChannel};
use crate::argument::Weights;
use crate::transcript::draw;
use crate::{Commitment, Error, Pair, Transcript};

/// Keeps the challenges of a fused link apart from those of a separate one.
const TAG: u64 = u64::from_be_bytes(*b"fused-v1");

/// What a fused link proves: that the host's polynomial has `value` at `point`, and that each
/// column holds its vector.
///
/// The transcript must already fix the host's commitment. `point` is the z of the
/// [module's](super) two rules.
#[derive(Clone, Copy, Debug)]
pub struct FusedClaim<'a, C: CurveAffine> {
    /// z.
    pub point: C::Scalar,
    /// `p(z)`.
    pub value: C::Scalar,
    /// Each `A_j` and `C_j`.
    pub columns: &'a [Pair<Commitment<C>>],
}

impl<C: CurveAffine> Link<C> {
    /// Whether the vectors are blinded by Halo2's `W`, as fusing needs.
    pub fn can_fuse(&self) -> bool {
        self.argument.u.blinding_base() == self.argument.g.blinding_base()
    }

    /// As [`prove`](Self::prove), and opens the host's polynomial too. The proof has one more point
    /// and one more scalar, which come first.
    pub fn prove_fused(
        &self,
        channel: &mut impl ProverChannel<C>,
        claim: FusedClaim<'_, C>,
        (polynomial, blind): (&[C::Scalar], C::Scalar),
        columns: &[ColumnWitness<'_, C::Scalar>],
        mut rng: impl Rng,
    ) -> Result<(), Error> {
        let host = ColumnWitness {
            coefficients: polynomial,
            column_blind: blind,
            // d is drawn below, once a challenge tells this transcript from others.
            vector_blind: C::Scalar::ZERO,
        };
        let mut witnesses =
            self.witnesses(1 + claim.columns.len(), &[&[host], columns].concat())?;
        let s = self.absorb_fused(channel, claim)?;
        let powers: Vec<_> = powers(s).take(columns.len()).collect();
        let mut hedge = (self.argument).hedge("partner", &mut rng, &[s], polynomial, &[blind]);
        let d = C::Scalar::random(&mut hedge);
        witnesses[0].values_blind = d;

        let (map, u) = (&self.argument.map, &self.argument.u);
        let terms = map
            .apply(polynomial)
            .into_iter()
            .zip(u.points().iter().copied());
        let terms = terms.chain([(d, u.blinding_base())]);
        channel.send_point(self.argument.cache.msm_vartime(terms).to_affine_vartime())?;
        let values = columns
            .iter()
            .map(|column| evaluate(column.coefficients, claim.point));
        channel.send_scalar(inner_product(&values.collect::<Vec<_>>(), &powers))?;

        let weights = weigh(channel, claim, &powers)?;
        self.argument.prove(channel, &weights, &witnesses, &mut rng)
    }

    /// Reads what [`prove_fused`](Self::prove_fused) wrote. `host` sums to the host's commitment.
    pub fn read_fused(
        &self,
        channel: &mut impl VerifierChannel<C>,
        claim: FusedClaim<'_, C>,
        host: Equation<C>,
    ) -> Result<PendingEquation<C>, Error> {
        let s = self.absorb_fused(channel, claim)?;
        let powers: Vec<_> = powers(s).take(claim.columns.len()).collect();
        let (partner, evaluation) = (channel.receive_point()?, channel.receive_scalar()?);
        let weights = weigh(channel, claim, &powers)?;

        let (mut p, rho) = (host, weights.pairs[1]);
        p.add_term(weights.xi, partner);
        for (pair, &weight) in claim.columns.iter().zip(&weights.pairs[1..]) {
            p.add_term(weight, pair.coefficients.point());
            p.add_term(weight * weights.xi, pair.values.point());
        }
        let value = weights.eta * (claim.value + rho * evaluation);
        p.add_term(value, self.argument.g.evaluation_base());
        self.argument.read(channel, weights, p).map(PendingEquation)
    }

    /// Absorbs the whole claim, and draws s.
    fn absorb_fused(
        &self,
        transcript: &mut impl Transcript<C>,
        claim: FusedClaim<'_, C>,
    ) -> Result<C::Scalar, Error> {
        if !self.can_fuse() {
            return Err(Error::CannotFuse);
        }
        transcript.absorb_scalar(TAG.into())?;
        self.argument.absorb(transcript, claim.columns)?;
        transcript.absorb_scalar(claim.point)?;
        transcript.absorb_scalar(claim.value)?;
        draw(transcript)
    }
}

/// Drawn after `D` and `a(z)`. The host is the first pair.
fn weigh<C: CurveAffine>(
    transcript: &mut impl Transcript<C>,
    claim: FusedClaim<'_, C>,
    powers: &[C::Scalar],
) -> Result<Weights<C::Scalar>, Error> {
    let (rho, xi, eta) = (draw(transcript)?, draw(transcript)?, draw(transcript)?);
    let columns = powers.iter().map(|power| rho * power);
    Ok(Weights {
        pairs: [C::Scalar::ONE].into_iter().chain(columns).collect(),
        xi,
        eta,
        z: claim.point,
    })
}
