//! What a joint proof shows besides membership.

use crate::nullifier::{MAX_QUOTA, check_quota};
use crate::{Condition, Context, Error, Shape, condition};

/// What a joint proof shows besides membership, which by default is nothing. A proof is valid only under
/// the terms that it was made for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Terms {
    pub(super) least: Option<u128>,
    pub(super) quota: Option<u64>,
    pub(super) use_number: Option<u64>,
    pub(super) conditions: Vec<Condition>,
}

impl Terms {
    /// The most uses that a quota may have.
    pub const MAX_QUOTA: u64 = MAX_QUOTA;

    /// The members' weights add up to `least` or more. The tree must have [weights](Shape::with_weights).
    pub fn at_least(mut self, least: u128) -> Self {
        self.least = Some(least);
        self
    }

    /// Each member has exactly this many nullifiers in the context's scope, and the proof hides which
    /// it shows. Another quota, or none, gives other nullifiers, so keep to one for a scope.
    pub fn with_quota(mut self, uses: u64) -> Self {
        self.quota = Some(uses);
        self
    }

    /// Which use the prover makes, from 1 to the quota. All the members of a proof make the same one.
    /// No proof shows it, and a verifier ignores it.
    pub fn on_use(mut self, number: u64) -> Self {
        self.use_number = Some(number);
        self
    }

    /// Every member's attributes meet this too. The order of conditions is part of the terms.
    pub fn with_condition(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Gives the error that proving or verifying would, if no proof can have these terms.
    pub fn check<'a>(&self, shape: Shape, context: impl Into<Context<'a>>) -> Result<(), Error> {
        if self.least.is_some() && !shape.has_weights() {
            return Err(Error::Mismatch(
                "a sum needs a tree with weights, and this has none",
            ));
        }
        if self.quota.is_some() && context.into().scope.is_none() {
            return Err(Error::Mismatch("a quota needs a scope"));
        }
        self.quota.map_or(Ok(()), check_quota)?;
        condition::check_fit(&self.conditions, shape.attributes())
    }

    /// What a digest has of them: the sum, the quota and the conditions, each empty if it is absent.
    pub(super) fn parts(&self) -> [Vec<u8>; 3] {
        [
            self.least.map_or(Vec::new(), |n| n.to_le_bytes().into()),
            self.quota.map_or(Vec::new(), |n| n.to_le_bytes().into()),
            condition::bytes_of(&self.conditions),
        ]
    }
}
