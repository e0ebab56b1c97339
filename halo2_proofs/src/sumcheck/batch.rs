//! Many proofs, checked with one MSM.

use std::fmt;

use halo2_arith::{Equation, find_false_equations, parallel};
use halo2_zkfft::Commitment;

use super::statement::Statement;
use super::transcript::{Sponge, TranscriptRead};
use super::verifier::Reading;
use super::{Curve, VerifyingKey};
use crate::error::Error;

/// Proofs that wait to be verified together, each on a transcript of type `T`. Their keys may differ.
#[must_use = "no proof is checked until `verify` is called"]
pub struct Batch<'a, C: Curve, T> {
    /// `None` where the lists do not fit the key.
    statements: Vec<(&'a VerifyingKey<C>, Option<Statement<C>>)>,
    transcripts: Vec<T>,
}

impl<'a, C: Curve, T> Batch<'a, C, T> {
    /// An empty batch.
    pub fn new() -> Self {
        Self {
            statements: Vec::new(),
            transcripts: Vec::new(),
        }
    }

    /// Adds a proof, with what [`verify_proof`](super::verify_proof) would be given.
    ///
    /// Whatever that would refuse counts as invalid, even a list of the wrong length. Verify the proof
    /// alone to learn the cause. The fastest transcript is a [`ProofReader`](super::ProofReader).
    pub fn push(
        &mut self,
        vk: &'a VerifyingKey<C>,
        instances: &[&[&[C::Scalar]]],
        commitments: &[&[Commitment<C>]],
        transcript: T,
    ) {
        self.statements
            .push((vk, Statement::new(vk, instances, commitments).ok()));
        self.transcripts.push(transcript);
    }

    /// Succeeds if every proof is valid. Otherwise [`Error::InvalidProofs`] lists the others, which
    /// takes about `log(proofs)` more MSMs for each.
    pub fn verify<Family>(self) -> Result<(), Error>
    where
        T: TranscriptRead<C, Family> + Send,
    {
        let mut jobs: Vec<_> = self
            .transcripts
            .into_iter()
            .map(|transcript| (transcript, None))
            .collect();
        parallel::for_each_chunk(&mut jobs, 1, |position, job| {
            let (transcript, outcome) = &mut job[0];
            if let (vk, Some(statement)) = &self.statements[position] {
                let reading = Reading::new(vk, statement, transcript).ok();
                *outcome = reading.map(|reading| (reading, transcript.squeeze()));
            }
        });
        match invalid_positions(jobs.into_iter().map(|(_, outcome)| outcome).collect()) {
            invalid if invalid.is_empty() => Ok(()),
            invalid => Err(Error::InvalidProofs(invalid)),
        }
    }
}

/// A reading, and a hash of its key, its statement and every byte of its proof.
type Sealed<'a, C> = (Reading<'a, C>, <C as group::CurveAffine>::Scalar);

fn invalid_positions<C: Curve>(outcomes: Vec<Option<Sealed<'_, C>>>) -> Vec<usize> {
    let readable: Vec<_> = outcomes.iter().flatten().collect();
    let weights = weights::<C>(readable.iter().map(|(_, seal)| *seal));
    let false_ones = find_false_equations(readable.len(), |range| {
        Equation::sum(range.len(), |i, sum| {
            let (reading, _) = readable[range.start + i];
            reading.add_to(sum, weights[range.start + i]);
        })
    });
    let mut verdicts = (0..).map(|index| false_ones.binary_search(&index).is_err());
    let is_invalid =
        |&position: &usize| outcomes[position].is_none() || verdicts.next() != Some(true);
    (0..outcomes.len()).filter(is_invalid).collect()
}

/// Every weight depends on every proof, so no prover can aim one error at another.
pub(super) fn weights<C: Curve>(seals: impl Iterator<Item = C::Scalar>) -> Vec<C::Scalar> {
    let mut sponge = Sponge::new();
    let count = seals.map(|seal| sponge.absorb_scalar(seal)).count();
    (0..count).map(|_| sponge.squeeze()).collect()
}

impl<C: Curve, T> Default for Batch<'_, C, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: Curve, T> fmt::Debug for Batch<'_, C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Batch");
        fields
            .field("len", &self.transcripts.len())
            .finish_non_exhaustive()
    }
}
