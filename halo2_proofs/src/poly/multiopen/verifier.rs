//! The verifier's side of a multi-point opening.

use ff::Field;
use halo2_arith::poly::powers;

use super::group_by_points;
use crate::arithmetic::{CurveAffine, VartimeField};
use crate::poly::commitment::{self, Guard, MSM, Params};
use crate::poly::{Error, squeeze};
use crate::transcript::{EncodedChallenge, TranscriptRead};

/// The claim that a committed polynomial has a value at a point.
/// Queries of one commitment must share its address.
#[derive(Clone, Debug)]
pub struct VerifierQuery<'r, 'params: 'r, C: CurveAffine> {
    commitment: Commitment<'r, 'params, C>,
    point: C::Scalar,
    value: C::Scalar,
}

#[derive(Clone, Debug)]
enum Commitment<'r, 'params, C: CurveAffine> {
    Point(&'r C),
    Sum(&'r MSM<'params, C>),
}

impl<'r, 'params: 'r, C: CurveAffine> VerifierQuery<'r, 'params, C> {
    /// A claim about a commitment that is known as a point.
    pub fn new_commitment(commitment: &'r C, point: C::Scalar, eval: C::Scalar) -> Self {
        Self {
            commitment: Commitment::Point(commitment),
            point,
            value: eval,
        }
    }

    /// A claim about a commitment that is known as a sum.
    pub fn new_msm(msm: &'r MSM<'params, C>, point: C::Scalar, eval: C::Scalar) -> Self {
        Self {
            commitment: Commitment::Sum(msm),
            point,
            value: eval,
        }
    }

    fn address(&self) -> *const () {
        match self.commitment {
            Commitment::Point(point) => std::ptr::from_ref(point).cast(),
            Commitment::Sum(msm) => std::ptr::from_ref(msm).cast(),
        }
    }
}

/// Reads a proof of all the queries, adding its terms to `msm`.
pub fn verify_proof<'r, 'params: 'r, I, C: CurveAffine, E: EncodedChallenge<C>, T>(
    params: &'params Params<C>,
    transcript: &mut T,
    queries: I,
    msm: MSM<'params, C>,
) -> Result<Guard<'params, C, E>, Error>
where
    T: TranscriptRead<C, E>,
    I: IntoIterator<Item = VerifierQuery<'r, 'params, C>> + Clone,
{
    let queries: Vec<_> = queries.into_iter().collect();
    read_reduction(transcript, &queries, msm)?.verify(params, transcript)
}

/// The one claim that is left: the commitment to which `msm` sums has `value` at x₃.
pub(crate) struct LastClaim<'params, C: CurveAffine> {
    pub(crate) msm: MSM<'params, C>,
    pub(crate) point: C::Scalar,
    pub(crate) value: C::Scalar,
}

impl<'params, C: CurveAffine> LastClaim<'params, C> {
    pub(crate) fn verify<E: EncodedChallenge<C>>(
        self,
        params: &'params Params<C>,
        transcript: &mut impl TranscriptRead<C, E>,
    ) -> Result<Guard<'params, C, E>, Error> {
        commitment::verify_proof(params, self.msm, transcript, self.point, self.value)
    }
}

/// Reads all but the inner-product argument.
pub(crate) fn read_reduction<'params, C: CurveAffine, E: EncodedChallenge<C>>(
    transcript: &mut impl TranscriptRead<C, E>,
    queries: &[VerifierQuery<'_, '_, C>],
    mut msm: MSM<'params, C>,
) -> Result<LastClaim<'params, C>, Error> {
    let (x1, x2) = (squeeze(transcript), squeeze(transcript));
    let pairs = queries.iter().map(|query| (query.address(), query.point));
    let sets = group_by_points(pairs).ok_or(Error::OpeningError)?;

    let f = transcript.read_point().map_err(|_| Error::SamplingError)?;
    let x3 = squeeze(transcript);
    let q_values: Result<Vec<_>, _> = sets.iter().map(|_| transcript.read_scalar()).collect();
    let q_values = q_values.map_err(|_| Error::SamplingError)?;
    let x4 = squeeze(transcript);

    msm.append_term(C::Scalar::ONE, f);
    let mut f_value = C::Scalar::ZERO;
    for (set, &q_value) in sets.iter().zip(&q_values) {
        msm.scale(x4);
        let mut claimed = vec![C::Scalar::ZERO; set.points.len()];
        for (positions, power) in set.members.iter().rev().zip(powers(x1)) {
            match queries[positions[0]].commitment {
                Commitment::Point(point) => msm.append_term(power, *point),
                Commitment::Sum(sum) => msm.equation.add_weighted(power, &sum.equation),
            }
            for (claimed, &position) in claimed.iter_mut().zip(positions) {
                *claimed += power * queries[position].value;
            }
        }
        let quotient = quotient_at(x3, q_value, &set.points, &claimed);
        f_value = f_value * x2 + quotient.ok_or(Error::OpeningError)?;
    }
    let value = q_values.iter().fold(f_value, |sum, q| sum * x4 + q);
    Ok(LastClaim {
        msm,
        point: x3,
        value,
    })
}

/// `(q − r)/Z` at x, which is the divided difference of q over `points` and x.
/// `None` if x is one of the points.
fn quotient_at<F: VartimeField>(x: F, q_at_x: F, points: &[F], values: &[F]) -> Option<F> {
    let nodes = || points.iter().chain([&x]).enumerate();
    // One fraction, and so one inversion.
    let (mut numerator, mut denominator) = (F::ZERO, F::ONE);
    for ((i, node), value) in nodes().zip(values.iter().chain([&q_at_x])) {
        let others = nodes().filter(|&(j, _)| j != i);
        let gaps: F = others.map(|(_, other)| *node - other).product();
        (numerator, denominator) = (numerator * gaps + denominator * value, denominator * gaps);
    }
    Some(numerator * denominator.invert_vartime()?)
}
