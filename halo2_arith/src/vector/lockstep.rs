//! Many short sums of multiples, computed side by side by Straus's method.
//!
//! All the sums take each step of their chains of doublings in one batch.

use super::straus::Term;
use super::{Engine, Point, Signed};
use crate::{Weierstrass, parallel};

/// With more points than this, their tables fall out of cache.
const POINTS_PER_TASK: usize = 1024;
const SUMS_PER_TASK: usize = 512;

/// How many of `count` jobs go to a task, if each job has these many points and sums.
pub(super) fn jobs_per_task(count: usize, points: usize, sums: usize) -> usize {
    let most = (POINTS_PER_TASK / points.max(1))
        .min(SUMS_PER_TASK / sums)
        .max(1);
    let tasks = count.div_ceil(most).next_multiple_of(parallel::threads());
    count.div_ceil(tasks.max(1)).max(1)
}

impl Engine {
    /// As [`short_sums_vartime`](crate::short_sums_vartime).
    pub(crate) fn short_sums<C: Weierstrass>(
        &self,
        count: usize,
        len: usize,
        term: impl Fn(usize, usize) -> (C::Scalar, C) + Sync,
    ) -> Vec<C> {
        let mut sums = vec![C::identity(); count];
        parallel::for_each_chunk(&mut sums, jobs_per_task(count, len, 1), |start, sums| {
            let (mut terms, mut bases) = (Vec::new(), Vec::new());
            for (t, sum) in (0..len).flat_map(|t| (0..sums.len()).map(move |sum| (t, sum))) {
                let (scalar, base) = term(start + sum, t);
                if !bool::from(base.is_identity()) {
                    terms.push(Term {
                        sum,
                        scalar: self.recoding.reduce(&scalar),
                        point: bases.len(),
                    });
                    bases.push(base);
                }
            }
            let results = self.lockstep(&self.import(&bases), sums.len(), &terms);
            sums.copy_from_slice(&self.export(results));
        });
        sums
    }

    /// Returns `count` sums.
    pub(super) fn lockstep(&self, points: &[Point], count: usize, terms: &[Term]) -> Vec<Point> {
        let planes = self.straus_planes(points, count, terms);
        let mut keys = planes
            .keys
            .iter()
            .map(|&key| key as usize)
            .enumerate()
            .rev()
            .peekable();
        let mut arena = planes.points;
        let first_sum = arena.len();
        arena.resize(first_sum + count, Point::IDENTITY);

        // Horner's rule, from the highest power. A sum takes no part until its first addend.
        let mut is_started = vec![false; count];
        let mut started = Vec::new();
        let mut pairs = Vec::new();
        let mut results = vec![Point::IDENTITY; count];
        for power in (0..self.powers()).rev() {
            self.double(&arena, &started, &mut results[..started.len()]);
            for (sum, result) in started.iter().zip(&results) {
                arena[sum.position()] = *result;
            }
            pairs.clear();
            while let Some((addend, key)) = keys.next_if(|&(_, key)| key >= power * count) {
                let sum = key - power * count;
                if std::mem::replace(&mut is_started[sum], true) {
                    pairs.push([first_sum + sum, addend].map(Signed::plus));
                } else {
                    arena[first_sum + sum] = arena[addend];
                    started.push(Signed::plus(first_sum + sum));
                }
            }
            self.add(&arena, &pairs, &mut results[..pairs.len()]);
            for ([sum, _], result) in pairs.iter().zip(&results) {
                arena[sum.position()] = *result;
            }
        }
        arena[first_sum..].to_vec()
    }
}

#[cfg(test)]
mod tests {
    use ff::{Field, WithSmallOrderMulGroup};
    use group::Curve;
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::testing::{awkward_points, plain_sum, points, scalars};

    fn check(len: usize, scalars: &[Fp], bases: &[EqAffine]) {
        let term = |i, t| (scalars[i * len + t], bases[i * len + t]);
        let plain = scalars.chunks(len).zip(bases.chunks(len));
        let plain: Vec<_> = plain.map(|(s, b)| plain_sum(s, b).to_affine()).collect();
        for engine in Engine::variants::<EqAffine>() {
            assert_eq!(engine.short_sums(plain.len(), len, term), plain);
        }
    }

    #[test]
    fn sums_match_plain_ones() {
        for (count, len) in [(0, 1), (3, 2), (100, 1), (290, 8)] {
            check(len, &scalars(count * len, 1), &points(count * len, 2));
        }
    }

    #[test]
    fn so_do_sums_that_cancel_or_double_on_the_way() {
        let s = scalars(1, 2)[0];
        let scalars = [s, s, s, -s, Fp::ZERO, Fp::ONE, Fp::ZETA];
        let scalars: Vec<_> = scalars.into_iter().cycle().take(105).collect();
        let bases: Vec<_> = awkward_points().into_iter().cycle().take(105).collect();
        check(3, &scalars, &bases);
        check(1, &scalars, &bases);
    }
}
