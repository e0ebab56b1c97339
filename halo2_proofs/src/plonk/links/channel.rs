//! Lets the link speak on Halo2's transcript.

use std::io;

use ff::Field;
use halo2_zkfft::link::{ProverChannel, VerifierChannel};

use crate::arithmetic::CurveAffine;
use crate::transcript::{EncodedChallenge, Transcript, TranscriptRead, TranscriptWrite};

/// Keeps the challenges that it draws.
pub(crate) struct Channel<'a, T, E>(&'a mut T, pub(crate) Vec<E>);

impl<'a, T, E> Channel<'a, T, E> {
    pub(crate) fn new(transcript: &'a mut T) -> Self {
        Self(transcript, Vec::new())
    }
}

impl<C, E, T> halo2_zkfft::Transcript<C> for Channel<'_, T, E>
where
    C: CurveAffine,
    E: EncodedChallenge<C>,
    T: Transcript<C, E>,
{
    /// Halo2's transcripts refuse the identity, which is the unblinded commitment to zeros.
    fn absorb_point(&mut self, point: C) -> io::Result<()> {
        match point.is_identity().into() {
            true => self.0.common_scalar(C::Scalar::ZERO),
            false => self.0.common_point(point),
        }
    }

    fn absorb_scalar(&mut self, scalar: C::Scalar) -> io::Result<()> {
        self.0.common_scalar(scalar)
    }

    fn challenge(&mut self) -> C::Scalar {
        let challenge = self.0.squeeze_challenge();
        let scalar = challenge.get_scalar();
        self.1.push(challenge);
        scalar
    }
}

impl<C, E, T> ProverChannel<C> for Channel<'_, T, E>
where
    C: CurveAffine,
    E: EncodedChallenge<C>,
    T: TranscriptWrite<C, E>,
{
    fn send_point(&mut self, point: C) -> io::Result<()> {
        self.0.write_point(point)
    }

    fn send_scalar(&mut self, scalar: C::Scalar) -> io::Result<()> {
        self.0.write_scalar(scalar)
    }
}

impl<C, E, T> VerifierChannel<C> for Channel<'_, T, E>
where
    C: CurveAffine,
    E: EncodedChallenge<C>,
    T: TranscriptRead<C, E>,
{
    fn receive_point(&mut self) -> io::Result<C> {
        self.0.read_point()
    }

    fn receive_scalar(&mut self) -> io::Result<C::Scalar> {
        self.0.read_scalar()
    }
}
