//! Pippenger's method with Eisenstein digits.
//!
//! A window of w bits does the work of `2·w` ordinary bits with `4^w/6` buckets, a third of what
//! signed digits need. Every stage is a sum by key:
//!
//! 1. terms go to the bucket of their digit's class, `p + q·(1 + ω)`;
//! 2. buckets go to a row p and a column q;
//! 3. rows, and `1 + ω` times the columns, go to a plane for each bit of their number.
//!
//! That leaves one point for each power of two.

use std::ops::Range;

use group::Group;

use super::eisenstein::{BITS, Digit, Digits, Integer, MAX_WIDTH};
use super::sums::{Arena, Item, POINTS_AT_ONCE, Sums};
use super::{Engine, Point, Signed};
use crate::{CurveAffine, parallel};

const TERMS_PER_TASK: usize = 512;

impl Engine {
    pub(crate) fn msm<C: CurveAffine>(&self, scalars: &[C::Scalar], bases: &[C]) -> C::Curve {
        let blocks = parallel::tabulate(scalars.len().div_ceil(TERMS_PER_TASK), |block| {
            let range = block * TERMS_PER_TASK..scalars.len().min((block + 1) * TERMS_PER_TASK);
            let reduced = scalars[range.clone()]
                .iter()
                .map(|s| self.lattice.reduce(s));
            // The identity would send a whole batch down the slow path, in every window.
            let terms = reduced.zip(self.import(&bases[range]));
            terms
                .filter(|(_, point)| point.y != [0; 4])
                .unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let (scalars, points): (Vec<_>, Vec<_>) = blocks.into_iter().unzip();
        self.horner::<C>(self.planes(scalars.concat(), points.concat()))
    }

    /// The sum of the points, each times 2 to the power of its key.
    pub(super) fn horner<C: CurveAffine>(&self, Sums { keys, points }: Sums) -> C::Curve {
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
        let widths = widths(scalars.len());
        let mut table = vec![Point::default(); 3 * points.len()];
        parallel::for_each_chunk(&mut table, 3 * TERMS_PER_TASK, |start, out| {
            self.rotations(&points[start / 3..][..out.len() / 3], out);
        });
        let blocks: Vec<_> = scalars.chunks(TERMS_PER_TASK).collect();
        let digits = parallel::map(&blocks, |scalars| digits(scalars, &widths));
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
        let (mut lines, mut items) = (Vec::new(), Vec::new());
        for (
            Line {
                first_bit,
                mut number,
            },
            point,
        ) in parts.into_iter().flatten()
        {
            while number > 0 {
                items.push((
                    first_bit + number.trailing_zeros(),
                    Signed::plus(lines.len()),
                ));
                number &= number - 1;
            }
            lines.push(point);
        }
        self.sum_by_key(&lines, BITS, &items)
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
        let buckets_each = Digits::of_width(widths[windows.end - 1]).classes.len();
        let mut items = Vec::with_capacity(windows.len() * digits.len() * TERMS_PER_TASK);
        for (offset, window) in windows.clone().enumerate() {
            for (block, digits) in digits.iter().enumerate() {
                let len = digits.len() / widths.len();
                for (term, digit) in (block * TERMS_PER_TASK..).zip(&digits[window * len..][..len])
                {
                    if let Some((unit, class)) = digit.parts() {
                        items.push((
                            (offset * buckets_each + class) as u32,
                            Signed::multiple(unit, term),
                        ));
                    }
                }
            }
        }
        self.sum_by_key(windows.len() * buckets_each, &items)
    }

    /// The rows and columns of these windows' buckets. The columns are times `1 + ω = −ω²`.
    pub(super) fn lines(
        &mut self,
        buckets: &[Item],
        widths: &[usize],
        windows: Range<usize>,
    ) -> Vec<(Line, Point)> {
        let first_bit = |window: usize| widths[..window].iter().sum::<usize>() as u32;
        let first_bits: Vec<_> = windows.clone().map(first_bit).collect();
        let classes: Vec<_> = widths[windows]
            .iter()
            .map(|&width| &Digits::of_width(width).classes)
            .collect();
        let (buckets_each, width) = (
            classes[classes.len() - 1].len() as u32,
            widths[widths.len() - 1],
        );

        // A line's key is whether it is a column, then its window, and then its number.
        let columns = (classes.len() as u32) << width;
        let mut items = Vec::with_capacity(2 * buckets.len());
        for &(key, bucket) in buckets {
            let window = key / buckets_each;
            let (p, q) = classes[window as usize][(key % buckets_each) as usize];
            items.push((window << width | p as u32, bucket));
            if q > 0 {
                items.push((
                    columns + (window << width | q as u32),
                    bucket.negated_if(true),
                ));
            }
        }
        let mut lines = self.sum_by_key(2 * columns as usize, &items);
        let rows = lines.partition_point(|line| line.0 < columns);
        self.rotate(&mut lines[rows..], 2);
        let line = |key: u32| Line {
            first_bit: first_bits[((key % columns) >> width) as usize],
            number: key % (1 << width),
        };
        (lines
            .into_iter()
            .map(|(key, point)| (line(key), self.get(point))))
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

/// The cheapest way to cut a scalar into windows. Their widths differ by at most one, and never fall.
fn widths(terms: usize) -> Vec<usize> {
    let cut = |windows: usize| (0..windows).map(move |i| (BITS + i) / windows);
    // In additions: the terms, the buckets and the lines.
    let cost = |width: usize| terms + (1 << (2 * width)) / 4 + (3 << width);
    let counts = BITS.div_ceil(MAX_WIDTH)..=BITS / 4;
    let best = counts.min_by_key(|&windows| cut(windows).map(cost).sum::<usize>());
    cut(best.expect("the range is not empty")).collect()
}

/// Window by window.
fn digits(scalars: &[Integer], widths: &[usize]) -> Vec<Digit> {
    let mut rests = scalars.to_vec();
    let mut digits = Vec::with_capacity(scalars.len() * widths.len());
    for &width in widths {
        let table = Digits::of_width(width);
        digits.extend(rests.iter_mut().map(|rest| rest.take_digit(table)));
    }
    assert!(
        rests.iter().all(|rest| rest.is_zero()),
        "the windows hold any scalar"
    );
    digits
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
        let (scalars, lens) = (scalars(bases.len(), 2), [1, 700, 5000, 60_000]);
        let used: Vec<_> = lens.iter().flat_map(|&len| widths(len)).collect();
        assert!((4..=MAX_WIDTH).all(|width| used.contains(&width)));
        for len in lens {
            let (scalars, bases) = (&scalars[..len], &bases[..len]);
            let expected = Eq::try_multiexp_vartime(scalars, bases).unwrap();
            Engine::all::<EqAffine>()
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
        for len in [0, 1, 9, 300] {
            let repeated: Vec<_> = extremes.into_iter().cycle().take(len).collect();
            let awkward = awkward_points().into_iter().cycle().take(len).collect();
            let bases: [Vec<_>; 2] = [awkward, points(len, 2)];
            for scalars in [repeated, vec![s; len], scalars(len, 3)] {
                for (engine, bases) in
                    Engine::all::<EqAffine>().flat_map(|e| bases.iter().map(move |b| (e, b)))
                {
                    assert_eq!(engine.msm(&scalars, bases), plain_sum(&scalars, bases));
                }
            }
        }
    }
}
