//! Integers as limbs of `V::BITS` bits.
//!
//! A number is *tight* if each limb but the last is in `0..2^BITS`. Products need the last one there
//! too.

use super::lanes::Lanes;
use crate::kernels::machine::Terms;
use crate::pasta::Words;

/// A sum of products: the low limbs and then the high ones.
pub(super) type Wide<V, const N: usize> = [[V; N]; 2];

pub(super) fn split<V: Lanes, const N: usize>(words: Words) -> [u64; N] {
    let word = |i: u64| words.get(i as usize).map_or(0, |&word| u128::from(word));
    std::array::from_fn(|i| {
        let bit = i as u64 * V::BITS;
        let pair = word(bit / 64) | word(bit / 64 + 1) << 64;
        (pair >> (bit % 64)) as u64 & ((1 << V::BITS) - 1)
    })
}

#[inline(always)]
pub(super) fn splat<V: Lanes, const N: usize>(lanes: V, limbs: &[u64; N]) -> [V; N] {
    let mut vectors = [lanes; N];
    unrolled!(i < N, vectors[i] = lanes.splat(limbs[i]));
    vectors
}

/// The first N limbs of `x·2^shift`, for a shift below `BITS`.
#[inline(always)]
pub(super) fn from_words<V: Lanes, const N: usize>(words: &[V], shift: u64) -> [V; N] {
    let mut limbs = [words[0].left(shift).limb(); N];
    unrolled!(
        i < N,
        if i > 0 {
            let bit = i as u64 * V::BITS - shift;
            let (word, offset) = (bit as usize / 64, bit % 64);
            let mut limb = words[word].right(offset);
            if offset + V::BITS > 64 && word + 1 < words.len() {
                limb = limb | words[word + 1].left(64 - offset);
            }
            limbs[i] = limb.limb();
        }
    );
    limbs
}

/// For a tight number below `2^256`.
#[inline(always)]
pub(super) fn to_words<V: Lanes, const N: usize>(limbs: [V; N]) -> [V; 4] {
    let mut words = [limbs[0].splat(0); 4];
    unrolled!(i < N, {
        let bit = i as u64 * V::BITS;
        let (word, offset) = (bit as usize / 64, bit % 64);
        words[word] = words[word] | limbs[i].left(offset);
        if offset + V::BITS > 64 && word < 3 {
            words[word + 1] = words[word + 1] | limbs[i].right(64 - offset);
        }
    });
    words
}

/// Makes signed limbs tight. They are below `2^62` in size.
#[inline(always)]
pub(super) fn carry<V: Lanes, const N: usize>(mut x: [V; N]) -> [V; N] {
    if !V::HAS_SIGNED_SHIFT {
        // Each limb borrows enough from the next to be unsigned.
        for i in 1..N {
            x[i - 1] = x[i - 1] + x[0].splat(1 << 62);
            x[i] = x[i] - x[0].splat(1 << (62 - V::BITS));
        }
        carry_unsigned(&mut x);
        return x;
    }
    for i in 1..N {
        x[i] = x[i] + x[i - 1].right_signed(V::BITS);
        x[i - 1] = x[i - 1].limb();
    }
    x
}

/// Makes unsigned limbs tight.
#[inline(always)]
pub(super) fn carry_unsigned<V: Lanes>(x: &mut [V]) {
    for i in 1..x.len() {
        x[i] = x[i] + x[i - 1].right(V::BITS);
        x[i - 1] = x[i - 1].limb();
    }
}

#[inline(always)]
pub(super) fn add<V: Lanes, const N: usize>(mut a: [V; N], b: [V; N]) -> [V; N] {
    unrolled!(i < N, a[i] = a[i] + b[i]);
    a
}

#[inline(always)]
pub(super) fn sub<V: Lanes, const N: usize>(mut a: [V; N], b: [V; N]) -> [V; N] {
    unrolled!(i < N, a[i] = a[i] - b[i]);
    a
}

/// Adds `a·b`.
#[inline(always)]
pub(super) fn add_product<V: Lanes, const L: usize, const N: usize>(
    sum: &mut Wide<V, N>,
    a: &[V; L],
    b: &[V; N],
) {
    let sum = sum.as_flattened_mut();
    unrolled!(
        i < L,
        for j in 0..N {
            sum[i + j] = sum[i + j].add_low(a[i], b[j]);
            sum[i + j + 1] = sum[i + j + 1].add_high(a[i], b[j]);
        }
    );
}

/// Adds `Σ_i a[i]·b[i]`, where `flip` is XORed into the last limb of each `a[i]`.
#[inline(always)]
pub(super) fn add_products<V: Lanes, const L: usize, const N: usize>(
    sum: &mut Wide<V, N>,
    a: &[[V; L]],
    b: &[[V; N]],
    flip: u64,
) {
    let (mut total, batch) = (*sum, V::PRODUCTS.map_or(usize::MAX, |count| count * N / L));
    for (a, b) in a.chunks(batch).zip(b.chunks(batch)) {
        for (&(mut a), b) in a.iter().zip(b) {
            a[L - 1] = (a[L - 1] ^ a[0].splat(flip)).limb();
            add_product(&mut total, &a, b);
        }
        if V::PRODUCTS.is_some() {
            carry_unsigned(total.as_flattened_mut());
        }
    }
    *sum = total;
}

/// `low + high·2^BITS`, kept apart so that additions to them do not wait for each other.
#[derive(Clone, Copy)]
pub(super) struct Staggered<V, const N: usize> {
    pub low: [V; N],
    pub high: [V; N],
}

impl<V: Lanes, const N: usize> Staggered<V, N> {
    /// The difference of a combination's sides, in signed limbs.
    #[inline(always)]
    pub(super) fn combine(
        lanes: V,
        added: Terms<'_, [V; N]>,
        subtracted: Terms<'_, [V; N]>,
    ) -> Self {
        let zero = [lanes.splat(0); N];
        let mut sum = Self {
            low: zero,
            high: zero,
        };
        for (coefficient, value) in subtracted {
            sum.add(lanes.splat(coefficient), value);
        }
        (sum.low, sum.high) = (sub(zero, sum.low), sub(zero, sum.high));
        for (coefficient, value) in added {
            sum.add(lanes.splat(coefficient), value);
        }
        sum
    }

    /// Adds `limb·value`.
    #[inline(always)]
    pub(super) fn add(&mut self, limb: V, value: &[V; N]) {
        for (i, &value) in value.iter().enumerate() {
            self.low[i] = self.low[i].add_low(limb, value);
            self.high[i] = self.high[i].add_high(limb, value);
        }
    }

    /// Moves the carries of unsigned low limbs into the high ones.
    #[inline(always)]
    pub(super) fn settle(&mut self) {
        unrolled!(i < N, {
            self.high[i] = self.high[i] + self.low[i].right(V::BITS);
            self.low[i] = self.low[i].limb();
        });
    }

    /// The `N + 1` limbs of the number, and then zeros.
    #[inline(always)]
    pub(super) fn join(self) -> Wide<V, N> {
        let mut wide = [self.low, [self.low[0].splat(0); N]];
        let limbs = wide.as_flattened_mut();
        unrolled!(i < N, limbs[i + 1] = limbs[i + 1] + self.high[i]);
        wide
    }
}

/// The sum of all lanes, in words.
#[inline(always)]
pub(super) fn add_lanes<V: Lanes, const N: usize>(sum: &Wide<V, N>) -> [u64; 9] {
    let mut columns = [0u128; 9];
    for (i, limb) in sum.as_flattened().iter().enumerate() {
        for (half, offset) in [(limb.low_bits(32), 0), (limb.right(32), 32)] {
            let bit = i * V::BITS as usize + offset;
            columns[bit / 64] += u128::from(half.add_lanes()) << (bit % 64);
        }
    }
    let mut pending = 0;
    columns.map(|column| {
        pending = (pending >> 64) + column;
        pending as u64
    })
}
