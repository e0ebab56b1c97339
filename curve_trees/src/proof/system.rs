//! The two ways to prove a tree's levels, and the versions of a proof that they give.

use std::fmt;

use crate::Context;

/// The proof system for a tree's levels. Both work with the same trees, paths and keys, and give a key
/// the same nullifier. A [`Verifier`](crate::Verifier) takes proofs of either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum System {
    /// Halo2 circuits on the sum-check back end. Its proofs are the smaller and the faster.
    #[default]
    SumCheck,
    /// The paper's construction: Halo2 proofs, linked to the tree's nodes by zkFFT.
    ZkFft,
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SumCheck => "sumcheck",
            Self::ZkFft => "zkfft",
        })
    }
}

/// The version of a joint proof's format.
pub(super) const JOINT_VERSION: u8 = 4;

/// The version of an ordinary proof's format. All have the same fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Version {
    /// zkFFT, which binds the whole message, however long.
    WholeMessage = 1,
    /// zkFFT, which binds the digest of a long message.
    LongMessage = 2,
    /// Sum-check, which binds a short message or the digest of a long one.
    SumCheck = 3,
}

impl Version {
    pub(super) const ALL: [Self; 3] = [Self::WholeMessage, Self::LongMessage, Self::SumCheck];

    /// For a context that is as its proof binds it.
    pub(super) fn of(system: System, context: Context<'_>) -> Self {
        match system {
            System::SumCheck => Self::SumCheck,
            System::ZkFft if context.is_condensed() => Self::LongMessage,
            System::ZkFft => Self::WholeMessage,
        }
    }

    pub(super) fn system(self) -> System {
        match self {
            Self::WholeMessage | Self::LongMessage => System::ZkFft,
            Self::SumCheck => System::SumCheck,
        }
    }
}

/// The purpose of a hash, kept apart for each system and for each form of the message.
pub(super) fn purpose(what: &str, system: System, context: Context<'_>) -> String {
    let form = if context.is_condensed() {
        "condensed "
    } else {
        ""
    };
    match system {
        System::SumCheck => format!("{form}sum-check {what}"),
        System::ZkFft => format!("{form}{what}"),
    }
}
