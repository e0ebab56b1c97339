//! Pippenger's method for points whose multiples `2^(w·j)·P` are known.
//!
//! All the windows then share one set of buckets, and almost no doubling is left. The table holds no
//! rotations, which would treble it: a bucket has a part for each, and the parts are rotated instead.

mod chain;
mod fold;

use super::digits::System;
use super::pippenger::group_equal;
use super::recoding::Integer;
use super::sums::{Item, POINTS_AT_ONCE, Sums, select};
use super::{Engine, Point, Signed};
use crate::{Weierstrass, msm_vartime, parallel};

/// These many points are doubled side by side.
const BLOCK_LEN: usize = 256;
/// A point takes 64 bytes for each window.
const MAX_WINDOWS: usize = 24;
const MAX_PROBES: usize = 16;
/// These many terms are looked up and cut into digits as one task.
const TERMS_PER_TASK: usize = 512;
/// Terms with equal scalars are cheaper without the table, once they pay for a sum of their own.
const MIN_REPEATS: usize = 96;

pub(crate) struct Table {
    /// The one whose form the multiples are in.
    engine: &'static Engine,
    width: usize,
    windows: usize,
    /// Positions, at the low bits of x or soon after. A point that finds no room is left out.
    slots: Vec<u32>,
    stored: Vec<Point>,
    /// Block by block, and in each block window by window.
    multiples: Vec<Point>,
}

/// The slot that has the point, or else the empty one where it belongs.
fn probe(slots: &[u32], stored: &[Point], point: &Point) -> Option<usize> {
    let mut nearby =
        (0..MAX_PROBES).map(|i| (point.x[0] as usize).wrapping_add(i) & (slots.len() - 1));
    let is_other = |own: &Point| own != point;
    nearby.find(|&slot| !stored.get(slots[slot] as usize).is_some_and(is_other))
}

impl Engine {
    pub(crate) fn table<C: Weierstrass>(&'static self, points: &[C]) -> Table {
        let system = self.recoding.system;
        // In additions. With rotations a bucket costs about one more, and a narrower window more memory.
        let per_bucket = if system == System::Eisenstein { 3 } else { 1 };
        let cost = |&width: &usize| {
            points.len() * self.recoding.bits.div_ceil(width) + per_bucket * system.classes(width)
        };
        let widths = system
            .widths()
            .filter(|&width| self.recoding.bits.div_ceil(width) <= MAX_WINDOWS);
        self.table_of_width(
            points,
            widths.min_by_key(cost).expect("the widest has few windows"),
        )
    }

    fn table_of_width<C: Weierstrass>(&'static self, points: &[C], width: usize) -> Table {
        let mut slots = vec![u32::MAX; 4 * points.len().next_power_of_two()];
        let (mut stored, mut distinct) = (Vec::new(), Vec::new());
        for &point in points.iter().filter(|p| !bool::from(p.is_identity())) {
            if let Some(slot) = probe(&slots, &stored, &self.as_words(&point))
                && slots[slot] == u32::MAX
            {
                slots[slot] = stored.len() as u32;
                stored.push(self.as_words(&point));
                distinct.push(point);
            }
        }
        let windows = self.recoding.bits.div_ceil(width);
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
            engine: self,
            width,
            windows,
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
}

/// A term whose point the table has.
#[derive(Clone, Copy)]
struct Known {
    position: usize,
    scalar: Integer,
}

impl Table {
    /// The sum of the terms, whose points need not be in the table.
    pub(crate) fn msm<C: Weierstrass>(&self, terms: &[(C::Scalar, C)]) -> C::Curve {
        // Entering the pool once spares each stage a wait for sleeping threads.
        match terms.len() > TERMS_PER_TASK {
            true => parallel::join(|| self.msm_in_stages(terms), || ()).0,
            false => self.msm_in_stages(terms),
        }
    }

    fn msm_in_stages<C: Weierstrass>(&self, terms: &[(C::Scalar, C)]) -> C::Curve {
        let mut found = vec![None; terms.len()];
        parallel::for_each_chunk(&mut found, TERMS_PER_TASK, |start, found| {
            for (found, (scalar, point)) in found.iter_mut().zip(&terms[start..]) {
                *found = self.find(point).map(|position| Known {
                    position,
                    scalar: self.engine.recoding.reduce(scalar),
                });
            }
        });
        leave_out_repeats(&mut found);
        let left_out = terms
            .iter()
            .zip(&found)
            .filter(|(_, found)| found.is_none());
        let others: Vec<_> = left_out.map(|(term, _)| *term).collect();
        let known: Vec<_> = found.into_iter().flatten().collect();
        if others.is_empty() {
            return self.engine.horner::<C>(self.planes(&known));
        }
        // A few more terms cost the other sum less than a sum of their own would.
        if known.len() <= 4 {
            return msm_vartime(terms.iter().copied());
        }
        let (known, others) = parallel::join(
            || self.engine.horner::<C>(self.planes(&known)),
            || msm_vartime(others),
        );
        known + others
    }

    fn find<C: Weierstrass>(&self, point: &C) -> Option<usize> {
        let slot = probe(&self.slots, &self.stored, &self.engine.as_words(point))?;
        let position = self.slots[slot] as usize;
        (position < self.stored.len()).then_some(position)
    }

    fn planes(&self, terms: &[Known]) -> Sums {
        let engine = self.engine;
        let classes = engine.recoding.digits(self.width).classes.len();
        // Each task has a range of the classes, and so buckets of its own.
        let tasks = (terms.len() * self.windows / POINTS_AT_ONCE).clamp(1, parallel::threads());
        let blocks: Vec<_> = terms
            .chunks(if tasks > 1 {
                TERMS_PER_TASK
            } else {
                usize::MAX
            })
            .collect();
        let blocks = parallel::map(&blocks, |terms| self.items(terms));
        let lines = parallel::tabulate(tasks, |task| {
            let [start, end] = [task, task + 1].map(|task| (4 * (task * classes / tasks)) as u32);
            let own =
                |items: &Vec<Item>| select(items, |key| key.wrapping_sub(start) < end - start);
            let items = Vec::from_iter(blocks.iter().map(own)).concat();
            let mut arena = engine.arena(&self.multiples);
            let parts = arena.sum_by_key(4 * classes, &items);

            let mut rotated = Vec::with_capacity(parts.len());
            for times in 0..engine.recoding.system.rotations() {
                let mut alike = select(&parts, |key| key as usize % 4 == times);
                if times > 0 {
                    arena.rotate(&mut alike, times);
                }
                rotated.extend(alike.into_iter().map(|(key, part)| (key / 4, part)));
            }
            let buckets = arena.sum_by_key(classes, &rotated);
            arena.lines(&buckets, &[self.width], 0..1)
        });
        engine.planes_of_lines(lines)
    }

    /// A multiple for each nonzero digit, whose key is `4·class + rotation`.
    fn items(&self, terms: &[Known]) -> Vec<Item> {
        let windows = self.windows;
        let scalars: Vec<_> = terms.iter().map(|term| term.scalar).collect();
        let digits = self
            .engine
            .recoding
            .by_window(&scalars, &vec![self.width; windows]);
        let mut items = Vec::with_capacity(digits.len());
        for (window, digits) in digits.chunks(terms.len().max(1)).enumerate() {
            for (term, digit) in terms.iter().zip(digits) {
                if let Some((unit, class)) = digit.parts() {
                    let multiple = Signed::plus(self.place(term.position, window));
                    let key = (4 * class + unit.rotation()) as u32;
                    items.push((key, multiple.negated_if(unit.is_negative())));
                }
            }
        }
        items
    }

    /// Where a point's multiple is, for this window.
    #[inline]
    fn place(&self, position: usize, window: usize) -> usize {
        (position / BLOCK_LEN * self.windows + window) * BLOCK_LEN + position % BLOCK_LEN
    }
}

/// Drops the terms whose scalars come more than three times, if there are enough of them.
fn leave_out_repeats(terms: &mut [Option<Known>]) {
    let scalars: Vec<_> = terms.iter().flatten().map(|term| term.scalar).collect();
    let (distinct, groups) = group_equal(&scalars);
    let mut sizes = vec![0; distinct.len()];
    groups.iter().for_each(|&group| sizes[group as usize] += 1);
    if sizes.iter().filter(|&&size| size > 3).sum::<usize>() >= MIN_REPEATS {
        for (term, group) in terms.iter_mut().filter(|term| term.is_some()).zip(groups) {
            term.take_if(|_| sizes[group as usize] > 3);
        }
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
        for (engine, width) in Engine::variants::<EqAffine>().flat_map(|e| [(e, 6), (e, 7)]) {
            let table = engine.table_of_width(fixed, width);
            assert_eq!(table.msm(&terms), expected);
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
