//! `halo2_arith` on each curve and each back end, against the curve's own group law.

use std::sync::{Mutex, PoisonError};

use curve_cycles::{Affine, Parameters, Projective};
use ff::{Field, PrimeField};
use group::{Curve, CurveAffine, GroupEncoding};
use halo2_arith::{
    Equation, FixedBases, FoldedBases, decode_points_vartime, fold_weights, msm_vartime,
    short_sums_vartime, to_affine_vartime,
};
use prime_lanes::Backend;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

on_every_curve!(
    sums_match_the_group_law,
    sums_that_cancel_or_double_match_too,
    folding_matches_its_weights,
    any_bytes_decode_as_they_do_one_by_one,
);

/// The limit is the process's, so only one test sets it at a time.
fn on_every_backend(check: &dyn Fn()) {
    static LIMIT: Mutex<()> = Mutex::new(());
    let _held = LIMIT.lock().unwrap_or_else(PoisonError::into_inner);
    for backend in Backend::available() {
        prime_lanes::limit_to(backend);
        check();
    }
}

/// Those on the edges of the recodings first, and then random ones.
fn scalars<P: Parameters>(len: usize) -> Vec<P::Scalar> {
    let third = P::Scalar::from(3).invert().unwrap();
    let lambda = P::endomorphism().map_or(P::Scalar::DELTA, |own| own.lambda);
    let half_on_both = P::Scalar::TWO_INV * (lambda + P::Scalar::ONE);
    let edges = [
        P::Scalar::ZERO,
        P::Scalar::TWO_INV,
        third,
        lambda,
        half_on_both,
    ];
    let near = |edge| [edge - P::Scalar::ONE, edge, edge + P::Scalar::ONE];
    let mut scalars: Vec<_> = edges.into_iter().flat_map(near).collect();
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    scalars.resize_with(len, || P::Scalar::random(rng));
    scalars
}

/// Points with their logarithms, so that the plain sum takes one multiplication.
fn walk<P: Parameters>(len: usize) -> (Vec<Affine<P>>, Vec<P::Scalar>) {
    let step = |&(point, logarithm): &(Projective<P>, P::Scalar)| {
        Some((
            point + point + Affine::generator(),
            logarithm.double() + P::Scalar::ONE,
        ))
    };
    let start = (
        Affine::<P>::generator() * P::Scalar::DELTA,
        P::Scalar::DELTA,
    );
    let steps = std::iter::successors(Some(start), step).take(len);
    let (points, logarithms): (Vec<_>, _) = steps.unzip();
    (to_affine_vartime(&points), logarithms)
}

fn plain_sum<P: Parameters>(scalars: &[P::Scalar], logarithms: &[P::Scalar]) -> Projective<P> {
    Affine::<P>::generator() * halo2_arith::poly::inner_product(scalars, logarithms)
}

fn check_sums<P: Parameters>(scalars: &[P::Scalar], points: &[Affine<P>], expected: Projective<P>) {
    let terms = || scalars.iter().copied().zip(points.iter().copied());
    on_every_backend(&|| {
        assert_eq!(msm_vartime(terms()), expected);
        let bases = FixedBases::new(points.iter().copied());
        assert!(bases.is_active());
        bases.prepare();
        assert_eq!(bases.msm_vartime(terms()), expected);
    });
}

fn sums_match_the_group_law<P: Parameters>() {
    let (points, logarithms) = walk::<P>(300);
    for len in [0, 2, 20, 300] {
        let scalars = scalars::<P>(len);
        check_sums(&scalars, &points[..len], plain_sum(&scalars, &logarithms));
    }
}

fn sums_that_cancel_or_double_match_too<P: Parameters>() {
    let (generator, one) = (Affine::<P>::generator(), P::Scalar::ONE);
    let points = [generator, generator, -generator, Affine::identity()].repeat(2);
    let logarithms = [one, one, -one, P::Scalar::ZERO].repeat(2);
    let scalars = [0, 1, 2, 3, 4, 5, 5, 7].map(|i| P::Scalar::from(1000 * i + 1));
    let expected = plain_sum(&scalars, &logarithms);
    check_sums(&scalars, &points, expected);

    let mut equation = Equation::default();
    for (scalar, point) in scalars.into_iter().zip(points) {
        equation.add_term(scalar, point);
    }
    assert!(!equation.holds());
    equation.add_term(-one, expected.to_affine());
    assert!(equation.holds());
}

fn folding_matches_its_weights<P: Parameters>() {
    let (points, logarithms) = walk::<P>(128);
    let scalars = scalars::<P>(32);
    let challenges = &scalars[25..];
    let expected = plain_sum(&fold_weights(challenges, P::Scalar::ONE), &logarithms);
    let pair = |i: usize| plain_sum::<P>(&scalars[2 * i..][..2], &logarithms[2 * i..]).to_affine();
    let pairs: Vec<_> = (0..16).map(pair).collect();
    on_every_backend(&|| {
        let mut bases = FoldedBases::new(&points);
        challenges.iter().for_each(|&y| bases.fold(y));
        assert_eq!(msm_vartime(bases.terms(0, &[P::Scalar::ONE])), expected);
        let term = |i, t| (scalars[2 * i + t], points[2 * i + t]);
        assert_eq!(short_sums_vartime(16, 2, term), pairs);
    });
}

fn any_bytes_decode_as_they_do_one_by_one<P: Parameters>() {
    let valid = walk::<P>(20).0.into_iter().chain([Affine::identity()]);
    let mut encodings: Vec<_> = valid.map(|point| point.to_bytes()).collect();
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for i in 0..64 {
        // Another x is on the curve half the time, and perhaps outside the group.
        let mut encoding = encodings[i % 21];
        rng.fill_bytes(&mut encoding.as_mut()[i % 32..][..1]);
        encodings.push(encoding);
    }
    encodings[30].as_mut().fill(0xff);
    let one_by_one = |encoding| Affine::<P>::from_bytes(encoding).into_option();
    let plain: Vec<_> = encodings.iter().map(one_by_one).collect();
    assert!((22..70).contains(&plain.iter().flatten().count()));
    on_every_backend(&|| {
        for len in [0, 1, encodings.len()] {
            assert_eq!(
                decode_points_vartime::<Affine<P>>(&encodings[..len]),
                plain[..len]
            );
        }
    });
}
