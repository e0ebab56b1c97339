//! The side of whoever holds all the members' keys.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use halo2_arith::parallel;
use halo2_proofs::committed::Opening;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::format::{Parts, check_size};
use super::keys::{Keys, Side};
use super::statement::Statement;
use super::witness::{Placed, Witness};
use super::{Proof, Terms, Verifier};
use crate::hash::{Digest, hash, stream};
use crate::node::slot_bytes;
use crate::nullifier::index_of_use;
use crate::proof::attributes::entries;
use crate::proof::prover::leaf_on_path;
use crate::proof::system::purpose;
use crate::sigma::Sigma;
use crate::{
    AttributeOpenings, Context, Error, KeyCurve, Path, SecretKey, Shape, System, Vesta, condition,
};

/// One member of a joint proof.
#[derive(Clone, Copy, Debug)]
pub struct Signer<'a, C: KeyCurve = Vesta> {
    pub(super) path: &'a Path<C>,
    pub(super) key: &'a SecretKey<C>,
    pub(super) attributes: Option<&'a Opening<C::Scalar>>,
}

impl<'a, C: KeyCurve> Signer<'a, C> {
    /// A key, and its path under the root that all the signers share.
    pub fn new(path: &'a Path<C>, key: &'a SecretKey<C>) -> Self {
        Self {
            path,
            key,
            attributes: None,
        }
    }

    /// For a leaf that was issued with these attributes.
    #[must_use]
    pub fn with_attributes(self, attributes: &'a Opening<C::Scalar>) -> Self {
        Self {
            attributes: Some(attributes),
            ..self
        }
    }
}

/// The proving keys of joint proofs, for every tree of one shape. Clones share them.
#[derive(Clone)]
pub struct Prover<C: KeyCurve = Vesta> {
    pub(super) keys: Arc<Keys<C>>,
}

impl<C: KeyCurve> Prover<C> {
    /// Derives the keys from the shape alone. Keep them for later proofs. Those of a sum, a quota or
    /// conditions are derived for the first proof that has them, and of conditions only the latest are kept.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        Keys::new(shape, Side::Prover).map(|keys| Self { keys })
    }

    /// The verifier for the same shape, without deriving the keys again.
    pub fn verifier(&self) -> Verifier<C> {
        let keys = self.keys.clone();
        Verifier { keys }
    }

    /// Proves that the signers are distinct members who meet the terms, and binds the message and any scope.
    /// The proof shows how many they are. Errors count them from 0.
    ///
    /// With more than one signer, a proof has nullifiers even without a scope. They are of use in no other
    /// proof, but [the warning about keys that also decrypt](SecretKey::nullifier) holds for them too.
    ///
    /// The keys are handled in constant time. The rest is not, and that includes weights and the use's number.
    pub fn prove<'a>(
        &self,
        signers: &[Signer<'_, C>],
        context: impl Into<Context<'a>>,
        terms: &Terms,
        rng: impl CryptoRng,
    ) -> Result<Proof<C>, Error> {
        Ok(self.prove_with_openings(signers, context, terms, rng)?.0)
    }

    /// As [`prove`](Self::prove), with what a circuit of your own needs to show more of the members' attributes.
    pub fn prove_with_openings<'a>(
        &self,
        signers: &[Signer<'_, C>],
        context: impl Into<Context<'a>>,
        terms: &Terms,
        mut rng: impl CryptoRng,
    ) -> Result<(Proof<C>, AttributeOpenings<C>), Error> {
        let (keys, context) = (&*self.keys, context.into().condensed());
        terms.check(keys.shape, context)?;
        let use_index = match (terms.quota, terms.use_number) {
            (Some(quota), Some(number)) => Some(index_of_use(quota, number)?),
            (None, None) => None,
            _ => {
                return Err(Error::Mismatch(
                    "a prover needs both a quota and a use, or neither",
                ));
            }
        };
        let members = place(keys.shape, signers)?;
        check_terms_hold(terms, &members)?;

        let mut fresh = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *fresh);
        let seed = seed(&fresh, &members, context, terms);
        let witness = Witness::new(keys, &members, context, terms, use_index, &seed)?;
        let root = signers[0].path.root();
        let statement = Statement::new(keys, &root, context, terms, &witness.public);
        let parts = prove_parts(keys, terms, &statement, &witness, &seed)?;
        let sigma = sign(&statement, &witness, &parts, &seed);

        let openings = AttributeOpenings {
            digest: statement.digest,
            openings: witness.attributes,
        };
        let public = witness.public;
        Ok((
            Proof {
                public,
                parts,
                sigma,
            },
            openings,
        ))
    }
}

/// Finds each signer on its path.
pub(super) fn place<'a, C: KeyCurve>(
    shape: Shape,
    signers: &[Signer<'a, C>],
) -> Result<Vec<Placed<'a, C>>, Error> {
    check_size(signers.len(), shape.depth(), shape.attributes())?;
    let root = signers[0].path.root();
    root.shape().check_is(shape)?;
    if signers.iter().any(|signer| signer.path.root() != root) {
        return Err(Error::Mismatch("the paths lead to different roots"));
    }
    let found = parallel::tabulate(signers.len(), |member| {
        let signer = signers[member];
        let key = signer.key.public_key();
        let leaf =
            leaf_on_path(signer.path, key, signer.attributes).map_err(|error| match error {
                Error::NotAMember => Error::NoSuchMember { member },
                other => other,
            })?;
        let weight = signer.path.weight_of(&leaf);
        Ok::<_, Error>((
            slot_bytes(key.0),
            Placed {
                signer,
                leaf,
                weight,
            },
        ))
    });

    // By key and not by leaf, since one key with two sets of attributes has one nullifier.
    let mut firsts = BTreeMap::new();
    let mut members = Vec::new();
    for (second, found) in found.into_iter().enumerate() {
        let (key, member) = found?;
        if let Some(first) = firsts.insert(key, second) {
            return Err(Error::DuplicateMember { first, second });
        }
        members.push(member);
    }
    Ok(members)
}

fn check_terms_hold<C: KeyCurve>(terms: &Terms, members: &[Placed<'_, C>]) -> Result<(), Error> {
    let weights = members.iter().filter_map(|member| member.weight);
    let total: u128 = weights.map(u128::from).sum();
    if let Some(least) = terms.least.filter(|&least| total < least) {
        return Err(Error::TooLight { least });
    }
    for (index, member) in members.iter().enumerate() {
        let attributes = member.signer.attributes.map_or(&[][..], Opening::values);
        condition::check_hold(&terms.conditions, index, attributes)?;
    }
    Ok(())
}

/// With the keys and the statement mixed in, even a broken generator gives away no key and no member.
fn seed<C: KeyCurve>(
    fresh: &[u8; 32],
    members: &[Placed<'_, C>],
    context: Context<'_>,
    terms: &Terms,
) -> Zeroizing<Digest> {
    let mut secrets = Zeroizing::new(Vec::with_capacity(members.len()));
    for member in members {
        secrets.push([*member.signer.key.to_repr(), slot_bytes(member.leaf.0)]);
    }
    let root = members[0].signer.path.root().to_bytes();
    let use_number = terms.use_number.unwrap_or(0).to_le_bytes();
    let [least, quota, conditions] = terms.parts();
    let parts = [
        fresh,
        secrets.as_flattened().as_flattened(),
        &use_number,
        &root,
        context.message_bytes(),
        &least,
        &quota,
        &conditions,
    ];
    let purpose = purpose("joint seed", System::SumCheck, context);
    Zeroizing::new(hash(&purpose, parts.into_iter().chain(context.scope)))
}

fn prove_parts<C: KeyCurve>(
    keys: &Keys<C>,
    terms: &Terms,
    statement: &Statement<'_, C>,
    witness: &Witness<C>,
    seed: &Digest,
) -> Result<Parts<Vec<u8>>, Error> {
    let rng = |purpose| stream(purpose, [&seed[..], &statement.digest]);
    let odd = || {
        let (claims, rng) = (statement.odd_claims(), rng("odd half"));
        match keys.shape.has_weights() {
            true => keys.weighted_odd.prove(&claims, &witness.weighted_odd, rng),
            false => keys.odd.prove(&claims, &witness.odd, rng),
        }
    };
    let even = || (keys.even).prove(&statement.even_claims(), &witness.even, rng("even half"));
    let sum = || (keys.sum).prove(&statement.sum_claims(), &witness.sum, rng("sum"));
    let quota = || (keys.quota).prove(&statement.quota_claims(), &witness.quota, rng("quota"));
    let conditions = || {
        let keys = keys.of_conditions(&terms.conditions);
        keys.prove(
            &statement.condition_claims(),
            &witness.conditions,
            rng("conditions"),
        )
    };
    let (odd, (even, sum, quota, conditions)) =
        parallel::join(odd, || (even(), sum(), quota(), conditions()));
    Ok(Parts {
        odd: odd?,
        even: even?,
        sum: sum?,
        quota: quota?,
        conditions: conditions?,
    })
}

pub(super) fn sign<C: KeyCurve>(
    statement: &Statement<'_, C>,
    witness: &Witness<C>,
    parts: &Parts<Vec<u8>>,
    seed: &Digest,
) -> Sigma<C> {
    let leaves: Vec<_> = witness.leaves.iter().map(entries).collect();
    let blinds: Vec<_> = witness.attributes.iter().map(Opening::blind).collect();
    let mut secrets = Vec::new();
    for (member, leaf) in leaves.iter().enumerate() {
        secrets.extend(leaf.values());
        secrets.extend(blinds.get(member));
    }
    let seal = statement.seal(parts);
    let rng = stream("joint masks", [&seed[..], &seal]);
    Sigma::new(&seal, &statement.equations(witness.scope), &secrets, rng)
}

impl<C: KeyCurve> fmt::Debug for Prover<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Prover");
        fields
            .field("shape", &self.keys.shape)
            .finish_non_exhaustive()
    }
}
