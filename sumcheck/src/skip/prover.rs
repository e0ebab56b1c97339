//! The prover of a univariate skip.

use ff::PrimeField;

use super::Packing;
use crate::engine::{Engine, Request};
use crate::kernels::Kernels;
use crate::prover::{self, Rounds};
use crate::window::{Shape, Window, first_node};
use crate::{Claim, Error, Proof, Prover, Transcript, Witness, univariate};

/// A proof, and what the prover needs for the next step of its protocol.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proved<F> {
    /// For [`reduce`](super::reduce).
    pub proof: Proof<F>,
    /// As in [`FinalClaim::weights`](super::FinalClaim::weights).
    pub weights: Vec<F>,
    /// As in [`FinalClaim::point`](super::FinalClaim::point).
    pub point: Vec<F>,
    /// As in [`FinalClaim::evaluate`](super::FinalClaim::evaluate), for each column.
    pub evaluations: Vec<F>,
}

/// Proves a claim over runs of `width` rows, or says that it is false.
///
/// The prover's strategy governs the rounds after the skip, where `Textbook` and `SmallValue` mean
/// `Linear`.
pub fn prove<F: PrimeField>(
    prover: &Prover,
    claim: &Claim<F>,
    width: usize,
    witness: Witness<'_, F>,
    transcript: &mut dyn Transcript<F>,
) -> Result<Proved<F>, Error> {
    prover.strategy.check()?;
    let packing = Packing::new(claim, width)?;
    let rest = &packing.rest;
    witness.check_shape(rest.columns, (width as u64) << rest.variables)?;
    let kernels = Kernels::new(prover.arithmetic);
    let window = Window::new(rest, Shape::Packed { width }, kernels.arithmetic())?;
    let request = Request {
        strategy: prover.strategy,
        budget: prover.budget(&witness),
        packed: Some(&window),
    };
    let mut engine = Engine::new(rest, witness, &kernels, request)?;

    let mut packed = vec![F::ZERO; packing.degree + 1];
    packed[0] = rest.constant_sum(rest.variables);
    for (_, mut values) in window.by_degree(&engine.packed_sums(&window)?) {
        let first = first_node(values.len());
        packing.interpolator.finite(first, &mut values);
        univariate::add_scaled(&mut packed, F::ONE, &values);
    }
    if !packing.gives_the_sum(&packed) {
        return Err(Error::WrongSum { claim: 0 });
    }
    let (weights, left) = packing.reduce(&packed, transcript);
    engine.bind_packed(weights.clone());

    let engine: Box<dyn Rounds<F>> = Box::new(engine);
    let proved = prover::run(&[left], &mut [engine], transcript).map_err(|error| match error {
        // This sum is the prover's own, from the first pass.
        Error::WrongSum { claim } => Error::StreamChanged { claim },
        other => other,
    })?;
    Ok(Proved {
        proof: Proof {
            packed,
            ..proved.proof
        },
        weights,
        point: proved.point,
        evaluations: proved.evaluations,
    })
}
