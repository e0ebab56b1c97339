//! The stored form of proofs, commitments and openings:
//! `"zkFFT"`, a kind, a version, the curve's name with its length, and then the body.

use std::marker::PhantomData;

use ff::PrimeField;
use halo2_arith::{Weierstrass, decode_points_vartime};

use crate::Error;

const MAGIC: &[u8] = b"zkFFT";
const VERSION: u8 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    Commitment = b'C',
    Opening = b'O',
    Proof = b'P',
}

impl Kind {
    const ALL: [Self; 3] = [Self::Commitment, Self::Opening, Self::Proof];

    fn name(self) -> &'static str {
        match self {
            Self::Commitment => "commitment",
            Self::Opening => "opening",
            Self::Proof => "zkFFT proof",
        }
    }

    pub(crate) fn header(self, curve: &str) -> Vec<u8> {
        let numbers = [self as u8, VERSION, curve.len() as u8];
        [MAGIC, &numbers, curve.as_bytes()].concat()
    }

    pub(crate) fn malformed(self, cause: impl Into<String>) -> Error {
        Error::Malformed {
            kind: self.name(),
            cause: cause.into(),
        }
    }
}

pub(crate) struct Encoder<C>(Vec<u8>, PhantomData<C>);

impl<C: Weierstrass> Encoder<C> {
    pub(crate) fn new(kind: Kind) -> Self {
        Self(kind.header(C::curve_name()), PhantomData)
    }

    pub(crate) fn count(&mut self, count: usize) {
        let count = u16::try_from(count).expect("the limits on sizes keep counts small");
        self.0.extend(count.to_le_bytes());
    }

    pub(crate) fn points(&mut self, points: &[C]) {
        for point in points {
            self.0.extend(point.to_bytes().as_ref());
        }
    }

    pub(crate) fn scalars(&mut self, scalars: &[C::Scalar]) {
        for scalar in scalars {
            self.0.extend(scalar.to_repr().as_ref());
        }
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.0
    }
}

pub(crate) struct Decoder<'a> {
    kind: Kind,
    rest: &'a [u8],
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(kind: Kind, curve: &str, bytes: &'a [u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC);
        let mut decoder = Self {
            kind,
            rest: rest.ok_or_else(|| kind.malformed("it does not start with \"zkFFT\""))?,
        };
        let [found, version, curve_len] = decoder.array()?;
        if found != kind as u8 {
            return Err(match Kind::ALL.iter().find(|&&kind| kind as u8 == found) {
                Some(Kind::Opening) => kind.malformed("it is a secret opening"),
                Some(found) => kind.malformed(format!("it is a {}", found.name())),
                None => kind.malformed("its kind is unknown"),
            });
        }
        if version != VERSION {
            let cause = format!("it has format version {version}, and only {VERSION} is known");
            return Err(kind.malformed(cause));
        }
        let found = decoder.take(curve_len.into())?;
        if found != curve.as_bytes() {
            return Err(kind.malformed(match kind {
                // With a damaged length, the name runs on into the secret.
                Kind::Opening => format!("its curve is not {curve}"),
                _ => format!("its curve is \"{}\", not {curve}", found.escape_ascii()),
            }));
        }
        Ok(decoder)
    }

    pub(crate) fn count(&mut self, what: &str, limit: usize) -> Result<usize, Error> {
        let count = usize::from(u16::from_le_bytes(self.array()?));
        if count > limit {
            let cause = format!("it claims {count} {what}, and the limit is {limit}");
            return Err(self.kind.malformed(cause));
        }
        Ok(count)
    }

    pub(crate) fn points<C: Weierstrass>(&mut self, count: usize) -> Result<Vec<C>, Error> {
        let decoded = decode_points_vartime::<C>(&self.representations(count)?);
        let points: Option<_> = decoded.into_iter().collect();
        points.ok_or_else(|| self.kind.malformed("a point is not on the curve"))
    }

    pub(crate) fn scalars<F: PrimeField>(&mut self, count: usize) -> Result<Vec<F>, Error> {
        let decoded = self.representations(count)?.into_iter();
        let scalars: Option<_> = decoded.map(F::from_repr_vartime).collect();
        scalars.ok_or_else(|| self.kind.malformed("a scalar is out of range"))
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        match self.rest.len() {
            0 => Ok(()),
            extra => Err(self.kind.malformed(format!("{extra} bytes follow its end"))),
        }
    }

    fn representations<R: Default + AsMut<[u8]>>(&mut self, count: usize) -> Result<Vec<R>, Error> {
        let len = R::default().as_mut().len();
        let chunks = self.take(count * len)?.chunks_exact(len);
        let copy = |chunk| {
            let mut representation = R::default();
            representation.as_mut().copy_from_slice(chunk);
            representation
        };
        Ok(chunks.map(copy).collect())
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|i| bytes[i]))
    }

    pub(crate) fn take(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let taken = self.rest.split_off(..len);
        taken.ok_or_else(|| self.kind.malformed("it is cut short"))
    }
}
