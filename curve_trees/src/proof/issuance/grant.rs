//! The issuer's side, and what it sends back: the leaf is `K + B + ⟨its own attributes, G_i⟩ + r'·H`.

use std::fmt;

use ff::Field;
use group::Curve as _;
use halo2_proofs::committed::{Commitment, Opening};
use rand_core::CryptoRng;

use super::Request;
use super::request::read_key;
use super::sealed::Sealed;
use crate::encoding::{CHECKSUM_LEN, Decoder, Encoder};
use crate::hash::Digest;
use crate::proof::attributes;
use crate::sigma::wipe;
use crate::{Error, KeyCurve, Kind, Leaf, PublicKey, SecretKey, Shape, Vesta};

/// Whoever made a valid [`Request`].
#[derive(Debug)]
pub struct Applicant<'a, C: KeyCurve = Vesta> {
    pub(super) request: &'a Request<C>,
    pub(super) digest: Digest,
}

impl<C: KeyCurve> Applicant<'_, C> {
    /// The key whose holder asks. A tree cannot tell that two leaves with attributes have one key, so it
    /// is the issuer who must.
    pub fn key(&self) -> PublicKey<C> {
        self.request.public.key
    }

    /// How many attributes are hidden.
    pub fn hidden(&self) -> usize {
        self.request.public.hidden()
    }

    /// What was [attached](Request::attach), which nothing has checked.
    pub fn attachment(&self) -> &[u8] {
        &self.request.attachment
    }

    /// The hidden attributes, for a circuit that loads them under [`ATTRIBUTES_LABEL`](crate::ATTRIBUTES_LABEL).
    pub fn commitment(&self) -> Commitment<C> {
        Commitment::from_point(self.request.public.for_circuits)
    }

    /// What [`AttributeOpenings::context`](crate::AttributeOpenings::context) gave the member.
    pub fn context(&self) -> [u8; 64] {
        attributes::context(&self.digest)
    }

    /// Makes the leaf to enrol, in which `values` follow the hidden attributes, and the grant for the member.
    /// A tree takes the leaf only with its own number of attributes, so `values` are always its last.
    pub fn issue(
        &self,
        values: &[C::Scalar],
        mut rng: impl CryptoRng,
    ) -> Result<(Leaf<C>, Grant<C>), Error> {
        let public = &self.request.public;
        let attributes = public.hidden() + values.len();
        Shape::check_attributes(attributes)?;
        let in_place = [&vec![C::Scalar::ZERO; public.hidden()], values].concat();
        let with_hidden = PublicKey((public.key.0.to_curve() + public.for_leaf).to_affine());
        // On secp256k1 only a leaf with an even y has a name that people can write down.
        let mut blind = C::Scalar::random(&mut rng);
        let name = loop {
            let name =
                with_hidden.with_blinded_attributes(&Opening::with_blind(&in_place, blind))?;
            if name.is_canonical() {
                break name;
            }
            blind += C::Scalar::ONE;
        };
        let leaf = Leaf {
            attributes,
            ..name.into()
        };
        let grant = Grant {
            key: public.key,
            sealed: public.sealed.clone(),
            issued: Opening::with_blind(values, blind),
        };
        Ok((leaf, grant))
    }
}

/// What an issuer sends back. Send it in private: it shows the key and the issuer's attributes, though not
/// the hidden ones.
#[derive(Clone)]
pub struct Grant<C: KeyCurve = Vesta> {
    key: PublicKey<C>,
    pub(super) sealed: Sealed<C>,
    issued: Opening<C::Scalar>,
}

impl<C: KeyCurve> Grant<C> {
    /// No grant is longer.
    pub const MAX_LEN: usize = 1 << 14;

    /// The key that it is for.
    pub fn key(&self) -> PublicKey<C> {
        self.key
    }

    /// All of the leaf's attributes, to prove with. Look at the issuer's before you rely on them.
    pub fn open(&self, key: &SecretKey<C>) -> Result<Opening<C::Scalar>, Error> {
        if key.public_key() != self.key {
            return Err(Error::Mismatch("the grant is for another key"));
        }
        let altered =
            || Kind::Grant.malformed("its hidden attributes are not those of the request");
        let hidden = self.sealed.open(key).ok_or_else(altered)?;
        let mut values = [hidden.values(), self.issued.values()].concat();
        let opening = Opening::with_blind(&values, hidden.blind() + self.issued.blind());
        wipe(&mut values);
        Ok(opening)
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::new::<C>(Kind::Grant);
        encoder.points([&self.key.0]);
        self.sealed.write(&mut encoder);
        encoder.number::<1>(self.issued.values().len());
        encoder.scalars(self.issued.values());
        encoder.scalars(&[self.issued.blind()]);
        encoder.finish_with_checksum::<CHECKSUM_LEN>()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new::<C>(Kind::Grant, bytes)?;
        decoder.check_len(Self::MAX_LEN)?;
        decoder.checksum::<CHECKSUM_LEN>()?;
        let key = read_key(&mut decoder, Kind::Grant)?;
        let sealed = Sealed::read(&mut decoder)?;
        let count = decoder.number::<1>()?;
        Shape::check_attributes(sealed.values.len() + count)
            .map_err(|error| Kind::Grant.malformed(error.to_string()))?;
        let values = decoder.scalars(count)?;
        let issued = Opening::with_blind(&values, decoder.scalar()?);
        decoder.finish()?;
        Ok(Self {
            key,
            sealed,
            issued,
        })
    }
}

impl<C: KeyCurve> fmt::Debug for Grant<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grant").finish_non_exhaustive()
    }
}
