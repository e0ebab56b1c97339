//! The prover's rounds.

use ff::Field;
use halo2_arith::poly::add_scaled;
use halo2_arith::{CurveAffine, FixedBases, parallel};
use pasta_curves::arithmetic::CurveExt;
use rand_core::Rng;

use super::folded::{FoldedGenerators, Parity, fold_neighbours};
use super::{Argument, Weights};
use crate::Error;
use crate::channel::ProverChannel;
use crate::hedge::Hedge;
use crate::transcript::{draw, draw_with_inverse};

/// What the prover knows of one pair: `a`, `r` and `t`.
pub(crate) struct Witness<'a, F> {
    pub(crate) coefficients: &'a [F],
    pub(crate) coefficients_blind: F,
    pub(crate) values_blind: F,
}

/// An opening of the current `P` under the current `G`.
struct Folding<'a, C: CurveAffine> {
    generators: FoldedGenerators<'a, C>,
    cache: &'a FixedBases<C>,
    a: Vec<C::Scalar>,
    blinding_bases: Vec<C>,
    blinds: Vec<C::Scalar>,
}

impl<C: CurveAffine> Argument<C> {
    /// Proves knowledge of an opening of `P`. Each witness has n coefficients.
    pub(crate) fn prove(
        &self,
        channel: &mut impl ProverChannel<C>,
        weights: &Weights<C::Scalar>,
        witnesses: &[Witness<'_, C::Scalar>],
        rng: &mut impl Rng,
    ) -> Result<(), Error> {
        let mut folding = Folding::new(self, weights, witnesses);
        let challenges = [weights.xi, weights.eta, weights.z];
        let hedge = &mut self.hedge("rounds", rng, &challenges, &folding.a, &folding.blinds);
        while folding.a.len() > 1 {
            folding.round(channel, hedge)?;
        }
        folding.open(channel, hedge)
    }

    /// The source of the masks that hide this vector and its blinds.
    ///
    /// The challenges depend on the context and on every commitment. The vector is the weighted sum
    /// of all the witnesses, which is all that a proof is made from. Hashing each of them would cost
    /// more than adding it to the proof does.
    pub(crate) fn hedge(
        &self,
        purpose: &str,
        rng: &mut impl Rng,
        challenges: &[C::Scalar],
        vector: &[C::Scalar],
        blinds: &[C::Scalar],
    ) -> Hedge {
        let mut hedge = Hedge::new(purpose, rng);
        hedge.absorb_bytes(&self.digest);
        hedge.absorb(challenges);
        hedge.absorb_vectors_vartime(&[vector]);
        hedge.absorb(blinds);
        hedge
    }
}

impl<'a, C: CurveAffine> Folding<'a, C> {
    fn new(
        argument: &'a Argument<C>,
        weights: &Weights<C::Scalar>,
        witnesses: &[Witness<'_, C::Scalar>],
    ) -> Self {
        let blinding_bases = argument.blinding_bases();
        let mut a = vec![C::Scalar::ZERO; argument.len()];
        let mut blinds = vec![C::Scalar::ZERO; blinding_bases.len()];
        let h = blinds.len() - 1;
        for (witness, &weight) in witnesses.iter().zip(&weights.pairs) {
            add_scaled(&mut a, weight, witness.coefficients);
            blinds[0] += weight * witness.coefficients_blind;
            blinds[h] += weight * weights.xi * witness.values_blind;
        }
        Self {
            generators: FoldedGenerators::new(argument, weights),
            cache: &argument.cache,
            a,
            blinding_bases,
            blinds,
        }
    }

    /// Sends `L = ⟨a_even, G_odd⟩` and `R = ⟨a_odd, G_even⟩`, so that `P ← P + y·L + y⁻¹·R`.
    fn round(
        &mut self,
        channel: &mut impl ProverChannel<C>,
        hedge: &mut Hedge,
    ) -> Result<(), Error> {
        let half = |parity: Parity| parity.select(&self.a).copied().collect::<Vec<_>>();
        let (left_blind, right_blind) = (C::Scalar::random(hedge), C::Scalar::random(hedge));
        let (left, right) = parallel::join(
            || self.commit(Parity::Odd, &half(Parity::Even), &[left_blind]),
            || self.commit(Parity::Even, &half(Parity::Odd), &[right_blind]),
        );
        channel.send_point(left)?;
        channel.send_point(right)?;

        let (y, y_inverse) = draw_with_inverse(channel)?;
        hedge.absorb(&[y]);
        self.a = fold_neighbours(&self.a, y_inverse);
        self.blinds[0] += y * left_blind + y_inverse * right_blind;
        self.generators.fold(y, self.a.len());
        Ok(())
    }

    /// Schnorr's proof of the last coefficient and the blinds.
    fn open(self, channel: &mut impl ProverChannel<C>, hedge: &mut Hedge) -> Result<(), Error> {
        let secrets = self.a.iter().chain(&self.blinds);
        let masks: Vec<_> = secrets.clone().map(|_| C::Scalar::random(hedge)).collect();
        channel.send_point(self.commit(Parity::Even, &masks[..1], &masks[1..]))?;
        let x = draw(channel)?;
        for (secret, mask) in secrets.zip(&masks) {
            channel.send_scalar(x * secret + mask)?;
        }
        Ok(())
    }

    /// `Σ_i scalars[i]·G[2i + parity]` under the current `G`, blinded.
    fn commit(&self, parity: Parity, scalars: &[C::Scalar], blinds: &[C::Scalar]) -> C {
        let blinding = blinds.iter().zip(&self.blinding_bases);
        let mut terms = self.generators.terms(parity, scalars);
        terms.extend(blinding.map(|(&blind, &base)| (blind, base)));
        self.cache.msm_vartime(terms).to_affine_vartime()
    }
}
