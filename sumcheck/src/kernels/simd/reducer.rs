//! Reduction of limbs modulo `p = 2^254 + c`. R is `2^(N·BITS)`.

use super::lanes::Lanes;
use super::limbs::{self, Wide};
use crate::pasta::{self, Modulus};

pub(super) struct Reducer<V, const N: usize> {
    /// In its first [`Self::C_LIMBS`] limbs.
    c: [V; N],
    /// `−1/p mod 2^BITS`.
    inverse: V,
    /// `p + c·2^QUOTIENT_BITS`.
    offset: [V; N],
}

impl<V: Lanes, const N: usize> Reducer<V, N> {
    const C_LIMBS: usize = 126u64.div_ceil(V::BITS) as usize;
    /// A combination of numbers below `R/2`, over `2^254`, is below 2 to this power in size.
    const QUOTIENT_BITS: u64 = V::COMBINATION_BITS + V::SPARE_BITS + 1;

    #[inline(always)]
    pub(super) fn new(lanes: V, modulus: Modulus) -> Self {
        let p @ [c0, c1, ..] = modulus.words();
        let offset = pasta::add(p, pasta::multiply(&[c0, c1], &[1 << Self::QUOTIENT_BITS]));
        Self {
            c: limbs::splat(lanes, &limbs::split::<V, N>([c0, c1, 0, 0])),
            // p is 1 modulo 2^32, so p·(p − 2) = (p − 1)² − 1 is −1 modulo 2^64.
            inverse: lanes.splat(c0 - 2).limb(),
            offset: limbs::splat(lanes, &limbs::split::<V, N>(offset)),
        }
    }

    /// Adds the multiple of p that clears limb 0, and moves that limb's carry up.
    #[inline(always)]
    pub(super) fn clear_limb(&self, x: &mut [V]) {
        let zero = x[0].splat(0);
        // In up to 32 bits, p is 1.
        let (factor, first) = match V::BITS <= 32 {
            true => ((zero - x[0]).limb(), 1),
            false => (zero.add_low(x[0], self.inverse), 0),
        };
        if first == 1 {
            x[0] = x[0] + factor;
        }
        for j in first..Self::C_LIMBS {
            x[j] = x[j].add_low(factor, self.c[j]);
            x[j + 1] = x[j + 1].add_high(factor, self.c[j]);
        }
        x[N - 1] = x[N - 1] + factor.left(V::TOP_BIT).limb();
        x[N] = x[N] + factor.right(V::BITS - V::TOP_BIT);
        x[1] = x[1] + x[0].right(V::BITS);
    }

    /// A tight residue of `x/R` below `x/R + p`, where x is one product.
    #[inline(always)]
    pub(super) fn montgomery(&self, mut x: Wide<V, N>) -> [V; N] {
        unrolled!(i < N, self.clear_limb(&mut x.as_flattened_mut()[i..]));
        limbs::carry_unsigned(&mut x[1]);
        x[1]
    }

    /// `x − q·p`, tight, for `|q| < 2^10`.
    #[inline(always)]
    fn subtract_multiple(&self, mut x: [V; N], q: V) -> [V; N] {
        for (x, &c) in x.iter_mut().zip(&self.c[..Self::C_LIMBS]) {
            *x = *x - q.times_limb(c);
        }
        x[N - 1] = x[N - 1] - q.left(V::TOP_BIT);
        limbs::carry(x)
    }

    /// A tight residue in `0..2^256` of the sum or difference of two tight numbers below `R/2`.
    #[inline(always)]
    pub(super) fn fold(&self, x: [V; N]) -> [V; N] {
        let top = x[N - 1];
        self.subtract_multiple(x, top.right_signed(V::TOP_BIT) - top.splat(1))
    }

    /// The same of a combination of such numbers, in `N + 1` limbs.
    #[inline(always)]
    pub(super) fn fold_long(&self, [low, high]: Wide<V, N>) -> [V; N] {
        let mut low = limbs::carry(low);
        let top = low[N - 1];
        low[N - 1] = top.low_bits(V::TOP_BIT);
        let quotient = high[0].left(V::BITS - V::TOP_BIT) + top.right_signed(V::TOP_BIT);
        // It is raised to be unsigned, which the offset makes up for.
        let quotient = quotient + top.splat(1 << Self::QUOTIENT_BITS);
        let mut multiple = [top.splat(0); N];
        for j in 0..Self::C_LIMBS {
            multiple[j] = multiple[j].add_low(quotient, self.c[j]);
            multiple[j + 1] = multiple[j + 1].add_high(quotient, self.c[j]);
        }
        limbs::carry(limbs::sub(limbs::add(low, self.offset), multiple))
    }

    /// The tight residue in `0..p` of an x below `1000·p`, whose limbs are unsigned, below `2^62`, and
    /// carry less than `2^11` into the last.
    #[inline(always)]
    pub(super) fn canonical(&self, x: [V; N]) -> [V; N] {
        // This quotient is never too small, and is too large only for a residue close to p.
        let top = x[N - 1];
        let x = self.subtract_multiple(x, (top + top.splat(1 << 11)).right(V::TOP_BIT));
        match x[N - 1].any_is_negative() {
            true => self.subtract_multiple(x, x[N - 1].right_signed(63)),
            false => x,
        }
    }
}
