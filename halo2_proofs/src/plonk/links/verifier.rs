//! Reads a proof's ending: Halo2's inner-product argument or the fused link, and the other links.

use ff::Field;
use halo2_zkfft::link::{Claim, FusedClaim, PendingEquation};
use halo2_zkfft::{Commitment, Pair};

use super::{Channel, Links, Member};
use crate::arithmetic::CurveAffine;
use crate::error::Error;
use crate::plonk::verifier::Claims;
use crate::poly::commitment::Guard;
use crate::poly::multiopen::LastClaim;
use crate::transcript::{EncodedChallenge, TranscriptRead};

/// The equations that a proof stands on. Each needs a weight that is drawn after all are read.
pub(crate) struct Ending<'params, C: CurveAffine, E: EncodedChallenge<C>> {
    /// Halo2's own, unless the first link has taken its place.
    pub(crate) opening: Option<Guard<'params, C, E>>,
    pub(crate) links: Vec<PendingEquation<C>>,
    /// A fused link's, in the order in which Halo2's rounds would fold `g` by them.
    folding_challenges: Vec<E>,
}

impl<C: CurveAffine> Links<C> {
    /// Reads the ending, and weights its equations into one guard.
    pub(crate) fn verify<'params, E: EncodedChallenge<C>>(
        &self,
        halo2: &Claims<C>,
        last: LastClaim<'params, C>,
        commitments: &[&[Commitment<C>]],
        transcript: &mut impl TranscriptRead<C, E>,
    ) -> Result<Guard<'params, C, E>, Error> {
        let mut msm = last.msm.params.empty_msm();
        let mut ending = self.read(halo2, last, commitments, transcript)?;
        let mut guard = ending.opening.unwrap_or_else(|| {
            let response;
            (msm.equation, response) = ending.links.remove(0).without_folded_generator();
            Guard::new(msm, response, ending.folding_challenges)
        });
        let weights = self.weights(commitments.len(), transcript)?;
        let links = PendingEquation::weighted_sum(weights.into_iter().zip(&ending.links));
        guard.msm.equation.add_weighted(C::Scalar::ONE, &links);
        Ok(guard)
    }

    pub(crate) fn read<'params, E: EncodedChallenge<C>>(
        &self,
        halo2: &Claims<C>,
        last: LastClaim<'params, C>,
        commitments: &[&[Commitment<C>]],
        transcript: &mut impl TranscriptRead<C, E>,
    ) -> Result<Ending<'params, C, E>, Error> {
        let pair = |member: &Member| Pair {
            coefficients: Commitment::from_point(
                halo2.commitments[&member.column.of(member.circuit)],
            ),
            values: commitments[member.circuit][member.vector],
        };
        let mut groups = self.groups(commitments.len());
        let params = last.msm.params;
        let mut ending = Ending {
            opening: None,
            links: Vec::new(),
            folding_challenges: Vec::new(),
        };
        if let Some((link, members)) = self.fused.and_then(|_| groups.next()) {
            let claim = FusedClaim {
                point: last.point,
                value: last.value,
                columns: &members.iter().map(pair).collect::<Vec<_>>(),
            };
            let mut channel = Channel::new(transcript);
            ending
                .links
                .push(link.read_fused(&mut channel, claim, last.msm.equation)?);
            // A link folds neighbours, so its last round is Halo2's first.
            let rounds = channel
                .1
                .into_iter()
                .rev()
                .skip(1)
                .take(params.k() as usize);
            ending.folding_challenges = rounds.collect();
        } else {
            let guard = last.verify(params, transcript);
            ending.opening = Some(guard.map_err(|_| Error::InvalidProof)?);
        }
        for (link, members) in groups {
            let claim = |member: &Member| Claim {
                column: pair(member).coefficients,
                evaluation: halo2.evaluations[&member.column.at(0).of(member.circuit)],
                vector: pair(member).values,
            };
            let claims: Vec<_> = members.iter().map(claim).collect();
            ending
                .links
                .push(link.read(&mut Channel::new(transcript), halo2.x, &claims)?);
        }
        Ok(ending)
    }
}
