//! One curve's half of a proof: a copy of the level circuit for each parent on that curve, all under
//! one key and in one proof.

mod parameters;
pub(super) mod sumcheck;
pub(super) mod zkfft;

use std::any::Any;
use std::sync::Arc;

use ff::{Field, FromUniformBytes};
use halo2_proofs::committed::{self, Commitment, Opening};
use halo2_proofs::sumcheck::Transcript;
use rand_chacha::ChaCha20Rng;

use super::System;
use crate::Error;
use crate::circuit::Level;
use crate::curve::{NodeCurve, TreeCurve};
use crate::hash::Digest;
use crate::node::Node;

/// A proving key for one arity, in either system.
pub(super) trait HalfProver<C: NodeCurve>: Any + Send + Sync {
    fn prove(
        &self,
        claims: &Claims<'_, C>,
        steps: Vec<Step<C>>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error>;

    fn verifier(&self) -> Arc<dyn HalfVerifier<C>>;
}

/// The matching verifying key.
pub(super) trait HalfVerifier<C: TreeCurve>: Send + Sync {
    fn accepts(&self, halves: &[Half<'_, C>]) -> Vec<bool>;

    fn key_digest(&self) -> [u8; 32];
}

/// Claims, and the bytes that should prove them.
pub(super) type Half<'a, C> = (Claims<'a, C>, &'a [u8]);

/// That some copies of one circuit hold, each for its own commitments and instances.
pub(super) struct Claims<'a, C: TreeCurve> {
    digest: &'a Digest,
    /// Each circuit's, one after another.
    commitments: Vec<C>,
    /// For each circuit, its columns.
    instances: Vec<Vec<Vec<C::Scalar>>>,
}

impl<C: NodeCurve> Claims<'_, C> {
    /// That each parent holds a child which, blinded, has this slot. The slots are in their parents'
    /// order: any leaf's, and then the nodes'.
    pub(super) fn push_levels(
        &mut self,
        parents: &[C],
        leaf: Option<C::Scalar>,
        nodes: &[C::Scalar],
    ) {
        let of_leaf = leaf.map(|slot| Level::<C>::instances(slot, true));
        let of_nodes = nodes.iter().map(|&slot| Level::<C>::instances(slot, false));
        self.commitments.extend(parents);
        self.instances.extend(of_leaf.into_iter().chain(of_nodes));
    }
}

impl<'a, C: TreeCurve> Claims<'a, C> {
    pub(super) fn none(digest: &'a Digest) -> Self {
        Self {
            digest,
            commitments: Vec::new(),
            instances: Vec::new(),
        }
    }

    pub(super) fn push(
        &mut self,
        commitments: impl IntoIterator<Item = C>,
        instances: Vec<Vec<C::Scalar>>,
    ) {
        self.commitments.extend(commitments);
        self.instances.push(instances);
    }

    /// The same instances, for a circuit with other vectors.
    pub(super) fn with_commitments(self, commitments: Vec<C>) -> Self {
        Self {
            commitments,
            ..self
        }
    }

    pub(super) fn circuits(&self) -> usize {
        self.instances.len()
    }

    /// Cuts up a list that has an item for each commitment. There must be a circuit.
    pub(super) fn by_circuit<'b, T>(&self, items: &'b [T]) -> Vec<&'b [T]> {
        items.chunks(items.len() / self.circuits()).collect()
    }

    /// Lends the instances in the shape that Halo2 takes.
    pub(super) fn with_instances<T>(&self, f: impl FnOnce(&[&[&[C::Scalar]]]) -> T) -> T {
        let levels = self.instances.iter().map(|columns| as_slices(columns));
        f(&as_slices(&levels.collect::<Vec<_>>()))
    }

    pub(super) fn commitments(&self) -> Vec<Commitment<C>> {
        self.commitments
            .iter()
            .copied()
            .map(Commitment::from_point)
            .collect()
    }

    pub(super) fn start<Family, T: Transcript<C, Family>>(&self, mut transcript: T) -> T {
        let digest = C::Scalar::from_uniform_bytes(self.digest);
        transcript
            .absorb(digest)
            .expect("hashing a scalar cannot fail");
        transcript
    }
}

/// What the prover knows of one level.
pub(super) struct Step<C: NodeCurve> {
    pub(super) level: Level<C>,
    pub(super) opening: Opening<C::Scalar>,
}

impl<C: NodeCurve> Step<C> {
    pub(super) fn new(
        arity: usize,
        parent: &Node<C>,
        blind: C::Scalar,
        chain: &[C::Scalar],
    ) -> Self {
        let mut slots = parent.slots.clone();
        slots.resize(arity, C::Scalar::ZERO);
        Self {
            level: Level::new(&slots, chain),
            opening: Opening::with_blind(&slots, blind),
        }
    }

    pub(super) fn split(steps: Vec<Self>) -> (Vec<Level<C>>, Vec<Opening<C::Scalar>>) {
        steps
            .into_iter()
            .map(|step| (step.level, step.opening))
            .unzip()
    }
}

/// Whether each of a batch's proofs is valid.
fn verdicts(count: usize, outcome: Result<(), committed::Error>) -> Vec<bool> {
    match outcome {
        Err(committed::Error::InvalidProofs(bad)) => {
            (0..count).map(|i| !bad.contains(&i)).collect()
        }
        other => vec![other.is_ok(); count],
    }
}

/// The bytes of a half for these many levels, without the key that knows it too.
pub(super) fn half_len<C: NodeCurve>(system: System, arity: usize, levels: usize) -> usize {
    match system {
        _ if levels == 0 => 0,
        System::SumCheck => sumcheck::proof_len::<C>(arity, levels),
        System::ZkFft => zkfft::proof_len::<C>(arity, levels),
    }
}

fn as_slices<T>(lists: &[Vec<T>]) -> Vec<&[T]> {
    lists.iter().map(Vec::as_slice).collect()
}

/// Each level has one committed vector.
pub(super) fn singly<T>(items: &[T]) -> Vec<&[T]> {
    items.chunks(1).collect()
}
