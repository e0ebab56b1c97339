//! The fields of a key file's body, and the hash that keys and parameters are known by.

pub(crate) mod frame;

use ff::PrimeField;
use halo2_arith::Weierstrass;

use crate::error::{Error, check_limit};

const HASH_LEN: usize = 32;

pub(crate) type Hash = [u8; HASH_LEN];

pub(crate) fn hash(purpose: &str, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Hash {
    let mut params = blake2b_simd::Params::new();
    let mut state = params
        .hash_length(HASH_LEN)
        .personal(b"halo2_vc-key-v1")
        .to_state();
    state.update(purpose.as_bytes()).update(&[0]);
    for part in parts {
        state.update(part.as_ref());
    }
    let hash = state.finalize();
    hash.as_bytes()
        .try_into()
        .expect("the length was asked for")
}

pub(crate) fn damaged(cause: impl Into<String>) -> Error {
    Error::BadKeyFile(cause.into())
}

/// A body that is being written.
#[derive(Default)]
pub(crate) struct Encoder(Vec<u8>);

impl Encoder {
    pub(crate) fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.extend(bytes.as_ref());
    }

    pub(crate) fn number(&mut self, number: usize) -> Result<(), Error> {
        check_limit("a number in a key file", number as u64, u32::MAX.into())?;
        self.bytes((number as u32).to_le_bytes());
        Ok(())
    }

    pub(crate) fn sized_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.number(bytes.len()).map(|()| self.bytes(bytes))
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.0
    }
}

/// The part of a body that is still unread.
pub(crate) struct Decoder<'a>(pub(crate) &'a [u8]);

impl<'a> Decoder<'a> {
    pub(crate) fn bytes(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let bytes = self.0.split_off(..len);
        bytes.ok_or_else(|| damaged("it is too short for the sizes that it states"))
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        Ok(self.bytes(N)?.try_into().expect("there are N"))
    }

    pub(crate) fn number(&mut self) -> Result<usize, Error> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    pub(crate) fn sized_bytes(&mut self) -> Result<&'a [u8], Error> {
        let len = self.number()?;
        self.bytes(len)
    }

    /// A count, and then so many items. Memory follows the items that are there, and not the count.
    pub(crate) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.sized_bytes()?).map_err(|_| damaged("some text in it is not UTF-8"))
    }

    pub(crate) fn point<C: Weierstrass>(&mut self) -> Result<C, Error> {
        let point = C::from_bytes(&self.encoding()?).into_option();
        point.ok_or_else(|| damaged("a commitment is not on the curve"))
    }

    pub(crate) fn scalar<F: PrimeField>(&mut self) -> Result<F, Error> {
        let scalar = F::from_repr(self.encoding()?).into_option();
        scalar.ok_or_else(|| damaged("a fixed cell is not below the modulus"))
    }

    pub(crate) fn encoding<T: Default + AsMut<[u8]>>(&mut self) -> Result<T, Error> {
        let mut encoding = T::default();
        let len = encoding.as_mut().len();
        encoding.as_mut().copy_from_slice(self.bytes(len)?);
        Ok(encoding)
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        match self.0 {
            [] => Ok(()),
            _ => Err(damaged("it is too long for the sizes that it states")),
        }
    }
}
