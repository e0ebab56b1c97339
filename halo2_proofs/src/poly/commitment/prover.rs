//! Opens a commitment to `p` at x, by showing that `p − p(x) + ξ·s` has a root there, for a random
//! `s` that has one too.
//!
//! Every point sent is blinded, so `s` has one scalar to hide: the last, `⟨p − p(x) + ξ·s, w⟩`, where
//! `w[2^j]` is some round's `u⁻¹`. Taking `s = Σ_j r_j·(X^(2^j) − x^(2^j))` makes that uniform, unless
//! `w` is the powers of x, and then it is zero for any `p`. So `s` costs `log n` terms, and not n.

use std::io;

use ff::Field;
use halo2_arith::poly::{add_scaled, evaluate};
use halo2_arith::{FoldedBases, fold_scalars, parallel};
use halo2_zkfft::hedge::Hedge;
use rand_core::Rng;

use super::{Blind, Params};
use crate::arithmetic::{CurveAffine, CurveExt, VartimeField};
use crate::poly::{Coeff, Polynomial, squeeze};
use crate::transcript::{EncodedChallenge, TranscriptWrite};

/// Proves the value of `p_poly` at `x_3`.
///
/// The transcript must already hold the commitment, the point and the value.
///
/// # Randomness
///
/// Every mask is hashed from 32 bytes of `rng`, the parameters, the polynomial, its blind, the point
/// and the challenges so far. The proof's first point, which commits to k masks, comes before any
/// challenge. So if `rng` repeats, openings of one polynomial at one point share it, whatever else their
/// transcripts hold. Up to k of them still hide the polynomial, and each further one reveals a linear
/// equation in its coefficients. To be safe without trusting `rng`, hash the transcript's context into
/// the generator's seed, or use [`multiopen`](crate::poly::multiopen::create_proof).
pub fn create_proof<C: CurveAffine, E: EncodedChallenge<C>, R: Rng, T: TranscriptWrite<C, E>>(
    params: &Params<C>,
    mut rng: R,
    transcript: &mut T,
    p_poly: &Polynomial<C::Scalar, Coeff>,
    p_blind: Blind<C::Scalar>,
    x_3: C::Scalar,
) -> io::Result<()> {
    open(
        params,
        &mut rng,
        transcript,
        p_poly.to_vec(),
        p_blind.0,
        x_3,
    )
}

pub(crate) fn open<C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    rng: &mut impl Rng,
    transcript: &mut impl TranscriptWrite<C, E>,
    mut p: Vec<C::Scalar>,
    mut blind: C::Scalar,
    x: C::Scalar,
) -> io::Result<()> {
    if p.len() != params.n() {
        let cause = format!("expected {} coefficients, got {}", params.n(), p.len());
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let hedge = &mut Hedge::new("inner product", rng);
    hedge.absorb_bytes(&params.hash());
    hedge.absorb(&[blind, x]);
    hedge.absorb_vectors_vartime(&[&p]);

    let mut mask = vec![C::Scalar::ZERO; p.len()];
    (0..params.k()).for_each(|j| mask[1 << j] = C::Scalar::random(hedge));
    let mask_blind = C::Scalar::random(hedge);
    for polynomial in [&mut p, &mut mask] {
        let value = evaluate(polynomial, x);
        polynomial[0] -= value;
    }
    let mask_commitment = params.commit_coefficients(&mask, mask_blind);
    transcript.write_point(mask_commitment.to_affine_vartime())?;
    let (xi, z) = (squeeze(transcript), squeeze(transcript));
    hedge.absorb(&[xi, z]);
    add_scaled(&mut p, xi, &mask);
    blind += xi * mask_blind;

    let generators = params.generators();
    let mut g = FoldedBases::new(generators.points()).with_cache(&params.cache);
    // Folding leaves the powers of x as they were, up to this factor.
    let mut scale = z;
    while p.len() > 1 {
        let (low, high) = p.split_at(p.len() / 2);
        let x_to_half = x.pow_vartime([low.len() as u64]);
        let cross_term = |start, half: &[C::Scalar], scale: C::Scalar, blind| {
            let value = (scale * evaluate(half, x), generators.evaluation_base());
            let blind = (blind, generators.blinding_base());
            let terms = g.terms(start, half).chain([value, blind]);
            params.cache.msm_vartime(terms).to_affine_vartime()
        };
        let (left_blind, right_blind) = (C::Scalar::random(hedge), C::Scalar::random(hedge));
        let (left, right) = parallel::join(
            || cross_term(0, high, scale, left_blind),
            || cross_term(low.len(), low, scale * x_to_half, right_blind),
        );
        transcript.write_point(left)?;
        transcript.write_point(right)?;

        let u = squeeze(transcript);
        hedge.absorb(&[u]);
        let u_inverse =
            (u.invert_vartime()).ok_or_else(|| io::Error::other("a challenge is zero"))?;
        fold_scalars(&mut p, u_inverse);
        g.fold(u);
        scale *= C::Scalar::ONE + u * x_to_half;
        blind += u_inverse * left_blind + u * right_blind;
    }
    transcript.write_scalar(p[0])?;
    transcript.write_scalar(blind)
}
