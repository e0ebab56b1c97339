//! An opening's stored form: the frame, a count, the blind, the values and a checksum.
//!
//! Every buffer is made at its full size and wiped, so none leaves a copy behind.

use std::str::FromStr;

use ff::PrimeField;
use pasta_curves::arithmetic::CurveExt;
use pasta_curves::{Ep, Eq, Fp, Fq};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::Opening;
use crate::encoding::{Decoder, Kind};
use crate::error::check_limit;
use crate::transcript::Digest;
use crate::{Error, MAX_K};

const TEXT_PREFIX: &str = "zkfft_opening_";
const CHECKSUM_LEN: usize = 32;
/// No list of generators is longer.
const MAX_VALUES: usize = 1 << MAX_K;

impl<F: PrimeField> Opening<F> {
    /// The canonical encoding, to store where only its owner can read it. It names its kind,
    /// version and curve, and has a checksum but no encryption.
    ///
    /// It fails only for more than `2^`[`MAX_K`] values, which nothing can commit to.
    pub fn to_secret_bytes(&self) -> Result<Zeroizing<Vec<u8>>, Error> {
        let count = self.values().len();
        check_limit("the number of values", count, MAX_VALUES)?;
        let header = Kind::Opening.header(curve_name::<F>());
        let body_len = size_of::<u32>() + self.entries.len() * scalar_len::<F>();
        let mut bytes = Zeroizing::new(Vec::with_capacity(header.len() + body_len + CHECKSUM_LEN));
        bytes.extend(header);
        bytes.extend((count as u32).to_le_bytes());
        for entry in &self.entries {
            bytes.extend(entry.to_repr().as_ref());
        }
        let checksum = checksum(&bytes);
        bytes.extend(checksum);
        Ok(bytes)
    }

    /// Reads what [`to_secret_bytes`](Self::to_secret_bytes) wrote, and nothing else. No error
    /// quotes the input.
    pub fn from_secret_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new(Kind::Opening, curve_name::<F>(), bytes)?;
        let count = u32::from_le_bytes(decoder.array()?) as usize;
        if count > MAX_VALUES {
            return refuse(format!("it claims more than {MAX_VALUES} values"));
        }
        let body = decoder.take((1 + count).saturating_mul(scalar_len::<F>()))?;
        let stored_checksum = decoder.take(CHECKSUM_LEN)?;
        decoder.finish()?;
        let expected = checksum(&bytes[..bytes.len() - CHECKSUM_LEN]);
        if stored_checksum.ct_ne(&expected).into() {
            return refuse("its checksum is wrong, so it is damaged");
        }

        // An opening from the start, so that an early return wipes it.
        let mut opening = Self {
            entries: Vec::with_capacity(1 + count),
        };
        let mut repr = F::Repr::default();
        for chunk in body.chunks_exact(scalar_len::<F>()) {
            repr.as_mut().copy_from_slice(chunk);
            match F::from_repr(repr).into_option() {
                Some(entry) => opening.entries.push(entry),
                None => return refuse("a scalar is out of range"),
            }
        }
        Ok(opening)
    }

    /// [`to_secret_bytes`](Self::to_secret_bytes) as one word, `zkfft_opening_…`, which
    /// [`parse`](str::parse) reads.
    pub fn to_secret_text(&self) -> Result<Zeroizing<String>, Error> {
        let bytes = self.to_secret_bytes()?;
        let mut digits = Zeroizing::new(vec![0; 2 * bytes.len()]);
        let digits = base16ct::lower::encode_str(&bytes, &mut digits);
        let digits = digits.expect("there are two digits for each byte");
        Ok(Zeroizing::new([TEXT_PREFIX, digits].concat()))
    }
}

impl<F: PrimeField> FromStr for Opening<F> {
    type Err = Error;

    /// Reads what [`to_secret_text`](Self::to_secret_text) wrote. White space around it, such as a
    /// file's last line end, is ignored. No error quotes the input.
    fn from_str(text: &str) -> Result<Self, Error> {
        let Some(digits) = text.trim_ascii().strip_prefix(TEXT_PREFIX) else {
            return refuse(format!("it does not start with \"{TEXT_PREFIX}\""));
        };
        let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
        match base16ct::lower::decode(digits, &mut bytes) {
            Ok(bytes) => Self::from_secret_bytes(bytes),
            Err(base16ct::Error::InvalidLength) => refuse("it has an odd number of digits"),
            Err(base16ct::Error::InvalidEncoding) => {
                refuse("a character is not a lower-case hex digit")
            }
        }
    }
}

/// The curve whose scalars these are. A field that is not Pasta's goes by its modulus.
fn curve_name<F: PrimeField>() -> &'static str {
    match F::MODULUS {
        Fp::MODULUS => Eq::CURVE_ID,
        Fq::MODULUS => Ep::CURVE_ID,
        other => other.get(..u8::MAX.into()).unwrap_or(other),
    }
}

fn scalar_len<F: PrimeField>() -> usize {
    F::Repr::default().as_ref().len()
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_LEN] {
    Digest::new("checksum").bytes(bytes).finish()
}

fn refuse<T>(cause: impl Into<String>) -> Result<T, Error> {
    Err(Kind::Opening.malformed(cause))
}
