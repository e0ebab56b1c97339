//! One round of an inner-product argument: for a challenge y,
//! `g ← g_lo + y·g_hi` and `a ← a_lo + y⁻¹·a_hi`.

use std::borrow::Cow;
use std::ops::Range;

use ff::Field;

use crate::poly::add_multiples;
use crate::{FixedBases, Weierstrass, short_sums_vartime};

/// Folding eight points into one shares their doublings, and so costs about half of three
/// rounds of pairwise folds. Waiting longer makes each round's MSM too long.
pub const POINTS_PER_FOLD: usize = 8;
/// With fewer bases, at most three rounds are left, and they cost about what computing the bases does.
const MIN_PADDED_LEN_TO_COMPUTE: usize = 48;

/// The bases `g` of an inner-product argument, folded lazily.
#[derive(Clone, Debug)]
pub struct FoldedBases<'a, C: Weierstrass> {
    points: Cow<'a, [C]>,
    /// Base j is `Σ_t weights[t]·points[t·len + j]`. Points past the last are the identity.
    weights: Vec<C::Scalar>,
    len: usize,
    /// Fewer bases than this have too few rounds left to pay for computing them.
    min_len_to_compute: usize,
    cache: FixedBases<C>,
}

impl<'a, C: Weierstrass> FoldedBases<'a, C> {
    /// Starts from `bases`, whose number is a power of two.
    pub fn new(bases: &'a [C]) -> Self {
        Self {
            points: Cow::Borrowed(bases),
            weights: vec![C::Scalar::ONE],
            len: bases.len(),
            min_len_to_compute: 2,
            cache: FixedBases::default(),
        }
    }

    /// Starts from `bases` and then the identity, `len` in all, for an argument that stops at a few.
    /// `len` is even as often as they are folded, and less than twice their number.
    pub fn padded(bases: &'a [C], len: usize) -> Self {
        Self {
            len,
            min_len_to_compute: MIN_PADDED_LEN_TO_COMPUTE,
            ..Self::new(bases)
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
        assert!(start + scalars.len() <= self.len, "a scalar has no base");
        let blocks = self.points.chunks(self.len).zip(&self.weights);
        blocks.flat_map(move |(block, &weight)| {
            let terms = scalars.iter().zip(block.iter().skip(start));
            terms.map(move |(scalar, base)| (weight * scalar, *base))
        })
    }

    /// Halves the bases: `g ← g_lo + y·g_hi`.
    pub fn fold(&mut self, y: C::Scalar) {
        self.weights = split_weights(&self.weights, y);
        self.len /= 2;
        if self.weights.len() == POINTS_PER_FOLD && self.len >= self.min_len_to_compute {
            // The first few bases have a point in a last, partial block.
            let blocks = self.points.len() / self.len;
            let longer = self.points.len() % self.len;
            let mut folded = self.compute(0..longer, blocks + 1);
            folded.extend(self.compute(longer..self.len, blocks));
            self.points = Cow::Owned(folded);
            self.cache = FixedBases::default();
            self.weights.truncate(1);
        }
    }

    /// These bases, each from its points in the first so many blocks.
    fn compute(&self, bases: Range<usize>, blocks: usize) -> Vec<C> {
        if bases.is_empty() {
            return Vec::new();
        }
        let point = |j: usize, t: usize| self.points[t * self.len + bases.start + j];
        let weights = &self.weights[..blocks];
        let cached = self.cache.fold(bases.len(), point, &weights[1..]);
        cached.unwrap_or_else(|| {
            short_sums_vartime(bases.len(), blocks, |j, t| (weights[t], point(j, t)))
        })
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

    #[test]
    fn padding_folds_as_the_identity_does() {
        let bases = points(420, 1);
        let full = FixedBases::new(bases.clone());
        full.prepare();
        for cache in [full, FixedBases::default()] {
            let lazy = FoldedBases::padded(&bases, 512).with_cache(&cache);
            let mut plain = bases.clone();
            plain.resize(512, EqAffine::default());
            compare(lazy, &plain, &scalars(9, 2));
        }
    }

    fn check(bases: &[EqAffine], cache: &FixedBases<EqAffine>, challenges: &[Fp]) {
        compare(FoldedBases::new(bases).with_cache(cache), bases, challenges);
    }

    fn compare(mut lazy: FoldedBases<'_, EqAffine>, bases: &[EqAffine], challenges: &[Fp]) {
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
