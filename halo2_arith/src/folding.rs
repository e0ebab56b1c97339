//! One round of an inner-product argument: for a challenge y,
//! `g ← g_lo + y·g_hi` and `a ← a_lo + y⁻¹·a_hi`.

use std::borrow::Cow;

use ff::Field;

use crate::poly::add_multiples;
use crate::{FixedBases, Weierstrass, short_sums_vartime};

/// Folding eight points into one shares their doublings, and so costs about half of three
/// rounds of pairwise folds. Waiting longer makes each round's MSM too long.
pub const POINTS_PER_FOLD: usize = 8;

/// The bases `g` of an inner-product argument, folded lazily.
#[derive(Clone, Debug)]
pub struct FoldedBases<'a, C: Weierstrass> {
    points: Cow<'a, [C]>,
    /// Base j is `Σ_t weights[t]·points[t·len + j]`.
    weights: Vec<C::Scalar>,
    cache: FixedBases<C>,
}

impl<'a, C: Weierstrass> FoldedBases<'a, C> {
    /// Starts from `bases`, whose number is a power of two.
    pub fn new(bases: &'a [C]) -> Self {
        Self {
            points: Cow::Borrowed(bases),
            weights: vec![C::Scalar::ONE],
            cache: FixedBases::default(),
        }
    }

    /// Lets the first fold use any multiples of the bases that `cache` has.
    pub fn with_cache(self, cache: &FixedBases<C>) -> Self {
        let cache = cache.clone();
        Self { cache, ..self }
    }

    /// MSM terms that sum to `Σ_j scalars[j]·g[start + j]`.
    ///
    /// # Panics
    ///
    /// If the scalars reach past the last base.
    pub fn terms(
        &self,
        start: usize,
        scalars: &[C::Scalar],
    ) -> impl Iterator<Item = (C::Scalar, C)> {
        let blocks = self.points.chunks(self.len()).zip(&self.weights);
        blocks.flat_map(move |(block, &weight)| {
            let bases = &block[start..start + scalars.len()];
            let terms = scalars.iter().zip(bases);
            terms.map(move |(scalar, base)| (weight * scalar, *base))
        })
    }

    /// Halves the bases: `g ← g_lo + y·g_hi`.
    pub fn fold(&mut self, y: C::Scalar) {
        self.weights = split_weights(&self.weights, y);
        let len = self.len();
        if self.weights.len() == POINTS_PER_FOLD && len > 1 {
            let term = |j, t: usize| (self.weights[t], self.points[t * len + j]);
            let cache = std::mem::take(&mut self.cache);
            let folded = (cache.fold(&self.points, &self.weights[1..]))
                .unwrap_or_else(|| short_sums_vartime(len, POINTS_PER_FOLD, term));
            self.points = Cow::Owned(folded);
            self.weights.truncate(1);
        }
    }

    fn len(&self) -> usize {
        self.points.len() / self.weights.len()
    }
}

/// Halves a vector of even length: `a ← a_lo + factor·a_hi`.
pub fn fold_scalars<F: Field>(a: &mut Vec<F>, factor: F) {
    let half = a.len() / 2;
    let (low, high) = a.split_at_mut(half);
    add_multiples(low, factor, &high[..half]);
    a.truncate(half);
}

/// `scale` times the weight that each original base has in the one base left after folding by
/// `challenges`. These are the coefficients of `scale·Π_j (1 + y_j·X^(n/2^(j+1)))`.
pub fn fold_weights<F: Field>(challenges: &[F], scale: F) -> Vec<F> {
    let mut weights = vec![F::ZERO; 1 << challenges.len()];
    weights[0] = scale;
    for (round, &y) in challenges.iter().rev().enumerate() {
        let (low, high) = weights[..2 << round].split_at_mut(1 << round);
        add_multiples(high, y, low);
    }
    weights
}

fn split_weights<F: Field>(weights: &[F], y: F) -> Vec<F> {
    weights.iter().flat_map(|&w| [w, w * y]).collect()
}

#[cfg(test)]
mod tests {
    use group::Curve;
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::msm_vartime;
    use crate::testing::{plain_sum, points, scalars};

    #[test]
    fn lazy_folding_matches_folding_every_round() {
        check(&points(128, 1), &FixedBases::default(), &scalars(7, 2));
    }

    #[test]
    fn so_does_folding_from_a_cache() {
        let mut bases = points(128, 1);
        // Some sums cancel or double on the way.
        bases[16] = bases[0];
        bases[33] = -bases[1];
        let awkward = [Fp::ONE, Fp::ZERO, -Fp::ONE].repeat(3);
        for cached in [128, 127] {
            let cache = FixedBases::new(bases[..cached].to_vec());
            cache.prepare();
            for challenges in [&scalars(7, 2)[..], &[Fp::ONE; 7], &awkward[..7]] {
                check(&bases, &cache, challenges);
            }
        }
    }

    fn check(bases: &[EqAffine], cache: &FixedBases<EqAffine>, challenges: &[Fp]) {
        let mut lazy = FoldedBases::new(bases).with_cache(cache);
        let mut plain = bases.to_vec();
        for &y in challenges {
            let (low, high) = plain.split_at(plain.len() / 2);
            let a = scalars(low.len(), 3);
            assert_eq!(msm_vartime(lazy.terms(0, &a)), plain_sum(&a, low));
            assert_eq!(msm_vartime(lazy.terms(a.len(), &a)), plain_sum(&a, high));
            let pairs = low.iter().zip(high);
            plain = pairs.map(|(lo, hi)| (hi * y + lo).to_affine()).collect();
            lazy.fold(y);
        }
        let scale = Fp::from(5);
        assert_eq!(msm_vartime(lazy.terms(0, &[scale])), plain[0] * scale);
        let weights = fold_weights(challenges, scale);
        assert_eq!(plain_sum(&weights, bases), plain[0] * scale);
    }

    #[test]
    fn folded_scalars_are_their_weighted_sum() {
        let (mut a, challenges) = (scalars(16, 1), scalars(4, 2));
        let weights = fold_weights(&challenges, Fp::ONE);
        let expected: Fp = a.iter().zip(weights).map(|(a, w)| a * w).sum();
        challenges.iter().for_each(|&y| fold_scalars(&mut a, y));
        assert_eq!(a, [expected]);
    }
}
