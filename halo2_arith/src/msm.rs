//! Multi-scalar multiplication: `Σ scalar·base`.

use ff::{Field, PrimeField};
use group::Group;
use prime_lanes::Backend;

use crate::vector::Engine;
use crate::{Weierstrass, parallel};

/// Below this, the curve's own method for short sums is faster.
const MIN_VECTOR_TERMS: usize = 8;
/// With fewer sums, too few doublings share each inversion.
const MIN_VECTOR_SUMS: usize = 12;
/// Longer sums gain almost nothing from being done whole, and would need more memory.
const MAX_TERMS_AT_ONCE: usize = (1 << 16) + (1 << 12);

/// Returns `Σ scalar·base`. Terms with a zero scalar cost nothing, and those with a small or a
/// repeated one cost little.
pub fn msm_vartime<C: Weierstrass>(terms: impl IntoIterator<Item = (C::Scalar, C)>) -> C::Curve {
    let mut terms = terms
        .into_iter()
        .filter(|term| !term.0.is_zero_vartime())
        .fuse();
    let mut sum = C::Curve::identity();
    loop {
        let (scalars, bases): (Vec<_>, Vec<_>) = terms.by_ref().take(MAX_TERMS_AT_ONCE).unzip();
        if scalars.is_empty() {
            return sum;
        }
        sum += sum_at_once(&scalars, &bases);
    }
}

fn sum_at_once<C: Weierstrass>(scalars: &[C::Scalar], bases: &[C]) -> C::Curve {
    let own = || C::own_msm_vartime(scalars, bases);
    let Some(engine) = Engine::best::<C>() else {
        return own().unwrap_or_else(|| bucket_sum(scalars, bases));
    };
    let prefers_own = scalars.len() < MIN_VECTOR_TERMS || engine.backend() == Backend::Plain;
    let own = prefers_own.then(own).flatten();
    own.unwrap_or_else(|| engine.msm(scalars, bases))
}

/// For each `i < count`, the sum of `scalar·base` over `term(i, 0), …, term(i, len − 1)`.
pub fn short_sums_vartime<C: Weierstrass>(
    count: usize,
    len: usize,
    term: impl Fn(usize, usize) -> (C::Scalar, C) + Sync,
) -> Vec<C> {
    if let Some(engine) = Engine::best::<C>().filter(|_| count >= MIN_VECTOR_SUMS && len <= 64) {
        return engine.short_sums(count, len, term);
    }
    let sum = |i| msm_vartime((0..len).map(|t| term(i, t)));
    to_affine_vartime(&parallel::tabulate(count, sum))
}

/// Converts points to affine form with one inversion.
pub fn to_affine_vartime<C: Weierstrass>(points: &[C::Curve]) -> Vec<C> {
    let mut affine = vec![C::identity(); points.len()];
    C::normalize_all_vartime(points, &mut affine);
    affine
}

/// Pippenger's method, for a curve that is too large for the lanes and has no sum of its own.
/// Like Halo2, it takes a scalar's representation to be little-endian.
fn bucket_sum<C: Weierstrass>(scalars: &[C::Scalar], bases: &[C]) -> C::Curve {
    let width = (scalars.len().max(1).ilog2() as usize * 2 / 3 + 2).min(16);
    let bytes: Vec<_> = scalars.iter().map(PrimeField::to_repr).collect();
    let windows = (C::Scalar::NUM_BITS as usize).div_ceil(width);
    let window_sums = parallel::tabulate(windows, |window| {
        let mut buckets = vec![C::Curve::identity(); (1 << width) - 1];
        for (bytes, base) in bytes.iter().zip(bases) {
            if let Some(bucket) = digit(bytes.as_ref(), window * width, width).checked_sub(1) {
                buckets[bucket] += base;
            }
        }
        let suffix_sums = buckets.iter().rev().scan(C::Curve::identity(), |sum, b| {
            *sum += b;
            Some(*sum)
        });
        suffix_sums.sum::<C::Curve>()
    });
    let most_significant_first = window_sums.iter().rev();
    most_significant_first.fold(C::Curve::identity(), |sum, window| {
        (0..width).fold(sum, |sum, _| sum.double()) + window
    })
}

/// The `width ≤ 16` bits that start at `first_bit`.
fn digit(bytes: &[u8], first_bit: usize, width: usize) -> usize {
    let covering = bytes.iter().skip(first_bit / 8).take(3).rev();
    let bits = covering.fold(0, |bits, &byte| bits << 8 | usize::from(byte));
    (bits >> (first_bit % 8)) & ((1 << width) - 1)
}

#[cfg(test)]
mod tests {
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::testing::{plain_sum, points, scalars};

    fn check(scalars: &[Fp], bases: &[EqAffine]) {
        let expected = plain_sum(scalars, bases);
        let terms = scalars.iter().copied().zip(bases.iter().copied());
        assert_eq!(msm_vartime(terms), expected);
        assert_eq!(bucket_sum(scalars, bases), expected);
    }

    #[test]
    fn both_methods_match_the_plain_sum() {
        for len in [0, 1, 2, 5, 33, 100, 700] {
            check(&scalars(len, 1), &points(len, 2));
        }
    }

    #[test]
    fn repeated_opposite_and_identity_bases_with_extreme_scalars() {
        let point = points(1, 1)[0];
        let bases = [point, point, -point, EqAffine::default(), point];
        let scalars = [Fp::ZERO, Fp::ONE, -Fp::ONE, Fp::from(2)];
        for len in [7, 400] {
            let scalars: Vec<_> = scalars.into_iter().cycle().take(len).collect();
            let bases: Vec<_> = bases.into_iter().cycle().take(len).collect();
            check(&scalars, &bases);
        }
    }
}
