//! A verifier's last check, `Σ scalar·point = 0`, kept unevaluated so that many share one MSM.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use ff::{Field, PrimeField};
use group::Group;

use crate::{FixedBases, Weierstrass, parallel, poly::add_scaled};

/// The claim that a sum of multiples of points is the identity.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is verified until the equation is known to hold"]
pub struct Equation<C: Weierstrass> {
    blocks: Vec<Block<C>>,
    terms: Vec<(C::Scalar, C)>,
    cache: Option<FixedBases<C>>,
}

/// Scalars for the first few of a list of generators that many equations have in common.
#[derive(Clone, Debug)]
struct Block<C: Weierstrass> {
    bases: Arc<[C]>,
    scalars: Vec<C::Scalar>,
}

impl<C: Weierstrass> Equation<C> {
    /// The sum of what `add(i, sum)` adds for each `i < count`, in parallel.
    /// Memory does not grow as their number times their size.
    pub fn sum(count: usize, add: impl Fn(usize, &mut Self) + Sync) -> Self {
        let step = parallel::threads().min(count);
        let parts = parallel::tabulate(step, |part| {
            let mut sum = Self::default();
            (part..count).step_by(step).for_each(|i| add(i, &mut sum));
            sum
        });
        let mut sum = Self::default();
        for part in &parts {
            sum.add_weighted(C::Scalar::ONE, part);
        }
        sum
    }

    /// Lets the sum use this cache, unless it has one. So do the sums that it is added to.
    pub fn offer_cache(&mut self, cache: &FixedBases<C>) {
        self.cache.get_or_insert_with(|| cache.clone());
    }

    /// Adds `scalar·point`.
    pub fn add_term(&mut self, scalar: C::Scalar, point: C) {
        self.terms.push((scalar, point));
    }

    /// Adds `weight·Σ scalars[i]·bases[i]`. Lists that are prefixes of one another share terms.
    ///
    /// # Panics
    ///
    /// If there are more scalars than bases.
    pub fn add_block(&mut self, weight: C::Scalar, scalars: &[C::Scalar], bases: &Arc<[C]>) {
        assert!(scalars.len() <= bases.len(), "a scalar has no base");
        let overlaps = |block: &Block<C>| {
            Arc::ptr_eq(&block.bases, bases)
                || block.bases.iter().zip(&**bases).all(|(a, b)| a == b)
        };
        let index = self.blocks.iter().position(overlaps).unwrap_or_else(|| {
            self.blocks.push(Block {
                bases: bases.clone(),
                scalars: Vec::new(),
            });
            self.blocks.len() - 1
        });
        let block = &mut self.blocks[index];
        if block.bases.len() < bases.len() {
            block.bases = bases.clone();
        }
        add_scaled(&mut block.scalars, weight, scalars);
    }

    /// Adds `weight·other`.
    ///
    /// The sum vouches for both equations only if `weight` is drawn at random once both are
    /// fixed. Otherwise one's error can cancel the other's.
    pub fn add_weighted(&mut self, weight: C::Scalar, other: &Self) {
        for block in &other.blocks {
            self.add_block(weight, &block.scalars, &block.bases);
        }
        if let Some(cache) = &other.cache {
            self.offer_cache(cache);
        }
        let weighted = other.terms.iter().map(|&(s, point)| (weight * s, point));
        self.terms.extend(weighted);
    }

    /// Multiplies every term by `factor`.
    pub fn scale(&mut self, factor: C::Scalar) {
        let in_blocks = self.blocks.iter_mut().flat_map(|block| &mut block.scalars);
        for scalar in in_blocks.chain(self.terms.iter_mut().map(|term| &mut term.0)) {
            *scalar *= factor;
        }
    }

    /// The sum, by one MSM.
    pub fn sum_vartime(&self) -> C::Curve {
        let in_blocks = self.blocks.iter().flat_map(|block| {
            let bases = block.bases.iter().copied();
            block.scalars.iter().copied().zip(bases)
        });
        let cache = self.cache.clone().unwrap_or_default();
        cache.msm_vartime(in_blocks.chain(self.distinct_terms()))
    }

    /// Whether the sum is the identity.
    #[must_use]
    pub fn holds(&self) -> bool {
        self.sum_vartime().is_identity().into()
    }

    /// A batch repeats its key's points once for each proof.
    fn distinct_terms(&self) -> Vec<(C::Scalar, C)> {
        let mut positions = HashMap::with_capacity(self.terms.len());
        let mut distinct: Vec<(C::Scalar, C)> = Vec::with_capacity(self.terms.len());
        for &(scalar, point) in &self.terms {
            let position = *positions
                .entry(fingerprint(&point))
                .or_insert(distinct.len());
            match distinct.get_mut(position) {
                Some(term) if term.1 == point => term.0 += scalar,
                _ => distinct.push((scalar, point)),
            }
        }
        distinct
    }
}

/// A few bytes of x. Two points with the same ones only miss a saving.
fn fingerprint<C: Weierstrass>(point: &C) -> Option<[u8; 8]> {
    let x = point.to_xy()?[0].to_repr();
    x.as_ref().first_chunk().copied()
}

/// Returns, in order, the false ones among `count` equations.
///
/// `weighted_sum` adds up a range of them, each always under the same weight, and the weights
/// must be drawn at random once every equation is fixed. If all hold it takes one MSM. Otherwise
/// the range is halved until the false ones stand alone, which takes at most `count` MSMs.
pub fn find_false_equations<C: Weierstrass>(
    count: usize,
    weighted_sum: impl Fn(Range<usize>) -> Equation<C>,
) -> Vec<usize> {
    let mut found = Vec::new();
    let mut suspects = vec![(0..count, weighted_sum(0..count).sum_vartime())];
    while let Some((range, error)) = suspects.pop() {
        if error.is_identity().into() {
            continue;
        }
        if range.len() <= 1 {
            found.extend(range);
            continue;
        }
        let middle = range.start.midpoint(range.end);
        let first_error = weighted_sum(range.start..middle).sum_vartime();
        suspects.push((middle..range.end, error - first_error));
        suspects.push((range.start..middle, first_error));
    }
    found
}

#[cfg(test)]
mod tests {
    use group::Curve;
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::testing::{plain_sum, points, scalars};

    #[test]
    fn false_equations_are_found_even_if_their_errors_cancel() {
        let (point, weights) = (points(1, 1)[0], scalars(37, 2));
        for false_ones in [&[][..], &[0], &[36], &[4, 5], &[0, 16, 17, 36]] {
            let equation = |i| {
                let mut equation = Equation::default();
                if let Some(rank) = false_ones.iter().position(|&j| j == i) {
                    equation.add_term([Fp::ONE, -Fp::ONE][rank % 2], point);
                }
                equation
            };
            let found = find_false_equations(weights.len(), |range| {
                let first = range.start;
                Equation::sum(range.len(), |i, sum| {
                    sum.add_weighted(weights[first + i], &equation(first + i))
                })
            });
            assert_eq!(found, false_ones);
        }
    }

    #[test]
    fn merging_keeps_the_sum() {
        let long: Arc<[EqAffine]> = points(8, 1).into();
        let prefix: Arc<[EqAffine]> = long[..3].into();
        let diverging: Arc<[EqAffine]> = [long[0], long[1], long[7]].into();
        let (s, weight, loose) = (scalars(8, 2), Fp::from(7), points(1, 3)[0]);

        let mut first = Equation::default();
        first.add_block(Fp::ONE, &s[..3], &prefix);
        first.add_term(s[0], loose);
        let mut second = Equation::default();
        second.add_block(Fp::ONE, &s, &long);
        second.add_block(s[4], &s[..3], &diverging);
        second.add_term(s[1], loose);
        second.add_term(s[2], -loose);
        first.add_weighted(weight, &second);
        first.scale(s[3]);

        let second_sum =
            plain_sum(&s, &long) + plain_sum(&s, &diverging) * s[4] + loose * (s[1] - s[2]);
        let expected = (plain_sum(&s, &prefix) + loose * s[0] + second_sum * weight) * s[3];
        assert_eq!(first.sum_vartime(), expected);
        assert_eq!((first.blocks.len(), first.distinct_terms().len()), (2, 2));
        assert!(!first.holds());
        first.add_term(-Fp::ONE, expected.to_affine());
        assert!(first.holds());
    }
}
