//! The FFT of curve points, by split-radix decimation in frequency.
//!
//! Nearly all of its time goes into doublings. A block's odd outputs need
//! `ω^j·(U + i·V)` and `ω^(3j)·(U − i·V)`, where `i² = −1`. Taken as two sums of two multiples,
//! these cost two chains of doublings, where the radix-2 butterflies would cost three.

use super::lockstep::jobs_per_task;
use super::recoding::Integer;
use super::straus::Term;
use super::{Engine, Point, Signed};
use crate::fft::bit_reverse;
use crate::{Domain, Weierstrass, parallel};

/// Smaller blocks have so many trivial twiddles that radix 2 is cheaper.
const MIN_SPLIT_LEN: usize = 16;
const POINTS_PER_TASK: usize = 256;

/// One or two points that a matrix of twiddles mixes.
#[derive(Clone, Copy)]
struct Group {
    block: usize,
    j: usize,
}

impl Engine {
    /// `scale` times the transform of `bases`.
    pub(crate) fn transform<C: Weierstrass>(
        &self,
        domain: &Domain<C::Scalar>,
        bases: &[C],
        scale: C::Scalar,
    ) -> Vec<C> {
        let chunks: Vec<_> = bases.chunks(POINTS_PER_TASK).collect();
        let mut points = parallel::map(&chunks, |bases| self.import(bases)).concat();
        self.transform_points(&mut points, &|exponent, is_scaled| {
            let twiddle = domain.power(exponent);
            self.recoding
                .reduce(&if is_scaled { twiddle * scale } else { twiddle })
        });
        let chunks: Vec<_> = points.chunks(POINTS_PER_TASK).collect();
        parallel::map(&chunks, |points| self.export(points.to_vec())).concat()
    }

    /// `twiddle(e, scaled)` is `ω^e`, perhaps times the scale.
    fn transform_points(
        &self,
        points: &mut [Point],
        twiddle: &(dyn Fn(usize, bool) -> Integer + Sync),
    ) {
        let (n, k) = (points.len(), points.len().ilog2() as usize);
        // `blocks[level]` holds the starts of the blocks of length `2^level`. Only the block at 0 has
        // yet to be scaled, and it passes the scale on with its twiddles.
        let mut blocks = vec![Vec::new(); k + 1];
        blocks[k].push(0);
        for level in (1..=k).rev() {
            let (starts, len) = (std::mem::take(&mut blocks[level]), 1 << level);
            let ways = if len >= MIN_SPLIT_LEN { 2 } else { 1 };
            let part = len / 2 / ways;
            self.butterflies(points, &starts, len / 2);

            let position = |Group { block, j }, way| block + len / 2 + way * part + j;
            let weight = |Group { block, j }, output: usize, input: usize| {
                let exponent = (j + input * part) * (2 * output + 1) % len;
                twiddle(exponent * (n / len), block == 0)
            };
            let groups = starts
                .iter()
                .flat_map(|&block| (0..part).map(move |j| Group { block, j }));
            let groups = groups.filter(|group| ways > 1 || group.block == 0 || group.j > 0);
            self.mix(points, &groups.collect::<Vec<_>>(), ways, position, weight);

            blocks[level - 1].extend(&starts);
            for way in 0..ways {
                let odd = starts
                    .iter()
                    .map(|&block| position(Group { block, j: 0 }, way));
                blocks[level - ways].extend(odd);
            }
        }
        let first = Term {
            sum: 0,
            scalar: twiddle(0, true),
            point: 0,
        };
        points[0] = self.lockstep(&points[..1], 1, &[first])[0];
        bit_reverse(points);
    }

    /// Replaces the halves `(A, B)` of each block by `(A + B, A − B)`.
    fn butterflies(&self, points: &mut [Point], starts: &[usize], half: usize) {
        let lows: Vec<_> = starts
            .iter()
            .flat_map(|&start| start..start + half)
            .collect();
        let mut results = vec![Point::default(); 2 * lows.len()];
        parallel::for_each_chunk(&mut results, 2 * POINTS_PER_TASK, |start, results| {
            let both = |&low: &usize| {
                [Signed::plus, Signed::minus].map(|sign| [Signed::plus(low), sign(low + half)])
            };
            let pairs = lows[start / 2..][..results.len() / 2].iter().flat_map(both);
            self.add(points, &pairs.collect::<Vec<_>>(), results);
        });
        for (low, &[sum, difference]) in lows.into_iter().zip(results.as_chunks().0) {
            (points[low], points[low + half]) = (sum, difference);
        }
    }

    /// Multiplies the `ways` points of each group by the matrix `weight(group, output, input)`.
    fn mix(
        &self,
        points: &mut [Point],
        groups: &[Group],
        ways: usize,
        position: impl Fn(Group, usize) -> usize + Sync,
        weight: impl Fn(Group, usize, usize) -> Integer + Sync,
    ) {
        let member = |groups: &[Group], i: usize| position(groups[i / ways], i % ways);
        let tasks: Vec<_> = groups
            .chunks(jobs_per_task(groups.len(), ways, ways))
            .collect();
        let results = parallel::map(&tasks, |groups| {
            let inputs: Vec<_> = (0..groups.len() * ways)
                .map(|i| points[member(groups, i)])
                .collect();
            let term = |(sum, input): (usize, usize)| Term {
                sum,
                scalar: weight(groups[sum / ways], sum % ways, input),
                point: sum - sum % ways + input,
            };
            let terms = (0..inputs.len()).flat_map(|sum| (0..ways).map(move |input| (sum, input)));
            self.lockstep(&inputs, inputs.len(), &terms.map(term).collect::<Vec<_>>())
        });
        for (i, result) in results.into_iter().flatten().enumerate() {
            points[member(groups, i)] = result;
        }
    }
}
