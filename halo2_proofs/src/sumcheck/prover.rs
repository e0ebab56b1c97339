//! The prover: the steps of the protocol in order. Step 2 is here, and the others in its modules.

mod lookups;
mod opening;
mod programs;
mod round;
mod sum_check;
mod table;
mod witness;

use std::borrow::Cow;

use ff::Field;
use halo2_arith::{parallel, to_affine_vartime};
use halo2_zkfft::hedge::Hedge;
use halo2_zkfft::{Commitment, Opening};
use tracing::debug_span;

use super::claim::{Claim, SumCheck};
use super::sizes::Schedule;
use super::statement::Statement;
use super::transcript::{TranscriptWrite, draw};
use super::{Curve, ProvingKey, VerifyingKey};
use crate::error::Error;
use crate::frontend::diagnosis::Fault;
pub(super) use opening::Held;
pub(super) use programs::Programs;
pub(super) use witness::{Cells, synthesize};

/// Why no proof was made.
pub(super) enum Refusal {
    /// A gate or a copy is broken, which [`first_fault`] finds.
    Unsatisfied,
    Other(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// The first broken gate, or else copy, with its circuit.
pub(super) fn first_fault<C: Curve>(circuits: &[Cells<'_, C>]) -> Option<(usize, Fault)> {
    let fault = |(index, cells): (usize, &Cells<'_, C>)| {
        Some((index, cells.broken_gate().or_else(|| cells.broken_copy())?))
    };
    circuits.iter().enumerate().find_map(fault)
}

/// What one circuit's openings open.
pub(super) fn commitments<C: Curve>(
    vk: &VerifyingKey<C>,
    openings: &[Opening<C::Scalar>],
) -> Vec<Commitment<C>> {
    let points = parallel::tabulate(openings.len(), |vector| {
        let held = Held::placed(&vk.bases.placings[vector], &openings[vector]);
        vk.bases.commit(held.start, &held.values, held.blind)
    });
    to_affine_vartime(&points)
        .into_iter()
        .map(Commitment::from_point)
        .collect()
}

/// One proof in the making.
pub(super) struct Session<'a, C: Curve, Family> {
    pub(super) pk: &'a ProvingKey<C>,
    pub(super) schedule: &'a Schedule,
    pub(super) transcript: &'a mut dyn TranscriptWrite<C, Family>,
    /// The source of every mask.
    pub(super) hedge: Hedge,
    /// A cheat's prover does not.
    pub(super) checks_witness: bool,
}

impl<C: Curve, Family> Session<'_, C, Family> {
    pub(super) fn prove(
        mut self,
        statement: &Statement<C>,
        circuits: &mut [Cells<'_, C>],
        openings: &[&[Opening<C::Scalar>]],
    ) -> Result<(), Refusal> {
        let vk = &self.pk.vk;
        if self.checks_witness && circuits.iter().any(|cells| cells.broken_copy().is_some()) {
            return Err(Refusal::Unsatisfied);
        }
        self.start(statement, circuits, openings)?;

        let mut sum_check = SumCheck::default();
        let mut blinds =
            debug_span!("advice").in_scope(|| self.commit_advice_and_counts(circuits))?;
        sum_check.lookups.theta = self.draw()?;
        sum_check.lookups.beta = self.draw()?;
        debug_span!("lookups")
            .in_scope(|| self.commit_fractions(circuits, &sum_check, &mut blinds))?;
        let rounds = debug_span!("sum_check")
            .in_scope(|| self.sum_check(witness::tables(circuits), &mut sum_check))?;

        sum_check.eta = self.draw()?;
        sum_check.lambda = self.draw()?;
        let merged = debug_span!("cross_terms").in_scope(|| {
            let claim = Claim::new(vk, statement, &sum_check);
            let mut held = merge_circuits(circuits, openings, &blinds, &claim.circuit_weights);
            held.extend(rounds);
            self.commit_cross_terms(&claim, &held)
        })?;
        Ok(debug_span!("halving").in_scope(|| self.halve(merged))?)
    }

    /// Step 1. From here on, every mask depends on the whole statement, its context and the witness.
    fn start(
        &mut self,
        statement: &Statement<C>,
        circuits: &[Cells<'_, C>],
        openings: &[&[Opening<C::Scalar>]],
    ) -> Result<(), Error> {
        self.hedge
            .absorb(&[statement.absorb(&self.pk.vk, self.transcript)?]);
        for opening in openings.iter().copied().flatten() {
            self.hedge.absorb(&[opening.blind()]);
        }
        let advice = circuits.iter().flat_map(|cells| &cells.advice);
        self.hedge
            .absorb_vectors_vartime(&advice.map(Vec::as_slice).collect::<Vec<_>>());
        Ok(())
    }

    /// Returns each circuit's blinds.
    fn commit_advice_and_counts(
        &mut self,
        circuits: &mut [Cells<'_, C>],
    ) -> Result<Vec<Vec<C::Scalar>>, Refusal> {
        let pk = self.pk;
        // The counts come before θ, so a compression of the prover's own tells tuples apart.
        let theta = self.random();
        for (circuit, cells) in circuits.iter_mut().enumerate() {
            let counted = parallel::map(&pk.programs.lookups, |[inputs, table]| {
                lookups::counts(
                    &cells.evaluate(inputs, theta),
                    &cells.evaluate(table, theta),
                )
            });
            for (lookup, (counts, first_missing)) in counted.into_iter().enumerate() {
                if let Some(row) = first_missing.filter(|_| self.checks_witness) {
                    return Err(Error::LookupFails {
                        circuit,
                        lookup,
                        row,
                    }
                    .into());
                }
                cells.counts.push(counts);
            }
        }

        let columns: Vec<_> = pk.vk.description.ordinary_columns().collect();
        let each = columns.len() + pk.programs.lookups.len();
        let blinds: Vec<Vec<_>> = (circuits.iter())
            .map(|_| (0..each).map(|_| self.random()).collect())
            .collect();
        let points = parallel::tabulate(circuits.len() * each, |i| {
            let (circuit, index) = (i / each, i % each);
            let cells = &circuits[circuit];
            let commit = |values: &_| pk.vk.bases.commit(0, values, blinds[circuit][index]);
            match columns.get(index) {
                Some(&column) => {
                    cells.head_starts[column].finish(&cells.ordinary_cells(column), commit)
                }
                None => commit(&cells.counts[index - columns.len()]),
            }
        });
        self.send(&points)?;
        Ok(blinds)
    }

    fn commit_fractions(
        &mut self,
        circuits: &mut [Cells<'_, C>],
        sum_check: &SumCheck<C::Scalar>,
        blinds: &mut [Vec<C::Scalar>],
    ) -> Result<(), Error> {
        let pk = self.pk;
        let theta = sum_check.lookups.theta;
        for (cells, blinds) in circuits.iter_mut().zip(blinds) {
            let fresh: Vec<_> = pk.programs.lookups.iter().map(|_| self.random()).collect();
            let committed = parallel::tabulate(fresh.len(), |lookup| {
                let [inputs, table] = pk.programs.lookups[lookup]
                    .each_ref()
                    .map(|side| cells.evaluate(side, theta));
                let fractions = lookups::fractions(
                    inputs,
                    table,
                    &cells.counts[lookup],
                    sum_check.lookups.beta,
                );
                (pk.vk.bases.commit(0, &fractions, fresh[lookup]), fractions)
            });
            let points: Vec<_>;
            (points, cells.fractions) = committed.into_iter().unzip();
            self.send(&points)?;
            blinds.extend(fresh);
        }
        Ok(())
    }

    /// A challenge, on which all later masks depend.
    fn draw(&mut self) -> Result<C::Scalar, Error> {
        let challenge = draw(self.transcript)?;
        self.hedge.absorb(&[challenge]);
        Ok(challenge)
    }

    fn random(&mut self) -> C::Scalar {
        C::Scalar::random(&mut self.hedge)
    }
}

/// Each of a circuit's commitments, merged over the circuits.
fn merge_circuits<'a, C: Curve>(
    circuits: &'a [Cells<'_, C>],
    openings: &[&[Opening<C::Scalar>]],
    blinds: &[Vec<C::Scalar>],
    weights: &[C::Scalar],
) -> Vec<Held<'a, C::Scalar>> {
    let vk = &circuits[0].pk.vk;
    let mut by_commitment: Vec<Vec<_>> = (0..vk.sizes.vectors + vk.sizes.columns)
        .map(|_| Vec::new())
        .collect();
    for ((cells, openings), blinds) in circuits.iter().zip(openings).zip(blinds) {
        let vectors = vk.bases.placings.iter().zip(*openings);
        let vectors = vectors.map(|(placing, opening)| Held::placed(placing, opening));
        let advice = vk
            .description
            .ordinary_columns()
            .map(|column| cells.ordinary_cells(column));
        let of_lookups = cells
            .counts
            .iter()
            .chain(&cells.fractions)
            .map(|column| Cow::Borrowed(&column[..]));
        let columns = advice
            .chain(of_lookups)
            .zip(blinds)
            .map(|(values, &blind)| Held::under_g(values, blind));
        for (list, held) in by_commitment.iter_mut().zip(vectors.chain(columns)) {
            list.push(held);
        }
    }
    by_commitment
        .into_iter()
        .map(|circuits| Held::merged(circuits, weights))
        .collect()
}
