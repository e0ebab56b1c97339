//! What both kinds of generators do: `C = ⟨values, points⟩ + blind·blinding_base`.

use ff::Field;
use group::Curve;
use halo2_arith::{CurveAffine, Weierstrass, msm_vartime, parallel};
use rand_core::CryptoRng;
use subtle::ConditionallySelectable;

use crate::error::{check_generators, check_limit};
use crate::{Commitment, Error, Opening};

pub(crate) struct Pedersen<'a, C> {
    /// Never empty.
    pub(crate) points: &'a [C],
    pub(crate) blinding_base: C,
}

impl<C: Weierstrass> Pedersen<'_, C> {
    pub(crate) fn commit_vartime(
        &self,
        opening: &Opening<C::Scalar>,
    ) -> Result<Commitment<C>, Error> {
        let values = opening.values();
        check_generators(values.len(), self.points.len())?;
        let terms = values.iter().copied().zip(self.points.iter().copied());
        let sum = msm_vartime(terms.chain([(opening.blind(), self.blinding_base)]));
        Ok(Commitment::from_point(sum.to_affine()))
    }
}

/// These need a curve whose own operations hide their timing.
impl<C: CurveAffine> Pedersen<'_, C> {
    pub(crate) fn commit(&self, opening: &Opening<C::Scalar>) -> Result<Commitment<C>, Error> {
        let values = opening.values();
        check_generators(values.len(), self.points.len())?;
        // Curve addition takes a shortcut at the identity, so a zero is multiplied and added as a
        // one, and that sum is then dropped.
        let products = parallel::tabulate(values.len(), |i| {
            let is_zero = values[i].is_zero();
            let factor = C::Scalar::conditional_select(&values[i], &C::Scalar::ONE, is_zero);
            (self.points[i] * factor, is_zero)
        });
        let mut sum = self.blinding_base * opening.blind();
        for (product, is_zero) in products {
            sum.conditional_assign(&(sum + product), !is_zero);
        }
        Ok(Commitment::from_point(sum.into()))
    }

    pub(crate) fn rerandomize(
        &self,
        commitment: &mut Commitment<C>,
        opening: &mut Opening<C::Scalar>,
        mut rng: impl CryptoRng,
    ) {
        let addend = C::Scalar::random(&mut rng);
        opening.add_to_blind(addend);
        *commitment = commitment.shifted(self.blinding_base * addend);
    }

    pub(crate) fn update(
        &self,
        commitment: &mut Commitment<C>,
        opening: &mut Opening<C::Scalar>,
        index: usize,
        value: C::Scalar,
        rng: impl CryptoRng,
    ) -> Result<(), Error> {
        check_limit("the index", index, self.points.len() - 1)?;
        let change = value - opening.replace(index, value);
        *commitment = commitment.shifted(self.points[index] * change);
        // Under the old blind, the two commitments would differ by a guessable multiple of a point.
        self.rerandomize(commitment, opening, rng);
        Ok(())
    }
}
