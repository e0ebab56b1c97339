//! The prover's side of the protocol, whichever algorithm computes the rounds.

use ff::PrimeField;

use super::Proved;
use crate::batch::Batch;
use crate::{Claim, Error, Proof, Transcript, univariate};

/// One claim's prover. Calls go `polynomial`, `bind` for each variable, and then `evaluations`.
pub(crate) trait Rounds<F> {
    /// The coefficients of this round's polynomial.
    fn polynomial(&mut self) -> Result<Vec<F>, Error>;
    fn bind(&mut self, challenge: F);
    fn evaluations(&mut self) -> Result<Vec<F>, Error>;
}

/// Checks each claim as a verifier would, so that it never returns a proof that fails.
pub(crate) fn run<F: PrimeField>(
    claims: &[Claim<F>],
    provers: &mut [Box<dyn Rounds<F> + '_>],
    transcript: &mut dyn Transcript<F>,
) -> Result<Proved<F>, Error> {
    let batch = Batch::start(claims, transcript);
    let mut running = Vec::from_iter(claims.iter().map(|claim| claim.sum));
    let (mut messages, mut point) = (Vec::new(), Vec::new());
    for round in 0..batch.variables {
        let mut combined = vec![F::ZERO; batch.degree + 1];
        let mut active = Vec::new();
        for (i, (claim, prover)) in claims.iter().zip(&mut *provers).enumerate() {
            let Some(own_round) = round.checked_sub(batch.delay(claim)) else {
                let doublings = F::from(1 << (batch.delay(claim) - round - 1));
                combined[0] += batch.weights[i] * claim.sum * doublings;
                continue;
            };
            let polynomial = prover.polynomial()?;
            check(
                univariate::boolean_sum(&polynomial),
                running[i],
                i,
                own_round,
            )?;
            univariate::add_scaled(&mut combined, batch.weights[i], &polynomial);
            active.push((i, polynomial));
        }
        combined.remove(1);
        combined.iter().for_each(|&part| transcript.absorb(part));
        messages.extend(combined);
        let challenge = transcript.challenge();
        for (i, polynomial) in active {
            running[i] = univariate::evaluate(&polynomial, challenge);
            provers[i].bind(challenge);
        }
        point.push(challenge);
    }
    let mut evaluations = Vec::new();
    for (i, (claim, prover)) in claims.iter().zip(provers).enumerate() {
        let (own, own_point) = (prover.evaluations()?, &point[batch.delay(claim)..]);
        let value = claim.polynomial.evaluate(own_point, &own);
        check(value, running[i], i, own_point.len())?;
        evaluations.extend(own);
    }
    let proof = Proof {
        packed: Vec::new(),
        degree: batch.degree,
        rounds: messages,
    };
    Ok(Proved {
        proof,
        point,
        evaluations,
    })
}

fn check<F: PrimeField>(found: F, expected: F, claim: usize, round: usize) -> Result<(), Error> {
    match round {
        _ if found == expected => Ok(()),
        0 => Err(Error::WrongSum { claim }),
        _ => Err(Error::StreamChanged { claim }),
    }
}
