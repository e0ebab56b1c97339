//! The verifier's side.

use std::fmt;

use halo2_arith::parallel;
use halo2_proofs::committed::Commitment;
use halo2_proofs::transcript::{EncodedChallenge, Transcript};

use super::backend::backend;
use super::half::HalfVerifier;
use super::signed::{NOT_IN_TREE, signed_statements};
use super::{Proof, Statement};
use crate::curve::leaf_generators;
use crate::hash::{Digest, hash};
use crate::{Context, Curve, Error, Nullifier, Root, Shape, Vesta, attributes};

/// A batch is checked in parts of about these many levels, each of which holds some 25 kB meanwhile.
const LEVELS_AT_ONCE: usize = 1024;

/// The verifying keys for every tree of one shape.
#[derive(Clone)]
pub struct Verifier<C: Curve = Vesta> {
    pub(super) shape: Shape,
    pub(super) leaf_bases: Vec<C>,
    pub(super) odd: HalfVerifier<C::Other>,
    /// A tree of depth 1 has no parent of even height.
    pub(super) even: Option<HalfVerifier<C>>,
}

/// What a valid proof shows besides membership.
#[derive(Clone, Debug)]
pub struct Verified<C: Curve = Vesta> {
    nullifier: Option<Nullifier>,
    leaf: C,
    digest: Digest,
}

impl<C: Curve> Verified<C> {
    /// The member's nullifier, if the proof has a scope. Refuse one that you have seen before.
    pub fn nullifier(&self) -> Option<Nullifier> {
        self.nullifier
    }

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

impl<C: Curve> Verifier<C> {
    /// Derives the keys from the shape alone. It takes longer than checking a proof does.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        let (odd, even) = parallel::join(
            || (backend::<C::Other>().verifier)(shape.arity()),
            || (shape.depth() > 1).then(|| (backend::<C>().verifier)(shape.arity())),
        );
        let (odd, even) = (odd?, even.transpose()?);
        let leaf_bases = leaf_generators(shape.attributes());
        Ok(Self {
            shape,
            leaf_bases,
            odd,
            even,
        })
    }

    /// Identifies the Halo2 verifying keys. Compare it to check that two builds, or two machines,
    /// derive the same ones.
    pub fn key_digest(&self) -> [u8; 32] {
        let odd = self.odd.key_challenge();
        let even = self.even.as_ref().map(HalfVerifier::key_challenge);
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
    /// proofs share one MSM on each curve, so its working memory does not grow with their number.
    pub fn verify_batch(
        &self,
        proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
    ) -> Vec<Result<Verified<C>, Error>> {
        let parts = proofs.chunks(LEVELS_AT_ONCE / self.shape.depth());
        parts.flat_map(|part| self.verify_together(part)).collect()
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
        let (odd, even) = parallel::join(
            || {
                let halves = parallel::map(&signed, |(statement, proof)| {
                    (statement.odd_claims(), &proof.odd[..])
                });
                (backend::<C::Other>().accepts)(&self.odd, &halves)
            },
            || match &self.even {
                Some(half) => {
                    let halves = parallel::map(&signed, |(statement, proof)| {
                        (statement.even_claims(), &proof.even[..])
                    });
                    (backend::<C>().accepts)(half, &halves)
                }
                None => signed
                    .iter()
                    .map(|(_, proof)| proof.even.is_empty())
                    .collect(),
            },
        );
        let mut in_tree = odd.into_iter().zip(even);
        let verdict = |statement: Result<Statement<C>, Error>| {
            let statement = statement?;
            match in_tree.next() {
                Some((true, true)) => Ok(Verified {
                    nullifier: statement
                        .points
                        .nullifier
                        .map(|point| Nullifier(point.to_bytes())),
                    leaf: statement.leaf(),
                    digest: statement.digest,
                }),
                _ => Err(Error::InvalidProof(NOT_IN_TREE)),
            }
        };
        statements.into_iter().map(verdict).collect()
    }
}

impl<C: Curve> fmt::Debug for Verifier<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
