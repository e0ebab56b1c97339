//! The member's side.

use std::fmt;
use std::sync::Arc;

use ff::{Field, PrimeField};
use halo2_arith::parallel;
use halo2_proofs::committed::Opening;
use rand_chacha::ChaCha20Rng;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::backend::{
    Halves, Makers, ProvingKeys, SUM_CHECK_PROVERS, ZKFFT_PROVERS, verifying_keys_of,
};
use super::blinding::Blinded;
use super::half::Step;
use super::leaf::LeafProof;
use super::system::{Version, purpose};
use super::{Points, Proof, Statement, System, Verifier};
use crate::attributes::unblinded;
use crate::curve::{leaf_generators, slot};
use crate::hash::{Digest, hash, stream};
use crate::node::Node;
use crate::nullifier::Scope;
use crate::{Context, Curve, Error, LeafOpening, Path, SecretKey, Shape, Vesta};

/// The proving keys for every tree of one shape, in one [`System`]. Clones share them.
#[derive(Clone)]
pub struct Prover<C: Curve = Vesta> {
    shape: Shape,
    leaf_bases: Vec<C>,
    system: System,
    pub(super) keys: Arc<ProvingKeys<C>>,
}

/// A blinded path, and what its two halves are proved from.
pub(super) struct Witness<C: Curve> {
    pub(super) points: Points<C>,
    pub(super) leaf_blind: C::Scalar,
    pub(super) odd: Vec<Step<C::Other>>,
    pub(super) even: Vec<Step<C>>,
}

/// A proof that lacks its two halves and the leaf's proof, which signs them.
pub(super) struct Draft<C: Curve> {
    seed: Zeroizing<Digest>,
    statement: Statement<C>,
    version: Version,
    root_hint: [u8; 8],
    points: Points<C>,
    opening: Opening<C::Scalar>,
}

/// A draft, and what its odd and even halves are proved from.
pub(super) type Drafted<C> = (Draft<C>, Vec<Step<<C as Curve>::Other>>, Vec<Step<C>>);

impl<C: Curve> Prover<C> {
    /// Derives the default system's keys from the shape alone. Keep them for later proofs.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        Self::derive(shape, System::SumCheck, &SUM_CHECK_PROVERS)
    }

    /// As [`new`](Self::new), for proofs in this system.
    pub fn with_system(shape: Shape, system: System) -> Result<Self, Error> {
        match system {
            System::SumCheck => Self::new(shape),
            System::ZkFft => Self::derive(shape, system, &ZKFFT_PROVERS),
        }
    }

    fn derive(shape: Shape, system: System, makers: &Makers) -> Result<Self, Error> {
        Ok(Self {
            shape,
            leaf_bases: leaf_generators(shape.attributes()),
            system,
            keys: Arc::new(Halves::derive(shape, makers)?),
        })
    }

    /// The verifier for the same shape, without deriving this system's keys again.
    pub fn verifier(&self) -> Verifier<C> {
        let keys = verifying_keys_of::<C>(&self.keys);
        Verifier::with_keys(self.shape, self.leaf_bases.clone(), self.system, keys)
    }

    /// Proves that `key` belongs to a member under the path's root, and binds the message and
    /// any scope.
    ///
    /// The key is handled in constant time. The rest is not, so the timing may say something of
    /// which member this is.
    pub fn prove<'a>(
        &self,
        path: &Path<C>,
        key: &SecretKey<C>,
        context: impl Into<Context<'a>>,
        rng: impl CryptoRng,
    ) -> Result<Proof<C>, Error> {
        Ok(self.prove_with_attributes(path, key, &[], context, rng)?.0)
    }

    /// As [`prove_with_blinded_attributes`](Self::prove_with_blinded_attributes), for a leaf that
    /// has no blind.
    pub fn prove_with_attributes<'a>(
        &self,
        path: &Path<C>,
        key: &SecretKey<C>,
        attributes: &[C::Scalar],
        context: impl Into<Context<'a>>,
        rng: impl CryptoRng,
    ) -> Result<(Proof<C>, LeafOpening<C>), Error> {
        self.prove_with_blinded_attributes(path, key, &unblinded(attributes), context, rng)
    }

    /// As [`prove`](Self::prove), for a leaf that was issued with these attributes. The proof shows
    /// nothing of them. The leaf's opening lets a circuit of your own show as much as you like.
    pub fn prove_with_blinded_attributes<'a>(
        &self,
        path: &Path<C>,
        key: &SecretKey<C>,
        attributes: &Opening<C::Scalar>,
        context: impl Into<Context<'a>>,
        mut rng: impl CryptoRng,
    ) -> Result<(Proof<C>, LeafOpening<C>), Error> {
        let mut fresh = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *fresh);
        let (draft, odd, even) = self.draft(path, key, attributes, context.into(), &fresh)?;
        let (odd, even) = parallel::join(
            || self.prove_odd(&draft, odd),
            || self.prove_even(&draft, even),
        );
        Ok(self.finish(draft, odd?, even?))
    }

    /// All that comes before the two halves. It depends on nothing but its arguments.
    pub(super) fn draft(
        &self,
        path: &Path<C>,
        key: &SecretKey<C>,
        attributes: &Opening<C::Scalar>,
        context: Context<'_>,
        fresh: &[u8; 32],
    ) -> Result<Drafted<C>, Error> {
        let root = path.root();
        root.shape().check_is(self.shape)?;
        let (expected, actual) = (self.shape.attributes(), attributes.values().len());
        if expected != actual {
            return Err(Error::WrongAttributeCount { expected, actual });
        }
        let member = key.public_key().with_blinded_attributes(attributes)?;
        if !path.contains(&member) {
            return Err(Error::NotAMember);
        }
        let leaf = member.0;
        let context = context.condensed();

        // With the key and the statement mixed in, even a broken `rng` gives away neither the
        // key nor the member.
        let secret = key.to_repr();
        let leaf_slot = slot(leaf).to_repr();
        let path_bytes = path.to_bytes();
        let parts = [
            fresh,
            &*secret,
            &leaf_slot,
            &path_bytes[..],
            context.message_bytes(),
        ];
        let purpose = purpose("seed", self.system, context);
        let seed = Zeroizing::new(hash(&purpose, parts.into_iter().chain(context.scope)));

        let mut witness = Witness::new(path, leaf, &mut stream("blinds", [&seed[..]]));
        let nullifier = context
            .scope
            .map(|scope| Scope::new(scope).nullifier(key))
            .transpose()?;
        witness.points.nullifier = nullifier;
        let statement = Statement::new(self.system, &root, &witness.points, context);
        let mut entries = [&[*key.scalar()], attributes.values()].concat();
        // Ĉ = leaf + δ·H, and the leaf has r·H of its own.
        let opening = Opening::with_blind(&entries, attributes.blind() + witness.leaf_blind);
        // The opening wipes its own copy of the key.
        entries[0] = C::Scalar::ZERO;
        std::hint::black_box(&entries);
        let draft = Draft {
            seed,
            statement,
            version: Version::of(self.system, context),
            root_hint: root.hint(),
            points: witness.points,
            opening,
        };
        Ok((draft, witness.odd, witness.even))
    }

    pub(super) fn prove_odd(
        &self,
        draft: &Draft<C>,
        steps: Vec<Step<C::Other>>,
    ) -> Result<Vec<u8>, Error> {
        let claims = draft.statement.odd_claims();
        self.keys.odd.prove(&claims, steps, draft.rng("odd half"))
    }

    pub(super) fn prove_even(
        &self,
        draft: &Draft<C>,
        steps: Vec<Step<C>>,
    ) -> Result<Vec<u8>, Error> {
        let Some(half) = &self.keys.even else {
            return Ok(Vec::new());
        };
        let claims = draft.statement.even_claims();
        half.prove(&claims, steps, draft.rng("even half"))
    }

    pub(super) fn finish(
        &self,
        draft: Draft<C>,
        odd: Vec<u8>,
        even: Vec<u8>,
    ) -> (Proof<C>, LeafOpening<C>) {
        let seal = draft.statement.seal(&odd, &even);
        let opening = draft.opening;
        let proof = Proof {
            version: draft.version,
            root_hint: draft.root_hint,
            leaf: LeafProof::new(&seal, &self.leaf_bases, &opening, draft.points.nullifier),
            points: draft.points,
            odd,
            even,
        };
        let digest = draft.statement.digest;
        (proof, LeafOpening { opening, digest })
    }
}

impl<C: Curve> Draft<C> {
    fn rng(&self, purpose: &str) -> ChaCha20Rng {
        stream(purpose, [&self.seed[..], &self.statement.digest])
    }
}

impl<C: Curve> fmt::Debug for Prover<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prover")
            .field("shape", &self.shape)
            .field("system", &self.system)
            .finish_non_exhaustive()
    }
}

impl<C: Curve> Witness<C> {
    pub(super) fn new(path: &Path<C>, leaf: C, rng: &mut impl CryptoRng) -> Self {
        // Each list has one child for each parent on the other curve, which leaves out the root.
        let even = [leaf]
            .into_iter()
            .chain(path.even.iter().map(|node| node.point));
        let even: Vec<_> = even
            .take(path.odd.len())
            .map(|point| Blinded::new(point, rng))
            .collect();
        let odd = path.odd[..path.even.len()].iter();
        let odd: Vec<_> = odd.map(|node| Blinded::new(node.point, rng)).collect();

        let arity = path.root().shape().arity();
        Self {
            points: Points {
                even: even.iter().map(|blinded| blinded.point).collect(),
                odd: odd.iter().map(|blinded| blinded.point).collect(),
                nullifier: None,
            },
            leaf_blind: even[0].blind,
            odd: steps(arity, &path.odd, &odd, &even),
            even: steps(arity, &path.even, &even[1..], &odd),
        }
    }
}

/// A parent that is missing from `blinded` is the root, whose blind is zero.
fn steps<C: Curve>(
    arity: usize,
    parents: &[Node<C>],
    blinded: &[Blinded<C>],
    children: &[Blinded<C::Other>],
) -> Vec<Step<C>> {
    let blinds = blinded
        .iter()
        .map(|parent| parent.blind)
        .chain([C::Scalar::ZERO]);
    let levels = parents.iter().zip(blinds).zip(children);
    levels
        .map(|((parent, blind), child)| Step::new(arity, parent, blind, child))
        .collect()
}
