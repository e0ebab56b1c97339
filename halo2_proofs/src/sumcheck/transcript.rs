//! The transcripts that proofs are written to and read from.
//!
//! Halo2's traits are for its own curves alone. So these stand above them: every transcript of Halo2's
//! is one of ours, and [`ProofWriter`] and [`ProofReader`] are on any curve.

mod encoding;
mod sponge;

use std::io;
use std::marker::PhantomData;

use ff::{Field, FromUniformBytes, PrimeField};
use upstream::transcript::{self as halo2, EncodedChallenge};

use super::Curve;
use crate::arithmetic::CurveAffine;
use crate::codec::Hash;
use crate::error::Error;

pub(super) use encoding::encoded_len;
pub use encoding::{ProofReader, ProofWriter};
pub(super) use sponge::Sponge;

/// What prover and verifier both do. `Family` only keeps the implementations apart.
pub trait Transcript<C: Curve, Family> {
    /// Hashes a scalar that both sides know.
    fn absorb(&mut self, scalar: C::Scalar) -> io::Result<()>;
    /// Draws a challenge.
    fn squeeze(&mut self) -> C::Scalar;
}

/// A [`ProofWriter`], or any of Halo2's writers, such as `Blake2bWrite`. The compiler infers `Family`.
pub trait TranscriptWrite<C: Curve, Family>: Transcript<C, Family> {
    #[doc(hidden)]
    fn put_point(&mut self, point: C) -> io::Result<()>;
    #[doc(hidden)]
    fn put_scalar(&mut self, scalar: C::Scalar) -> io::Result<()>;
}

/// A [`ProofReader`], or any of Halo2's readers, such as `Blake2bRead`. The compiler infers `Family`.
pub trait TranscriptRead<C: Curve, Family>: Transcript<C, Family> {
    #[doc(hidden)]
    fn take_point(&mut self) -> io::Result<C>;
    #[doc(hidden)]
    fn take_scalar(&mut self) -> io::Result<C::Scalar>;
    /// Fails if it knows of elements after the proof's end.
    #[doc(hidden)]
    fn check_end(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The family of [`ProofWriter`] and [`ProofReader`].
#[derive(Debug)]
pub enum Ours {}

/// The family of Halo2's transcripts whose challenges are E.
#[derive(Debug)]
pub struct Halo2<E>(PhantomData<E>);

impl<C, E, T> Transcript<C, Halo2<E>> for T
where
    C: CurveAffine<ScalarExt: FromUniformBytes<64>>,
    E: EncodedChallenge<C>,
    T: halo2::Transcript<C, E>,
{
    fn absorb(&mut self, scalar: C::Scalar) -> io::Result<()> {
        self.common_scalar(scalar)
    }

    fn squeeze(&mut self) -> C::Scalar {
        self.squeeze_challenge().get_scalar()
    }
}

impl<C, E, T> TranscriptWrite<C, Halo2<E>> for T
where
    C: CurveAffine<ScalarExt: FromUniformBytes<64>>,
    E: EncodedChallenge<C>,
    T: halo2::TranscriptWrite<C, E>,
{
    fn put_point(&mut self, point: C) -> io::Result<()> {
        self.write_point(point)
    }

    fn put_scalar(&mut self, scalar: C::Scalar) -> io::Result<()> {
        self.write_scalar(scalar)
    }
}

impl<C, E, T> TranscriptRead<C, Halo2<E>> for T
where
    C: CurveAffine<ScalarExt: FromUniformBytes<64>>,
    E: EncodedChallenge<C>,
    T: halo2::TranscriptRead<C, E>,
{
    fn take_point(&mut self) -> io::Result<C> {
        self.read_point()
    }

    fn take_scalar(&mut self) -> io::Result<C::Scalar> {
        self.read_scalar()
    }
}

/// A challenge. Zero would switch a check off, and a sound hash never gives it.
pub(super) fn draw<C: Curve, Family>(
    transcript: &mut (impl Transcript<C, Family> + ?Sized),
) -> Result<C::Scalar, Error> {
    let challenge = transcript.squeeze();
    match challenge.is_zero_vartime() {
        true => Err(halo2_zkfft::Error::ZeroChallenge.into()),
        false => Ok(challenge),
    }
}

/// A digest as two scalars, which lose nothing of it.
pub(super) fn as_scalars<F: PrimeField>(digest: &Hash) -> [F; 2] {
    let halves = digest.as_chunks().0;
    [0, 1].map(|i| F::from_u128(u128::from_le_bytes(halves[i])))
}
