//! The verifier. It folds nothing, and ends with one scalar for each generator:
//!
//! ```text
//! Q + x·(P + Σ_j (y_j·L_j + y_j⁻¹·R_j)) = a'·⟨w, G⟩ + r'·W [+ t'·H],
//! ```
//!
//! where `w` is the coefficients of `Π_j (1 + y_j·X^(2^j))`.

use ff::Field;
use halo2_arith::poly::{add_scaled, evaluate};
use halo2_arith::{CurveAffine, Equation, fold_weights, parallel};
use pasta_curves::arithmetic::VartimeBatchInvert;

use super::{Argument, Weights};
use crate::Error;
use crate::channel::VerifierChannel;
use crate::transcript::draw;

/// A proof that has been read but not checked. It takes O(log n) space, so a batch can keep many.
#[derive(Clone, Debug)]
pub(crate) struct Reading<C: CurveAffine> {
    argument: Argument<C>,
    weights: Weights<C::Scalar>,
    /// All of the equation but its term in `G`.
    terms: Equation<C>,
    /// The last round's first, as `fold_weights` takes them.
    challenges: Vec<C::Scalar>,
    response: C::Scalar,
}

/// The point `⟨coefficients, g⟩ + ⟨B·mapped, u⟩ + evaluation·U`. Summing these before applying `B`
/// lets the proofs of one relation share one FFT.
#[derive(Default)]
struct Opened<F> {
    coefficients: Vec<F>,
    mapped: Vec<F>,
    evaluation: F,
}

impl<C: CurveAffine> Argument<C> {
    /// Reads a proof that `p` can be opened.
    pub(crate) fn read(
        &self,
        channel: &mut impl VerifierChannel<C>,
        weights: Weights<C::Scalar>,
        p: Equation<C>,
    ) -> Result<Reading<C>, Error> {
        let mut equation = p;
        let (mut challenges, mut rights) = (Vec::new(), Vec::new());
        for _ in 0..self.rounds() {
            let (left, right) = (channel.receive_point()?, channel.receive_point()?);
            let y = draw(channel)?;
            equation.add_term(y, left);
            challenges.insert(0, y);
            rights.insert(0, right);
        }
        let mut inverses = challenges.clone();
        inverses.iter_mut().batch_invert_vartime();
        (inverses.into_iter().zip(rights)).for_each(|(y, right)| equation.add_term(y, right));
        equation.offer_cache(&self.cache);

        let mask = channel.receive_point()?;
        equation.scale(draw(channel)?);
        equation.add_term(C::Scalar::ONE, mask);
        let response = channel.receive_scalar()?;
        for base in self.blinding_bases() {
            equation.add_term(-channel.receive_scalar()?, base);
        }
        Ok(Reading {
            argument: self.clone(),
            weights,
            terms: equation,
            challenges,
            response,
        })
    }
}

impl<C: CurveAffine> Reading<C> {
    /// The equation on which the proof stands.
    pub(crate) fn equation(&self) -> Equation<C> {
        Self::weighted_sum(vec![(C::Scalar::ONE, self)])
    }

    /// The sum of the readings' equations, each times its weight.
    pub(crate) fn weighted_sum(mut readings: Vec<(C::Scalar, &Self)>) -> Equation<C> {
        let mut sum = Equation::default();
        readings.sort_by_key(|(_, reading)| reading.argument.digest);
        for alike in readings.chunk_by(|a, b| a.1.argument.digest == b.1.argument.digest) {
            for (weight, reading) in alike {
                sum.add_weighted(*weight, &reading.terms);
            }
            alike[0].1.subtract(&Self::open(alike), &mut sum);
        }
        sum
    }

    /// The equation without `−a'·⟨w, g⟩`, and `a'`.
    pub(crate) fn without_folded_generator(&self) -> (Equation<C>, C::Scalar) {
        let (mut sum, mut opened) = (self.terms.clone(), Self::open(&[(C::Scalar::ONE, self)]));
        opened.coefficients.clear();
        self.subtract(&opened, &mut sum);
        (sum, self.response)
    }

    fn subtract(&self, opened: &Opened<C::Scalar>, sum: &mut Equation<C>) {
        let (Argument { g, u, map, .. }, minus) = (&self.argument, -C::Scalar::ONE);
        sum.add_block(minus, &opened.coefficients, g.points());
        sum.add_block(minus, &map.apply(&opened.mapped), u.shared_points());
        sum.add_term(-opened.evaluation, g.evaluation_base());
    }

    /// `Σ weight·a'·⟨w, G⟩`, for readings of one relation. Merging halves as they finish keeps
    /// only a few vectors alive.
    fn open(readings: &[(C::Scalar, &Self)]) -> Opened<C::Scalar> {
        if readings.len() > 8 {
            let (first, second) = readings.split_at(readings.len() / 2);
            let (mut sum, second) = parallel::join(|| Self::open(first), || Self::open(second));
            add(&mut sum.coefficients, &second.coefficients);
            add(&mut sum.mapped, &second.mapped);
            sum.evaluation += second.evaluation;
            return sum;
        }
        let mut sum = Opened::default();
        for (weight, reading) in readings {
            let Weights { xi, eta, z, .. } = reading.weights;
            let mut w = fold_weights(&reading.challenges, *weight * reading.response);
            w.truncate(reading.argument.len());
            add(&mut sum.coefficients, &w);
            add_scaled(&mut sum.mapped, xi, &w);
            if !eta.is_zero_vartime() {
                sum.evaluation += eta * evaluate(&w, z);
            }
        }
        sum
    }
}

fn add<F: Field>(sum: &mut Vec<F>, addend: &[F]) {
    sum.resize(addend.len(), F::ZERO);
    sum.iter_mut().zip(addend).for_each(|(sum, x)| *sum += x);
}
