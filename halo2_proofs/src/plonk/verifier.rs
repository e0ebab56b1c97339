//! The verifier. It is kept plain: it reads the proof in order and evaluates each constraint as
//! written, at one point.

use std::collections::BTreeMap;
use std::io;

use ff::Field;
use halo2_arith::poly::powers;

use super::protocol::PolyId;
use super::{Error, VerificationStrategy, VerifyingKey, instances};
use crate::arithmetic::{CurveAffine, VartimeField};
use crate::frontend::expression::{Challenges, Poly, Query};
use crate::poly::commitment::{MSM, Params};
use crate::poly::multiopen::{self, LastClaim, VerifierQuery};
use crate::poly::squeeze;
use crate::transcript::{EncodedChallenge, Transcript, TranscriptRead};

/// Checks a proof for one or more circuits, given each one's instance columns.
///
/// Bytes after the proof are left unread. A key with committed columns is refused.
pub fn verify_proof<
    'params,
    C: CurveAffine,
    E: EncodedChallenge<C>,
    T: TranscriptRead<C, E>,
    V: VerificationStrategy<'params, C>,
>(
    params: &'params Params<C>,
    vk: &VerifyingKey<C>,
    strategy: V,
    instances: &[&[&[C::Scalar]]],
    transcript: &mut T,
) -> Result<V::Output, Error> {
    vk.check_plain()?;
    let claims = Claims::read(params, vk, instances, transcript)?;
    strategy.process(|msm| {
        let last = claims.reduce(params, vk, transcript, msm)?;
        last.verify(params, transcript).map_err(|_| Error::Opening)
    })
}

/// The commitments and evaluations that a proof states before it opens them.
pub(crate) struct Claims<C: CurveAffine> {
    circuits: usize,
    pub(crate) commitments: BTreeMap<PolyId, C>,
    quotient_pieces: Vec<C>,
    pub(crate) x: C::Scalar,
    pub(crate) evaluations: BTreeMap<(PolyId, i32), C::Scalar>,
}

impl<C: CurveAffine> Claims<C> {
    pub(crate) fn read<E: EncodedChallenge<C>, T: TranscriptRead<C, E>>(
        params: &Params<C>,
        vk: &VerifyingKey<C>,
        instances: &[&[&[C::Scalar]]],
        transcript: &mut T,
    ) -> Result<Self, Error> {
        vk.check_params(params)?;
        vk.check_instances(instances)?;
        Self::read_for(vk, &instances::commit(params, instances), transcript)
    }

    /// As [`read`](Self::read), given the commitments to instances that have been checked.
    pub(crate) fn read_for<E: EncodedChallenge<C>, T: TranscriptRead<C, E>>(
        vk: &VerifyingKey<C>,
        instances: &[Vec<C>],
        transcript: &mut T,
    ) -> Result<Self, Error> {
        let (protocol, circuits) = (&vk.protocol, instances.len());
        let mut commitments = absorb_statement(vk, instances, transcript)?;
        commitments.extend(vk.commitments.iter().map(|(poly, c)| (poly.of(0), *c)));
        let mut read = |transcript: &mut T, ids: Vec<PolyId>| -> io::Result<()> {
            for id in ids {
                commitments.insert(id, transcript.read_point()?);
            }
            Ok(())
        };

        read(transcript, protocol.advice(circuits))?;
        let theta = squeeze(transcript);
        read(transcript, protocol.permuted(circuits))?;
        let (beta, gamma) = (squeeze(transcript), squeeze(transcript));
        read(transcript, protocol.products(circuits))?;
        read(transcript, vec![Poly::Mask.of(0)])?;
        let y = squeeze(transcript);
        let quotient_pieces = (1..protocol.degree).map(|_| transcript.read_point());
        let quotient_pieces = quotient_pieces.collect::<io::Result<_>>()?;
        let x = squeeze(transcript);
        let evaluations = protocol.evaluations(circuits).into_iter();
        let evaluations = evaluations.map(|at| Ok((at, transcript.read_scalar()?)));

        let mut claims = Self {
            circuits,
            commitments,
            quotient_pieces,
            x,
            evaluations: evaluations.collect::<io::Result<_>>()?,
        };
        claims.derive_quotient(vk, &Challenges { theta, beta, gamma }, y)?;
        Ok(claims)
    }

    /// The proof does not state `h(x)`. It must open to `Σ y^…·constraint(x) / (x^n − 1)`.
    fn derive_quotient(
        &mut self,
        vk: &VerifyingKey<C>,
        challenges: &Challenges<C::Scalar>,
        y: C::Scalar,
    ) -> Result<(), Error> {
        let (x, n) = (self.x, 1usize << vk.k);
        let x_to_n = vk.nth_power(x);
        let vanishing_inverse = (x_to_n - C::Scalar::ONE).invert_vartime();
        let vanishing_inverse = vanishing_inverse.ok_or(Error::ConstraintSystemFailure)?;

        let unusable = (n - vk.protocol.usable_rows) as i32;
        let lagrange = vk.get_domain().l_i_range(x, x_to_n, -unusable..=0);
        let (tail, first_row) = lagrange.split_at(unusable as usize);
        let known = [
            (Poly::X, x),
            (Poly::FirstRow, first_row[0]),
            (Poly::LastRow, tail[0]),
            (
                Poly::UsableRows,
                C::Scalar::ONE - tail.iter().sum::<C::Scalar>(),
            ),
        ];
        (self.evaluations).extend(known.map(|(poly, value)| (poly.at(0).of(0), value)));

        let mut sum = C::Scalar::ZERO;
        for circuit in 0..self.circuits {
            let cell = |query: Query| self.evaluations[&query.of(circuit)];
            for gate in &vk.protocol.constraints {
                let selector = gate.selector.evaluate(challenges, cell);
                for constraint in &gate.constraints {
                    sum = sum * y + selector * constraint.evaluate(challenges, cell);
                }
            }
        }
        (self.evaluations).insert(Poly::Quotient.at(0).of(0), sum * vanishing_inverse);
        Ok(())
    }

    /// Reads how the claims that the commitments have these evaluations become one claim.
    pub(crate) fn reduce<'params, E: EncodedChallenge<C>>(
        &self,
        params: &'params Params<C>,
        vk: &VerifyingKey<C>,
        transcript: &mut impl TranscriptRead<C, E>,
        mut msm: MSM<'params, C>,
    ) -> Result<LastClaim<'params, C>, Error> {
        msm.equation.offer_cache(&vk.cache);
        let points = vk.rotations_of(self.x);
        let mut quotient = params.empty_msm();
        let x_to_n = vk.nth_power(self.x);
        for (piece, power) in self.quotient_pieces.iter().zip(powers(x_to_n)) {
            quotient.append_term(power, *piece);
        }
        let query = |(id, rotation): (PolyId, i32)| {
            let (point, value) = (points[&rotation], self.evaluations[&(id, rotation)]);
            match id.poly {
                Poly::Quotient => VerifierQuery::new_msm(&quotient, point, value),
                _ => VerifierQuery::new_commitment(&self.commitments[&id], point, value),
            }
        };
        let queries = vk.protocol.openings(self.circuits).into_iter().map(query);
        multiopen::read_reduction(transcript, &queries.collect::<Vec<_>>(), msm)
            .map_err(|_| Error::Opening)
    }
}

/// How both sides start: with the key, and each circuit's commitments to its instances.
pub(crate) fn absorb_statement<C: CurveAffine, E: EncodedChallenge<C>>(
    vk: &VerifyingKey<C>,
    instances: &[Vec<C>],
    transcript: &mut impl Transcript<C, E>,
) -> io::Result<BTreeMap<PolyId, C>> {
    transcript.common_scalar(vk.halo2_digest)?;
    let mut commitments = BTreeMap::new();
    for (circuit, columns) in instances.iter().enumerate() {
        for (index, &point) in columns.iter().enumerate() {
            transcript.common_point(point)?;
            commitments.insert(Poly::Instance(index).of(circuit), point);
        }
    }
    Ok(commitments)
}
