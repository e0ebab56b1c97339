//! The member's side.

use std::fmt;
use std::sync::Arc;

use ff::Field;
use halo2_arith::parallel;
use halo2_proofs::committed::Opening;
use rand_chacha::ChaCha20Rng;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::backend::{ProvingKeys, sum_check_proving_keys, verifying_keys_of, zkfft_proving_keys};
use super::blinding::Blinded;
use super::half::Step;
use super::leaf;
use super::system::{Version, purpose};
use super::{Points, Proof, Statement, System, Verifier};
use crate::attributes::unblinded;
use crate::curve::{Even, NodeCurve, Odd, TreeCurve, leaf_generators};
use crate::hash::{Digest, hash, stream};
use crate::node::{Node, slot_bytes};
use crate::nullifier::Scope;
use crate::sigma::wipe;
use crate::{
    Context, Curve, Error, KeyCurve, LeafOpening, Path, PublicKey, SecretKey, Shape, Vesta,
};

/// The proving keys for every tree of one shape, in one [`System`]. Clones share them.
#[derive(Clone)]
pub struct Prover<C: KeyCurve = Vesta> {
    shape: Shape,
    leaf_bases: Vec<C>,
    system: System,
    pub(super) keys: Arc<ProvingKeys<C>>,
}

/// A blinded path, and what its two halves are proved from.
pub(super) struct Witness<C: KeyCurve> {
    pub(super) points: Points<C>,
    pub(super) leaf_blind: C::Scalar,
    pub(super) odd: Vec<Step<Odd<C>>>,
    pub(super) even: Vec<Step<Even<C>>>,
}

/// A proof that lacks its two halves and the leaf's proof, which signs them.
pub(super) struct Draft<C: KeyCurve> {
    seed: Zeroizing<Digest>,
    statement: Statement<C>,
    version: Version,
    root_hint: [u8; 8],
    points: Points<C>,
    scope: Option<Scope<C>>,
    opening: Opening<C::Scalar>,
}

/// A draft, and what its odd and even halves are proved from.
pub(super) type Drafted<C> = (Draft<C>, Vec<Step<Odd<C>>>, Vec<Step<Even<C>>>);

impl<C: KeyCurve> Prover<C> {
    /// Derives the default system's keys from the shape alone. Keep them for later proofs.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        let keys = sum_check_proving_keys::<C>(shape)?;
        Ok(Self::with_keys(shape, System::SumCheck, keys))
    }

    /// As [`new`](Self::new), for proofs in this system. zkFFT is for ctree's own keys alone.
    pub fn with_system(shape: Shape, system: System) -> Result<Self, Error> {
        match system {
            System::SumCheck => Self::new(shape),
            System::ZkFft => Ok(Self::with_keys(
                shape,
                system,
                zkfft_proving_keys::<C>(shape)?,
            )),
        }
    }

    fn with_keys(shape: Shape, system: System, keys: ProvingKeys<C>) -> Self {
        Self {
            shape,
            leaf_bases: leaf_generators(shape.attributes()),
            system,
            keys: Arc::new(keys),
        }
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
        Ok(self.prove_leaf(path, key, None, context.into(), rng)?.0)
    }
}

impl<C: Curve> Prover<C> {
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
        rng: impl CryptoRng,
    ) -> Result<(Proof<C>, LeafOpening<C>), Error> {
        self.prove_leaf(path, key, Some(attributes), context.into(), rng)
    }
}

impl<C: KeyCurve> Prover<C> {
    fn prove_leaf(
        &self,
        path: &Path<C>,
        key: &SecretKey<C>,
        attributes: Option<&Opening<C::Scalar>>,
        context: Context<'_>,
        mut rng: impl CryptoRng,
    ) -> Result<(Proof<C>, LeafOpening<C>), Error> {
        let mut fresh = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *fresh);
        let (draft, odd, even) = self.draft(path, key, attributes, context, &fresh)?;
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
        attributes: Option<&Opening<C::Scalar>>,
        context: Context<'_>,
        fresh: &[u8; 32],
    ) -> Result<Drafted<C>, Error> {
        let root = path.root();
        root.shape().check_is(self.shape)?;
        let leaf = leaf_on_path(path, key.public_key(), attributes)?.0;
        let context = context.condensed();

        // With the key and the statement mixed in, even a broken `rng` gives away neither the
        // key nor the member.
        let secret = key.to_repr();
        let leaf_slot = slot_bytes(leaf);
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
        let scope = context.scope.map(Scope::new);
        witness.points.nullifier = scope.map(|scope| scope.nullifier(key)).transpose()?;
        let statement = Statement::new(self.system, &root, &witness.points, context);
        let draft = Draft {
            seed,
            statement,
            version: Version::of(self.system, context),
            root_hint: root.hint(),
            points: witness.points,
            scope,
            opening: leaf_opening(key, attributes, witness.leaf_blind),
        };
        Ok((draft, witness.odd, witness.even))
    }

    pub(super) fn prove_odd(
        &self,
        draft: &Draft<C>,
        steps: Vec<Step<Odd<C>>>,
    ) -> Result<Vec<u8>, Error> {
        let claims = draft.statement.odd_claims();
        self.keys.odd.prove(&claims, steps, draft.rng("odd half"))
    }

    pub(super) fn prove_even(
        &self,
        draft: &Draft<C>,
        steps: Vec<Step<Even<C>>>,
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
        let nullifier = draft.scope.zip(draft.points.nullifier);
        let equations = leaf::equations(&self.leaf_bases, draft.points.leaf, nullifier);
        let proof = Proof {
            version: draft.version,
            root_hint: draft.root_hint,
            leaf: leaf::sign(&seal, &equations, &opening),
            points: draft.points,
            odd,
            even,
        };
        let digest = draft.statement.digest;
        (proof, LeafOpening { opening, digest })
    }
}

/// The leaf of a key with these attributes, if the path has it.
pub(super) fn leaf_on_path<C: KeyCurve>(
    path: &Path<C>,
    key: PublicKey<C>,
    attributes: Option<&Opening<C::Scalar>>,
) -> Result<PublicKey<C>, Error> {
    let expected = path.root().shape().attributes();
    let actual = attributes.map_or(0, |attributes| attributes.values().len());
    if expected != actual {
        return Err(Error::WrongAttributeCount { expected, actual });
    }
    let leaf = attributes.map_or(Ok(key), |attributes| {
        key.with_blinded_attributes(attributes)
    })?;
    path.contains(&leaf)
        .then_some(leaf)
        .ok_or(Error::NotAMember)
}

/// The opening of `Ĉ = leaf + δ·H`, where the leaf has `r·H` of its own.
pub(super) fn leaf_opening<C: KeyCurve>(
    key: &SecretKey<C>,
    attributes: Option<&Opening<C::Scalar>>,
    blind: C::Scalar,
) -> Opening<C::Scalar> {
    let values = attributes.map_or(&[][..], Opening::values);
    let own_blind = attributes.map_or(C::Scalar::ZERO, Opening::blind);
    let mut entries = [&[*key.scalar()], values].concat();
    // The opening wipes its own copy of the key.
    let opening = Opening::with_blind(&entries, own_blind + blind);
    wipe(&mut entries);
    opening
}

impl<C: KeyCurve> Draft<C> {
    fn rng(&self, purpose: &str) -> ChaCha20Rng {
        stream(purpose, [&self.seed[..], &self.statement.digest])
    }
}

impl<C: KeyCurve> fmt::Debug for Prover<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prover")
            .field("shape", &self.shape)
            .field("system", &self.system)
            .finish_non_exhaustive()
    }
}

impl<C: KeyCurve> Witness<C> {
    pub(super) fn new(path: &Path<C>, leaf: C, rng: &mut impl CryptoRng) -> Self {
        // Only the root stays as it is.
        let leaf = Blinded::new(leaf, rng);
        let even = blinded(&path.even[..path.odd.len() - 1], rng);
        let odd = blinded(&path.odd[..path.even.len()], rng);

        let arity = path.root().shape().arity();
        let under_odd = [&leaf.chain[..]].into_iter().chain(chains(&even));
        Self {
            points: Points {
                leaf: leaf.point,
                odd: odd.iter().map(|blinded| blinded.point).collect(),
                even: even.iter().map(|blinded| blinded.point).collect(),
                nullifier: None,
            },
            leaf_blind: leaf.blind,
            odd: steps(arity, &path.odd, &odd, under_odd),
            even: steps(arity, &path.even, &even, chains(&odd)),
        }
    }
}

fn blinded<C: NodeCurve>(nodes: &[Node<C>], rng: &mut impl CryptoRng) -> Vec<Blinded<C>> {
    let points = nodes.iter().map(|node| node.point);
    points.map(|point| Blinded::new(point, rng)).collect()
}

fn chains<C: TreeCurve>(children: &[Blinded<C>]) -> impl Iterator<Item = &[C::Coordinate]> {
    children.iter().map(|child| &child.chain[..])
}

/// A parent that is missing from `blinded` is the root, whose blind is zero.
fn steps<'a, C: NodeCurve>(
    arity: usize,
    parents: &[Node<C>],
    blinded: &[Blinded<C>],
    chains: impl Iterator<Item = &'a [C::Scalar]>,
) -> Vec<Step<C>> {
    let blinds = blinded
        .iter()
        .map(|parent| parent.blind)
        .chain([C::Scalar::ZERO]);
    let levels = parents.iter().zip(blinds).zip(chains);
    levels
        .map(|((parent, blind), chain)| Step::new(arity, parent, blind, chain))
        .collect()
}
