//! The verifier's side.

use std::fmt;
use std::sync::{Arc, OnceLock};

use halo2_arith::parallel;
use halo2_proofs::committed::Commitment;
use halo2_proofs::transcript::{EncodedChallenge, Transcript};

use super::backend::{VerifyingKeys, verifying_keys};
use super::signed::{NOT_IN_TREE, signed_statements};
use super::{Proof, Statement, System};
use crate::curve::leaf_generators;
use crate::hash::{Digest, hash};
use crate::{Context, Curve, Error, KeyCurve, Nullifier, Root, Shape, Vesta, attributes};

/// A batch is checked in parts of about these many levels, each of which holds some 25 kB meanwhile.
pub(super) const LEVELS_AT_ONCE: usize = 1024;

const SYSTEMS: [System; 2] = [System::SumCheck, System::ZkFft];

/// The verifying keys for every tree of one shape. It takes proofs of either [`System`], and clones
/// share its keys. To take only one system's, check [`Proof::system`] first.
#[derive(Clone)]
pub struct Verifier<C: KeyCurve = Vesta> {
    shape: Shape,
    leaf_bases: Vec<C>,
    /// For each system, once they have been needed.
    keys: Arc<[OnceLock<VerifyingKeys<C>>; SYSTEMS.len()]>,
}

/// What a valid proof shows besides membership.
#[derive(Clone, Debug)]
pub struct Verified<C: KeyCurve = Vesta> {
    nullifier: Option<Nullifier>,
    leaf: C,
    digest: Digest,
}

impl<C: KeyCurve> Verified<C> {
    /// The member's nullifier, if the proof has a scope. Refuse one that you have seen before.
    pub fn nullifier(&self) -> Option<Nullifier> {
        self.nullifier
    }
}

impl<C: Curve> Verified<C> {
    /// A fresh commitment to the member's key and attributes, for a circuit that loads them under
    /// [`LEAF_LABEL`](crate::LEAF_LABEL).
    pub fn commitment(&self) -> Commitment<C> {
        Commitment::from_point(self.leaf)
    }

    /// Ties a new transcript to this proof, so that a proof on it is valid beside no other.
    pub fn bind<E: EncodedChallenge<C>, T: Transcript<C, E>>(
        &self,
        transcript: T,
    ) -> Result<T, Error> {
        attributes::bind(&self.digest, transcript)
    }
}

impl<C: KeyCurve> Verifier<C> {
    /// Derives the default system's keys from the shape alone. It takes longer than checking a proof
    /// does. The other system's wait for the first proof that needs them.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        Self::with_system(shape, System::default())
    }

    /// As [`new`](Self::new), for a verifier that expects proofs of this system first.
    pub fn with_system(shape: Shape, system: System) -> Result<Self, Error> {
        let keys = verifying_keys::<C>(shape, system)?;
        Ok(Self::with_keys(
            shape,
            leaf_generators(shape.attributes()),
            system,
            keys,
        ))
    }

    pub(super) fn with_keys(
        shape: Shape,
        leaf_bases: Vec<C>,
        system: System,
        keys: VerifyingKeys<C>,
    ) -> Self {
        let all = SYSTEMS.map(|_| OnceLock::new());
        all[system as usize].get_or_init(|| keys);
        Self {
            shape,
            leaf_bases,
            keys: Arc::new(all),
        }
    }

    /// `None` for a system that these keys lack.
    pub(super) fn keys(&self, system: System) -> Option<&VerifyingKeys<C>> {
        // Not `get_or_init`: a worker waiting inside it could steal a job that calls it again.
        let known = &self.keys[system as usize];
        known.get().or_else(|| {
            let keys = verifying_keys::<C>(self.shape, system).ok()?;
            Some(known.get_or_init(|| keys))
        })
    }

    /// [`key_digest_in`](Self::key_digest_in) for [`System::ZkFft`], which is not the default system.
    pub fn key_digest(&self) -> [u8; 32] {
        self.key_digest_in(System::ZkFft)
    }

    /// Identifies one system's verifying keys. Compare it to check that two builds, or two machines,
    /// derive the same ones. It is all zeros for a system that this kind of key lacks.
    pub fn key_digest_in(&self, system: System) -> [u8; 32] {
        let Some(keys) = self.keys(system) else {
            return [0; 32];
        };
        let odd = keys.odd.key_digest();
        let even = keys.even.as_ref().map(|half| half.key_digest());
        let digest = hash(
            "keys",
            [&odd].into_iter().chain(&even).map(|part| &part[..]),
        );
        std::array::from_fn(|i| digest[i])
    }

    /// Succeeds if a member under `root` made `proof` for this message and scope, and otherwise gives
    /// [`Error::InvalidProof`]. Take the root from a source that you trust, not from the prover.
    pub fn verify<'a>(
        &self,
        root: &Root<C>,
        context: impl Into<Context<'a>>,
        proof: &Proof<C>,
    ) -> Result<Verified<C>, Error> {
        self.verify_batch(&[(root, context.into(), proof)])
            .remove(0)
    }

    /// What [`verify`](Self::verify) gives for each proof, and far faster. A few hundred valid
    /// proofs of a system share one MSM on each curve, so its working memory does not grow with their number.
    pub fn verify_batch(
        &self,
        proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
    ) -> Vec<Result<Verified<C>, Error>> {
        let parts = proofs.chunks(LEVELS_AT_ONCE / self.shape.depth());
        let verdicts = Vec::from_iter(parts.flat_map(|part| self.verify_together(part)));
        #[cfg(test)]
        super::tests::verdicts::save_ordinary(proofs, &verdicts);
        verdicts
    }

    fn verify_together(
        &self,
        proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
    ) -> Vec<Result<Verified<C>, Error>> {
        let statements = signed_statements(self.shape, &self.leaf_bases, proofs);
        let signed = statements.iter().zip(proofs);
        let signed: Vec<_> = signed
            .filter_map(|(statement, item)| Some((statement.as_ref().ok()?, item.2)))
            .collect();
        let mut in_tree = SYSTEMS.map(|system| {
            let own = signed.iter().filter(|(_, proof)| proof.system() == system);
            self.check_halves(system, &own.copied().collect::<Vec<_>>())
                .into_iter()
        });
        let verdict = |(statement, item): (Result<Statement<C>, Error>, &(_, _, &Proof<C>))| {
            let statement = statement?;
            match in_tree[item.2.system() as usize].next() {
                Some(true) => Ok(Verified {
                    nullifier: statement.points.nullifier.map(Nullifier::of),
                    leaf: statement.leaf(),
                    digest: statement.digest,
                }),
                _ => Err(Error::InvalidProof(NOT_IN_TREE)),
            }
        };
        statements.into_iter().zip(proofs).map(verdict).collect()
    }

    /// Whether both halves of each of one system's proofs hold.
    fn check_halves(&self, system: System, proofs: &[(&Statement<C>, &Proof<C>)]) -> Vec<bool> {
        // A wide shape's keys take seconds to derive.
        let is_whole = |(_, proof): &(_, &Proof<C>)| proof.has_halves_for(self.shape);
        let keys = proofs.iter().any(is_whole).then(|| self.keys(system));
        let Some(keys) = keys.flatten() else {
            return vec![false; proofs.len()];
        };
        let (odd, even) = parallel::join(
            || {
                let halves = parallel::map(proofs, |(statement, proof)| {
                    (statement.odd_claims(), &proof.odd[..])
                });
                keys.odd.accepts(&halves)
            },
            || match &keys.even {
                Some(half) => {
                    let halves = parallel::map(proofs, |(statement, proof)| {
                        (statement.even_claims(), &proof.even[..])
                    });
                    half.accepts(&halves)
                }
                None => proofs
                    .iter()
                    .map(|(_, proof)| proof.even.is_empty())
                    .collect(),
            },
        );
        odd.into_iter()
            .zip(even)
            .map(|(odd, even)| odd && even)
            .collect()
    }
}

impl<C: KeyCurve> fmt::Debug for Verifier<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
