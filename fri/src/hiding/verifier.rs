//! The verifier of hiding openings. The letters are those of the parent module.

use binary_fields::{BinaryField, Kernels};

use super::{Scheme, pad_challenge};
use crate::error::expect_count;
use crate::oracle::Cap;
use crate::quotient::LinearDivisor;
use crate::wire::{Kind, PROOF, Reader, header};
use crate::{Error, Proof, Transcript, verifier};

const COMMITMENT: Kind = Kind(*b"friH", "a hiding FRI commitment");

/// Fixes a polynomial, and shows nothing of it.
#[derive(Clone, Debug)]
pub struct Commitment<F: BinaryField> {
    pub(super) scheme: Scheme<F>,
    /// The commitment to B.
    pub(crate) blinded: crate::Commitment<F>,
}

impl<F: BinaryField> Commitment<F> {
    /// The encoding.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = header(&COMMITMENT, &self.scheme.fingerprint);
        bytes.extend(self.blinded.to_bytes());
        bytes
    }

    /// Reads a commitment. The scheme is what its proofs will be held to.
    pub fn from_bytes(scheme: &Scheme<F>, bytes: &[u8]) -> Result<Self, Error> {
        let reader = Reader::after_header(&COMMITMENT, "commitment", &scheme.fingerprint, bytes)?;
        let bounds = [scheme.sizes.blinded()];
        Ok(Self {
            scheme: scheme.clone(),
            blinded: crate::Commitment::from_bytes(scheme.parameters(), &bounds, reader.rest())?,
        })
    }

    /// Checks a proof from [`Scheme::deal`] or [`Committed::open`](super::Committed::open).
    ///
    /// All the values that pass under one commitment are those of one polynomial, which has at most
    /// the number of coefficients that the scheme was built for.
    pub fn verify_opening(
        &self,
        points: &[F],
        values: &[F],
        context: &[u8],
        proof: &Proof,
    ) -> Result<(), Error> {
        self.verify_in(points, values, &mut self.transcript(context), proof)
    }

    pub(crate) fn transcript(&self, context: &[u8]) -> crate::HashTranscript {
        self.scheme.transcript(context)
    }

    pub(crate) fn verify_in(
        &self,
        points: &[F],
        values: &[F],
        transcript: &mut dyn Transcript,
        proof: &Proof,
    ) -> Result<(), Error> {
        let parameters = self.scheme.parameters();
        self.admit_points(points)?;
        expect_count("values", points.len(), values.len())?;

        let mut reader = Reader::after_header(&PROOF, "proof", &self.scheme.fingerprint, &proof.0)?;
        let pad_cap = Cap::from_bytes(parameters, 2, reader.bytes(Cap::length(parameters))?)?;
        let pad_values: Vec<F> = reader.elements(points.len())?;
        let high_cap = Cap::from_bytes(parameters, 1, reader.bytes(Cap::length(parameters))?)?;

        self.blinded.absorb_opening(points, values, transcript);
        let c = pad_challenge(transcript, &pad_cap, &pad_values);

        let derive = |indices: &[usize], columns: Vec<Vec<F>>| {
            let [blinded, pad, mask, high] =
                <[_; 4]>::try_from(columns).expect("the oracles hold four polynomials");
            let xs = indices.iter().map(|&i| parameters.domain().point(i));
            let xs: Vec<F> = xs.collect();

            // low(G) = U + c·B − xⁿ·H
            let n = self.scheme.sizes.secret as u64;
            let mut low: Vec<F> = xs.iter().map(|x| x.pow_vartime(n)).collect();
            let kernels = Kernels::best();
            kernels.mul(&mut low, &high);
            kernels.add(&mut low, &pad);
            kernels.add_scaled(&mut low, &blinded, c);

            let sample_divisor = LinearDivisor::new(&xs, self.blinded.sample_point());
            let sample_quotient = sample_divisor.quotient(&blinded, self.blinded.samples[0]);
            let mut claims = vec![sample_quotient, pad, mask, high];
            for ((&z, &u), &v) in points.iter().zip(&pad_values).zip(values) {
                claims.push(LinearDivisor::new(&xs, z).quotient(&low, u + c * v));
            }
            claims
        };
        let caps = [&self.blinded.cap, &pad_cap, &high_cap];
        let bounds = self.scheme.degree_bounds(points.len())?;
        verifier::verify(
            parameters,
            &caps,
            &bounds,
            Box::new(derive),
            transcript,
            reader,
        )
    }

    /// Checks that one opening can have these points, and that they and ζ miss the domain.
    pub(super) fn admit_points(&self, points: &[F]) -> Result<(), Error> {
        self.scheme.degree_bounds(points.len())?;
        self.blinded.opened_points(points)?;
        Ok(())
    }
}
