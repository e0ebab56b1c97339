//! Butterflies on vectors.
//!
//! A twiddle is *narrow* if it lies in the subfield of a field over [`Gf64`]. It then multiplies
//! each word on its own, so that N products do instead of N(N + 1)/2.

use std::marker::PhantomData;

use bytemuck::cast_slice_mut;

use super::plain::{Plain, in_order, one_layer_at_a_time, same_length, single_layer};
use super::vector::{Group, Vector};
use super::{Direction, KernelSet, Layer};
use crate::modulus::{Factor, Modulus, reduce_word};
use crate::simd::{Indices, Lanes, Words, unrolled, xor_each};
use crate::{BinaryField, Gf64};

/// The lowest layers take at most 2^this pairs of groups at once, which bounds their tables.
const SPAN_BITS: usize = 8;

pub(super) fn is_narrow<F: BinaryField + Modulus<N>, const N: usize>(twiddle: &F) -> bool {
    F::OVER_GF64 && twiddle.words()[1..].iter().all(|&word| word == 0)
}

pub(super) fn narrowed<F: BinaryField>(twiddle: F) -> Gf64 {
    Gf64::from_u64(twiddle.words()[0])
}

/// One butterfly on groups, with `$times!` for the product by the twiddle.
macro_rules! butterfly {
    ($forward:expr, $low:expr, $high:expr, |$x:ident| $times:expr) => {
        if !$forward {
            $high = xor_each($high, $low);
        }
        let $x = $high;
        $low = xor_each($low, $times);
        if $forward {
            $high = xor_each($high, $low);
        }
    };
}

impl<L: Lanes, const N: usize> Vector<L, N> {
    /// How many layers join elements within two groups.
    const LOWEST: usize = L::COUNT.ilog2() as usize + 1;

    pub(super) fn over_words(self) -> Vector<L, 1> {
        Vector(self.0, PhantomData)
    }

    #[inline(always)]
    pub(super) fn one_layer<F>(self, direction: Direction, halves: [&mut [F]; 2], twiddle: F)
    where
        F: BinaryField + Modulus<N>,
    {
        let [lows, highs] = same_length(halves);
        if is_narrow(&twiddle) {
            let halves = [cast_slice_mut(lows), cast_slice_mut(highs)];
            return (self.over_words()).butterflies(direction, halves, narrowed(twiddle));
        }
        match direction {
            Direction::Forward => self.radix2::<F, true>(lows, highs, twiddle),
            Direction::Inverse => self.radix2::<F, false>(lows, highs, twiddle),
        }
        let whole = Self::whole(lows.len(), usize::MAX);
        if whole < lows.len() {
            Plain.butterflies(
                direction,
                [&mut lows[whole..], &mut highs[whole..]],
                twiddle,
            );
        }
    }

    #[inline(always)]
    pub(super) fn two_layers<F>(self, direction: Direction, quarters: [&mut [F]; 4], t: [F; 3])
    where
        F: BinaryField + Modulus<N>,
    {
        if t.iter().all(is_narrow) {
            let quarters = quarters.map(cast_slice_mut);
            return (self.over_words()).double_butterflies(direction, quarters, t.map(narrowed));
        }
        // Wider fields run out of registers, and are limited by their products anyway.
        if const { N > 2 } {
            one_layer_at_a_time(&self, direction, quarters, t);
        } else {
            let [a, b, c, d] = same_length(quarters);
            match direction {
                Direction::Forward => self.radix4::<F, true>([a, b, c, d], t),
                Direction::Inverse => self.radix4::<F, false>([a, b, c, d], t),
            }
            let whole = Self::whole(a.len(), usize::MAX);
            if whole < a.len() {
                let rest = [a, b, c, d].map(|quarter| &mut quarter[whole..]);
                Plain.double_butterflies(direction, rest, t);
            }
        }
    }

    pub(super) fn network<F>(self, direction: Direction, values: &mut [F], layers: &[Layer<'_, F>])
    where
        F: BinaryField + Modulus<N>,
    {
        if layers.len() < Self::LOWEST || !values.len().is_multiple_of(1 << layers.len()) {
            return Plain.butterfly_layers(direction, values, layers);
        }
        let (lowest, upper) = layers.split_at(Self::LOWEST);
        for pass in in_order(direction, 1 + upper.len().div_ceil(2)) {
            let Some(i) = pass.checked_sub(1).map(|pair| 2 * pair) else {
                self.lowest_layers(direction, values, lowest);
                continue;
            };
            let (inner, quarter) = (&upper[i], 1 << (Self::LOWEST + i));
            let Some(outer) = upper.get(i + 1) else {
                single_layer(&self, direction, values, quarter, inner);
                continue;
            };
            for (j, block) in values.chunks_exact_mut(4 * quarter).enumerate() {
                let (low, high) = block.split_at_mut(2 * quarter);
                let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
                let left = inner.twiddle(2 * j);
                let twiddles = [outer.twiddle(j), left, left + inner.step(0)];
                self.two_layers(direction, [a, b, c, d], twiddles);
            }
        }
    }

    fn radix2<F, const FORWARD: bool>(self, lows: &mut [F], highs: &mut [F], twiddle: F)
    where
        F: BinaryField + Modulus<N>,
    {
        self.0.run(
            #[inline(always)]
            move || {
                let twiddle = self.splat(twiddle);
                let groups = lows.chunks_exact_mut(L::COUNT);
                for (lows, highs) in groups.zip(highs.chunks_exact_mut(L::COUNT)) {
                    let (mut low, mut high) = (self.load(lows), self.load(highs));
                    butterfly!(FORWARD, low, high, |x| self.times::<F>(x, &twiddle));
                    self.store(low, lows);
                    self.store(high, highs);
                }
            },
        );
    }

    fn radix4<F, const FORWARD: bool>(self, [a, b, c, d]: [&mut [F]; 4], twiddles: [F; 3])
    where
        F: BinaryField + Modulus<N>,
    {
        self.0.run(
            #[inline(always)]
            move || {
                let outer = Factor::new(self.splat(twiddles[0]));
                let left = Factor::new(self.splat(twiddles[1]));
                let right = Factor::new(self.splat(twiddles[2]));
                let lows = (a.chunks_exact_mut(L::COUNT)).zip(b.chunks_exact_mut(L::COUNT));
                let highs = (c.chunks_exact_mut(L::COUNT)).zip(d.chunks_exact_mut(L::COUNT));
                for ((a, b), (c, d)) in lows.zip(highs) {
                    let (mut w, mut x) = (self.load_sliced(a), self.load_sliced(b));
                    let (mut y, mut z) = (self.load_sliced(c), self.load_sliced(d));
                    unrolled!(PASS in 0..2 => {
                        if const { (PASS == 0) == FORWARD } {
                            butterfly!(FORWARD, w, y, |v| outer.times::<F>(v));
                            butterfly!(FORWARD, x, z, |v| outer.times::<F>(v));
                        } else {
                            butterfly!(FORWARD, w, x, |v| left.times::<F>(v));
                            butterfly!(FORWARD, y, z, |v| right.times::<F>(v));
                        }
                    });
                    self.store(self.0.unslice(w), a);
                    self.store(self.0.unslice(x), b);
                    self.store(self.0.unslice(y), c);
                    self.store(self.0.unslice(z), d);
                }
            },
        );
    }

    fn lowest_layers<F>(self, direction: Direction, values: &mut [F], layers: &[Layer<'_, F>])
    where
        F: BinaryField + Modulus<N>,
    {
        let narrow =
            |layer: &Layer<'_, F>| layer.basis.iter().chain([&layer.offset]).all(is_narrow);
        let narrow = layers.iter().all(narrow);
        let span = (2 * L::COUNT) << SPAN_BITS;
        for (i, values) in values.chunks_mut(span).enumerate() {
            let walk = Walk::new(layers, L::COUNT, i * span);
            let forward = direction == Direction::Forward;
            if const { F::OVER_GF64 } && narrow {
                match forward {
                    true => self.within_groups::<F, true, true>(values, &walk),
                    false => self.within_groups::<F, false, true>(values, &walk),
                }
            } else {
                match forward {
                    true => self.within_groups::<F, true, false>(values, &walk),
                    false => self.within_groups::<F, false, false>(values, &walk),
                }
            }
        }
    }

    /// Runs the lowest layers on two groups at a time, shuffling between layers so that one group
    /// holds the low sides and the other the high sides.
    fn within_groups<F, const FORWARD: bool, const NARROW: bool>(
        self,
        values: &mut [F],
        walk: &Walk<F>,
    ) where
        F: BinaryField + Modulus<N>,
    {
        self.0.run(
            #[inline(always)]
            move || {
                let mut twiddles = [self.splat(F::ZERO); 4];
                for (twiddles, first) in twiddles.iter_mut().zip(&walk.first) {
                    *twiddles = self.load(first);
                }
                for (index, pair) in values.chunks_exact_mut(2 * L::COUNT).enumerate() {
                    let (lows, highs) = pair.split_at_mut(L::COUNT);
                    let mut sides = [self.load_sliced(lows), self.load_sliced(highs)];
                    let steps = &walk.steps[index.trailing_ones() as usize];
                    unrolled!(PASS in 0..Self::LOWEST => {
                        let i = const { Self::layer_of(FORWARD, PASS) };
                        sides = self.regroup(sides, const { Self::regrouping(FORWARD, PASS) });
                        butterfly!(FORWARD, sides[0], sides[1], |x| if NARROW {
                            times_word(x, twiddles[i][0])
                        } else {
                            F::multiply(&x, &twiddles[i])
                        });
                        twiddles[i] = xor_each(twiddles[i], self.splat(steps[i]));
                    });
                    sides = self.regroup(sides, const { Self::regrouping(FORWARD, Self::LOWEST) });
                    self.store(self.0.unslice(sides[0]), lows);
                    self.store(self.0.unslice(sides[1]), highs);
                }
            },
        );
    }

    /// Before and after the passes, the groups are the sides of the highest layer.
    const fn layer_of(forward: bool, pass: usize) -> usize {
        match forward {
            _ if pass >= Self::LOWEST => Self::LOWEST - 1,
            true => Self::LOWEST - 1 - pass,
            false => pass,
        }
    }

    /// Where the two sides of a pass are among those of the pass before.
    const fn regrouping(forward: bool, pass: usize) -> [Indices; 2] {
        let from = 1 << Self::layer_of(forward, pass.wrapping_sub(1));
        let to = 1 << Self::layer_of(forward, pass);
        let (mut indices, mut i) = ([[0; 8]; 2], 0);
        while i < 2 * L::COUNT {
            let (side, lane) = (i / L::COUNT, i % L::COUNT);
            let element = lane / to * 2 * to + side * to + lane % to;
            indices[side][lane] =
                element / from % 2 * L::COUNT + element / (2 * from) * from + element % from;
            i += 1;
        }
        indices
    }

    #[inline(always)]
    fn regroup(self, mut sides: [Group<L, N>; 2], [low, high]: [Indices; 2]) -> [Group<L, N>; 2] {
        unrolled!(WORD in 0..N => {
            let both = [sides[0][WORD], sides[1][WORD]];
            sides[0][WORD] = self.0.shuffle(&both, low);
            sides[1][WORD] = self.0.shuffle(&both, high);
        });
        sides
    }
}

#[inline(always)]
fn times_word<V: Words, const N: usize>(mut group: [V; N], factor: V) -> [V; N] {
    unrolled!(I in 0..N => { group[I] = reduce_word(group[I].clmul(factor)) });
    group
}

/// The twiddles of the lowest layers. They are affine in the position, so that from one pair of
/// groups to the next every lane changes by the same step.
struct Walk<F> {
    /// By layer, a sliced group.
    first: [[F; 8]; 4],
    /// By the trailing ones in the pair's index, and by layer.
    steps: [[F; 4]; SPAN_BITS + 1],
}

impl<F: BinaryField> Walk<F> {
    #[inline(never)]
    fn new(layers: &[Layer<'_, F>], lanes: usize, start: usize) -> Self {
        let mut walk = Self {
            first: [[F::ZERO; 8]; 4],
            steps: [[F::ZERO; 4]; SPAN_BITS + 1],
        };
        for (i, layer) in layers.iter().enumerate() {
            for lane in 0..lanes {
                let twiddle = layer.twiddle((start / 2 + lane) >> i);
                for (k, &word) in twiddle.words().iter().enumerate() {
                    cast_slice_mut(&mut walk.first[i])[k * lanes + lane] = word;
                }
            }
            let mut step = F::ZERO;
            for (ones, steps) in walk.steps.iter_mut().enumerate() {
                step += layer.step(lanes.ilog2() as usize - i + ones);
                steps[i] = step;
            }
        }
        walk
    }
}
