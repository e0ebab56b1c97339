//! Checks an opening of the commitment `P` to the value v at x:
//!
//! ```text
//! P − v·g[0] + ξ·S + Σ_j (u_j⁻¹·L_j + u_j·R_j) = c·G + c·b·z·U + f·W
//! ```
//!
//! where `G` and b are `g` and the powers of x, folded by the challenges `u_j`.

use ff::Field;
use halo2_arith::{Equation, fold_weights, msm_vartime};

use super::{MSM, Params};
use crate::arithmetic::{CurveAffine, CurveExt, VartimeBatchInvert};
use crate::poly::{Error, squeeze};
use crate::transcript::{EncodedChallenge, TranscriptRead};

/// A verifier's equation that lacks only its costly term, `−c·G`.
///
/// The links of any committed columns are inside it, so every way on from here checks them.
#[derive(Clone, Debug)]
pub struct Guard<'a, C: CurveAffine, E: EncodedChallenge<C>> {
    pub(crate) msm: MSM<'a, C>,
    c: C::Scalar,
    challenges: Vec<E>,
}

/// The claim that `g` is the generators folded by these challenges, left for someone to check.
#[derive(Clone, Debug)]
pub struct Accumulator<C: CurveAffine, E: EncodedChallenge<C>> {
    /// The claimed point `G`.
    pub g: C,
    /// The challenges, first round first.
    pub u_packed: Vec<E>,
}

impl<'a, C: CurveAffine, E: EncodedChallenge<C>> Guard<'a, C, E> {
    pub(crate) fn new(msm: MSM<'a, C>, c: C::Scalar, challenges: Vec<E>) -> Self {
        Self { msm, c, challenges }
    }

    /// Completes the equation with one scalar for each generator.
    pub fn use_challenges(mut self) -> MSM<'a, C> {
        let weights = self.weights(-self.c);
        self.msm.add_to_g_scalars(&weights);
        self.msm
    }

    /// Completes the equation with a claimed `G`.
    pub fn use_g(mut self, g: C) -> (MSM<'a, C>, Accumulator<C, E>) {
        self.msm.append_term(-self.c, g);
        let u_packed = self.challenges;
        (self.msm, Accumulator { g, u_packed })
    }

    /// The true `G`.
    pub fn compute_g(&self) -> C {
        let g = self.msm.params.generators().points().iter().copied();
        msm_vartime(self.weights(C::Scalar::ONE).into_iter().zip(g)).to_affine_vartime()
    }

    /// Adds `weight` times the completed equation.
    pub(crate) fn add_to(&self, sum: &mut Equation<C>, weight: C::Scalar) {
        sum.add_weighted(weight, &self.msm.equation);
        let g = self.msm.params.generators().points();
        sum.add_block(C::Scalar::ONE, &self.weights(-self.c * weight), g);
    }

    fn weights(&self, scale: C::Scalar) -> Vec<C::Scalar> {
        let challenges: Vec<_> = self.challenges.iter().map(E::get_scalar).collect();
        fold_weights(&challenges, scale)
    }
}

/// Reads a proof that the commitment to which `msm` sums has the value `v` at `x`.
pub fn verify_proof<'a, C: CurveAffine, E: EncodedChallenge<C>, T: TranscriptRead<C, E>>(
    params: &'a Params<C>,
    mut msm: MSM<'a, C>,
    transcript: &mut T,
    x: C::Scalar,
    v: C::Scalar,
) -> Result<Guard<'a, C, E>, Error> {
    if msm.params.k() != params.k() {
        return Err(Error::OpeningError);
    }
    let point = |transcript: &mut T| transcript.read_point().map_err(|_| Error::OpeningError);
    let scalar = |transcript: &mut T| transcript.read_scalar().map_err(|_| Error::SamplingError);

    let mask = point(transcript)?;
    let (xi, z) = (squeeze(transcript), squeeze(transcript));
    msm.add_constant_term(-v);
    msm.append_term(xi, mask);

    let (mut challenges, mut lefts, mut inverses) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..params.k() {
        let (left, right) = (point(transcript)?, point(transcript)?);
        let challenge = transcript.squeeze_challenge();
        let u = challenge.get_scalar();
        if u.is_zero_vartime() {
            return Err(Error::OpeningError);
        }
        msm.append_term(u, right);
        challenges.push(challenge);
        lefts.push(left);
        inverses.push(u);
    }
    let squares = std::iter::successors(Some(x), |power| Some(power.square()));
    let factors = inverses.iter().rev().zip(squares);
    let b: C::Scalar = factors
        .map(|(u, power)| C::Scalar::ONE + power * u)
        .product();
    inverses.iter_mut().batch_invert_vartime();
    (inverses.into_iter().zip(lefts)).for_each(|(u, left)| msm.append_term(u, left));

    let (c, f) = (scalar(transcript)?, scalar(transcript)?);
    msm.add_to_u_scalar(-c * b * z);
    msm.add_to_w_scalar(-f);
    Ok(Guard::new(msm, c, challenges))
}
