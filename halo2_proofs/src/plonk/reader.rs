//! A verifier's transcript that decompresses all of a proof's points at once.

use std::io;

use ff::{FromUniformBytes, PrimeField};
use halo2_arith::decode_points_vartime;

use super::VerifyingKey;
use crate::arithmetic::CurveAffine;
use crate::transcript::{Blake2bRead, Challenge255, Transcript, TranscriptRead};

/// Reads and hashes exactly as [`Blake2bRead`] does, but faster, since it knows where a proof has its
/// points. Decompressing them one by one is most of the time of a large [`Batch`](crate::committed::Batch).
#[derive(Clone, Debug)]
pub struct ProofReader<'a, C: CurveAffine<ScalarExt: FromUniformBytes<64>>> {
    vk: &'a VerifyingKey<C>,
    circuits: usize,
    unread: &'a [u8],
    /// The expected points, each with how many bytes are unread when it is next. They wait for the
    /// first read, which a batch does on any thread.
    points: Option<Vec<(usize, Option<C>)>>,
    hash: Blake2bRead<io::Empty, C, Challenge255<C>>,
}

impl<'a, C: CurveAffine<ScalarExt: FromUniformBytes<64>>> ProofReader<'a, C> {
    /// A transcript over `proof`, which should be for this key and this many circuits. If it is not,
    /// reading is only slower.
    pub fn new(vk: &'a VerifyingKey<C>, circuits: usize, proof: &'a [u8]) -> Self {
        Self {
            vk,
            circuits,
            unread: proof,
            points: None,
            hash: Blake2bRead::init(io::empty()),
        }
    }

    fn decode_ahead(&self) -> Vec<(usize, Option<C>)> {
        let mut rest = self.unread;
        let mut places = Vec::new();
        let mut encodings = Vec::new();
        let scalar_len = <C::Scalar as PrimeField>::Repr::default().as_ref().len();
        // Every circuit with a column adds bytes, so a count that is past all reason costs nothing.
        for (points, scalars) in self.vk.proof_layout(self.circuits.min(rest.len())) {
            for _ in 0..points {
                let place = rest.len();
                if let Ok(encoding) = take::<C::Repr>(&mut rest) {
                    places.push(place);
                    encodings.push(encoding);
                }
            }
            rest = rest.get(scalars * scalar_len..).unwrap_or_default();
        }
        places
            .into_iter()
            .zip(decode_points_vartime(&encodings))
            .collect()
    }
}

fn take<T: Default + AsMut<[u8]>>(bytes: &mut &[u8]) -> io::Result<T> {
    let mut encoding = T::default();
    io::Read::read_exact(bytes, encoding.as_mut()).map(|()| encoding)
}

impl<C: CurveAffine<ScalarExt: FromUniformBytes<64>>> Transcript<C, Challenge255<C>>
    for ProofReader<'_, C>
{
    fn squeeze_challenge(&mut self) -> Challenge255<C> {
        self.hash.squeeze_challenge()
    }

    fn common_point(&mut self, point: C) -> io::Result<()> {
        self.hash.common_point(point)
    }

    fn common_scalar(&mut self, scalar: C::Scalar) -> io::Result<()> {
        self.hash.common_scalar(scalar)
    }
}

impl<C: CurveAffine<ScalarExt: FromUniformBytes<64>>> TranscriptRead<C, Challenge255<C>>
    for ProofReader<'_, C>
{
    fn read_point(&mut self) -> io::Result<C> {
        if self.points.is_none() {
            self.points = Some(self.decode_ahead());
        }
        let points = self.points.as_deref().unwrap_or_default();
        let place = self.unread.len();
        let encoding = take(&mut self.unread)?;
        let point = match points.binary_search_by(|point| place.cmp(&point.0)) {
            Ok(expected) => points[expected].1,
            Err(_) => C::from_bytes(&encoding).into(),
        };
        let point =
            point.ok_or_else(|| io::Error::other("the proof has bytes that are no point"))?;
        self.common_point(point).map(|()| point)
    }

    fn read_scalar(&mut self) -> io::Result<C::Scalar> {
        let scalar = C::Scalar::from_repr(take(&mut self.unread)?).into_option();
        let scalar =
            scalar.ok_or_else(|| io::Error::other("the proof has bytes that are no scalar"))?;
        self.common_scalar(scalar).map(|()| scalar)
    }
}
