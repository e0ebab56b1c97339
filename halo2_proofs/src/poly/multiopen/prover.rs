//! The prover's side of a multi-point opening.

use std::io;

use ff::Field;
use halo2_arith::parallel;
use halo2_arith::poly::{add_scaled, divide_by_linear, evaluate, powers};
use halo2_zkfft::hedge::Hedge;
use rand_core::Rng;

use super::group_by_points;
use crate::arithmetic::{CurveAffine, CurveExt};
use crate::poly::commitment::{self, Blind, Params};
use crate::poly::{Coeff, Polynomial, squeeze};
use crate::transcript::{EncodedChallenge, TranscriptWrite};

/// A polynomial to open at a point. Queries of one polynomial must share its address.
#[derive(Clone, Debug)]
pub struct ProverQuery<'a, C: CurveAffine> {
    /// Where to open it.
    pub point: C::Scalar,
    /// Its coefficients.
    pub poly: &'a Polynomial<C::Scalar, Coeff>,
    /// The blind of its commitment.
    pub blind: Blind<C::Scalar>,
}

/// A [`ProverQuery`] on plain coefficients.
pub(crate) struct Opening<'a, F> {
    pub(crate) point: F,
    pub(crate) coefficients: &'a [F],
    pub(crate) blind: F,
}

/// Proves the values of all the queries. The transcript must already hold them.
///
/// Every mask is drawn after a challenge, and is hashed from 32 bytes of `rng`, the challenges so far,
/// and the polynomials and blinds as those challenges combine them. So a generator that repeats
/// reveals only that the same proof was made twice.
pub fn create_proof<'a, I, C: CurveAffine, E: EncodedChallenge<C>, R: Rng, T>(
    params: &Params<C>,
    mut rng: R,
    transcript: &mut T,
    queries: I,
) -> io::Result<()>
where
    T: TranscriptWrite<C, E>,
    I: IntoIterator<Item = ProverQuery<'a, C>> + Clone,
{
    let openings = queries.into_iter().map(|query| Opening {
        point: query.point,
        coefficients: query.poly,
        blind: query.blind.0,
    });
    let last = reduce(params, &mut rng, transcript, &openings.collect::<Vec<_>>())?;
    last.open(params, &mut rng, transcript)
}

/// The one polynomial that is left to open, at x₃.
pub(crate) struct LastOpening<F> {
    pub(crate) point: F,
    pub(crate) coefficients: Vec<F>,
    pub(crate) blind: F,
}

impl<F: Field> LastOpening<F> {
    pub(crate) fn open<C: CurveAffine<ScalarExt = F>, E: EncodedChallenge<C>>(
        self,
        params: &Params<C>,
        rng: &mut impl Rng,
        transcript: &mut impl TranscriptWrite<C, E>,
    ) -> io::Result<()> {
        commitment::open(
            params,
            rng,
            transcript,
            self.coefficients,
            self.blind,
            self.point,
        )
    }
}

/// Writes all but the inner-product argument.
pub(crate) fn reduce<C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    rng: &mut impl Rng,
    transcript: &mut impl TranscriptWrite<C, E>,
    queries: &[Opening<'_, C::Scalar>],
) -> io::Result<LastOpening<C::Scalar>> {
    let (x1, x2) = (squeeze(transcript), squeeze(transcript));
    let pairs = queries.iter().map(|q| (q.coefficients.as_ptr(), q.point));
    let sets = group_by_points(pairs).ok_or_else(|| {
        let cause = "a polynomial is opened twice at one point";
        io::Error::new(io::ErrorKind::InvalidInput, cause)
    })?;

    let (qs, quotients): (Vec<_>, Vec<_>) = parallel::map(&sets, |set| {
        let members = set.members.iter().map(|positions| &queries[positions[0]]);
        let q = combine(members.map(|query| (query.coefficients, query.blind)), x1);
        // Dropping each remainder is what subtracts r_i.
        let mut quotient = q.0.clone();
        for &point in &set.points {
            divide_by_linear(&mut quotient, point);
        }
        (q, quotient)
    })
    .into_iter()
    .unzip();

    let (f, _) = combine(quotients.iter().map(|q| (&q[..], C::Scalar::ZERO)), x2);
    // Apart from its claimed values, every polynomial is in f. Hashing each would cost more than it
    // adds to the proof.
    let hedge = &mut Hedge::new("multiopen", rng);
    hedge.absorb_bytes(&params.hash());
    hedge.absorb(&[x1, x2]);
    for (set, (_, blind)) in sets.iter().zip(&qs) {
        hedge.absorb(&set.points);
        hedge.absorb(&[*blind]);
    }
    hedge.absorb_vectors_vartime(&[&f]);
    let f_blind = C::Scalar::random(hedge);
    transcript.write_point(params.commit_coefficients(&f, f_blind).to_affine_vartime())?;

    let x3 = squeeze(transcript);
    for value in parallel::map(&qs, |(q, _)| evaluate(q, x3)) {
        transcript.write_scalar(value)?;
    }
    let qs = qs.iter().map(|(q, blind)| (&q[..], *blind));
    let (coefficients, blind) = combine(
        [(&f[..], f_blind)].into_iter().chain(qs),
        squeeze(transcript),
    );
    Ok(LastOpening {
        point: x3,
        coefficients,
        blind,
    })
}

/// Sums polynomials and their blinds under descending powers of x.
fn combine<'a, F: Field>(
    terms: impl DoubleEndedIterator<Item = (&'a [F], F)>,
    x: F,
) -> (Vec<F>, F) {
    let (mut sum, mut blind_sum) = (Vec::new(), F::ZERO);
    for ((coefficients, blind), power) in terms.rev().zip(powers(x)) {
        add_scaled(&mut sum, power, coefficients);
        blind_sum += power * blind;
    }
    (sum, blind_sum)
}
