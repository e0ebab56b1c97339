//! Blinds a point by the steps that the circuit's chain checks: `δ = Σ_j ±2^j`.
//!
//! The number of choices of signs is very near a multiple of the group's order, so δ is within 2^−126 of uniform.

use ff::Field;
use halo2_arith::to_affine_vartime;
use rand_core::CryptoRng;
use subtle::{Choice, ConditionallySelectable};

use crate::curve::{Bases, TreeCurve, x};

pub(crate) struct Blinded<C: TreeCurve> {
    /// `Ĉ = C + δ·H`.
    pub(crate) point: C,
    /// δ.
    pub(crate) blind: C::Scalar,
    /// From `x(C + Δ)` to `x(Ĉ + Δ)`.
    pub(crate) chain: Vec<C::Coordinate>,
}

impl<C: TreeCurve> Blinded<C> {
    pub(crate) fn new(point: C, rng: &mut impl CryptoRng) -> Self {
        let bases = Bases::<C>::get();
        let mut signs = [0u8; 32];
        rng.fill_bytes(&mut signs);

        let (mut blind, mut power) = (C::Scalar::ZERO, C::Scalar::ONE);
        let mut sum = point.to_curve() + bases.offset;
        let mut sums = vec![sum];
        for (j, doubling) in bases.doublings.iter().enumerate() {
            let negative = Choice::from(signs[j / 8] >> (j % 8) & 1);
            sum += C::conditional_select(doubling, &-*doubling, negative);
            blind += C::Scalar::conditional_select(&power, &-power, negative);
            power = power.double();
            sums.push(sum);
        }
        sums.push(sum - bases.offset);
        let mut points = to_affine_vartime::<C>(&sums);
        Self {
            point: points.pop().expect("it was just pushed"),
            blind,
            chain: points.into_iter().map(x).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use group::Curve as _;

    use super::*;
    use crate::curve::slot;
    use crate::testing::{key, on_key_curves, rng};
    use crate::{KeyCurve, Vesta};

    const BLIND_BITS: usize = Vesta::BLIND_BITS;

    #[test]
    fn the_steps_add_up_to_the_blind() {
        fn check<C: KeyCurve>() {
            let point = key::<C>(0).public_key().0;
            let blinded = Blinded::new(point, &mut rng(1));
            let expected = Bases::<C>::get().blinding * blinded.blind + point;
            assert_eq!(blinded.point, expected.to_affine());
            assert_eq!(blinded.chain[0], slot(point));
            assert_eq!(blinded.chain[C::BLIND_BITS..], [slot(blinded.point)]);
        }
        on_key_curves!(check);
    }

    /// `(δ + 2^254 − 1)/2` spells out the signs.
    #[test]
    fn every_sign_varies_on_its_own() {
        use ff::PrimeField;
        use pasta_curves::Fp;

        let point = key::<Vesta>(0).public_key().0;
        let all_positive = Fp::from(2).pow([BLIND_BITS as u64]) - Fp::ONE;
        let samples = (0..64).map(|seed| Blinded::new(point, &mut rng(seed)).blind);
        let samples: Vec<_> = samples
            .map(|d| ((d + all_positive) * Fp::TWO_INV).to_repr())
            .collect();
        let history = |j: usize| {
            samples
                .iter()
                .fold(0, |h, s| h << 1 | u64::from(s[j / 8] >> (j % 8) & 1))
        };
        let mut histories: std::collections::BTreeSet<u64> = (0..BLIND_BITS).map(history).collect();
        histories.extend([0, u64::MAX]);
        assert_eq!(histories.len(), BLIND_BITS + 2);
    }
}
