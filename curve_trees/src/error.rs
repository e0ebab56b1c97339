//! Everything that can go wrong in this crate.

use halo2_proofs::committed;

use crate::{KeyKind, Kind, Shape};

/// Why a shape, a member, an encoding or a proof was refused. No message holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// The arity, the depth or the capacity is out of range.
    #[error("the {what} is {actual}, and must be from {least} to {most}")]
    OutOfRange {
        what: &'static str,
        actual: u128,
        least: u128,
        most: u128,
    },
    /// The arity and the depth are each in range, but not together.
    #[error("arity {arity} and depth {depth} give a capacity over the limit of 2^64")]
    CapacityTooLarge { arity: usize, depth: usize },
    /// The members do not fit the shape.
    #[error("that makes {members} members, and the capacity is {capacity}")]
    TooManyMembers { members: u128, capacity: u128 },
    /// Two members, counted from 0, would occupy equal slots.
    #[error("members {first} and {second} are the same key")]
    DuplicateMember { first: usize, second: usize },
    /// A member to add is in the tree already.
    #[error("member {member} of the list is already in the tree")]
    AlreadyAMember { member: usize },
    /// A member to remove or replace is not in the tree.
    #[error("member {member} of the list is not in the tree")]
    NoSuchMember { member: usize },
    /// A leaf does not have the attributes that the shape does. A bare key has none.
    #[error("the tree's leaves have {expected} attributes, and this has {actual}")]
    WrongAttributeCount { expected: usize, actual: usize },
    /// A leaf has a weight and the shape has none, or the other way round.
    #[error("the tree's members have {}", if *.expected { "weights, and this has none" } else { "no weights, and this has one" })]
    WrongWeighting { expected: bool },
    /// The members of a joint proof weigh less than its terms ask for.
    #[error("the members' weights add up to less than {least}")]
    TooLight { least: u128 },
    /// A member's attributes break a condition. Both are counted from 0.
    #[error("member {member} does not meet condition {condition}")]
    ConditionFails { member: usize, condition: usize },
    /// A call's arguments do not go together, as a quota with no scope does not.
    #[error("{0}")]
    Mismatch(&'static str),
    /// A proof of possession is not for this key and challenge.
    #[error("the proof of possession is invalid")]
    NoPossession,
    /// One key in about 2^254 has no nullifier in a given scope.
    #[error("this key has no nullifier in this scope")]
    NoNullifier,
    /// A new tree would have replaced another.
    #[error("the storage already holds a tree")]
    TreeExists,
    /// A tree's storage failed. If it was a commit, open the tree again to learn its state.
    #[error(transparent)]
    Storage(#[from] std::io::Error),
    /// The key is not in the tree, or not on the path.
    #[error("the key is not a member of the tree")]
    NotAMember,
    /// A prover or a verifier was given a path or a root that it was not made for.
    #[error("the keys were made for {expected}, and the tree has {actual}")]
    WrongShape { expected: Shape, actual: Shape },
    /// A prover or a verifier was asked for zkFFT, which needs a field with an FFT.
    #[error("zkFFT proofs are for ctree's own keys, and these are {0} keys")]
    NoZkFft(KeyKind),
    /// The input is another of this crate's formats.
    #[error("expected a {expected}, found a {actual}")]
    WrongKind { expected: Kind, actual: Kind },
    /// The input is not the encoding that was asked for.
    #[error("not a valid {kind}: {cause}")]
    Malformed { kind: Kind, cause: String },
    /// The proof does not show membership under this root, for this message and scope.
    #[error("{0}")]
    InvalidProof(&'static str),
    /// Halo2 could not make a key or a proof.
    #[error("Halo2 failed: {0}")]
    Halo2(#[from] committed::Error),
}

impl Kind {
    pub(crate) fn malformed(self, cause: impl Into<String>) -> Error {
        let cause = cause.into();
        Error::Malformed { kind: self, cause }
    }

    /// Refuses bytes that claim to be of another kind.
    pub(crate) fn check_is_not_another(self, bytes: &[u8]) -> Result<(), Error> {
        match Self::of(bytes) {
            Some(actual) if actual != self => Err(Error::WrongKind {
                expected: self,
                actual,
            }),
            _ => Ok(()),
        }
    }
}
