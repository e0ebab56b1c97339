//! From a statement to `P`. Each challenge is drawn only after all that it must not influence.

use ff::Field;
use halo2_arith::{CurveAffine, Equation, poly};

use super::Argument;
use crate::transcript::{absorb_digest, draw};
use crate::{Commitment, Error, Pair, Transcript};

/// The claims `a_j(point) = values[j]`.
pub(crate) struct Evaluations<F> {
    pub(crate) point: F,
    pub(crate) values: Vec<F>,
}

/// The challenges that turn a statement into `P` and `G`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights<F> {
    /// `s^j` for each pair.
    pub(crate) pairs: Vec<F>,
    pub(crate) xi: F,
    /// Zero if no evaluation is bound.
    pub(crate) eta: F,
    pub(crate) z: F,
}

impl<C: CurveAffine> Argument<C> {
    /// Absorbs the whole statement, and only then draws its weights.
    pub(crate) fn weigh(
        &self,
        transcript: &mut impl Transcript<C>,
        pairs: &[Pair<Commitment<C>>],
        evaluations: Option<&Evaluations<C::Scalar>>,
    ) -> Result<Weights<C::Scalar>, Error> {
        self.absorb(transcript, pairs)?;
        if let Some(Evaluations { point, values }) = evaluations {
            transcript.absorb_scalar(*point)?;
            (values.iter()).try_for_each(|&value| transcript.absorb_scalar(value))?;
        }
        let (s, xi) = (draw(transcript)?, draw(transcript)?);
        let (z, eta) = match evaluations {
            Some(evaluations) => (evaluations.point, draw(transcript)?),
            None => (C::Scalar::ZERO, C::Scalar::ZERO),
        };
        let pairs = poly::powers(s).take(pairs.len()).collect();
        Ok(Weights { pairs, xi, eta, z })
    }

    /// As [`weigh`](Self::weigh), for an evaluation that stays secret. Given the powers of s and
    /// z, `exchange` sends or receives `E = a(z)·U + ε·W`, which is also returned.
    pub(crate) fn weigh_hidden<T: Transcript<C>>(
        &self,
        channel: &mut T,
        pairs: &[Pair<Commitment<C>>],
        exchange: impl FnOnce(&mut T, &[C::Scalar], C::Scalar) -> Result<C, Error>,
    ) -> Result<(Weights<C::Scalar>, C), Error> {
        self.absorb(channel, pairs)?;
        let (s, z) = (draw(channel)?, draw(channel)?);
        let pairs: Vec<_> = poly::powers(s).take(pairs.len()).collect();
        let evaluation = exchange(channel, &pairs, z)?;
        let (xi, eta) = (draw(channel)?, draw(channel)?);
        Ok((Weights { pairs, xi, eta, z }, evaluation))
    }

    /// The terms of `P`, but for a hidden evaluation's.
    pub(crate) fn combine(
        &self,
        weights: &Weights<C::Scalar>,
        pairs: &[Pair<Commitment<C>>],
        evaluations: Option<&Evaluations<C::Scalar>>,
    ) -> Equation<C> {
        let mut p = Equation::default();
        for (pair, &weight) in pairs.iter().zip(&weights.pairs) {
            p.add_term(weight, pair.coefficients.point());
            p.add_term(weight * weights.xi, pair.values.point());
        }
        if let Some(Evaluations { values, .. }) = evaluations {
            let evaluation = poly::inner_product(values, &weights.pairs);
            p.add_term(weights.eta * evaluation, self.g.evaluation_base());
        }
        p
    }

    pub(crate) fn absorb(
        &self,
        transcript: &mut impl Transcript<C>,
        pairs: &[Pair<Commitment<C>>],
    ) -> Result<(), Error> {
        if pairs.is_empty() {
            return Err(Error::Empty("pairs of commitments"));
        }
        absorb_digest(transcript, &self.digest)?;
        transcript.absorb_scalar((pairs.len() as u64).into())?;
        for pair in pairs {
            transcript.absorb_point(pair.coefficients.point())?;
            transcript.absorb_point(pair.values.point())?;
        }
        Ok(())
    }
}
