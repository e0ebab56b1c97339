//! The checks of a proof that need no verifying key: its form, its root, and the Σ-protocol that signs it.

use halo2_arith::parallel;

use super::half::half_len;
use super::leaf;
use super::system::Version;
use super::{Proof, Statement};
use crate::curve::{Bases, Even, Odd, leaf_generators};
use crate::nullifier::Scope;
use crate::sigma::{self, Claim};
use crate::{Context, Error, KeyCurve, Root, Shape};

pub(super) const WRONG_SHAPE: &str = "the proof is for a tree of another shape";
pub(super) const WRONG_ROOT: &str = "the proof is for another root";
pub(super) const NO_NULLIFIER: &str = "the proof was made without a scope";
pub(super) const NO_SCOPE: &str = "the proof was made for a scope, and none was given";
pub(super) const WRONG_STATEMENT: &str =
    "the proof is for another message or scope, or it was altered";
pub(super) const NOT_IN_TREE: &str = "the proof does not lead from its key to the root";

impl<C: KeyCurve> Proof<C> {
    /// Gives [`Verifier::verify`](crate::Verifier::verify)'s error for a proof that is malformed, altered
    /// or for another statement, without a verifier. The keys of a wide shape take seconds to derive.
    ///
    /// `Ok` does not mean that the proof is valid: an outsider can make one that passes.
    pub fn precheck<'a>(
        &self,
        root: &Root<C>,
        context: impl Into<Context<'a>>,
    ) -> Result<(), Error> {
        let shape = root.shape();
        let leaf_bases = leaf_generators(shape.attributes());
        signed_statements(shape, &leaf_bases, &[(root, context.into(), self)]).remove(0)?;
        match self.has_halves_for(shape) {
            true => Ok(()),
            false => Err(Error::InvalidProof(NOT_IN_TREE)),
        }
    }

    /// Whether both halves have the right length.
    pub(super) fn has_halves_for(&self, shape: Shape) -> bool {
        let odd_len = half_len::<Odd<C>>(self.system(), shape.arity(), shape.depth().div_ceil(2));
        let even_len = half_len::<Even<C>>(self.system(), shape.arity(), shape.depth() / 2);
        self.odd.len() == odd_len && self.even.len() == even_len
    }
}

/// Checks everything but the two halves.
pub(super) fn signed_statements<C: KeyCurve>(
    shape: Shape,
    leaf_bases: &[C],
    proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
) -> Vec<Result<Statement<C>, Error>> {
    // Each scope is hashed once.
    let mut names = Vec::from_iter(proofs.iter().filter_map(|(_, context, _)| context.scope));
    names.sort_unstable();
    names.dedup();
    let scopes = parallel::map(&names, |name| Scope::<C>::new(name));
    let read = parallel::map(proofs, |&(root, context, proof)| {
        let statement = statement(shape, root, context, proof)?;
        let scope = context
            .scope
            .map(|name| scopes[names.partition_point(|&other| other < name)]);
        let claim = Claim {
            proof: &proof.leaf,
            seal: statement.seal(&proof.odd, &proof.even),
            equations: leaf::equations(
                leaf_bases,
                statement.leaf(),
                scope.zip(proof.points.nullifier),
            ),
        };
        Ok((statement, claim))
    });
    sigma::keep_signed(read, || Error::InvalidProof(WRONG_STATEMENT))
}

/// What a proof claims, if it is of the right form.
fn statement<C: KeyCurve>(
    shape: Shape,
    root: &Root<C>,
    context: Context<'_>,
    proof: &Proof<C>,
) -> Result<Statement<C>, Error> {
    root.shape().check_is(shape)?;
    let refuse = |cause| Err(Error::InvalidProof(cause));
    if (proof.points.len(), proof.attributes()) != (shape.depth(), shape.attributes())
        || shape.has_weights()
    {
        return refuse(WRONG_SHAPE);
    }
    let context = match proof.version {
        Version::WholeMessage => context,
        Version::LongMessage | Version::SumCheck => context.condensed(),
    };
    match (context.scope, proof.points.nullifier) {
        _ if !proof.is_for(root) => refuse(WRONG_ROOT),
        (Some(_), None) => refuse(NO_NULLIFIER),
        (None, Some(_)) => refuse(NO_SCOPE),
        _ if Version::of(proof.system(), context) != proof.version => refuse(WRONG_STATEMENT),
        _ if has_no_slot(proof.points.leaf) => refuse(NOT_IN_TREE),
        _ => Ok(Statement::new(proof.system(), root, &proof.points, context)),
    }
}

/// The slot of −Δ is computed as 0. On Ed25519 that is an x, and a chain can lead to it from an empty slot.
pub(super) fn has_no_slot<C: KeyCurve>(leaf: C) -> bool {
    leaf == -Bases::<C>::get().offset
}
