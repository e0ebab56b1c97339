//! Everything that can go wrong in this crate.

use std::io;

/// Why a statement, a witness, an encoding or a proof was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// A size is past one of this crate's limits.
    #[error("{what} is {actual}, and the limit is {limit}")]
    TooLarge {
        what: &'static str,
        actual: u64,
        limit: u64,
    },
    /// A size is below the least that makes sense.
    #[error("{what} is {actual}, and must be at least {least}")]
    TooSmall {
        what: &'static str,
        actual: u64,
        least: u64,
    },
    /// A list, or a part of a proof, has the wrong length.
    #[error("expected {expected} {what}, got {actual}")]
    WrongLength {
        what: &'static str,
        expected: u64,
        actual: u64,
    },
    /// A table, counted from 0, does not have one value for each term of the sum.
    #[error("column {column} has {actual} rows, and the claim needs {expected}")]
    WrongRows {
        column: usize,
        expected: u64,
        actual: u64,
    },
    /// The field has too few elements to interpolate a round's polynomial.
    #[error("a polynomial of degree {degree} needs a field of larger characteristic")]
    FieldTooSmall { degree: usize },
    /// The prover's claim, counted from 0, is not the sum of its witness.
    #[error("the witness does not add up to the sum of claim {claim}")]
    WrongSum { claim: usize },
    /// The chosen strategy cannot keep to the memory budget.
    #[error("the prover needs {needed} bytes, and its budget is {budget}")]
    BudgetTooSmall { needed: u64, budget: u64 },
    /// The caller's stream failed.
    #[error("the stream failed at row {row}: {cause}")]
    Stream { row: u64, cause: io::Error },
    /// The caller's stream returned without writing a column.
    #[error("the stream left column {column} unfilled at row {row}")]
    Unfilled { column: usize, row: u64 },
    /// The caller's stream gave different values on different passes.
    #[error("the stream of claim {claim} changed between passes")]
    StreamChanged { claim: usize },
    /// Bytes are not the encoding of a proof.
    #[error("not a valid sum-check proof: {0}")]
    Malformed(String),
    /// The proof does not show the claim.
    #[error("the proof is invalid")]
    InvalidProof,
}

pub(crate) fn check_range(
    what: &'static str,
    actual: usize,
    least: usize,
    limit: usize,
) -> Result<(), Error> {
    let [actual, least, limit] = [actual, least, limit].map(|size| size as u64);
    if actual < least {
        return Err(Error::TooSmall {
            what,
            actual,
            least,
        });
    }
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
            expected: expected as u64,
            actual: actual as u64,
        });
    }
    Ok(())
}
