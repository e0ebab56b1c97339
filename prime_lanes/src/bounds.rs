//! What debug builds assert of limbs. None of it is inlined, which would double those builds' time.

use crate::lanes::Lanes;
use crate::limbs;

/// Whether all the limbs are in `0..2^bits`.
#[inline(never)]
pub(crate) fn are_below<V: Lanes>(limbs: &[V], bits: u64) -> bool {
    limbs[0].enable(
        #[inline(always)]
        || are_raised_below(limbs, 0, bits),
    )
}

/// Whether all the signed limbs are in `−2^bits..2^bits`.
#[inline(never)]
pub(crate) fn are_within<V: Lanes>(limbs: &[V], bits: u64) -> bool {
    limbs[0].enable(
        #[inline(always)]
        || are_raised_below(limbs, 1 << bits, bits + 1),
    )
}

/// Whether `a < b` in every lane, for tight a and b.
#[inline(never)]
pub(crate) fn is_less<V: Lanes, const N: usize>(a: &[V; N], b: &[V; N]) -> bool {
    a[0].enable(
        #[inline(always)]
        || {
            let top = limbs::carry(limbs::sub(*a, *b))[N - 1];
            !(top ^ top.splat(u64::MAX)).any_is_negative()
        },
    )
}

#[inline(always)]
fn are_raised_below<V: Lanes>(limbs: &[V], raise: u64, bits: u64) -> bool {
    let zero = limbs[0].splat(0);
    let mut all = zero;
    for &limb in limbs {
        all = all | (limb + zero.splat(raise));
    }
    !(zero - all.right(bits)).any_is_negative()
}
