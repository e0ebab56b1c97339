//! The entry point of every prover.

mod rounds;
mod strategy;

use std::slice;

use ff::PrimeField;

use crate::batch::Batch;
use crate::engine::{Engine, Request};
use crate::error::check_length;
use crate::kernels::Kernels;
use crate::textbook::Textbook;
use crate::{Arithmetic, Claim, Error, Polynomial, Proof, Transcript, Witness, univariate};
pub(crate) use rounds::{Rounds, run};
pub use strategy::Strategy;

/// What a stream's prover may allocate unless it is told otherwise.
const STREAM_BUDGET: u64 = 1 << 30;

/// A proof, and what the prover needs for the next step of its protocol.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proved<F> {
    /// For the verifier.
    pub proof: Proof<F>,
    /// The challenges, as in [`FinalClaim::point`](crate::FinalClaim::point).
    pub point: Vec<F>,
    /// Each column's value at the point, claim after claim.
    pub evaluations: Vec<F>,
}

/// Settings for proving. They change the time and the memory, and never the proof.
///
/// Provers run in variable time. After an error the transcript is of no further use.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Prover {
    pub(crate) strategy: Strategy,
    pub(crate) arithmetic: Arithmetic,
    budget: Option<u64>,
}

impl Prover {
    /// A prover that picks its own strategy.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this algorithm.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Uses this arithmetic. The textbook prover ignores it.
    pub fn arithmetic(self, arithmetic: Arithmetic) -> Self {
        Self { arithmetic, ..self }
    }

    /// Allocates at most this many bytes, not counting the caller's tables. The claims of a batch
    /// get equal shares.
    ///
    /// By default there is no limit for tables, and a limit of 1 GiB for each stream.
    pub fn memory(self, bytes: u64) -> Self {
        let budget = Some(bytes);
        Self { budget, ..self }
    }

    /// Proves a claim, or says that it is false.
    pub fn prove<F: PrimeField>(
        &self,
        claim: &Claim<F>,
        witness: Witness<'_, F>,
        transcript: &mut dyn Transcript<F>,
    ) -> Result<Proved<F>, Error> {
        self.prove_batch(slice::from_ref(claim), vec![witness], transcript)
    }

    /// Proves several claims in the rounds of the largest, at the degree of the highest.
    pub fn prove_batch<F: PrimeField>(
        &self,
        claims: &[Claim<F>],
        witnesses: Vec<Witness<'_, F>>,
        transcript: &mut dyn Transcript<F>,
    ) -> Result<Proved<F>, Error> {
        Batch::check_size(claims)?;
        check_length("witnesses", claims.len(), witnesses.len())?;
        let budget = self.budget.map(|bytes| bytes / claims.len() as u64);
        let (each, kernels) = (Self { budget, ..*self }, Kernels::new(self.arithmetic));
        let mut provers = Vec::new();
        for (claim, witness) in claims.iter().zip(witnesses) {
            provers.push(each.start(&claim.polynomial, witness, &kernels)?);
        }
        run(claims, &mut provers, transcript)
    }

    /// What the polynomial adds up to, from one pass over the witness.
    pub fn sum<F: PrimeField>(
        &self,
        polynomial: &Polynomial<F>,
        witness: Witness<'_, F>,
    ) -> Result<F, Error> {
        let kernels = Kernels::new(self.arithmetic);
        let settings = self.strategy(Strategy::LogSpace);
        let mut prover = settings.start(polynomial, witness, &kernels)?;
        Ok(match polynomial.variables {
            0 => polynomial.evaluate(&[], &prover.evaluations()?),
            _ => univariate::boolean_sum(&prover.polynomial()?),
        })
    }

    pub(crate) fn budget<F: PrimeField>(&self, witness: &Witness<'_, F>) -> u64 {
        let default = match witness.is_stream() {
            true => STREAM_BUDGET,
            false => u64::MAX,
        };
        // No allocation can be larger.
        self.budget.unwrap_or(default).min(isize::MAX as u64)
    }

    fn start<'a, 'w: 'a, F: PrimeField>(
        &self,
        polynomial: &'a Polynomial<F>,
        witness: Witness<'w, F>,
        kernels: &'a Kernels<F>,
    ) -> Result<Box<dyn Rounds<F> + 'a>, Error> {
        self.strategy.check()?;
        witness.check_shape(polynomial.columns, 1 << polynomial.variables)?;
        let budget = self.budget(&witness);
        if self.strategy == Strategy::Textbook {
            return Ok(Box::new(Textbook::new(polynomial, witness, budget)?));
        }
        let request = Request {
            strategy: self.strategy,
            budget,
            packed: None,
        };
        Ok(Box::new(Engine::new(
            polynomial, witness, kernels, request,
        )?))
    }
}
