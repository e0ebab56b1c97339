//! Bytes. Nothing carries a length: the verifier's own parameters and queries fix them all.

use binary_fields::BinaryField;

use crate::Error;
use crate::hash::Digest;

const VERSION: u8 = 1;

/// Four bytes that start a format, and its name in errors.
pub(crate) struct Kind(pub(crate) [u8; 4], pub(crate) &'static str);

pub(crate) const PROOF: Kind = Kind(*b"friP", "a FRI proof");

/// A proof of low degree, or of an opening.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof(pub(crate) Vec<u8>);

impl Proof {
    /// Checks the kind and the version. The rest is read while verifying.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Reader::after_version(&PROOF, bytes)?;
        Ok(Self(bytes.into()))
    }

    /// The encoding.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.clone()
    }
}

impl std::fmt::Debug for Proof {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Proof({} bytes)", self.0.len())
    }
}

/// The part of the parameters' digest that names a mismatch. The transcript binds all of it.
const HINT: usize = 8;

pub(crate) fn header(kind: &Kind, fingerprint: &Digest) -> Vec<u8> {
    [&kind.0[..], &[VERSION], &fingerprint[..HINT]].concat()
}

pub(crate) fn put_elements<F: BinaryField>(bytes: &mut Vec<u8>, elements: &[F]) {
    let words: &[u64] = bytemuck::cast_slice(elements);
    if cfg!(target_endian = "little") {
        bytes.extend_from_slice(bytemuck::cast_slice(words));
    } else {
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
}

pub(crate) fn element_bytes<F: BinaryField>(elements: &[F]) -> Vec<u8> {
    let mut bytes = Vec::new();
    put_elements(&mut bytes, elements);
    bytes
}

pub(crate) fn elements<F: BinaryField>(bytes: &[u8]) -> Vec<F> {
    let mut elements = vec![F::ZERO; bytes.len() / F::BYTES];
    let words: &mut [u64] = bytemuck::cast_slice_mut(&mut elements);
    for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u64::from_le_bytes(*bytes);
    }
    elements
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn after_header(
        kind: &Kind,
        what: &'static str,
        fingerprint: &Digest,
        bytes: &'a [u8],
    ) -> Result<Self, Error> {
        let mut reader = Self::after_version(kind, bytes)?;
        match reader.bytes(HINT)? == &fingerprint[..HINT] {
            true => Ok(reader),
            false => Err(Error::OtherParameters { what }),
        }
    }

    fn after_version(kind: &Kind, bytes: &'a [u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(&kind.0);
        let mut reader = Self(rest.ok_or(Error::WrongKind { expected: kind.1 })?);
        match reader.bytes(1)?[0] {
            VERSION => Ok(reader),
            version => Err(Error::UnknownVersion { version }),
        }
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or(Error::Truncated)
    }

    pub(crate) fn digests(&mut self, count: usize) -> Result<&'a [Digest], Error> {
        Ok(self.bytes(32 * count)?.as_chunks().0)
    }

    pub(crate) fn elements<F: BinaryField>(&mut self, count: usize) -> Result<Vec<F>, Error> {
        Ok(elements(self.bytes(count * F::BYTES)?))
    }

    pub(crate) fn rest(self) -> &'a [u8] {
        self.0
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        match self.0.len() {
            0 => Ok(()),
            count => Err(Error::TrailingBytes { count }),
        }
    }
}
