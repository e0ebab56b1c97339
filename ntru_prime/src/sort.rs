//! A bitonic sorting network for 768 words.
//!
//! The words form 96 rows of eight columns, ordered down each column in turn. Most comparisons are
//! then between whole rows. Two sorted runs merge by comparing each word with its mirror image, and
//! then words at half the distance, again and again, down to runs of three.

use crate::simd::{Aligned, Backend, Simd, WORDS, WordRow, array, dispatch, kernel, unroll};

const ROWS: usize = 96;
/// As many rows as stay in registers.
const BLOCK: usize = 12;

pub(crate) type List = Aligned<[WordRow; ROWS]>;
pub(crate) const EMPTY: List = Aligned([[0; WORDS]; ROWS]);

/// Ascending, as unsigned numbers.
pub(crate) fn sort(backend: Backend, list: &mut List) -> List {
    dispatch!(backend, |s| network(s, list))
}

fn network<S: Simd>(s: S, list: &mut List) -> List {
    within_blocks::<S, false>(s, list);
    across_blocks::<S, 2, true>(s, list);
    across_blocks::<S, 4, true>(s, list);
    across_blocks::<S, 8, true>(s, list);
    across_columns::<S, 1>(s, list);
    across_columns::<S, 2>(s, list);
    across_columns::<S, 4>(s, list);
    by_columns(s, list)
}

/// Sorts each column of each block. If `BITONIC`, they need only be merged.
fn within_blocks<S: Simd, const BITONIC: bool>(s: S, list: &mut List) {
    kernel!(s, {
        for block in list.as_chunks_mut::<BLOCK>().0 {
            let mut a = [s.splat_words(0); BLOCK];
            unroll!(4, |run| unroll!(3, |i| a[3 * run + i] =
                s.load_words(&block[3 * run + i])));
            if BITONIC {
                unroll!(6, |i| order(s, &mut a, i, i + 6));
            } else {
                sort_triples(s, &mut a);
                unroll!(2, |half| unroll!(3, |i| order(
                    s,
                    &mut a,
                    6 * half + i,
                    6 * half + 5 - i
                )));
                sort_triples(s, &mut a);
                unroll!(6, |i| order(s, &mut a, i, 11 - i));
            }
            unroll!(2, |half| unroll!(3, |i| order(
                s,
                &mut a,
                6 * half + i,
                6 * half + i + 3
            )));
            sort_triples(s, &mut a);
            unroll!(4, |run| unroll!(3, |i| s
                .store_words(&mut block[3 * run + i], a[3 * run + i])));
        }
    });
}

/// Sorts the columns of each `N` blocks, which are two sorted runs if `MIRROR`, and else bitonic.
fn across_blocks<S: Simd, const N: usize, const MIRROR: bool>(s: S, list: &mut List) {
    let blocks = list.as_chunks_mut::<BLOCK>().0;
    kernel!(s, {
        for blocks in blocks.as_chunks_mut::<N>().0 {
            for low in 0..BLOCK {
                let row = [low, if MIRROR { BLOCK - 1 - low } else { low }];
                let mut a = array!(N, |i| s.load_words(&blocks[i][row[2 * i / N]]));
                unroll!(N / 2, |i| order(
                    s,
                    &mut a,
                    i,
                    if MIRROR { N - 1 - i } else { i + N / 2 }
                ));
                unroll!(N.ilog2() as usize - 1, |layer| {
                    let distance = N >> (layer + 2);
                    unroll!(N, |i| if i & distance == 0 {
                        order(s, &mut a, i, i + distance);
                    });
                });
                unroll!(N, |i| s.store_words(&mut blocks[i][row[2 * i / N]], a[i]));
            }
        }
    });
    within_blocks::<S, true>(s, list);
}

/// Merges sorted runs of `WIDTH` columns in pairs.
fn across_columns<S: Simd, const WIDTH: usize>(s: S, list: &mut List) {
    let rows = &mut *list;
    kernel!(s, {
        for top in 0..ROWS / 2 {
            let (places, mirror) = ([top, ROWS - 1 - top], 2 * WIDTH - 1);
            let mirrored = s.exchange(s.load_words(&rows[places[1]]), mirror);
            let [min, max] = s.min_max(s.load_words(&rows[top]), mirrored);
            let mut a = [
                s.blend(WIDTH, max, min),
                s.exchange(s.blend(WIDTH, min, max), mirror),
            ];
            unroll!(WIDTH.ilog2() as usize, |layer| {
                // Gathers both rows' lower words in one vector, and their partners in another.
                let distance = WIDTH >> (layer + 1);
                let lower = s.blend(distance, s.exchange(a[1], distance), a[0]);
                let upper = s.blend(distance, a[1], s.exchange(a[0], distance));
                let [min, max] = s.min_max(lower, upper);
                a = [
                    s.blend(distance, s.exchange(max, distance), min),
                    s.blend(distance, max, s.exchange(min, distance)),
                ];
            });
            unroll!(2, |i| s.store_words(&mut rows[places[i]], a[i]));
        }
    });
    across_blocks::<S, 8, false>(s, list);
}

/// Lists the columns one after another.
fn by_columns<S: Simd>(s: S, list: &List) -> List {
    let mut sorted = EMPTY;
    let out = &mut sorted;
    kernel!(s, {
        for (square, rows) in list.as_chunks::<WORDS>().0.iter().enumerate() {
            let columns = s.transpose_words(array!(8, |i| s.load_words(&rows[i])));
            unroll!(8, |i| s
                .store_words(&mut out[i * ROWS / WORDS + square], columns[i]));
        }
    });
    sorted
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn sort_triples<S: Simd>(s: S, a: &mut [S::Words; BLOCK]) {
    unroll!(4, |run| {
        order(s, a, 3 * run, 3 * run + 2);
        order(s, a, 3 * run, 3 * run + 1);
        order(s, a, 3 * run + 1, 3 * run + 2);
    });
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn order<S: Simd>(s: S, a: &mut [S::Words], low: usize, high: usize) {
    [a[low], a[high]] = s.min_max(a[low], a[high]);
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn check(mut word: impl FnMut(u32) -> u32) {
        let mut list = EMPTY;
        (0..)
            .zip(list.as_flattened_mut())
            .for_each(|(i, slot)| *slot = word(i) as i32);
        let mut expected = list;
        expected.as_flattened_mut().sort_by_key(|&word| word as u32);
        for backend in Backend::available() {
            assert_eq!(*sort(backend, &mut list.clone()), *expected, "{backend}");
        }
    }

    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut rng = crate::testing::rng();
        check(|i| i);
        check(|i| !i);
        for ones in 0..=200 {
            check(|_| rng.random());
            check(|_| rng.random_ratio(ones, 200).into());
        }
    }
}
