//! The error of this crate's own entry points, and its trip through upstream's narrower one.

use std::io;

use upstream::dev::{VerifyFailure, metadata};
use upstream::plonk;

/// Why a key, a witness or a proof was refused.
///
/// Circuits, vectors, columns, constraints, lookups and rows are all counted from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// Synthesis, the instances or the transcript failed as they would in plain Halo2.
    #[error(transparent)]
    Halo2(plonk::Error),
    /// A vector's generators or its link were refused.
    #[error(transparent)]
    Link(#[from] halo2_zkfft::Error),
    /// The constraint system is one that this back end cannot read or upstream cannot prove.
    #[error("unsupported constraint system: {0}")]
    UnsupportedSystem(String),
    /// The key was made with other parameters.
    #[error("the key is for k = {key}, and the parameters for k = {params}")]
    WrongParams { key: u32, params: u32 },
    /// The key was made with parameters of the same k and other points.
    #[error("the key was made with other parameters of the same k")]
    OtherGenerators,
    /// The circuit, or an instance column, has more rows than the parameters allow.
    #[error("k = {k} is too small for this circuit, which needs k = {needed}")]
    KTooSmall { k: u32, needed: u32 },
    /// Something is past a stated limit.
    #[error("{what} is {actual}, and the limit is {limit}")]
    TooLarge {
        what: &'static str,
        actual: u64,
        limit: u64,
    },
    /// A key file is damaged, cut short or of another kind.
    #[error("not a valid key file: {0}")]
    BadKeyFile(String),
    /// A key file's reader or writer failed.
    #[error("cannot read or write the key: {0}")]
    Io(io::Error),
    /// The key was made for another circuit.
    #[error("the key belongs to another circuit")]
    WrongCircuit,
    /// A plain entry point would have skipped the link.
    #[error("the key has committed columns, so it needs the functions in `committed`")]
    KeyHasCommittedColumns,
    /// A column was configured as committed, and key generation saw no vector in it.
    #[error(
        "advice column {column} is a committed column, but no vector was loaded into it, \
         or the floor planner dropped the cells' annotations"
    )]
    NothingLoaded { column: usize },
    /// A fused key was asked for, and there is no link to fuse.
    #[error("no link can be fused: the circuit loads no vector that is blinded by Halo2's W")]
    NothingToFuse,
    /// The sum-check back end refuses this, since its rotations do not wrap around. Constraints are
    /// counted across gates.
    #[error(
        "{what} {index} reads another row, and no selector or fixed column switches it off; \
         the sum-check back end has no rows past its ends, so multiply it by a selector"
    )]
    #[non_exhaustive]
    UnguardedRotation { what: &'static str, index: usize },
    /// As [`UnguardedRotation`](Self::UnguardedRotation), for one that is on too near an end.
    #[error(
        "{what} {index} is on at row {row}, and reads a cell far outside the circuit; \
         in the sum-check back end, rotations do not wrap around"
    )]
    #[non_exhaustive]
    RotationWraps {
        what: &'static str,
        index: usize,
        row: usize,
    },
    /// The sum-check back end pads its table with rows of zeros, and every lookup must hold on them.
    #[error(
        "lookup {lookup} must also hold on the rows of zeros that pad the circuit, and its table \
         lacks their input; add that to the table, or let a selector choose a value that it has"
    )]
    #[non_exhaustive]
    LookupRefusesPadding { lookup: usize },
    /// A circuit loaded a vector with no entries.
    #[error("a committed vector needs at least one entry")]
    EmptyVector,
    /// The caller's lists do not fit the key.
    #[error("expected {expected} {what}, got {actual}")]
    WrongLength {
        what: &'static str,
        expected: usize,
        actual: usize,
    },
    /// An opening is not as long as the vector that the circuit loads.
    #[error(
        "circuit {circuit} loads {expected} values as vector {vector}, but its opening has {actual}"
    )]
    WrongOpeningLength {
        circuit: usize,
        vector: usize,
        expected: usize,
        actual: usize,
    },
    /// A cell does not hold its entry of the opening.
    #[error(
        "in circuit {circuit}, advice column {column}, row {row} differs from the opening of \
         vector {vector}"
    )]
    CellDiffersFromOpening {
        circuit: usize,
        vector: usize,
        column: usize,
        row: usize,
    },
    /// The witness breaks a gate. `constraint` counts across gates, as they were created, and `name`
    /// counts within the gate. `place` gives the region, if the row is in one.
    #[error("in circuit {circuit}, {name} fails on row {row}{place}")]
    #[non_exhaustive]
    GateFails {
        circuit: usize,
        constraint: usize,
        row: usize,
        name: String,
        place: String,
    },
    /// As [`GateFails`](Self::GateFails), where neither the gate nor the constraint has a name.
    #[error("in circuit {circuit}, constraint {constraint} fails on row {row}")]
    ConstraintFails {
        circuit: usize,
        constraint: usize,
        row: usize,
    },
    /// The witness breaks a copy constraint.
    #[error("in circuit {circuit}, {first} must equal {second}, and does not")]
    CopyFails {
        circuit: usize,
        first: String,
        second: String,
    },
    /// The witness looks up something that its table lacks.
    #[error("in circuit {circuit}, the input of lookup {lookup} on row {row} is not in its table")]
    LookupFails {
        circuit: usize,
        lookup: usize,
        row: usize,
    },
    /// What [`mock_check`](crate::committed::mock_check) found. There is at least one failure.
    #[error("the circuit is not satisfied:{}", lines(.0))]
    Unsatisfied(Vec<VerifyFailure>),
    /// A proof about no circuit would show nothing.
    #[error("a proof needs at least one circuit")]
    NoCircuits,
    /// The proof does not show the statement, or cannot even be read.
    #[error("the proof is invalid")]
    InvalidProof,
    /// The positions in a batch of its invalid proofs, in order.
    #[error("the batch has invalid proofs, at {0:?}")]
    InvalidProofs(Vec<usize>),
}

fn lines(failures: &[VerifyFailure]) -> String {
    let line = |failure| format!("\n{}", describe(failure).trim_end());
    failures.iter().map(line).collect()
}

/// Upstream's text for an unassigned cell calls the gate's row an offset.
fn describe(failure: &VerifyFailure) -> String {
    match failure {
        VerifyFailure::CellNotAssigned {
            gate,
            region,
            gate_offset: gate_row,
            column,
            offset,
        } => format!(
            "{gate} is enabled on row {gate_row} by {region}, and reads a cell of {} that \
             nothing assigns, at offset {offset}",
            metadata::Column::from(*column)
        ),
        VerifyFailure::InstanceCellNotAssigned {
            gate,
            region,
            gate_offset: gate_row,
            column,
            row,
        } => format!(
            "{gate} is enabled on row {gate_row} by {region}, and reads row {row} of {}, \
             which is not given",
            metadata::Column::from(plonk::Column::<plonk::Any>::from(*column))
        ),
        other => other.to_string(),
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let transcript = |error| Self::Halo2(plonk::Error::Transcript(error));
        error.downcast().unwrap_or_else(transcript)
    }
}

impl From<plonk::Error> for Error {
    fn from(error: plonk::Error) -> Self {
        match error {
            plonk::Error::Transcript(error) => error.into(),
            other => Self::Halo2(other),
        }
    }
}

/// Upstream's `Error` cannot gain variants, so a cause that it has no name for travels whole in
/// the one variant with a payload.
impl From<Error> for plonk::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Halo2(error) => error,
            Error::KTooSmall { k, .. } => Self::NotEnoughRowsAvailable { current_k: k },
            Error::LookupFails { .. } | Error::InvalidProof => Self::ConstraintSystemFailure,
            other => Self::Transcript(io::Error::new(io::ErrorKind::InvalidInput, other)),
        }
    }
}

pub(crate) fn check_limit(what: &'static str, actual: u64, limit: u64) -> Result<(), Error> {
    match actual <= limit {
        true => Ok(()),
        false => Err(Error::TooLarge {
            what,
            actual,
            limit,
        }),
    }
}

pub(crate) fn check_count(what: &'static str, expected: usize, actual: usize) -> Result<(), Error> {
    if expected != actual {
        return Err(Error::WrongLength {
            what,
            expected,
            actual,
        });
    }
    Ok(())
}
