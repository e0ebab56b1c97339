//! Writes a proof's ending: Halo2's inner-product argument or the fused link, and the other links.
//!
//! A link's `A` is the Halo2 proof's own commitment to the column. Its z is Halo2's x, or x₃ if it
//! is fused.

use halo2_arith::parallel;
use halo2_arith::poly::evaluate;
use halo2_zkfft::link::{Claim, ColumnWitness, FusedClaim};
use halo2_zkfft::{Commitment, Opening, Pair};
use rand_core::Rng;
use tracing::debug_span;

use super::{Channel, Links, Member};
use crate::arithmetic::{CurveAffine, CurveExt};
use crate::error::Error;
use crate::frontend::expression::Poly;
use crate::plonk::prover::{self, Opened, Table};
use crate::poly::commitment::Params;
use crate::poly::multiopen::LastOpening;
use crate::transcript::{EncodedChallenge, TranscriptWrite};

impl<C: CurveAffine> Links<C> {
    /// Checks the openings against the cells, and returns the commitments that the verifier must have.
    pub(crate) fn commit(
        &self,
        params: &Params<C>,
        table: &Table<'_, C::Scalar>,
        openings: &[&[Opening<C::Scalar>]],
    ) -> Result<Vec<Vec<Commitment<C>>>, Error> {
        self.check_counts(table.circuits, openings)?;
        let lists = parallel::tabulate(table.circuits, |circuit| {
            let advice = |column| &table.get(Poly::Advice(column).of(circuit)).values[..];
            self.declarations
                .check_openings(circuit, openings[circuit], advice)?;
            let list = parallel::tabulate(self.link_of.len(), |vector| {
                let generators = self.links[self.link_of[vector]].generators();
                let opening = &openings[circuit][vector];
                let terms = opening
                    .values()
                    .iter()
                    .copied()
                    .zip(generators.points().iter().copied());
                let terms = terms.chain([(opening.blind(), generators.blinding_base())]);
                Commitment::from_point(params.cache.msm_vartime(terms).to_affine_vartime())
            });
            Ok(list)
        });
        lists.into_iter().collect()
    }

    pub(crate) fn prove<E: EncodedChallenge<C>>(
        &self,
        params: &Params<C>,
        (opened, last): (Opened<'_, C>, LastOpening<C::Scalar>),
        commitments: &[Vec<Commitment<C>>],
        openings: &[&[Opening<C::Scalar>]],
        rng: &mut impl Rng,
        transcript: &mut impl TranscriptWrite<C, E>,
    ) -> Result<(), Error> {
        let describe = |member: Member| {
            let id = member.column.of(member.circuit);
            let pair = Pair {
                coefficients: Commitment::from_point(opened.commitments[&id]),
                values: commitments[member.circuit][member.vector],
            };
            let witness = ColumnWitness {
                coefficients: &opened.table.get(id).coefficients,
                column_blind: opened.table.get(id).blind,
                vector_blind: openings[member.circuit][member.vector].blind(),
            };
            (pair, witness)
        };
        let mut groups = self.groups(openings.len()).map(|(link, members)| {
            let (pairs, witnesses): (Vec<_>, Vec<_>) = members.into_iter().map(describe).unzip();
            (link, pairs, witnesses)
        });

        if let Some((link, pairs, witnesses)) = self.fused.and_then(|_| groups.next()) {
            let _span = debug_span!("fused_link", rows = link.rows().len()).entered();
            let claim = FusedClaim {
                point: last.point,
                value: evaluate(&last.coefficients, last.point),
                columns: &pairs,
            };
            let channel = &mut Channel::new(transcript);
            let host = (&last.coefficients[..], last.blind);
            link.prove_fused(channel, claim, host, &witnesses, &mut *rng)?;
        } else {
            prover::open(params, last, rng, transcript)?;
        }
        for (link, pairs, witnesses) in groups {
            let _span = debug_span!("link", rows = link.rows().len()).entered();
            let claim = |(pair, witness): (&Pair<_>, &ColumnWitness<'_, _>)| Claim {
                column: pair.coefficients,
                evaluation: evaluate(witness.coefficients, opened.x),
                vector: pair.values,
            };
            let claims: Vec<_> = pairs.iter().zip(&witnesses).map(claim).collect();
            link.prove(
                &mut Channel::new(transcript),
                opened.x,
                &claims,
                &witnesses,
                &mut *rng,
            )?;
        }
        // The verifier draws these, and the two transcripts must stay in step.
        self.weights(openings.len(), transcript)?;
        Ok(())
    }
}
