//! The verifier's side of a joint proof.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use halo2_arith::parallel;
use halo2_proofs::committed::Commitment;

use super::format::{Member, Parts};
use super::keys::{Keys, Side};
use super::statement::{Statement, scope};
use super::{Proof, Terms};
use crate::curve::TreeCurve;
use crate::hash::Digest;
use crate::proof::attributes;
use crate::proof::half::Half;
use crate::proof::signed::{
    NO_NULLIFIER, NO_SCOPE, NOT_IN_TREE, WRONG_ROOT, WRONG_SHAPE, has_no_slot,
};
use crate::proof::verifier::LEVELS_AT_ONCE;
use crate::sigma::{self, Claim};
use crate::{Context, Error, KeyCurve, Nullifier, Root, Shape, Vesta};

pub(super) const WRONG_STATEMENT: &str =
    "the proof is for another message, scope or terms, or it was altered";
pub(super) const SAME_MEMBER: &str = "the proof has one member twice";
pub(super) const TOO_LIGHT: &str =
    "the proof does not show that its members' weights reach the sum";
pub(super) const PAST_QUOTA: &str = "the proof does not show that its use is within the quota";
pub(super) const UNMET: &str = "the proof does not show that its members meet the conditions";

/// The verifying keys of joint proofs, for every tree of one shape. Clones share them.
#[derive(Clone)]
pub struct Verifier<C: KeyCurve = Vesta> {
    pub(super) keys: Arc<Keys<C>>,
}

/// What a valid joint proof shows besides its terms.
#[derive(Clone, Debug)]
pub struct Verified<C: KeyCurve = Vesta> {
    members: usize,
    nullifiers: Vec<Nullifier>,
    commitments: Vec<Commitment<C>>,
    digest: Digest,
}

impl<C: KeyCurve> Verified<C> {
    /// How many distinct members stand behind the proof.
    pub fn members(&self) -> usize {
        self.members
    }

    /// Each member's nullifier, or none if there is no scope. Refuse the proof if you have seen any before.
    /// Without a quota, they are those of the members' ordinary proofs.
    pub fn nullifiers(&self) -> &[Nullifier] {
        &self.nullifiers
    }

    /// A fresh commitment to each member's attributes, or none if the tree has none. A circuit loads
    /// them under [`ATTRIBUTES_LABEL`](crate::ATTRIBUTES_LABEL).
    pub fn commitments(&self) -> &[Commitment<C>] {
        &self.commitments
    }

    /// What [`AttributeOpenings::context`](crate::AttributeOpenings::context) gave the prover.
    pub fn context(&self) -> [u8; 64] {
        attributes::context(&self.digest)
    }
}

/// A proof, and what it should be for.
type Item<'a, C> = (&'a Root<C>, Context<'a>, &'a Proof<C>);
/// A proof whose Σ-protocol holds.
type Signed<'a, C> = (&'a Statement<'a, C>, &'a Parts<Vec<u8>>);

impl<C: KeyCurve> Verifier<C> {
    /// Derives the keys from the shape alone, as [`Prover::new`](super::Prover::new) does.
    pub fn new(shape: Shape) -> Result<Self, Error> {
        Keys::new(shape, Side::Verifier).map(|keys| Self { keys })
    }

    /// Succeeds if distinct members under `root` made `proof` for this message, scope and terms, and
    /// meet those terms. Otherwise it gives [`Error::InvalidProof`], or what [`Terms::check`] does.
    /// Take the root and the terms from a source that you trust, not from the prover.
    pub fn verify<'a>(
        &self,
        root: &Root<C>,
        context: impl Into<Context<'a>>,
        terms: &Terms,
        proof: &Proof<C>,
    ) -> Result<Verified<C>, Error> {
        let context = context.into();
        self.verify_batch(terms, &[(root, context, proof)])
            .remove(0)
    }

    /// What [`verify`](Self::verify) gives for each proof, and far faster. Its working memory does not
    /// grow with their number.
    pub fn verify_batch(
        &self,
        terms: &Terms,
        proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
    ) -> Vec<Result<Verified<C>, Error>> {
        let mut verdicts = Vec::new();
        while verdicts.len() < proofs.len() {
            let rest = &proofs[verdicts.len()..];
            let mut levels = 0;
            let fits = |(.., proof): &&Item<'_, C>| {
                let has_room = levels < LEVELS_AT_ONCE;
                levels += proof.public.members.len() * proof.public.depth();
                has_room
            };
            let count = rest.iter().take_while(fits).count();
            verdicts.extend(self.verify_together(terms, &rest[..count]));
        }
        #[cfg(test)]
        super::tests::verdicts::save_joint(terms, proofs, &verdicts);
        verdicts
    }

    fn verify_together(
        &self,
        terms: &Terms,
        proofs: &[Item<'_, C>],
    ) -> Vec<Result<Verified<C>, Error>> {
        let read = parallel::map(proofs, |&(root, context, proof)| {
            let context = context.condensed();
            root.shape().check_is(self.keys.shape)?;
            proof.precheck(root, context, terms)?;
            let statement = Statement::new(&self.keys, root, context, terms, &proof.public);
            let claim = Claim {
                proof: &proof.sigma,
                seal: statement.seal(&proof.parts),
                equations: statement.equations(scope(root, context, terms, &proof.public.members)),
            };
            Ok(((statement, &proof.parts), claim))
        });
        let statements = sigma::keep_signed(read, || Error::InvalidProof(WRONG_STATEMENT));

        let signed = statements.iter().flatten();
        let signed: Vec<_> = signed
            .map(|(statement, parts)| (statement, *parts))
            .collect();
        let mut faults = self.faults_of_parts(terms, &signed).into_iter();
        let mut verdict = |(statement, _)| match faults.next().expect("each has a verdict") {
            Some(cause) => Err(Error::InvalidProof(cause)),
            None => Ok(Verified::of(&statement)),
        };
        (statements.into_iter())
            .map(|statement| statement.and_then(&mut verdict))
            .collect()
    }

    /// For each proof, the cause of the first part that is false.
    fn faults_of_parts(
        &self,
        terms: &Terms,
        signed: &[Signed<'_, C>],
    ) -> Vec<Option<&'static str>> {
        let keys = &self.keys;
        let odd = || {
            let halves = paired(signed, |statement, parts| {
                (statement.odd_claims(), &parts.odd)
            });
            match keys.shape.has_weights() {
                true => keys.weighted_odd.accepts(&halves),
                false => keys.odd.accepts(&halves),
            }
        };
        let others = || {
            let even = paired(signed, |statement, parts| {
                (statement.even_claims(), &parts.even)
            });
            let sum = paired(signed, |statement, parts| {
                (statement.sum_claims(), &parts.sum)
            });
            let quota = paired(signed, |statement, parts| {
                (statement.quota_claims(), &parts.quota)
            });
            let conditions = paired(signed, |statement, parts| {
                (statement.condition_claims(), &parts.conditions)
            });
            [
                (keys.even.accepts(&even), NOT_IN_TREE),
                (keys.sum.accepts(&sum), TOO_LIGHT),
                (keys.quota.accepts(&quota), PAST_QUOTA),
                (
                    keys.of_conditions(&terms.conditions).accepts(&conditions),
                    UNMET,
                ),
            ]
        };
        let (odd, others) = parallel::join(odd, others);
        let parts = [[(odd, NOT_IN_TREE)].as_slice(), &others].concat();
        let fault = |proof: usize| parts.iter().find(|(holds, _)| !holds[proof]);
        (0..signed.len())
            .map(|proof| fault(proof).map(|&(_, cause)| cause))
            .collect()
    }
}

impl<C: KeyCurve> Proof<C> {
    /// Gives [`Verifier::verify`]'s error for a proof of the wrong form, without a verifier. The keys of a
    /// wide shape take seconds to derive. `Ok` does not mean that the proof is valid.
    pub fn precheck<'a>(
        &self,
        root: &Root<C>,
        context: impl Into<Context<'a>>,
        terms: &Terms,
    ) -> Result<(), Error> {
        let Self { public, parts, .. } = self;
        let (shape, context) = (root.shape(), context.into());
        terms.check(shape, context)?;
        let claimed = (public.depth(), public.attributes, public.has_weights());
        let nullifiers = Vec::from_iter(nullifiers_of(&public.members));

        require(
            claimed == (shape.depth(), shape.attributes(), shape.has_weights()),
            WRONG_SHAPE,
        )?;
        require(self.is_for(root), WRONG_ROOT)?;
        agree(
            context.scope.is_some(),
            public.has_scope,
            [NO_NULLIFIER, NO_SCOPE],
        )?;
        agree(
            terms.least.is_some(),
            !parts.sum.is_empty(),
            [
                "the proof shows no sum of weights",
                "the proof was made for a sum of weights, and none was given",
            ],
        )?;
        agree(
            terms.quota.is_some(),
            public.use_index.is_some(),
            [
                "the proof was made without a quota",
                "the proof was made for a quota, and none was given",
            ],
        )?;
        agree(
            !terms.conditions.is_empty(),
            !parts.conditions.is_empty(),
            [
                "the proof shows no conditions on attributes",
                "the proof was made for conditions on attributes, and none were given",
            ],
        )?;
        require(
            BTreeSet::from_iter(&nullifiers).len() == nullifiers.len(),
            SAME_MEMBER,
        )?;
        require(
            !public
                .members
                .iter()
                .any(|one| has_no_slot(one.points.leaf)),
            NOT_IN_TREE,
        )
    }
}

/// One part's claims and bytes, from each proof.
fn paired<'a, C: KeyCurve, D: TreeCurve>(
    signed: &[Signed<'a, C>],
    part: fn(&'a Statement<'a, C>, &'a Parts<Vec<u8>>) -> Half<'a, D>,
) -> Vec<Half<'a, D>> {
    parallel::map(signed, |&(statement, parts)| part(statement, parts))
}

fn require(holds: bool, cause: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::InvalidProof(cause))
}

/// The causes are for something that the proof lacks, and for something that nobody asked for.
fn agree(
    is_asked: bool,
    is_there: bool,
    [lacking, unasked]: [&'static str; 2],
) -> Result<(), Error> {
    require(
        is_asked == is_there,
        if is_asked { lacking } else { unasked },
    )
}

fn nullifiers_of<C: KeyCurve>(members: &[Member<C>]) -> impl Iterator<Item = Nullifier> {
    let points = members.iter().filter_map(|member| member.points.nullifier);
    points.map(Nullifier::of)
}

impl<C: KeyCurve> Verified<C> {
    fn of(statement: &Statement<'_, C>) -> Self {
        let members = &statement.public.members;
        let commitments = members.iter().filter_map(|member| member.attributes);
        Self {
            members: members.len(),
            nullifiers: (nullifiers_of(members).filter(|_| statement.public.has_scope)).collect(),
            commitments: commitments.map(Commitment::from_point).collect(),
            digest: statement.digest,
        }
    }
}

impl<C: KeyCurve> fmt::Debug for Verifier<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Verifier");
        fields
            .field("shape", &self.keys.shape)
            .finish_non_exhaustive()
    }
}
