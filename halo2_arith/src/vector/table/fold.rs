//! Many sums with the same scalars, over points of a table.
//!
//! Each sum is of the table's multiples times the scalars' digits. All the sums have the same digits,
//! so they follow one [`plan`] side by side.

use super::Table;
use super::chain::{Coefficient, Step, plan};
use crate::vector::digits::System;
use crate::vector::{Engine, Point, Signed};
use crate::{Weierstrass, parallel};

/// With more, their points fall out of cache.
const SUMS_PER_TASK: usize = 64;

impl Table {
    /// `point(j, 0) + Σ_t weights[t]·point(j, t + 1)` for each `j < len`, if the table has all the
    /// points.
    pub(crate) fn fold<C: Weierstrass>(
        &self,
        len: usize,
        point: impl Fn(usize, usize) -> C + Sync,
        weights: &[C::Scalar],
    ) -> Option<Vec<C>> {
        let (places, coefficients) = self.terms::<C>(weights);
        let (positions, rounds) = parallel::join(
            || {
                (0..len * (weights.len() + 1))
                    .map(|i| self.find(&point(i % len, i / len)))
                    .collect::<Option<Vec<_>>>()
            },
            || plan(&coefficients, self.engine.recoding.system),
        );
        let positions = positions?;

        let mut sums = vec![C::identity(); len];
        let share = len.div_ceil(parallel::threads()).min(SUMS_PER_TASK);
        parallel::for_each_chunk(&mut sums, share, |start, sums| {
            let mut terms = Vec::with_capacity(places.len() * sums.len());
            for &(block, window) in &places {
                let multiple = |&position: &usize| self.multiples[self.place(position, window)];
                let positions = &positions[block * len + start..][..sums.len()];
                terms.extend(positions.iter().map(multiple));
            }
            self.engine.follow(&rounds, &mut terms, sums.len());
            terms.truncate(sums.len());
            sums.copy_from_slice(&self.engine.export(terms));
        });
        Some(sums)
    }

    /// For each term of a sum, its block of the points and its window, and then its digit.
    fn terms<C: Weierstrass>(
        &self,
        weights: &[C::Scalar],
    ) -> (Vec<(usize, usize)>, Vec<Coefficient>) {
        let recoding = &self.engine.recoding;
        let classes = &recoding.digits(self.width).classes;
        let (mut places, mut coefficients) = (vec![(0, 0)], vec![Coefficient::ONE]);
        for (block, weight) in (1..).zip(weights) {
            let widths = vec![self.width; self.windows];
            let digits = recoding.by_window(&[recoding.reduce(weight)], &widths);
            for (window, digit) in digits.into_iter().enumerate() {
                let Some((unit, class)) = digit.parts() else {
                    continue;
                };
                // The class is `p + q·θ`.
                let (p, q) = classes[class];
                let (a, b) = match recoding.system {
                    System::Binary => (p + (q << (self.width / 2)), 0),
                    System::Eisenstein => (p + q, q),
                };
                places.push((block, window));
                coefficients.push(
                    Coefficient {
                        a: a as i32,
                        b: b as i32,
                    }
                    .times(unit),
                );
            }
        }
        (places, coefficients)
    }
}

impl Engine {
    /// Term i of sum j is `terms[i·count + j]`.
    fn follow(&self, rounds: &[Vec<Step>], terms: &mut [Point], count: usize) {
        let (mut rotated, mut pairs, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for round in rounds {
            rotated.clear();
            pairs.clear();
            for step in round {
                let (source, copy) = (step.source * count, rotated.len());
                if step.unit.rotation() > 0 {
                    rotated.extend_from_slice(&terms[source..][..count]);
                    self.rotate(&mut rotated[copy..], step.unit.rotation());
                }
                pairs.extend((0..count).map(|j| {
                    let addend = match step.unit.rotation() {
                        0 => Signed::plus(source + j),
                        _ => Signed::made(copy + j),
                    };
                    let target = Signed::plus(step.target * count + j);
                    [target, addend.negated_if(step.unit.is_negative())]
                }));
            }
            results.resize(pairs.len(), Point::default());
            self.add_from([terms, &rotated], &pairs, &mut results);
            for (step, results) in round.iter().zip(results.chunks(count)) {
                terms[step.target * count..][..count].copy_from_slice(results);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use group::Curve;
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::testing::{points, scalars};

    #[test]
    fn every_engine_folds_as_plainly() {
        let (mut points, weights) = (points(210, 1), scalars(2, 2));
        // Under a weight of 1, one sum doubles on the way and one cancels.
        points[70] = points[0];
        points[71] = -points[1];
        for engine in Engine::variants::<EqAffine>() {
            let table = engine.table(&points);
            for [a, b] in [[weights[0], weights[1]], [Fp::one(), Fp::zero()]] {
                let plain =
                    |j: usize| (points[70 + j] * a + points[140 + j] * b + points[j]).to_affine();
                let plain: Vec<EqAffine> = (0..70).map(plain).collect();
                assert_eq!(
                    table.fold(70, |j, t| points[70 * t + j], &[a, b]),
                    Some(plain)
                );
            }
            assert_eq!(
                table.fold(1, |_, t| [points[0], -points[0]][t], &weights[..1]),
                None
            );
        }
    }
}
