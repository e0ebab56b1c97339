//! A proof that stands on its own, outside any other proof's byte stream.

use halo2_arith::CurveAffine;
use pasta_curves::arithmetic::CurveExt;

use crate::channel::Channel;
use crate::encoding::{Decoder, Encoder, Kind};
use crate::error::check_length;
use crate::mipa::MAX_VECTORS;
use crate::{Error, MAX_K};

const MAX_POINTS: usize = 2 * MAX_K as usize + 2;
const MAX_SCALARS: usize = MAX_VECTORS + 2;

/// A proof of a [`Relation`](crate::Relation), for any number of pairs, or of a
/// [`Mipa`](crate::Mipa) statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<C: CurveAffine> {
    pub(crate) points: Vec<C>,
    pub(crate) scalars: Vec<C::Scalar>,
}

impl<C: CurveAffine> Proof<C> {
    /// The canonical encoding, which names its kind, version and curve.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::<C>::new(Kind::Proof);
        encoder.count(self.points.len());
        encoder.count(self.scalars.len());
        encoder.points(&self.points);
        encoder.scalars(&self.scalars);
        encoder.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new(Kind::Proof, C::Curve::CURVE_ID, bytes)?;
        let points = decoder.count("points", MAX_POINTS)?;
        let scalars = decoder.count("scalars", MAX_SCALARS)?;
        let (points, scalars) = (decoder.points(points)?, decoder.scalars(scalars)?);
        decoder.finish()?;
        Ok(Self { points, scalars })
    }

    /// Collects the messages that `prover` sends.
    pub(crate) fn record<T>(
        transcript: &mut T,
        prover: impl FnOnce(&mut Channel<'_, T, Vec<C>, Vec<C::Scalar>>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut channel = Channel {
            transcript,
            points: Vec::new(),
            scalars: Vec::new(),
        };
        prover(&mut channel)?;
        Ok(Self {
            points: channel.points,
            scalars: channel.scalars,
        })
    }

    /// Hands the messages to a verifier that reads exactly these many points and scalars.
    pub(crate) fn replay<'a, T>(
        &'a self,
        transcript: &'a mut T,
        (points, scalars): (usize, usize),
    ) -> Result<Replay<'a, T, C>, Error> {
        check_length("points in the proof", points, self.points.len())?;
        check_length("scalars in the proof", scalars, self.scalars.len())?;
        Ok(Channel {
            transcript,
            points: &self.points,
            scalars: &self.scalars,
        })
    }
}

type Replay<'a, T, C> = Channel<'a, T, &'a [C], &'a [<C as CurveAffine>::ScalarExt]>;
