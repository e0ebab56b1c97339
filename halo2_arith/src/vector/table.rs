//! Pippenger's method for points whose multiples `2^(w·j)·P` are known.
//!
//! All the windows then share one set of buckets, and almost no doubling is left. The table holds no
//! rotations, which would treble it: a bucket has a part for each, and the parts are rotated instead.

use super::eisenstein::{BITS, Digits, Integer};
use super::engine::as_stored;
use super::pippenger::group_equal;
use super::sums::{POINTS_AT_ONCE, Sums, select};
use super::{Engine, Point, Signed};
use crate::{CurveAffine, msm_vartime, parallel};

/// These many points are doubled side by side.
const BLOCK_LEN: usize = 256;
const MAX_PROBES: usize = 16;
/// From here a wider window saves more additions than its buckets cost.
const MIN_POINTS_FOR_WIDTH_7: usize = 2000;
/// Terms with equal scalars are cheaper without the table, once they pay for a sum of their own.
const MIN_REPEATS: usize = 96;

pub(crate) struct Table {
    width: usize,
    /// Positions, at the low bits of x or soon after. A point that finds no room is left out.
    slots: Vec<u32>,
    stored: Vec<Point>,
    /// Block by block, and in each block window by window.
    multiples: Vec<Point>,
}

impl Table {
    fn windows(&self) -> usize {
        BITS.div_ceil(self.width)
    }

    fn find<C: CurveAffine>(&self, point: &C) -> Option<usize> {
        let point = as_stored(point);
        let slot = probe(&self.slots, &self.stored, &point)?;
        let position = self.slots[slot] as usize;
        (position < self.stored.len()).then_some(position)
    }
}

/// The slot that has the point, or else the empty one where it belongs.
fn probe(slots: &[u32], stored: &[Point], point: &Point) -> Option<usize> {
    let mut nearby =
        (0..MAX_PROBES).map(|i| (point.x[0] as usize).wrapping_add(i) & (slots.len() - 1));
    let is_other = |own: &Point| (own.x, own.y) != (point.x, point.y);
    nearby.find(|&slot| !stored.get(slots[slot] as usize).is_some_and(is_other))
}

impl Engine {
    pub(crate) fn table<C: CurveAffine>(&self, points: &[C]) -> Table {
        let width = 6 + usize::from(points.len() >= MIN_POINTS_FOR_WIDTH_7);
        self.table_of_width(points, width)
    }

    fn table_of_width<C: CurveAffine>(&self, points: &[C], width: usize) -> Table {
        let mut slots = vec![u32::MAX; 4 * points.len().next_power_of_two()];
        let (mut stored, mut distinct) = (Vec::new(), Vec::new());
        for &point in points.iter().filter(|p| !bool::from(p.is_identity())) {
            if let Some(slot) = probe(&slots, &stored, &as_stored(&point))
                && slots[slot] == u32::MAX
            {
                slots[slot] = stored.len() as u32;
                stored.push(as_stored(&point));
                distinct.push(point);
            }
        }
        let windows = BITS.div_ceil(width);
        let mut multiples =
            vec![Point::default(); windows * distinct.len().next_multiple_of(BLOCK_LEN)];
        parallel::for_each_chunk(&mut multiples, windows * BLOCK_LEN, |start, out| {
            let points = &distinct[start / windows..];
            self.write_multiples(
                self.import(&points[..points.len().min(BLOCK_LEN)]),
                width,
                out,
            );
        });
        Table {
            width,
            slots,
            stored,
            multiples,
        }
    }

    fn write_multiples(&self, mut points: Vec<Point>, width: usize, out: &mut [Point]) {
        let all: Vec<_> = (0..points.len()).map(Signed::plus).collect();
        let mut doubled = points.clone();
        for (window, out) in out.chunks_mut(BLOCK_LEN).enumerate() {
            for _ in 0..width * window.min(1) {
                self.double(&points, &all, &mut doubled);
                std::mem::swap(&mut points, &mut doubled);
            }
            out[..points.len()].copy_from_slice(&points);
        }
    }

    pub(crate) fn table_msm<C: CurveAffine>(
        &self,
        table: &Table,
        terms: &[(C::Scalar, C)],
    ) -> C::Curve {
        let (mut known, mut scalars, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for term in terms {
            match table.find(&term.1) {
                Some(position) => {
                    known.push((position, term));
                    scalars.push(self.lattice.reduce(&term.0));
                }
                None => others.push(*term),
            }
        }
        // A few more terms cost the other sum less than a sum of their own would.
        if known.len() <= 4 && !others.is_empty() {
            return msm_vartime(terms.iter().copied());
        }
        let (distinct, groups) = group_equal(&scalars);
        let mut sizes = vec![0; distinct.len()];
        groups.iter().for_each(|&group| sizes[group as usize] += 1);
        let repeats: usize = sizes.iter().filter(|&&size| size > 3).sum();
        let mut positions = Vec::with_capacity(known.len());
        for (&(position, term), (i, &group)) in known.iter().zip(groups.iter().enumerate()) {
            if repeats >= MIN_REPEATS && sizes[group as usize] > 3 {
                others.push(*term);
            } else {
                scalars[positions.len()] = scalars[i];
                positions.push(position);
            }
        }
        scalars.truncate(positions.len());
        let known = || self.horner::<C>(self.table_planes(table, &positions, scalars));
        match others.is_empty() {
            true => known(),
            false => {
                let (known, others) = parallel::join(known, || msm_vartime(others));
                known + others
            }
        }
    }

    fn table_planes(&self, table: &Table, positions: &[usize], mut scalars: Vec<Integer>) -> Sums {
        let (digits, windows) = (Digits::of_width(table.width), table.windows());
        let classes = digits.classes.len();
        let first = |position| position / BLOCK_LEN * windows * BLOCK_LEN + position % BLOCK_LEN;
        let mut items = Vec::with_capacity(positions.len() * windows);
        for window in 0..windows {
            for (&position, rest) in positions.iter().zip(&mut scalars) {
                if let Some((unit, class)) = rest.take_digit(digits).parts() {
                    let multiple = Signed::plus(first(position) + window * BLOCK_LEN);
                    let key = (class << 2 | unit.rotation()) as u32;
                    items.push((key, multiple.negated_if(unit.is_negative())));
                }
            }
        }
        assert!(
            scalars.iter().all(|rest| rest.is_zero()),
            "the windows hold any scalar"
        );

        // Each task has a range of the classes, and so buckets of its own.
        let tasks = (items.len() / (2 * POINTS_AT_ONCE)).clamp(1, parallel::threads());
        let lines = parallel::tabulate(tasks, |task| {
            let [start, end] = [task, task + 1].map(|task| (4 * (task * classes / tasks)) as u32);
            let mut arena = self.arena(&table.multiples);
            let parts = match tasks {
                1 => arena.sum_by_key(4 * classes, &items),
                _ => arena.sum_by_key(
                    4 * classes,
                    &select(&items, |key| key.wrapping_sub(start) < end - start),
                ),
            };
            let mut rotated = Vec::with_capacity(parts.len());
            for times in 0..3 {
                let mut alike = select(&parts, |key| key as usize % 4 == times);
                if times > 0 {
                    arena.rotate(&mut alike, times);
                }
                rotated.extend(alike.into_iter().map(|(key, part)| (key >> 2, part)));
            }
            let buckets = arena.sum_by_key(classes, &rotated);
            arena.lines(&buckets, &[table.width], 0..1)
        });
        self.planes_of_lines(lines)
    }
}

#[cfg(test)]
mod tests {
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::testing::{awkward_points, awkward_scalars, plain_sum, points, scalars};

    fn check(fixed: &[EqAffine], scalars: &[Fp], points: &[EqAffine]) {
        let terms: Vec<_> = scalars
            .iter()
            .copied()
            .zip(points.iter().copied())
            .collect();
        let expected = plain_sum(scalars, points);
        for (engine, width) in Engine::all::<EqAffine>().flat_map(|e| [(e, 6), (e, 7)]) {
            let table = engine.table_of_width(fixed, width);
            assert_eq!(engine.table_msm(&table, &terms), expected);
        }
    }

    #[test]
    fn known_and_unknown_points_sum_as_plainly() {
        let (scalars, points) = (scalars(600, 1), points(600, 2));
        for (fixed, len) in [(0, 0), (0, 20), (3, 1), (3, 20), (20, 30), (600, 600)] {
            check(&points[..fixed], &scalars[..len], &points[..len]);
        }
    }

    #[test]
    fn a_long_sum_is_shared_between_tasks() {
        let points = points(20, 2);
        check(&points, &scalars(1800, 1), &points.repeat(90));
    }

    #[test]
    fn repeated_scalars_sum_as_plainly() {
        let (mut scalars, points) = (scalars(200, 1), points(200, 2));
        for repeats in [10, 150, 200] {
            let first = scalars[0];
            scalars[200 - repeats..].fill(first);
            check(&points, &scalars, &points);
        }
    }

    #[test]
    fn awkward_points_and_scalars_sum_as_plainly() {
        let (points, scalars) = (awkward_points(), awkward_scalars());
        check(&points, &scalars, &points.repeat(7));
        check(&points, &[Fp::from(5), -Fp::from(5)], &[points[0]; 2]);
    }
}
