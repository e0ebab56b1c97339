//! A member's keys: a scalar k, and the leaf `k·G`.

mod checked;

use std::fmt;
use std::str::FromStr;

use ff::{Field, PrimeField};
use halo2_proofs::committed::Opening;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::curve::Bases;
use crate::encoding::{Decoder, Encoder};
use crate::text::parse_word_file;
use crate::{Curve, Error, Kind, Vesta};

/// What a member proves with. It is wiped when dropped and never printed.
#[derive(Clone)]
pub struct SecretKey<C: Curve = Vesta>(Opening<C::Scalar>);

impl<C: Curve> SecretKey<C> {
    /// A fresh key.
    pub fn generate(mut rng: impl CryptoRng) -> Self {
        Self::new(C::Scalar::random(&mut rng))
    }

    pub(crate) fn new(scalar: C::Scalar) -> Self {
        Self(Opening::with_blind(&[scalar], C::Scalar::ZERO))
    }

    /// The key to enrol. It is computed in constant time.
    pub fn public_key(&self) -> PublicKey<C> {
        PublicKey((Bases::<C>::get().key * self.scalar()).into())
    }

    /// The key as one word, `ctsecret_…`, to store where only its owner can read it.
    pub fn to_secret_text(&self) -> Zeroizing<String> {
        let mut encoder = Encoder::new::<C>(Kind::SecretKey);
        encoder.put(&*self.to_repr());
        encoder.finish_as_word()
    }

    /// Reads what [`to_secret_text`](Self::to_secret_text) wrote, and nothing else.
    pub fn from_secret_text(word: &str) -> Result<Self, Error> {
        let scalar: C::Scalar = Decoder::word::<C, _>(Kind::SecretKey, word, |d| d.scalar())?;
        match scalar.is_zero().into() {
            true => Err(Kind::SecretKey.malformed("it is zero")),
            false => Ok(Self::new(scalar)),
        }
    }

    /// The text of the file that `ctree keygen` writes: the word, and a comment with the public key.
    pub fn to_file_text(&self) -> Zeroizing<String> {
        let public = self.public_key();
        let comment = format!("\n# Keep this file secret. Its public key is {public}\n");
        Zeroizing::new([self.to_secret_text().as_str(), &comment].concat())
    }

    /// Reads a key's file as `ctree` does. Comments, blank lines, quotes, case, line ends and UTF-16
    /// make no difference. Only the first 16 KiB are looked at.
    pub fn from_file_bytes(file: &[u8]) -> Result<Self, Error> {
        parse_word_file(file, Kind::SecretKey, Self::from_secret_text)
    }

    pub(crate) fn scalar(&self) -> &C::Scalar {
        &self.0.values()[0]
    }

    pub(crate) fn to_repr(&self) -> Zeroizing<[u8; 32]> {
        Zeroizing::new(self.scalar().to_repr())
    }
}

impl<C: Curve> fmt::Debug for SecretKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").finish_non_exhaustive()
    }
}

/// A leaf of a tree. It prints as the 64 hex digits of a compressed point, and parses from those or
/// from its [checked form](Self::to_checked_text).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PublicKey<C: Curve = Vesta>(pub(crate) C);

impl<C: Curve> PublicKey<C> {
    /// The compressed point.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0.to_bytes()
    }

    /// The key as `ctpub1…`, with a checksum. Give people this form: half of all typos in hex are
    /// valid keys that nobody holds.
    pub fn to_checked_text(&self) -> String {
        checked::encode(self)
    }

    /// Reads a compressed point. Two are no keys: the identity, which anyone can open, and the
    /// point whose slot would read as empty.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, Error> {
        let refuse = |cause| Err(Kind::PublicKey.malformed(cause));
        match C::from_bytes(bytes).into_option() {
            None => refuse("it is not a point on the curve"),
            Some(point) if point == C::identity() => refuse("it is the identity"),
            Some(point) if point == -Bases::<C>::get().offset => refuse("it is a reserved point"),
            Some(point) => Ok(Self(point)),
        }
    }
}

impl<C: Curve> fmt::Display for PublicKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", base16ct::HexDisplay(&self.to_bytes()))
    }
}

impl<C: Curve> fmt::Debug for PublicKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({self})")
    }
}

impl<C: Curve> FromStr for PublicKey<C> {
    type Err = Error;

    /// Takes `ctpub1…` or 64 hex digits, in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        if checked::is_claimed_by(text) {
            return checked::decode(text);
        }
        Self::from_bytes(&Kind::PublicKey.parse_hex(text)?)
    }
}
