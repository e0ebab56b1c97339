//! What a member sends an issuer. One Σ-protocol shows, for the hidden attributes a:
//!
//! ```text
//! K = k·G        B = ⟨a, G_i⟩ + r·H        A = ⟨a, F⟩ + ρ·H
//! ```
//!
//! So neither K nor B has anything on the bases of the issuer's attributes. B goes into the leaf, and A is
//! for conditions and circuits.

use halo2_proofs::committed::Opening;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::Applicant;
use super::sealed::Sealed;
use crate::circuit::Conditions;
use crate::curve::{Bases, element_bytes, leaf_generators};
use crate::encoding::{Decoder, Encoder};
use crate::hash::{Digest, hash, stream};
use crate::limits::check_range;
use crate::proof::attributes::{self, ConditionKeys, commit, entries};
use crate::sigma::{self, Claim, Equation, Sigma};
use crate::{
    AttributeOpenings, Condition, Error, KeyCurve, Kind, PublicKey, SecretKey, Shape, Vesta,
    condition,
};

pub(super) const WRONG_STATEMENT: &str =
    "the request is for another challenge or other conditions, or it was altered";
pub(super) const UNMET: &str =
    "the request does not show that its hidden attributes meet the conditions";

/// Asks for a leaf with some attributes that the issuer does not see. It shows the public key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request<C: KeyCurve = Vesta> {
    pub(super) public: Public<C>,
    pub(super) conditions: Vec<u8>,
    pub(super) sigma: Sigma<C>,
    pub(super) attachment: Vec<u8>,
}

/// All that comes before any challenge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Public<C: KeyCurve> {
    pub(super) key: PublicKey<C>,
    /// B.
    pub(super) for_leaf: C,
    /// A.
    pub(super) for_circuits: C,
    pub(super) sealed: Sealed<C>,
}

impl<C: KeyCurve> Public<C> {
    pub(super) fn hidden(&self) -> usize {
        self.sealed.values.len()
    }

    fn encoder(&self) -> Encoder {
        let mut encoder = Encoder::new::<C>(Kind::Request);
        encoder.points([&self.key.0, &self.for_leaf, &self.for_circuits]);
        self.sealed.write(&mut encoder);
        encoder
    }

    pub(super) fn digest(&self, challenge: &[u8], conditions: &[Condition]) -> Digest {
        let conditions = condition::bytes_of(conditions);
        hash(
            "request",
            [&self.encoder().finish(), challenge, &conditions],
        )
    }

    /// The secrets are k, the attributes, r and ρ.
    pub(super) fn equations(&self) -> Vec<Equation<C>> {
        let hidden = self.hidden();
        let of_circuits = (1..=hidden).chain([hidden + 2]);
        vec![
            Equation::opens(self.key.0, [(0, Bases::<C>::get().key)]),
            Equation::opens(self.for_leaf, (1..).zip(bases_in_leaf(hidden))),
            Equation::opens(
                self.for_circuits,
                of_circuits.zip(attributes::bases(hidden)),
            ),
        ]
    }
}

/// `G_1` on, and then H.
fn bases_in_leaf<C: KeyCurve>(hidden: usize) -> Vec<C> {
    [&leaf_generators(hidden)[1..], &[Bases::<C>::get().blinding]].concat()
}

pub(super) fn seal(digest: &Digest, conditions: &[u8]) -> Digest {
    hash("request seal", [digest, conditions])
}

impl<C: KeyCurve> Request<C> {
    /// No request is longer.
    pub const MAX_LEN: usize = 1 << 17;
    /// The most bytes that can be [attached](Self::attach).
    pub const MAX_ATTACHMENT_LEN: usize = 1 << 16;

    /// Asks for a leaf whose first attributes are `hidden`, and proves that they meet the conditions.
    /// Either list may be empty. The issuer's `challenge` should name the issuer and the applicant, so that
    /// nobody else can present the request.
    ///
    /// The openings let a circuit of your own show more, in a proof to [`attach`](Self::attach).
    pub fn new(
        key: &SecretKey<C>,
        hidden: &[C::Scalar],
        challenge: &[u8],
        conditions: &[Condition],
        mut rng: impl CryptoRng,
    ) -> Result<(Self, AttributeOpenings<C>), Error> {
        Shape::check_attributes(hidden.len())?;
        condition::check_fit(conditions, hidden.len())?;
        condition::check_hold(conditions, 0, hidden)?;

        // With the key and the statement mixed in, even a broken `rng` gives nothing away.
        let mut fresh = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *fresh);
        let values = Zeroizing::new(Vec::from_iter(hidden.iter().map(element_bytes)));
        let (secret, asked) = (key.to_repr(), condition::bytes_of(conditions));
        let parts = [
            &fresh[..],
            &secret[..],
            values.as_flattened(),
            challenge,
            &asked,
        ];
        let seed = Zeroizing::new(hash("request seed", parts));

        let salt = hash("request salt", [&seed[..]]);
        let (sealed, in_leaf) = Sealed::new(key, std::array::from_fn(|i| salt[i]), hidden);
        let apart = Opening::new(hidden, stream("request blind", [&seed[..]]));
        let public = Public {
            key: key.public_key(),
            for_leaf: commit(&bases_in_leaf(hidden.len()), &in_leaf),
            for_circuits: commit(&attributes::bases(hidden.len()), &apart),
            sealed,
        };
        let digest = public.digest(challenge, conditions);

        let (blind, openings) = (apart.blind(), vec![apart]);
        let of_conditions = ConditionKeys::<C>::new(Conditions::blank(conditions, hidden.len()))
            .prove(
                &attributes::claims(&digest, conditions, [public.for_circuits]),
                &attributes::copies(conditions, &openings),
                stream("conditions", [&seed[..], &digest]),
            )?;

        let (seal, in_leaf) = (seal(&digest, &of_conditions), entries(&in_leaf));
        let secrets = [key.scalar()]
            .into_iter()
            .chain(in_leaf.values())
            .chain([&blind]);
        let masks = stream("request masks", [&seed[..], &seal]);
        let request = Self {
            sigma: Sigma::new(&seal, &public.equations(), &Vec::from_iter(secrets), masks),
            public,
            conditions: of_conditions,
            attachment: Vec::new(),
        };
        Ok((request, AttributeOpenings { openings, digest }))
    }

    /// Carries a circuit's proof about the hidden attributes, in place of any earlier one. It is the issuer
    /// who must check it, against [`Applicant::commitment`].
    pub fn attach(&mut self, proof: Vec<u8>) -> Result<(), Error> {
        check_attachment::<C>(&proof)?;
        self.attachment = proof;
        Ok(())
    }

    /// Succeeds if the holder of the key made the request for this challenge and these conditions, and the
    /// hidden attributes meet those. Otherwise it gives [`Error::InvalidProof`]. It checks no attachment.
    pub fn verify(
        &self,
        challenge: &[u8],
        conditions: &[Condition],
    ) -> Result<Applicant<'_, C>, Error> {
        let public = &self.public;
        let digest = public.digest(challenge, conditions);
        let claim = Claim {
            proof: &self.sigma,
            seal: seal(&digest, &self.conditions),
            equations: public.equations(),
        };
        if sigma::check(&[claim]) != [true] {
            return Err(Error::InvalidProof(WRONG_STATEMENT));
        }
        let claims = || attributes::claims(&digest, conditions, [public.for_circuits]);
        let keys = ConditionKeys::<C>::new(Conditions::blank(conditions, public.hidden()));
        let fit = condition::check_fit(conditions, public.hidden());
        match fit.is_ok() && keys.accepts(&[(claims(), &self.conditions)]) == [true] {
            true => Ok(Applicant {
                request: self,
                digest,
            }),
            false => Err(Error::InvalidProof(UNMET)),
        }
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = self.public.encoder();
        encoder.part(&self.conditions);
        self.sigma.write(&mut encoder);
        encoder.part(&self.attachment);
        encoder.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new::<C>(Kind::Request, bytes)?;
        decoder.check_len(Self::MAX_LEN)?;
        let public = Public {
            key: read_key(&mut decoder, Kind::Request)?,
            for_leaf: decoder.point()?,
            for_circuits: decoder.point()?,
            sealed: Sealed::read(&mut decoder)?,
        };
        let conditions = decoder.part()?;
        let sigma = Sigma::read(&mut decoder, public.hidden() + 3)?;
        let attachment = decoder.part()?;
        check_attachment::<C>(&attachment).map_err(|e| Kind::Request.malformed(e.to_string()))?;
        decoder.finish()?;
        Ok(Self {
            public,
            conditions,
            sigma,
            attachment,
        })
    }
}

fn check_attachment<C: KeyCurve>(bytes: &[u8]) -> Result<(), Error> {
    let most = Request::<C>::MAX_ATTACHMENT_LEN as u128;
    check_range("length of the attachment", bytes.len() as u128, 0..=most)
}

/// On secp256k1, the point with the odd y would give a key's holder a second nullifier under one name.
pub(super) fn read_key<C: KeyCurve>(
    decoder: &mut Decoder<'_>,
    kind: Kind,
) -> Result<PublicKey<C>, Error> {
    let key = PublicKey::from_leaf(decoder.point()?).ok();
    let key = key.filter(PublicKey::is_canonical);
    key.ok_or_else(|| kind.malformed("its key is no member's"))
}
