//! Leaves that commit to attributes as well as a key: `k·G + Σ_i attribute_i·G_i + r·H`.
//!
//! Without the blind r, whoever has the tree and a public key can try attributes until a leaf fits.
//!
//! A member could hide attributes of their own in a "public key". So a leaf with attributes is made
//! only against a proof that its key is a multiple of `G` alone, and a tree with attributes takes
//! nothing else.

use std::fmt;

use ff::{Field, FromUniformBytes, PrimeField};
use group::{Curve as _, Group};
use halo2_arith::msm_vartime;
use halo2_proofs::committed::Opening;
use halo2_proofs::transcript::{EncodedChallenge, Transcript};

use crate::curve::{Bases, leaf_generators};
use crate::encoding::{Decoder, Encoder};
use crate::hash::{Digest, hash, stream};
use crate::{Curve, Error, KeyCurve, Kind, Leaf, PublicKey, SecretKey, Shape, Vesta};

/// What a tree enrols: a [`PublicKey`] if it has no attributes, and otherwise a [`Leaf`].
pub trait Member: Sync {
    /// The curve of the leaves.
    type Curve: Curve;

    /// The member as a leaf.
    fn leaf(&self) -> Leaf<Self::Curve>;
}

impl<C: Curve> Leaf<C> {
    /// Gives attributes to `key`, if `possession` shows that its holder asked under `challenge`.
    ///
    /// Make `attributes` with [`Opening::new`], and send it to the member, who needs it to prove. Its
    /// blind hides the attributes from everyone who lacks it.
    pub fn issue_blinded(
        key: &PublicKey<C>,
        possession: &Possession<C>,
        challenge: &[u8],
        attributes: &Opening<C::Scalar>,
    ) -> Result<Self, Error> {
        let e = possession_challenge(key, possession.mask, challenge);
        let sum = msm_vartime([(possession.response, Bases::<C>::get().key), (-e, key.0)]);
        match (sum - possession.mask).is_identity().into() {
            true => Ok(Self {
                point: key.with_blinded_attributes(attributes)?.0,
                attributes: attributes.values().len(),
                weight: None,
            }),
            false => Err(Error::NoPossession),
        }
    }

    /// As [`issue_blinded`](Self::issue_blinded), with no blind.
    #[deprecated(
        note = "whoever has the tree and the public key can guess these attributes; use `issue_blinded`"
    )]
    pub fn issue(
        key: &PublicKey<C>,
        possession: &Possession<C>,
        challenge: &[u8],
        attributes: &[C::Scalar],
    ) -> Result<Self, Error> {
        Self::issue_blinded(key, possession, challenge, &unblinded(attributes))
    }
}

pub(crate) fn unblinded<F: Field>(attributes: &[F]) -> Opening<F> {
    Opening::with_blind(attributes, F::ZERO)
}

impl<C: Curve> Member for Leaf<C> {
    type Curve = C;

    fn leaf(&self) -> Self {
        *self
    }
}

impl<C: Curve> Member for PublicKey<C> {
    type Curve = C;

    fn leaf(&self) -> Leaf<C> {
        (*self).into()
    }
}

impl<C: KeyCurve> PublicKey<C> {
    /// The name under which a tree finds or removes this key's leaf with these attributes,
    /// `K + Σ_i attribute_i·G_i + r·H`. It cannot be enrolled in place of the issuer's [`Leaf`].
    pub fn with_blinded_attributes(&self, attributes: &Opening<C::Scalar>) -> Result<Self, Error> {
        let values = attributes.values();
        Shape::check_attributes(values.len())?;
        let of_values = C::secret_sum(&leaf_generators::<C>(values.len())[1..], values);
        let of_blind = C::secret_sum(&[Bases::<C>::get().blinding], &[attributes.blind()]);
        Self::from_leaf((self.0.to_curve() + of_values + of_blind).to_affine())
    }
}

impl<C: Curve> PublicKey<C> {
    /// As [`with_blinded_attributes`](Self::with_blinded_attributes), for a leaf that has no blind.
    pub fn with_attributes(&self, attributes: &[C::Scalar]) -> Result<Self, Error> {
        self.with_blinded_attributes(&unblinded(attributes))
    }
}

/// Schnorr's proof that the holder of a public key knows its secret, and that it hides nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Possession<C: Curve = Vesta> {
    mask: C,
    response: C::Scalar,
}

impl<C: Curve> SecretKey<C> {
    /// Asks for attributes. The issuer's `challenge` should name the issuer and the applicant, so that
    /// nobody else can present the proof. It runs in constant time.
    pub fn prove_possession(&self, challenge: &[u8]) -> Possession<C> {
        let nonce = C::Scalar::random(&mut stream(
            "possession mask",
            [&self.to_repr()[..], challenge],
        ));
        let mask = (Bases::<C>::get().key * nonce).into();
        let e = possession_challenge(&self.public_key(), mask, challenge);
        Possession {
            mask,
            response: nonce + e * self.scalar(),
        }
    }
}

impl<C: Curve> Possession<C> {
    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::new::<C>(Kind::Possession);
        encoder.put(&self.mask.to_bytes());
        encoder.put(&self.response.to_repr());
        encoder.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new::<C>(Kind::Possession, bytes)?;
        let (mask, response) = (decoder.point()?, decoder.scalar()?);
        decoder.finish().map(|()| Self { mask, response })
    }
}

fn possession_challenge<C: Curve>(key: &PublicKey<C>, mask: C, challenge: &[u8]) -> C::Scalar {
    let parts = [&[C::TAG][..], &key.to_bytes(), &mask.to_bytes(), challenge];
    C::Scalar::from_uniform_bytes(&hash("possession", parts))
}

/// What a member needs to prove more about the leaf that one membership proof blinded.
/// It holds the secret key, so it is wiped when dropped and never printed.
#[derive(Clone)]
pub struct LeafOpening<C: KeyCurve = Vesta> {
    pub(crate) opening: Opening<C::Scalar>,
    pub(crate) digest: Digest,
}

impl<C: Curve> LeafOpening<C> {
    /// The key and then the attributes. Load them all, under [`LEAF_LABEL`](crate::LEAF_LABEL).
    pub fn opening(&self) -> &Opening<C::Scalar> {
        &self.opening
    }

    /// Ties a new transcript to the membership proof, as [`Verified::bind`](crate::Verified::bind) does.
    ///
    /// Put any further context in the membership proof's message, or in an instance cell. If only the
    /// transcript has it, two proofs from one opening and a generator that repeats can give the key away.
    pub fn bind<E: EncodedChallenge<C>, T: Transcript<C, E>>(
        &self,
        transcript: T,
    ) -> Result<T, Error> {
        bind(&self.digest, transcript)
    }
}

impl<C: KeyCurve> fmt::Debug for LeafOpening<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LeafOpening").finish_non_exhaustive()
    }
}

pub(crate) fn bind<C: Curve, E: EncodedChallenge<C>, T: Transcript<C, E>>(
    digest: &Digest,
    mut transcript: T,
) -> Result<T, Error> {
    let absorbed = transcript.common_scalar(C::Scalar::from_uniform_bytes(&hash(
        "attributes",
        [&digest[..]],
    )));
    absorbed
        .map(|()| transcript)
        .map_err(|error| Error::Halo2(error.into()))
}

#[cfg(test)]
mod tests {
    use pasta_curves::Fp;

    use super::*;
    use crate::Tree;
    use crate::testing::key;

    #[test]
    fn attributes_hidden_in_a_public_key_are_refused() {
        let (secret, bases) = (key::<Vesta>(0), leaf_generators::<Vesta>(1));
        let sly = secret
            .public_key()
            .with_attributes(&[-Fp::from(10)])
            .unwrap();
        let year = Opening::with_blind(&[Fp::from(2015)], Fp::ONE);
        let issue = |possession: &_| Leaf::issue_blinded(&sly, possession, b"", &year);
        assert!(matches!(
            issue(&secret.prove_possession(b"")),
            Err(Error::NoPossession)
        ));

        // The cheat knows both scalars, and masks both. It also tries a mask chosen after the challenge.
        let mask = (bases[0] * Fp::ONE + bases[1] * Fp::from(5)).into();
        let e = possession_challenge(&sly, mask, b"");
        let response = Fp::ONE + e * secret.scalar();
        for mask in [mask, (bases[0] * response - sly.0 * e).into()] {
            assert!(matches!(
                issue(&Possession { mask, response }),
                Err(Error::NoPossession)
            ));
        }

        let shape = Shape::new(2, 1).unwrap().with_attributes(1).unwrap();
        let error = Tree::new(shape, &[sly]).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the tree's leaves have 1 attributes, and this has 0"
        );
    }

    /// If the challenge left the key out, `z + e` would answer for `K + G`.
    #[test]
    fn a_possession_cannot_be_shifted_to_a_related_key() {
        let (public, mut possession) = (key::<Vesta>(0).public_key(), key(0).prove_possession(b""));
        possession.response += possession_challenge(&public, possession.mask, b"");
        let related = PublicKey((public.0 + Bases::<Vesta>::get().key).into());
        assert!(matches!(
            Leaf::issue_blinded(&related, &possession, b"", &unblinded(&[])),
            Err(Error::NoPossession)
        ));
    }

    #[test]
    fn surplus_bytes_and_attributes_are_refused() {
        let longer = [key::<Vesta>(0).prove_possession(b"").to_bytes(), vec![0]].concat();
        let error = Possession::<Vesta>::from_bytes(&longer).unwrap_err();
        assert!(error.to_string().ends_with("1 byte follows its end"));
        let leaf = key::<Vesta>(0)
            .public_key()
            .with_attributes(&[Fp::ONE; 256]);
        assert!(matches!(leaf, Err(Error::OutOfRange { .. })));
    }

    #[test]
    fn a_possession_is_for_one_key_and_one_challenge() {
        let (possession, public) = (
            key::<Vesta>(0).prove_possession(b"a"),
            key::<Vesta>(0).public_key(),
        );
        let possession = Possession::from_bytes(&possession.to_bytes()).unwrap();
        let attributes = Opening::with_blind(&[Fp::ONE], Fp::ONE);
        let issue =
            |key: &_, challenge| Leaf::issue_blinded(key, &possession, challenge, &attributes);
        let sum = public.0 + leaf_generators::<Vesta>(1)[1] + Bases::<Vesta>::get().blinding;
        assert_eq!(issue(&public, b"a").unwrap().point, sum.into());
        assert!(issue(&public, b"b").is_err());
        assert!(issue(&key(1).public_key(), b"a").is_err());
        assert_ne!(possession.mask, key::<Vesta>(0).prove_possession(b"b").mask);
    }
}
