//! A proof's bytes: its points and scalars in order, 32 bytes each.
//!
//! Where x fills 256 bits, a compressed point has a byte of its own for the sign of y. A proof leaves
//! those bytes out, and ends with the signs, eight to a byte.

use std::io;
use std::marker::PhantomData;

use ff::{FromUniformBytes, PrimeField};
use halo2_arith::decode_points_vartime;
use upstream::transcript::{self as halo2, Challenge255, EncodedChallenge};

use super::{Ours, Sponge, Transcript, TranscriptRead, TranscriptWrite};
use crate::arithmetic::CurveAffine;
use crate::sumcheck::sizes::Schedule;
use crate::sumcheck::{Curve, VerifyingKey};

/// The length of a point in SEC 1's encoding, whose first byte is 2 for an even y and 3 for an odd one.
const SEC1_LEN: usize = 33;
const SEC1_EVEN: u8 = 2;

fn len_of<T: Default + AsRef<[u8]>>() -> usize {
    T::default().as_ref().len()
}

/// How many of a point's first bytes a proof leaves out.
fn sign_len<C: Curve>() -> usize {
    usize::from(len_of::<C::Repr>() == SEC1_LEN)
}

pub(in crate::sumcheck) fn encoded_len<C: Curve>(schedule: &Schedule) -> usize {
    let points: usize = schedule.parts().iter().map(|part| part.points).sum();
    let scalars: usize = schedule.parts().iter().map(|part| part.scalars).sum();
    let signs = (points * sign_len::<C>()).div_ceil(8);
    let point_len = len_of::<C::Repr>() - sign_len::<C>();
    let scalar_len = len_of::<<C::Scalar as PrimeField>::Repr>();
    points
        .saturating_mul(point_len)
        .saturating_add(scalars * scalar_len + signs)
}

/// Collects one proof, on any curve. On Pasta it hashes and writes exactly as `Blake2bWrite` does.
#[derive(Clone, Debug)]
pub struct ProofWriter<C> {
    sponge: Sponge,
    bytes: Vec<u8>,
    signs: Vec<u8>,
    curve: PhantomData<C>,
}

impl<C: Curve> ProofWriter<C> {
    /// An empty transcript.
    pub fn new() -> Self {
        Self {
            sponge: Sponge::new(),
            bytes: Vec::new(),
            signs: Vec::new(),
            curve: PhantomData,
        }
    }

    /// Binds the proof to these bytes, such as a message. Its reader needs the same ones.
    #[must_use]
    pub fn with_context(mut self, context: &[u8]) -> Self {
        self.sponge.absorb_context::<C::Scalar>(context);
        self
    }

    /// The proof.
    pub fn finalize(mut self) -> Vec<u8> {
        let packed = |signs: &[u8]| {
            signs
                .iter()
                .rev()
                .fold(0, |byte, sign| byte << 1 | sign & 1)
        };
        self.bytes.extend(self.signs.chunks(8).map(packed));
        self.bytes
    }
}

impl<C: Curve> Default for ProofWriter<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: Curve> TranscriptWrite<C, Ours> for ProofWriter<C> {
    fn put_point(&mut self, point: C) -> io::Result<()> {
        self.sponge.absorb_point(point)?;
        let encoding = point.to_bytes();
        let (sign, rest) = encoding.as_ref().split_at(sign_len::<C>());
        self.signs.extend(sign);
        self.bytes.extend(rest);
        Ok(())
    }

    fn put_scalar(&mut self, scalar: C::Scalar) -> io::Result<()> {
        self.sponge.absorb_scalar(scalar);
        self.bytes.extend(scalar.to_repr().as_ref());
        Ok(())
    }
}

/// Reads one whole proof, on any curve. On Pasta it hashes as `Blake2bRead` does, and is faster, since
/// it decompresses all the points at once.
#[derive(Clone, Debug)]
pub struct ProofReader<'a, C: Curve> {
    sponge: Sponge,
    vk: &'a VerifyingKey<C>,
    circuits: usize,
    proof: &'a [u8],
    /// They wait for the first read, which a batch does on any thread.
    elements: Option<Elements<C>>,
}

#[derive(Clone, Debug)]
struct Elements<C: Curve> {
    points: std::vec::IntoIter<C>,
    scalars: std::vec::IntoIter<C::Scalar>,
}

impl<'a, C: Curve> ProofReader<'a, C> {
    /// A transcript over a proof for this key and this many circuits. Any other length is invalid.
    pub fn new(vk: &'a VerifyingKey<C>, circuits: usize, proof: &'a [u8]) -> Self {
        Self {
            sponge: Sponge::new(),
            vk,
            circuits,
            proof,
            elements: None,
        }
    }

    /// As [`ProofWriter::with_context`].
    #[must_use]
    pub fn with_context(mut self, context: &[u8]) -> Self {
        self.sponge.absorb_context::<C::Scalar>(context);
        self
    }

    fn elements(&mut self) -> io::Result<&mut Elements<C>> {
        if self.elements.is_none() {
            self.elements = self.decode();
        }
        self.elements.as_mut().ok_or_else(malformed)
    }

    fn decode(&self) -> Option<Elements<C>> {
        if self.proof.is_empty() || self.proof.len() != self.vk.proof_len(self.circuits) {
            return None;
        }
        let mut rest = self.proof;
        let mut fill = |out: &mut [u8]| io::Read::read_exact(&mut rest, out).ok();
        let mut encodings = Vec::new();
        let mut scalars = Vec::new();
        for part in self.vk.sizes.schedule(self.circuits).parts() {
            for _ in 0..part.points {
                let mut encoding = C::Repr::default();
                fill(&mut encoding.as_mut()[sign_len::<C>()..])?;
                encodings.push(encoding);
            }
            for _ in 0..part.scalars {
                let mut encoding = <C::Scalar as PrimeField>::Repr::default();
                fill(encoding.as_mut())?;
                scalars.push(C::Scalar::from_repr_vartime(encoding)?);
            }
        }
        for (&signs, encodings) in rest.iter().zip(encodings.chunks_mut(8)) {
            // A spare bit that is set would be a second encoding of the proof.
            if u16::from(signs) >> encodings.len() != 0 {
                return None;
            }
            for (bit, encoding) in encodings.iter_mut().enumerate() {
                encoding.as_mut()[0] = SEC1_EVEN | signs >> bit & 1;
            }
        }
        let points: Option<Vec<C>> = decode_points_vartime(&encodings).into_iter().collect();
        Some(Elements {
            points: points?.into_iter(),
            scalars: scalars.into_iter(),
        })
    }
}

fn malformed() -> io::Error {
    io::Error::other("the bytes are no proof for this key and this many circuits")
}

impl<C: Curve> TranscriptRead<C, Ours> for ProofReader<'_, C> {
    fn take_point(&mut self) -> io::Result<C> {
        let point = self.elements()?.points.next().ok_or_else(malformed)?;
        self.sponge.absorb_point(point).map(|()| point)
    }

    fn take_scalar(&mut self) -> io::Result<C::Scalar> {
        let scalar = self.elements()?.scalars.next().ok_or_else(malformed)?;
        self.sponge.absorb_scalar(scalar);
        Ok(scalar)
    }

    /// The reader may have been told of more circuits than the statement has.
    fn check_end(&mut self) -> io::Result<()> {
        let Elements { points, scalars } = self.elements()?;
        match points.len() + scalars.len() {
            0 => Ok(()),
            _ => Err(malformed()),
        }
    }
}

/// Halo2's trait lets code that prepares one of its transcripts prepare these too.
macro_rules! hashes_with_its_sponge {
    ($transcript:ty) => {
        impl<C: Curve> Transcript<C, Ours> for $transcript {
            fn absorb(&mut self, scalar: C::Scalar) -> io::Result<()> {
                self.sponge.absorb_scalar(scalar);
                Ok(())
            }

            fn squeeze(&mut self) -> C::Scalar {
                self.sponge.squeeze()
            }
        }

        impl<C: CurveAffine<ScalarExt: FromUniformBytes<64>>> halo2::Transcript<C, Challenge255<C>>
            for $transcript
        {
            fn squeeze_challenge(&mut self) -> Challenge255<C> {
                Challenge255::new(&self.sponge.squeeze_bytes())
            }

            fn common_point(&mut self, point: C) -> io::Result<()> {
                self.sponge.absorb_point(point)
            }

            fn common_scalar(&mut self, scalar: C::Scalar) -> io::Result<()> {
                self.sponge.absorb_scalar(scalar);
                Ok(())
            }
        }
    };
}

hashes_with_its_sponge!(ProofWriter<C>);
hashes_with_its_sponge!(ProofReader<'_, C>);
