//! Everything that can go wrong in this crate.

use std::io;

/// Why generators, a witness, an encoding or a proof was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// A size is past one of this crate's limits.
    #[error("{what} is {actual}, and the limit is {limit}")]
    TooLarge {
        what: &'static str,
        actual: usize,
        limit: usize,
    },
    /// A vector or list has the wrong length.
    #[error("expected {expected} {what}, got {actual}")]
    WrongLength {
        what: &'static str,
        expected: usize,
        actual: usize,
    },
    /// A vector is longer than its list of generators.
    #[error("{needed} generators are needed, and there are {available}")]
    TooFewGenerators { needed: usize, available: usize },
    /// A list that needs an entry has none.
    #[error("there are no {0}")]
    Empty(&'static str),
    /// A generator is the identity.
    #[error("{0} is the identity")]
    IdentityGenerator(String),
    /// Two generators are equal or opposite, which would let false statements be proved.
    #[error("{first} and {second} are equal up to sign; generators must be independent")]
    DependentGenerators { first: String, second: String },
    /// A matrix's rows differ in length.
    #[error("row {row} of the matrix has {actual} entries, and row 0 has {expected}")]
    RaggedMatrix {
        row: usize,
        expected: usize,
        actual: usize,
    },
    /// A coset's shift is zero, which would make all its points the same.
    #[error("the coset's shift is zero")]
    ZeroShift,
    /// The prover's values are not the image of its coefficients.
    #[error("in pair {pair}, value {index} is not what the coefficients give")]
    WrongValue { pair: usize, index: usize },
    /// The prover's opening is not an opening of the statement's commitment.
    #[error("in pair {pair}, the opening does not match the commitment to the {side}")]
    WrongOpening { pair: usize, side: &'static str },
    /// The prover's claimed inner product, counted from 0, is not that of its vectors.
    #[error("product {index} is not the inner product of its vectors")]
    WrongProduct { index: usize },
    /// The prover's opening is not an opening of the statement's only commitment.
    #[error("the opening does not match the commitment")]
    WrongCommitment,
    /// The transcript gave zero, which a sound hash does with negligible probability.
    #[error("the transcript gave a challenge of zero")]
    ZeroChallenge,
    /// A link can be fused only if its vectors are blinded by Halo2's `W`.
    #[error("only vectors that are blinded by Halo2's W can have a fused link")]
    CannotFuse,
    /// The caller's transcript failed.
    #[error("the transcript failed: {0}")]
    Transcript(#[from] io::Error),
    /// Bytes are not the encoding that was asked for.
    #[error("not a valid {kind}: {cause}")]
    Malformed { kind: &'static str, cause: String },
    /// The proof does not show the statement.
    #[error("the proof is invalid")]
    InvalidProof,
    /// These proofs of a batch, counted from 0, do not show their statements.
    #[error("the batch holds invalid proofs, at positions {0:?}")]
    InvalidProofs(Vec<usize>),
}

pub(crate) fn check_limit(what: &'static str, actual: usize, limit: usize) -> Result<(), Error> {
    if actual > limit {
        return Err(Error::TooLarge {
            what,
            actual,
            limit,
        });
    }
    Ok(())
}

pub(crate) fn check_length(
    what: &'static str,
    expected: usize,
    actual: usize,
) -> Result<(), Error> {
    if actual != expected {
        return Err(Error::WrongLength {
            what,
            expected,
            actual,
        });
    }
    Ok(())
}

pub(crate) fn check_generators(needed: usize, available: usize) -> Result<(), Error> {
    if needed > available {
        return Err(Error::TooFewGenerators { needed, available });
    }
    Ok(())
}
