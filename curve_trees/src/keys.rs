//! A member's keys: a scalar k, and the leaf `k·G`.

mod checked;
mod existing;

use std::fmt;
use std::str::FromStr;

use ff::Field;
use halo2_proofs::committed::Opening;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::curve::{Bases, element_bytes};
use crate::encoding::{Decoder, Encoder};
use crate::text::parse_word_file;
use crate::{Curve, Error, KeyCurve, KeyKind, Kind, Vesta};

/// What a member proves with. It is wiped when dropped and never printed.
#[derive(Clone)]
pub struct SecretKey<C: KeyCurve = Vesta>(Opening<C::Scalar>);

impl<C: KeyCurve> SecretKey<C> {
    /// A fresh key.
    pub fn generate(mut rng: impl CryptoRng) -> Self {
        Self::new(C::opening_secret(C::Scalar::random(&mut rng)))
    }

    pub(crate) fn new(scalar: C::Scalar) -> Self {
        Self(Opening::with_blind(&[scalar], C::Scalar::ZERO))
    }

    /// The key to enrol. It is computed in constant time.
    pub fn public_key(&self) -> PublicKey<C> {
        PublicKey(C::secret_sum(&[Bases::<C>::get().key], self.0.values()))
    }

    fn nonzero(scalar: C::Scalar) -> Result<Self, Error> {
        match scalar.is_zero().into() {
            true => Err(Kind::SecretKey.malformed("it is zero")),
            false => Ok(Self::new(scalar)),
        }
    }

    pub(crate) fn scalar(&self) -> &C::Scalar {
        &self.0.values()[0]
    }

    pub(crate) fn to_repr(&self) -> Zeroizing<[u8; 32]> {
        Zeroizing::new(element_bytes(self.scalar()))
    }
}

/// Keys of other kinds stay in the files of their own programs.
impl<C: Curve> SecretKey<C> {
    /// The key as one word, `ctsecret_…`, to store where only its owner can read it.
    pub fn to_secret_text(&self) -> Zeroizing<String> {
        let mut encoder = Encoder::new::<C>(Kind::SecretKey);
        encoder.put(&*self.to_repr());
        encoder.finish_as_word()
    }

    /// Reads what [`to_secret_text`](Self::to_secret_text) wrote, and nothing else.
    pub fn from_secret_text(word: &str) -> Result<Self, Error> {
        Self::nonzero(Decoder::word::<C, _>(Kind::SecretKey, word, |d| {
            d.scalar()
        })?)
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
}

impl<C: KeyCurve> fmt::Debug for SecretKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").finish_non_exhaustive()
    }
}

/// A leaf of a tree. It prints as the 64 hex digits of [its bytes](Self::to_bytes), and parses from
/// those. One of ctree's own also parses from its [checked form](Self::to_checked_text).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PublicKey<C: KeyCurve = Vesta>(pub(crate) C);

impl<C: KeyCurve> PublicKey<C> {
    /// The compressed point: BIP 340's x on secp256k1, and RFC 8032's encoding on Ed25519. There it
    /// takes a multiplication, and gives the key without any torsion that it was read with.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0.key_of_leaf()
    }

    /// Reads a compressed point. Some are no keys: those of small order, which anyone can open, and
    /// the point whose slot would read as empty.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, Error> {
        Self::from_leaf(C::leaf_of_key(bytes).map_err(|cause| Kind::PublicKey.malformed(cause))?)
    }

    /// Whether its bytes give the same leaf back.
    pub(crate) fn is_canonical(&self) -> bool {
        C::leaf_of_key(&self.to_bytes()) == Ok(self.0)
    }

    pub(crate) fn from_leaf(leaf: C) -> Result<Self, Error> {
        let refuse = |cause| Err(Kind::PublicKey.malformed(cause));
        match leaf {
            _ if leaf == C::identity() => refuse("it is the identity"),
            _ if leaf == -Bases::<C>::get().offset => refuse("it is a reserved point"),
            _ => Ok(Self(leaf)),
        }
    }
}

impl<C: Curve> PublicKey<C> {
    /// The key as `ctpub1…`, with a checksum. Give people this form: half of all typos in hex are
    /// valid keys that nobody holds.
    pub fn to_checked_text(&self) -> String {
        checked::encode(self)
    }
}

impl<C: KeyCurve> fmt::Display for PublicKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", base16ct::HexDisplay(&self.to_bytes()))
    }
}

impl<C: KeyCurve> fmt::Debug for PublicKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({self})")
    }
}

impl<C: KeyCurve> FromStr for PublicKey<C> {
    type Err = Error;

    /// Takes `ctpub1…` or 64 hex digits, in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        match (checked::is_claimed_by(text), C::KIND) {
            (true, KeyKind::Ctree) => checked::decode(text),
            (true, kind) => Err(Kind::PublicKey.malformed(format!(
                "it is one of ctree's own, and the keys here are {kind}"
            ))),
            (false, _) => Self::from_bytes(&Kind::PublicKey.parse_hex(text)?),
        }
    }
}
