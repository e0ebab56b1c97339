//! The verifier. It reads a proof, and then makes one equation of it.

use ff::Field;
use halo2_arith::Equation;
use halo2_arith::poly::{add_multiples, inner_product};

use super::claim::{Claim, SumCheck};
use super::forms::Stretch;
use super::merging::Merging;
use super::statement::Statement;
use super::transcript::{TranscriptRead, draw};
use super::{Curve, VerifyingKey};
use crate::error::Error;

/// A proof that has been read but not checked. It holds nothing as long as a column.
pub(super) struct Reading<'a, C: Curve> {
    vk: &'a VerifyingKey<C>,
    statement: &'a Statement<C>,
    /// For each circuit, its vectors' commitments and then the prover's own.
    columns: Vec<Vec<C>>,
    rounds: Vec<C>,
    sum_check: SumCheck<C::Scalar>,
    /// E.
    cross_terms: C,
    merging: Merging<C::Scalar>,
    /// The multiple of U that carries the form's value.
    u: C::Scalar,
    halvings: Vec<Halving<C>>,
    last_entries: Vec<C::Scalar>,
    last_blind: C::Scalar,
}

struct Halving<C: Curve> {
    left: C,
    right: C,
    challenge: C::Scalar,
}

impl<'a, C: Curve> Reading<'a, C> {
    /// Each challenge is drawn after all that comes before it in the proof.
    pub(super) fn new<Family>(
        vk: &'a VerifyingKey<C>,
        statement: &'a Statement<C>,
        transcript: &mut dyn TranscriptRead<C, Family>,
    ) -> Result<Self, Error> {
        let schedule = &statement.schedule;
        let lookups = vk.description.lookups.len();
        statement.absorb(vk, transcript)?;

        // Step 2: the advice and the counts, and then the fractions.
        let mut sum_check = SumCheck::default();
        let mut columns = statement.commitments.clone();
        for points in &mut columns {
            points.extend(repeat(vk.sizes.columns - lookups, || {
                Ok(transcript.take_point()?)
            })?);
        }
        sum_check.lookups.theta = draw(transcript)?;
        sum_check.lookups.beta = draw(transcript)?;
        for points in &mut columns {
            points.extend(repeat(lookups, || Ok(transcript.take_point()?))?);
        }

        // Steps 3 to 6.
        sum_check.alpha = draw(transcript)?;
        sum_check.taus = repeat(schedule.widths.len(), || draw(transcript))?;
        let mut rounds = Vec::new();
        for _ in &schedule.widths {
            rounds.push(transcript.take_point()?);
            sum_check.point.push(draw(transcript)?);
        }
        sum_check.evaluations = repeat(vk.sizes.sent, || Ok(transcript.take_scalar()?))?;
        sum_check.eta = draw(transcript)?;
        sum_check.lambda = draw(transcript)?;

        // Steps 7 and 8.
        let kappa = draw(transcript)?;
        let cross_terms = transcript.take_point()?;
        let xi = draw(transcript)?;
        let zeta = draw(transcript)?;
        let u = draw(transcript)?;
        let halvings = repeat(schedule.halvings, || {
            Ok(Halving {
                left: transcript.take_point()?,
                right: transcript.take_point()?,
                challenge: draw(transcript)?,
            })
        })?;
        let last_entries = repeat(schedule.last_len, || Ok(transcript.take_scalar()?))?;
        let last_blind = transcript.take_scalar()?;
        transcript.check_end()?;
        Ok(Self {
            merging: Merging::new(schedule.commitments, kappa, xi, zeta),
            vk,
            statement,
            columns,
            rounds,
            sum_check,
            cross_terms,
            u,
            halvings,
            last_entries,
            last_blind,
        })
    }

    /// Adds `weight` times the proof's equation, which says that the last entries open what halving
    /// leaves of `P = commitment + u·value·U`:
    ///
    /// ```text
    /// P ← L + x·P + x²·R for each halving;      P = ⟨s, generators⟩ + u·⟨s, form⟩·U + blind·H
    /// ```
    pub(super) fn add_to(&self, sum: &mut Equation<C>, weight: C::Scalar) {
        let Self { vk, merging, .. } = self;
        let claim = Claim::new(vk, self.statement, &self.sum_check);

        // The left side, from the last halving back.
        let mut scale = -weight;
        for halving in self.halvings.iter().rev() {
            sum.add_term(scale, halving.left);
            scale *= halving.challenge;
            sum.add_term(scale * halving.challenge, halving.right);
        }
        sum.add_term(scale, self.cross_terms);
        let (of_columns, of_rounds) = merging.of_commitments.split_at(self.columns[0].len());
        for (points, &share) in self.columns.iter().zip(&claim.circuit_weights) {
            let share = scale * share;
            for (&point, merge) in points.iter().zip(of_columns) {
                sum.add_term(share * merge, point);
            }
        }
        for (&point, merge) in self.rounds.iter().zip(of_rounds) {
            sum.add_term(scale * merge, point);
        }
        let claimed = scale * merging.of_value * claim.value;

        // The right side.
        let s = self.unfolded_entries(weight);
        let (on_list, on_slots) = s.split_at(vk.bases.list_len);
        let by_form = claim.forms.apply(Stretch {
            start: 0,
            values: on_list,
        });
        let found = inner_product(&by_form, &merging.of_forms)
            + inner_product(on_slots, &merging.slot_form);
        sum.add_term(self.u * (found + claimed), vk.bases.product);
        sum.add_term(weight * self.last_blind, vk.bases.blinding);
        sum.add_block(C::Scalar::ONE, &s, &vk.bases.points);
        sum.offer_cache(&vk.bases.cache);
    }

    /// `weight·s`: each generator's multiple in `⟨last entries, the halved generators⟩`, where a halving
    /// is `g ← g_low + x·g_high`.
    fn unfolded_entries(&self, weight: C::Scalar) -> Vec<C::Scalar> {
        let mut s = vec![C::Scalar::ZERO; self.statement.schedule.generators];
        for (entry, &last) in s.iter_mut().zip(&self.last_entries) {
            *entry = weight * last;
        }
        for (done, halving) in self.halvings.iter().rev().enumerate() {
            let (low, high) = s.split_at_mut(self.last_entries.len() << done);
            // The padding has no generators.
            let len = low.len().min(high.len());
            add_multiples(&mut high[..len], halving.challenge, &low[..len]);
        }
        s
    }
}

fn repeat<T>(count: usize, mut next: impl FnMut() -> Result<T, Error>) -> Result<Vec<T>, Error> {
    (0..count).map(|_| next()).collect()
}
