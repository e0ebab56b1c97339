//! Adds up points by key.
//!
//! A point waits until another with its key comes, and their sum joins the next level. So each
//! level is one batch, and nothing is sorted, copied or branched on.

use std::cell::Cell;

use super::{Engine, Point, Signed};

/// Enough points to hide each level's inversion, and few enough to stay in cache.
pub(super) const POINTS_AT_ONCE: usize = 8192;
/// A thread keeps this much scratch space, 3 MB, since clearing it anew takes a twentieth of a sum.
const MAX_SPARE_POINTS: usize = 6 * POINTS_AT_ONCE;

thread_local! {
    static SPARE: Cell<Vec<Point>> = const { Cell::new(Vec::new()) };
}

/// A key and a point.
pub(super) type Item = (u32, Signed);

/// The keys that had any point, in order, and their sums.
#[derive(Default)]
pub(super) struct Sums {
    pub(super) keys: Vec<u32>,
    pub(super) points: Vec<Point>,
}

/// Some given points, and all that has been made of them.
pub(super) struct Arena<'a> {
    pub(super) engine: &'a Engine,
    given: &'a [Point],
    made: Vec<Point>,
    /// The rest of `made` is scratch space.
    len: usize,
}

impl Engine {
    pub(super) fn arena<'a>(&'a self, given: &'a [Point]) -> Arena<'a> {
        Arena {
            engine: self,
            given,
            made: SPARE.take(),
            len: 0,
        }
    }

    /// Each item is a key below `bound`, and one of `points`.
    pub(super) fn sum_by_key(&self, points: &[Point], bound: usize, items: &[Item]) -> Sums {
        let mut arena = self.arena(points);
        let sums = arena.sum_by_key(bound, items);
        Sums {
            keys: sums.iter().map(|sum| sum.0).collect(),
            points: sums.iter().map(|sum| arena.get(sum.1)).collect(),
        }
    }
}

impl Arena<'_> {
    pub(super) fn get(&self, point: Signed) -> Point {
        self.engine.pick([self.given, &self.made], point)
    }

    /// One item for each key below `bound` that had any, in order.
    pub(super) fn sum_by_key(&mut self, bound: usize, items: &[Item]) -> Vec<Item> {
        // Growing by doubling would waste megabytes. A quarter more is room for the later stages.
        if self.made.capacity() < self.len + items.len() {
            self.made.truncate(self.len);
            self.made.reserve_exact(items.len() + items.len() / 4);
        }
        let mut waiting = vec![Signed::NONE; bound];
        let mut level = Level::default();
        level.pair_up(&mut waiting, items.iter().copied());
        let mut next = Level::default();
        while !level.pairs.is_empty() {
            let (engine, first) = (self.engine, self.len);
            let (operands, out) = self.extend(level.pairs.len());
            engine.add_from(operands, &level.pairs, out);
            let sums = level.keys.iter().enumerate();
            next.pair_up(
                &mut waiting,
                sums.map(|(i, &key)| (key, Signed::made(first + i))),
            );
            std::mem::swap(&mut level, &mut next);
        }

        let sums = waiting
            .iter()
            .enumerate()
            .map(|(key, &sum)| (key as u32, sum));
        keep(sums, bound.min(items.len()), |sum| sum.1 != Signed::NONE)
    }

    /// Multiplies each item's point by `ω^times`.
    pub(super) fn rotate(&mut self, items: &mut [Item], times: usize) {
        let (engine, first) = (self.engine, self.len);
        let (points, out) = self.extend(items.len());
        for (i, ((_, point), copy)) in items.iter_mut().zip(&mut *out).enumerate() {
            *copy = *point.find(&points);
            *point = Signed::made(first + i).negated_if(point.is_negative());
        }
        engine.rotate(out, times);
    }

    /// All the points so far, and room for more.
    fn extend(&mut self, count: usize) -> ([&[Point]; 2], &mut [Point]) {
        if self.made.len() < self.len + count {
            self.made.reserve_exact(self.len + count - self.made.len());
            self.made.resize(self.len + count, Point::default());
        }
        let (made, rest) = self.made.split_at_mut(self.len);
        self.len += count;
        ([self.given, made], &mut rest[..count])
    }
}

impl Drop for Arena<'_> {
    fn drop(&mut self) {
        if self.made.len() <= MAX_SPARE_POINTS {
            SPARE.set(std::mem::take(&mut self.made));
        }
    }
}

/// The items whose keys are wanted.
pub(super) fn select(items: &[Item], is_wanted: impl Fn(u32) -> bool) -> Vec<Item> {
    keep(items.iter().copied(), items.len(), |item| is_wanted(item.0))
}

/// A filter with no branch to mispredict, for at most `most` wanted items.
#[inline]
fn keep(
    items: impl Iterator<Item = Item>,
    most: usize,
    is_wanted: impl Fn(Item) -> bool,
) -> Vec<Item> {
    let (mut kept, mut len) = (vec![(0, Signed::NONE); most + 1], 0);
    for item in items {
        kept[len] = item;
        len += usize::from(is_wanted(item));
    }
    kept.truncate(len);
    kept
}

/// One batch of additions, and the key of each.
#[derive(Default)]
struct Level {
    pairs: Vec<[Signed; 2]>,
    keys: Vec<u32>,
}

impl Level {
    /// Whether an item finds a partner is a coin toss, so its pair is written in any case.
    #[inline]
    fn pair_up(&mut self, waiting: &mut [Signed], items: impl ExactSizeIterator<Item = Item>) {
        self.pairs.resize(items.len(), [Signed::NONE; 2]);
        self.keys.resize(items.len(), 0);
        let (pairs, keys, mut len) = (&mut self.pairs[..], &mut self.keys[..], 0);
        for (key, point) in items {
            let partner = waiting[key as usize];
            let is_paired = partner != Signed::NONE;
            (pairs[len], keys[len]) = ([partner, point], key);
            len += usize::from(is_paired);
            waiting[key as usize] = std::hint::select_unpredictable(is_paired, Signed::NONE, point);
        }
        self.pairs.truncate(len);
        self.keys.truncate(len);
    }
}

#[cfg(test)]
mod tests {
    use group::{Curve, Group};
    use pasta_curves::{Eq, EqAffine};

    use super::*;
    use crate::testing::{awkward_points, points};

    #[test]
    fn sums_match_plain_ones_however_the_keys_are_spread() {
        let lens = [0, 1, 2, 3, 2 * POINTS_AT_ONCE + 5, 7, 0, 8, 9, 1, 0];
        for (engine, bases) in Engine::all::<EqAffine>()
            .flat_map(|e| [(e, points(999, 1)), (e, awkward_points().into())])
        {
            let (mut items, mut plain) = (Vec::new(), vec![Eq::identity(); lens.len()]);
            for (key, i) in (0..lens.len())
                .rev()
                .flat_map(|key| (0..lens[key]).map(move |i| (key, i)))
            {
                let (position, sign) = ((key + i + i / 7) % bases.len(), (key + i) % 3 / 2);
                items.push((key as u32, [Signed::plus, Signed::minus][sign](position)));
                plain[key] += [bases[position], -bases[position]][sign];
            }
            let sums = engine.sum_by_key(&engine.import(&bases), lens.len(), &items);
            assert_eq!(sums.keys, [1, 2, 3, 4, 5, 7, 8, 9]);
            let plain: Vec<_> = sums
                .keys
                .iter()
                .map(|&key| plain[key as usize].to_affine())
                .collect();
            assert_eq!(engine.export::<EqAffine>(sums.points), plain);
        }
    }
}
