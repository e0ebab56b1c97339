//! Pippenger's method.
//!
//! A window of w bits has `2^w/2` buckets. With Eisenstein digits it does the work of `2·w` ordinary
//! bits with `4^w/6` buckets, a third of what those would need. Every stage is a sum by key:
//!
//! 1. terms go to the bucket of their digit's class, `p + q·θ`;
//! 2. buckets go to a row p and a column q;
//! 3. rows, and θ times the columns, go to a plane for each bit of their number.
//!
//! That leaves one point for each power of two.

use std::ops::Range;

use group::Group;

use super::digits::{Digit, System};
use super::recoding::{Integer, Recoding};
use super::straus::Term;
use super::sums::{Arena, Item, POINTS_AT_ONCE, Sums};
use super::{Engine, Point, Signed};
use crate::{Weierstrass, parallel};

/// Below this, too few terms share each bucket, and Straus's method is faster.
const MIN_BUCKET_TERMS: usize = 100;
const TERMS_PER_TASK: usize = 512;

impl Engine {
    pub(crate) fn msm<C: Weierstrass>(&self, scalars: &[C::Scalar], bases: &[C]) -> C::Curve {
        let blocks = parallel::tabulate(scalars.len().div_ceil(TERMS_PER_TASK), |block| {
            let range = block * TERMS_PER_TASK..scalars.len().min((block + 1) * TERMS_PER_TASK);
            let reduced = scalars[range.clone()]
                .iter()
                .map(|s| self.recoding.reduce(s));
            // The identity would send a whole batch down the slow path, in every window.
            let terms = reduced.zip(self.import(&bases[range]));
            terms
                .filter(|(_, point)| *point != Point::IDENTITY)
                .unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let (scalars, points): (Vec<_>, Vec<_>) = blocks.into_iter().unzip();
        self.horner::<C>(self.planes(scalars.concat(), points.concat()))
    }

    /// The sum of the points, each times 2 to the power of its key.
    pub(super) fn horner<C: Weierstrass>(&self, Sums { keys, points }: Sums) -> C::Curve {
        let mut planes = keys
            .into_iter()
            .zip(self.export::<C>(points))
            .rev()
            .peekable();
        let top = planes.peek().map_or(0, |plane| plane.0);
        (0..=top).rev().fold(C::Curve::identity(), |sum, power| {
            match planes.next_if(|plane| plane.0 == power) {
                Some((_, plane)) => sum.double() + plane,
                None => sum.double(),
            }
        })
    }

    fn planes(&self, scalars: Vec<Integer>, points: Vec<Point>) -> Sums {
        let (scalars, points) = self.merge_equal_scalars(scalars, points);
        if scalars.len() < MIN_BUCKET_TERMS {
            let term = |(point, scalar)| Term {
                sum: 0,
                scalar,
                point,
            };
            let terms: Vec<_> = scalars.into_iter().enumerate().map(term).collect();
            return self.straus_planes(&points, 1, &terms);
        }
        let widths = self.recoding.widths(scalars.len());
        let rotations = self.recoding.system.rotations();
        let mut table = vec![Point::IDENTITY; rotations * points.len()];
        parallel::for_each_chunk(&mut table, rotations * TERMS_PER_TASK, |start, out| {
            self.write_rotations(&points[start / rotations..][..out.len() / rotations], out);
        });
        let blocks: Vec<_> = scalars.chunks(TERMS_PER_TASK).collect();
        let digits = parallel::map(&blocks, |scalars| self.recoding.by_window(scalars, &widths));
        let tasks = (scalars.len() * widths.len())
            .div_ceil(POINTS_AT_ONCE)
            .max(1);
        drop((points, scalars));

        let tasks = if tasks > 1 {
            tasks
                .next_multiple_of(parallel::threads())
                .min(widths.len())
        } else {
            1
        };
        let parts = parallel::tabulate(tasks, |task| {
            let [start, end] = [task, task + 1].map(|task| task * widths.len() / tasks);
            let mut arena = self.arena(&table);
            let buckets = arena.buckets(&digits, &widths, start..end);
            arena.lines(&buckets, &widths, start..end)
        });
        self.planes_of_lines(parts)
    }

    pub(super) fn planes_of_lines(&self, parts: Vec<Vec<(Line, Point)>>) -> Sums {
        let mut lines = Vec::new();
        let mut items = Vec::new();
        for (line, point) in parts.into_iter().flatten() {
            let mut bits = line.number;
            while bits > 0 {
                items.push((
                    line.first_bit + bits.trailing_zeros(),
                    Signed::plus(lines.len()),
                ));
                bits &= bits - 1;
            }
            lines.push(point);
        }
        self.sum_by_key(&lines, self.recoding.bits, &items)
    }

    /// Columns repeat their values, and a repeat then costs one addition in place of one per window.
    fn merge_equal_scalars(
        &self,
        scalars: Vec<Integer>,
        points: Vec<Point>,
    ) -> (Vec<Integer>, Vec<Point>) {
        let (distinct, groups) = group_equal(&scalars);
        if distinct.len() == scalars.len() {
            return (scalars, points);
        }
        let items: Vec<_> = groups.into_iter().zip((0..).map(Signed::plus)).collect();
        let sums = self.sum_by_key(&points, distinct.len(), &items);
        (distinct, sums.points)
    }
}

impl Arena<'_> {
    /// The buckets of these windows, with room for the widest one's classes in each.
    fn buckets(
        &mut self,
        digits: &[Vec<Digit>],
        widths: &[usize],
        windows: Range<usize>,
    ) -> Vec<Item> {
        let buckets_each = self
            .engine
            .recoding
            .digits(widths[windows.end - 1])
            .classes
            .len();
        let mut items = Vec::with_capacity(windows.len() * digits.len() * TERMS_PER_TASK);
        for (offset, window) in windows.clone().enumerate() {
            for (block, digits) in digits.iter().enumerate() {
                let len = digits.len() / widths.len();
                for (term, digit) in (block * TERMS_PER_TASK..).zip(&digits[window * len..][..len])
                {
                    if let Some((unit, class)) = digit.parts() {
                        items.push((
                            (offset * buckets_each + class) as u32,
                            self.engine.multiple(unit, term),
                        ));
                    }
                }
            }
        }
        self.sum_by_key(windows.len() * buckets_each, &items)
    }

    /// The rows and columns of these windows' buckets.
    pub(super) fn lines(
        &mut self,
        buckets: &[Item],
        widths: &[usize],
        windows: Range<usize>,
    ) -> Vec<(Line, Point)> {
        let recoding = &self.engine.recoding;
        let first_bit = |window: usize| widths[..window].iter().sum::<usize>();
        let first_bits: Vec<_> = windows.clone().map(first_bit).collect();
        let digits: Vec<_> = widths[windows]
            .iter()
            .map(|&width| recoding.digits(width))
            .collect();
        let widest = digits[digits.len() - 1];
        let buckets_each = widest.classes.len() as u32;

        // A line's key is whether it is a column, then its window, and then its number.
        let line_bits = recoding.system.line_bits(widest.width);
        let columns = (digits.len() as u32) << line_bits;
        let is_eisenstein = recoding.system == System::Eisenstein;
        let mut items = Vec::with_capacity(2 * buckets.len());
        for &(key, bucket) in buckets {
            let window = key / buckets_each;
            let (p, q) = digits[window as usize].classes[(key % buckets_each) as usize];
            if p > 0 {
                items.push((window << line_bits | p as u32, bucket));
            }
            if q > 0 {
                let column = columns + (window << line_bits | q as u32);
                items.push((column, bucket.negated_if(is_eisenstein)));
            }
        }
        let mut lines = self.sum_by_key(2 * columns as usize, &items);

        // Columns are still to be multiplied by θ. That is `1 + ω = −ω²`, or else a power of two.
        if is_eisenstein {
            let rows = lines.partition_point(|line| line.0 < columns);
            self.rotate(&mut lines[rows..], 2);
        }
        let line = |key: u32| {
            let window = ((key % columns) >> line_bits) as usize;
            let is_shifted = key >= columns && !is_eisenstein;
            let shift = if is_shifted {
                digits[window].width / 2
            } else {
                0
            };
            Line {
                first_bit: (first_bits[window] + shift) as u32,
                number: key % (1 << line_bits),
            }
        };
        let lines = lines.into_iter();
        lines
            .map(|(key, point)| (line(key), self.get(point)))
            .collect()
    }
}

/// A row or a column, whose weight is `number·2^first_bit`.
pub(super) struct Line {
    first_bit: u32,
    number: u32,
}

/// The distinct scalars, and each scalar's position among them. Two in one slot of the hash table
/// only miss a saving.
pub(super) fn group_equal(scalars: &[Integer]) -> (Vec<Integer>, Vec<u32>) {
    let slot_bits = scalars.len().next_power_of_two().ilog2() + 1;
    let mut slots = vec![u32::MAX; 1 << slot_bits];
    let mut distinct = Vec::with_capacity(scalars.len());
    let group = |scalar: &Integer| {
        let slot = &mut slots[(scalar.hash() >> (u64::BITS - slot_bits)) as usize];
        if distinct.get(*slot as usize) != Some(scalar) {
            *slot = distinct.len() as u32;
            distinct.push(*scalar);
        }
        *slot
    };
    let groups = scalars.iter().map(group).collect();
    (distinct, groups)
}

impl Recoding {
    /// The cheapest way to cut a scalar into windows. Their widths differ by at most one, and never fall.
    fn widths(&self, terms: usize) -> Vec<usize> {
        let cut = |windows: usize| (0..windows).map(move |i| (self.bits + i) / windows);
        // In additions. A bucket goes to two lines, but its first term is free.
        let cost = |width: usize| {
            let lines = 1 << self.system.line_bits(width);
            terms + self.system.classes(width) * 3 / 2 + self.system.rotations() * lines
        };
        let widths = self.system.widths();
        let counts = self.bits.div_ceil(*widths.end())..=self.bits / widths.start();
        let best = counts.min_by_key(|&windows| cut(windows).map(cost).sum::<usize>());
        cut(best.expect("the range is not empty")).collect()
    }

    /// The first digit of every scalar, then the second of every one, and so on.
    pub(super) fn by_window(&self, scalars: &[Integer], widths: &[usize]) -> Vec<Digit> {
        let mut rests: Vec<_> = scalars
            .iter()
            .map(|scalar| scalar.rest(self.system))
            .collect();
        let mut all = Vec::with_capacity(scalars.len() * widths.len());
        for &width in widths {
            let digits = self.digits(width);
            all.extend(rests.iter_mut().map(|rest| rest.take_digit(digits)));
        }
        assert!(
            rests.iter().all(|rest| rest.is_zero()),
            "the windows hold any scalar"
        );
        all
    }
}

#[cfg(test)]
mod tests {
    use ff::{Field, PrimeField, WithSmallOrderMulGroup};
    use pasta_curves::arithmetic::CurveExt;
    use pasta_curves::{Eq, EqAffine, Fp};

    use super::*;
    use crate::testing::{awkward_points, plain_sum, points, scalars};
    use crate::to_affine_vartime;

    #[test]
    fn every_window_width_matches_the_curves_own_msm() {
        let [start, step] = points(2, 1).try_into().unwrap();
        let walk = std::iter::successors(Some(Eq::from(start)), |p| Some(p.double() + step));
        let bases: Vec<EqAffine> = to_affine_vartime(&walk.take(60_000).collect::<Vec<_>>());
        let (scalars, lens) = (scalars(bases.len(), 2), [1, 200, 700, 5000, 60_000]);
        let recoding = &Engine::best::<EqAffine>().unwrap().recoding;
        let used: Vec<_> = lens.iter().flat_map(|&len| recoding.widths(len)).collect();
        assert!(recoding.system.widths().all(|width| used.contains(&width)));
        for len in lens {
            let (scalars, bases) = (&scalars[..len], &bases[..len]);
            let expected = Eq::try_multiexp_vartime(scalars, bases).unwrap();
            Engine::variants::<EqAffine>()
                .for_each(|engine| assert_eq!(engine.msm(scalars, bases), expected));
        }
    }

    #[test]
    fn repeated_and_extreme_terms_match_the_plain_sum() {
        let s = scalars(1, 1)[0];
        let extremes = [
            Fp::ZERO,
            Fp::ONE,
            -Fp::ONE,
            Fp::ZETA,
            Fp::TWO_INV,
            Fp::from(u64::MAX),
            s,
        ];
        for len in [0, 1, 9, 100, 300] {
            let repeated: Vec<_> = extremes.into_iter().cycle().take(len).collect();
            let awkward = awkward_points().into_iter().cycle().take(len).collect();
            let bases: [Vec<_>; 2] = [awkward, points(len, 2)];
            for scalars in [repeated, vec![s; len], scalars(len, 3)] {
                for (engine, bases) in
                    Engine::variants::<EqAffine>().flat_map(|e| bases.iter().map(move |b| (e, b)))
                {
                    assert_eq!(engine.msm(&scalars, bases), plain_sum(&scalars, bases));
                }
            }
        }
    }
}
