//! The argument on its own: one commitment holds a public linear map of another.

mod witness;

use ff::Field;
use halo2_arith::CurveAffine;
use halo2_arith::poly::{add_scaled, evaluate};
use rand_core::CryptoRng;

use crate::argument::{Argument, Map, Reading, Weights, Witness};
use crate::channel::{ProverChannel, VerifierChannel};
use crate::coefficient_generators::domain;
use crate::error::{check_generators, check_length, check_limit};
use crate::{
    CoefficientGenerators, Commitment, Error, Generators, MAX_K, Opening, Pair, Proof, Transcript,
};

/// A public linear map `B` from n coefficients to m values, and the generators of both.
///
/// A proof for a [`Pair`] of commitments `(A, C)` shows, in zero knowledge, that the prover knows
/// `a`, `r` and `t` with
///
/// ```text
/// A = ⟨a, g⟩ + r·W        C = ⟨B·a, u⟩ + t·H
/// ```
///
/// Every constructor takes `u` from the first m of `values`, and checks them as
/// [`Generators::import`] does. If an imported `H` is not `W`, then `A` may also hold a multiple of
/// `H`, and `C` one of `W`. Clones are cheap. The [notes](crate::notes) give the protocol.
#[derive(Clone, Debug)]
pub struct Relation<C: CurveAffine>(pub(crate) Argument<C>);

impl<C: CurveAffine> Relation<C> {
    /// The FFT: `v[l] = a(ω^l)` for all `l < n`, where n is the number of `coefficients`.
    /// A proof has `2·log n + 3` elements.
    pub fn fft(
        coefficients: &CoefficientGenerators<C>,
        values: &Generators<C>,
    ) -> Result<Self, Error> {
        let map = Map::rows(coefficients, 0..coefficients.points().len())?;
        Self::new(coefficients, values, map)
    }

    /// Evaluation on a coset: `v[l] = a(shift·ω^l)` for all `l < m = 2^k`, where ω has order m.
    ///
    /// With `m > n` this is a Reed–Solomon encoding. With `m < n` a proof has one more element
    /// than an FFT's.
    pub fn coset(
        coefficients: &CoefficientGenerators<C>,
        values: &Generators<C>,
        shift: C::Scalar,
        k: u32,
    ) -> Result<Self, Error> {
        // Before the domain is built, which takes seconds near the limit.
        check_limit("k", k as usize, MAX_K as usize)?;
        check_generators(1 << k, values.points().len())?;
        let map = Map::coset(coefficients.points().len(), domain(k)?, shift)?;
        Self::new(coefficients, values, map)
    }

    /// Any matrix, of any rank: `v[l] = ⟨rows[l], a⟩`. It has at most `2^`[`MAX_K`] entries.
    ///
    /// The rows' length n need not be a power of two; `g` is the first n of `coefficients`. A proof
    /// has `2·⌈log n⌉ + 4` elements, and both sides take `O(m·n)` field operations.
    ///
    /// ```
    /// # use halo2_zkfft::pasta::{EqAffine, Fp};
    /// # use halo2_zkfft::{CoefficientGenerators, Generators, Relation};
    /// let g = CoefficientGenerators::<EqAffine>::new(2)?;
    /// let u = Generators::new("totals", 2)?;
    /// let rows = [[1, 1, 1], [1, 2, 3]].map(|row| row.map(Fp::from));
    /// let relation = Relation::matrix(&g, &u, &rows)?;
    /// assert_eq!(relation.apply(&[5, 0, 1].map(Fp::from))?, [6, 8].map(Fp::from));
    /// # Ok::<(), halo2_zkfft::Error>(())
    /// ```
    pub fn matrix(
        coefficients: &CoefficientGenerators<C>,
        values: &Generators<C>,
        rows: &[impl AsRef<[C::Scalar]>],
    ) -> Result<Self, Error> {
        let map = Map::matrix(rows, coefficients.points().len())?;
        Self::new(coefficients, values, map)
    }

    fn new(
        g: &CoefficientGenerators<C>,
        u: &Generators<C>,
        map: Map<C::Scalar>,
    ) -> Result<Self, Error> {
        Ok(Self(Argument::new("relation", g, u, map)?.with_own_cache()))
    }

    /// The values `B·a` that belong to these n coefficients.
    pub fn apply(&self, coefficients: &[C::Scalar]) -> Result<Vec<C::Scalar>, Error> {
        check_length("coefficients", self.0.len(), coefficients.len())?;
        Ok(self.0.map.apply(coefficients))
    }

    /// Proves the relation for every pair of `statement`, with one proof whose size does not
    /// depend on their number. `witness` opens them in the same order, with exactly n
    /// coefficients and m values each.
    ///
    /// A witness that does not fit is refused with its cause, and `transcript` is then spoilt.
    /// The running time depends on the witness.
    ///
    /// The masks are hashed from `rng`, the statement, the witness and the transcript's challenges.
    /// The [notes](crate::notes#randomness) say what that saves if `rng` fails.
    pub fn prove(
        &self,
        transcript: &mut impl Transcript<C>,
        statement: &[Pair<Commitment<C>>],
        witness: &[Pair<&Opening<C::Scalar>>],
        mut rng: impl CryptoRng,
    ) -> Result<Proof<C>, Error> {
        witness::check_lengths(&self.0, statement, witness)?;
        let witnesses = witness.iter().map(|pair| Witness {
            coefficients: pair.coefficients.values(),
            coefficients_blind: pair.coefficients.blind(),
            values_blind: pair.values.blind(),
        });
        let mut witnesses: Vec<_> = witnesses.collect();

        Proof::record(transcript, |channel| {
            let weights = match self.hides_an_evaluation() {
                true => self.send_evaluation(channel, statement, &mut witnesses, &mut rng)?,
                false => self.0.weigh(channel, statement, None)?,
            };
            witness::check(&self.0, &weights, statement, witness)?;
            self.0.prove(channel, &weights, &witnesses, &mut rng)?;
            // The verifier draws this too, and the two transcripts must stay in step.
            channel.challenge();
            Ok(())
        })
    }

    /// Checks `proof` against `statement`, with one MSM.
    pub fn verify(
        &self,
        transcript: &mut impl Transcript<C>,
        statement: &[Pair<Commitment<C>>],
        proof: &Proof<C>,
    ) -> Result<(), Error> {
        let (reading, _) = self.read(transcript, statement, proof)?;
        match reading.equation().holds() {
            true => Ok(()),
            false => Err(Error::InvalidProof),
        }
    }

    /// Also returns a challenge drawn after the proof's last byte, for a batch to weigh it by.
    pub(crate) fn read(
        &self,
        transcript: &mut impl Transcript<C>,
        statement: &[Pair<Commitment<C>>],
        proof: &Proof<C>,
    ) -> Result<(Reading<C>, C::Scalar), Error> {
        let (hidden, (points, scalars)) = (self.hides_an_evaluation(), self.0.proof_shape());
        let mut channel = proof.replay(transcript, (points + usize::from(hidden), scalars))?;
        let (weights, evaluation) = match hidden {
            true => (self.0).weigh_hidden(&mut channel, statement, |channel, _, _| {
                Ok(channel.receive_point()?)
            })?,
            false => (self.0.weigh(&mut channel, statement, None)?, C::identity()),
        };
        let mut p = self.0.combine(&weights, statement, None);
        p.add_term(weights.eta, evaluation);
        Ok((self.0.read(&mut channel, weights, p)?, channel.challenge()))
    }

    /// Without one more evaluation, `C` could hold a multiple of `g` that `B` sends to zero.
    fn hides_an_evaluation(&self) -> bool {
        !self.0.map.is_injective()
    }

    /// Sends `E = a(z)·U + ε·W`, and adds its share of `P`'s blind to the first witness's.
    fn send_evaluation(
        &self,
        channel: &mut impl ProverChannel<C>,
        statement: &[Pair<Commitment<C>>],
        witnesses: &mut [Witness<'_, C::Scalar>],
        rng: &mut impl CryptoRng,
    ) -> Result<Weights<C::Scalar>, Error> {
        let g = &self.0.g;
        let mut blind = C::Scalar::ZERO;
        let (weights, _) = (self.0).weigh_hidden(channel, statement, |channel, weights, z| {
            let mut a = Vec::new();
            let mut blinds = [C::Scalar::ZERO; 2];
            for (witness, &weight) in witnesses.iter().zip(weights) {
                add_scaled(&mut a, weight, witness.coefficients);
                blinds[0] += weight * witness.coefficients_blind;
                blinds[1] += weight * witness.values_blind;
            }
            blind = C::Scalar::random(&mut self.0.hedge("evaluation", rng, &[z], &a, &blinds));
            let evaluation = g.evaluation_base() * evaluate(&a, z);
            let point = (evaluation + g.blinding_base() * blind).into();
            channel.send_point(point)?;
            Ok(point)
        })?;
        witnesses[0].coefficients_blind += weights.eta * blind;
        Ok(weights)
    }
}
