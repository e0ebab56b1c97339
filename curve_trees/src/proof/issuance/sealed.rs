//! A member's hidden attributes, encrypted to their own key. They go to the issuer and come back in the
//! grant, so the member has nothing to keep meanwhile.
//!
//! ```text
//! tag = hash(k, salt, values)      r and the pads come from hash(k, tag)      sealed_i = value_i + pad_i
//! ```
//!
//! Without the tag, an issuer could add to a hidden value and to the leaf alike, unnoticed.

use ff::Field;
use halo2_proofs::committed::Opening;
use rand_chacha::ChaCha20Rng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::curve::element_bytes;
use crate::encoding::{Decoder, Encoder};
use crate::hash::{hash, stream};
use crate::sigma::wipe;
use crate::{Error, KeyCurve, SecretKey};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sealed<C: KeyCurve> {
    salt: [u8; 32],
    tag: [u8; 32],
    pub(super) values: Vec<C::Scalar>,
}

impl<C: KeyCurve> Sealed<C> {
    /// Also gives the values with the blind r that they have in the leaf.
    pub(super) fn new(
        key: &SecretKey<C>,
        salt: [u8; 32],
        values: &[C::Scalar],
    ) -> (Self, Opening<C::Scalar>) {
        let tag = tag(key, &salt, values);
        let (blind, mut pads) = blind_and_pads(key, &tag);
        let seal = |&value| value + C::Scalar::random(&mut pads);
        let sealed = Self {
            salt,
            tag,
            values: values.iter().map(seal).collect(),
        };
        (sealed, Opening::with_blind(values, blind))
    }

    /// `None` for another key, or if anything was altered.
    pub(super) fn open(&self, key: &SecretKey<C>) -> Option<Opening<C::Scalar>> {
        let (blind, mut pads) = blind_and_pads(key, &self.tag);
        let unseal = |&sealed| sealed - C::Scalar::random(&mut pads);
        let mut values: Vec<C::Scalar> = self.values.iter().map(unseal).collect();
        let opening = Opening::with_blind(&values, blind);
        wipe(&mut values);
        let is_whole = tag(key, &self.salt, opening.values()).ct_eq(&self.tag);
        bool::from(is_whole).then_some(opening)
    }

    pub(super) fn write(&self, encoder: &mut Encoder) {
        encoder.put(&self.salt);
        encoder.put(&self.tag);
        encoder.number::<1>(self.values.len());
        encoder.scalars(&self.values);
    }

    pub(super) fn read(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let salt = decoder.array()?;
        let tag = decoder.array()?;
        let count = decoder.number::<1>()?;
        let values = decoder.scalars(count)?;
        Ok(Self { salt, tag, values })
    }
}

fn tag<C: KeyCurve>(key: &SecretKey<C>, salt: &[u8; 32], values: &[C::Scalar]) -> [u8; 32] {
    let values = Zeroizing::new(Vec::from_iter(values.iter().map(element_bytes)));
    let digest = hash(
        "hidden tag",
        [&key.to_repr()[..], salt, values.as_flattened()],
    );
    std::array::from_fn(|i| digest[i])
}

fn blind_and_pads<C: KeyCurve>(key: &SecretKey<C>, tag: &[u8; 32]) -> (C::Scalar, ChaCha20Rng) {
    let mut rng = stream("hidden pads", [&key.to_repr()[..], tag]);
    (C::Scalar::random(&mut rng), rng)
}
