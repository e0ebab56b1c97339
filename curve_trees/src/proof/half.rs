//! One curve's half of a proof: a copy of the level circuit for each parent on that curve, all under
//! one key and in one proof.

mod parameters;
pub(super) mod sumcheck;
pub(super) mod zkfft;

use std::any::Any;
use std::sync::Arc;

use ff::{Field, FromUniformBytes};
use halo2_proofs::committed::{self, Commitment, Opening};
use halo2_proofs::transcript::{Challenge255, Transcript};
use rand_chacha::ChaCha20Rng;

use super::System;
use super::blinding::Blinded;
use crate::circuit::Level;
use crate::curve::slots;
use crate::hash::Digest;
use crate::node::Node;
use crate::{Curve, Error};

/// A proving key for one arity, in either system.
pub(super) trait HalfProver<C: Curve>: Any + Send + Sync {
    fn prove(
        &self,
        claims: &Claims<'_, C>,
        steps: Vec<Step<C>>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error>;

    fn verifier(&self) -> Arc<dyn HalfVerifier<C>>;
}

/// The matching verifying key.
pub(super) trait HalfVerifier<C: Curve>: Send + Sync {
    fn accepts(&self, halves: &[Half<'_, C>]) -> Vec<bool>;

    fn key_digest(&self) -> [u8; 32];
}

/// Claims, and the bytes that should prove them.
pub(super) type Half<'a, C> = (Claims<'a, C>, &'a [u8]);

/// That each parent holds a child which, blinded, has the slot in its instance column.
pub(super) struct Claims<'a, C: Curve> {
    digest: &'a Digest,
    parents: &'a [C],
    instances: Vec<Vec<C::Scalar>>,
}

impl<'a, C: Curve> Claims<'a, C> {
    /// Child i belongs to parent i. One more at the end is the root, and is left out.
    pub(super) fn new(digest: &'a Digest, parents: &'a [C], children: &[C::Other]) -> Self {
        let slots = slots(children[..parents.len()].iter().copied());
        let instances = slots.into_iter().map(Level::<C>::instance).collect();
        Self {
            digest,
            parents,
            instances,
        }
    }

    /// Lends the instances in the shape that Halo2 takes.
    pub(super) fn with_instances<T>(&self, f: impl FnOnce(&[&[&[C::Scalar]]]) -> T) -> T {
        let columns: Vec<_> = self.instances.iter().map(Vec::as_slice).collect();
        f(&singly(&columns))
    }

    pub(super) fn commitments(&self) -> Vec<Commitment<C>> {
        self.parents
            .iter()
            .copied()
            .map(Commitment::from_point)
            .collect()
    }

    pub(super) fn start<T: Transcript<C, Challenge255<C>>>(&self, mut transcript: T) -> T {
        let digest = C::Scalar::from_uniform_bytes(self.digest);
        transcript
            .common_scalar(digest)
            .expect("hashing a scalar cannot fail");
        transcript
    }
}

/// What the prover knows of one level.
pub(super) struct Step<C: Curve> {
    pub(super) level: Level<C>,
    pub(super) opening: Opening<C::Scalar>,
}

impl<C: Curve> Step<C> {
    pub(super) fn new(
        arity: usize,
        parent: &Node<C>,
        blind: C::Scalar,
        child: &Blinded<C::Other>,
    ) -> Self {
        let mut slots = parent.slots.clone();
        slots.resize(arity, C::Scalar::ZERO);
        Self {
            level: Level::new(&slots, &child.chain),
            opening: Opening::with_blind(&slots, blind),
        }
    }

    fn split(steps: Vec<Self>) -> (Vec<Level<C>>, Vec<Opening<C::Scalar>>) {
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
pub(super) fn half_len<C: Curve>(system: System, arity: usize, levels: usize) -> usize {
    let elements = match system {
        _ if levels == 0 => 0,
        System::SumCheck => sumcheck::elements::<C>(arity, levels),
        System::ZkFft => zkfft::elements::<C>(arity, levels),
    };
    32 * elements
}

/// Each level has one instance column and one committed vector.
pub(super) fn singly<T>(items: &[T]) -> Vec<&[T]> {
    items.chunks(1).collect()
}
