//! Reduction by an estimate of the quotient, which the top limb gives.
//!
//! That needs a long divisor. So it divides by the *unit* `U = p·2^s`, for the least s that makes it
//! exceed `2^253`. The modulus of every curve's coordinates is its own unit.

use super::constant;
use crate::lanes::Lanes;
use crate::limbs::{self, Wide};
use crate::{Modulus, bounds, words};

/// The unit exceeds 2 to this power.
const UNIT_BITS: u64 = 253;
/// [`Reducer::estimate`] keeps as many bits of its argument as leave these many of the unit.
const KEPT_BITS: u64 = 20;
/// The bits after the point in its quotient.
const FRACTION_BITS: u64 = 48;
/// `2^−10`. The lower limbs are worth at most `2^242 < 2^−11·U`, and the roundings `2^−17·U`.
const MARGIN: u64 = 1 << (FRACTION_BITS - 10);

#[derive(Debug)]
pub(super) struct Reducer<V, const N: usize> {
    unit: [V; N],
    unit_is_modulus: bool,
    /// Whether the unit has no bits from 126 up to its last limb.
    has_gap: bool,
    /// How many bits of the top limb an estimate drops.
    dropped_bits: u64,
    /// What the rest is multiplied by, to give the quotient and [`FRACTION_BITS`] more.
    reciprocal: V,
    /// `⌊2^(253 + FACTOR_BITS) / U⌋`.
    long_reciprocal: V,
    /// A multiple of U, less a multiple of R. It is between U and `2·U`.
    long_offset: [V; N],
}

impl<V: Lanes, const N: usize> Reducer<V, N> {
    /// The first bit of the top limb.
    const TOP: u64 = (N as u64 - 1) * V::BITS;
    /// A combination is below 2 to this power in size: `2^284` or `2^304`.
    const LONG_BITS: u64 = UNIT_BITS + V::FACTOR_BITS - 1;
    /// 24 or 45, which leaves `R/2` for each value.
    pub(super) const COMBINATION_BITS: u64 = Self::LONG_BITS + 1 - N as u64 * V::BITS;
    /// The limbs that hold the low 126 bits.
    pub(super) const BELOW_GAP: usize = 126u64.div_ceil(V::BITS) as usize;

    pub(super) fn new(lanes: V, modulus: &Modulus) -> Self {
        let mut unit = modulus.words();
        while words::bit_length(unit) <= UNIT_BITS as usize {
            unit = words::add(unit, unit);
        }
        let divide_power = |bits: u64| words::divide_shifted([1, 0, 0, 0], bits as usize, unit);
        let first_kept_bit = words::bit_length(unit) as u64 - KEPT_BITS;
        let (reciprocal, _) = divide_power(first_kept_bit + FRACTION_BITS);
        let (long_reciprocal, _) = divide_power(UNIT_BITS + V::FACTOR_BITS);
        let (_, excess) = divide_power(Self::LONG_BITS);
        let (shortfall, _) = words::subtract(unit, excess);
        Self {
            unit: constant(lanes, unit),
            unit_is_modulus: unit == modulus.words(),
            has_gap: modulus.is_like_pasta(),
            dropped_bits: first_kept_bit - Self::TOP,
            reciprocal: lanes.splat(reciprocal[0]),
            long_reciprocal: lanes.splat(long_reciprocal[0]),
            long_offset: limbs::add(constant(lanes, shortfall), constant(lanes, unit)),
        }
    }

    #[inline(always)]
    pub(super) fn unit(&self) -> [V; N] {
        self.unit
    }

    #[inline(always)]
    pub(super) fn unit_is_modulus(&self) -> bool {
        self.unit_is_modulus
    }

    /// Whether to skip this limb of the unit, which is then zero. With narrow limbs the branch costs more
    /// than it saves: beyond it, the compiler forgets that the factors are short.
    #[inline(always)]
    fn skips(&self, limb: usize) -> bool {
        !V::IS_NARROW && (Self::BELOW_GAP..N - 1).contains(&limb) && self.has_gap
    }

    /// A residue between `−U/512` and U, tight but for the sign of its last limb. So it is the least
    /// one nearly always, and always for 0.
    ///
    /// Needs `|a| < 1000·U`, with limbs below `2^62` in size and the last but one below `2^(BITS + 10)`.
    #[inline(always)]
    pub(super) fn estimate(&self, a: [V; N]) -> [V; N] {
        // With the margin, the quotient is never too small.
        self.subtract_multiple(a, MARGIN)
    }

    /// A tight residue below `U + U/512`. It needs what [`estimate`](Self::estimate) does.
    #[inline(always)]
    pub(super) fn estimate_from_above(&self, a: [V; N]) -> [V; N] {
        self.subtract_multiple(a, MARGIN.wrapping_neg())
    }

    /// Subtracts `⌊a/U + margin⌋·U`, or about that.
    #[inline(always)]
    fn subtract_multiple(&self, mut a: [V; N], margin: u64) -> [V; N] {
        debug_assert!(bounds::are_within(&a, 62));
        debug_assert!(bounds::are_within(&a[N - 2..N - 1], V::BITS + 10));
        let top = a[N - 1].right_signed(self.dropped_bits);
        debug_assert!(bounds::are_within(&[top], KEPT_BITS + 10));
        let quotient = top.times(self.reciprocal) + top.splat(margin);
        let quotient = quotient.right_signed(FRACTION_BITS).pinned();
        unrolled!(
            j < N,
            if !self.skips(j) {
                a[j] = a[j] - quotient.times(self.unit[j]);
            }
        );
        limbs::carry(a)
    }

    /// A tight residue below `5·U`. Needs `N + 1` limbs below `2^60` in size, whose value is below
    /// `2^COMBINATION_BITS·R/3` in size.
    #[inline(always)]
    pub(super) fn shorten(&self, [mut low, high]: Wide<V, N>) -> [V; N] {
        debug_assert!(bounds::are_within(&low, 60));
        low[N - 1] = low[N - 1] + low[N - 2].right_signed(V::BITS);
        low[N - 2] = low[N - 2].limb();

        // The quotient is that of the value plus 2^LONG_BITS, which is unsigned. The offset adds
        // the next multiple of U but one instead, and so covers the limbs that were left out.
        let top = high[0].left(Self::TOP + V::BITS - UNIT_BITS)
            + low[N - 1].right_signed(UNIT_BITS - Self::TOP)
            + high[0].splat(1 << (Self::LONG_BITS - UNIT_BITS));
        debug_assert!(bounds::are_below(&[top], V::FACTOR_BITS));
        let quotient = top.high_product(self.long_reciprocal);
        let mut multiple = [[top.splat(0); N]; 2];
        unrolled!(
            j < N,
            if !self.skips(j) {
                let limbs = &mut multiple.as_flattened_mut()[j..];
                limbs::add_limb_product(limbs, quotient, self.unit[j]);
            }
        );

        // The result is below R, so whatever is a multiple of R can be dropped.
        let mut result = limbs::carry(limbs::sub(limbs::add(low, self.long_offset), multiple[0]));
        result[N - 1] = result[N - 1].limb();
        result
    }
}
