//! Why a transform was refused.

use binary_fields::BinaryField;

use crate::MAX_LOG_SIZE;

/// Why a domain, a plan or a transform was refused. The caller's values are then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("basis vector {index} is zero, or a sum of those before it")]
    DependentBasis { index: usize },
    #[error("a domain has at most 2^{MAX_LOG_SIZE} points, but this needs 2^{log_size}")]
    TooLarge { log_size: usize },
    #[error("the domain has {expected} points, but there are {actual} values")]
    WrongLength { expected: usize, actual: usize },
    #[error("{actual} values are not a whole number of polynomials of {size}")]
    PartialPolynomial { size: usize, actual: usize },
    #[error("{actual} coefficients are more than the domain's {size} points")]
    TooManyCoefficients { size: usize, actual: usize },
    #[error("the length must be a power of two up to the domain's {size}, but it is {actual}")]
    NotASubdomain { size: usize, actual: usize },
    #[error("no block of {length} points starts at point {start} of {size}")]
    NoSuchBlock {
        size: usize,
        start: usize,
        length: usize,
    },
    #[error("Cantor's algorithm needs a Cantor basis, as from `Domain::cantor`")]
    NotACantorBasis,
    #[error("the special tables need a shift in the span of the first 32 Cantor basis vectors")]
    ShiftOutsideTables,
    #[error("there is no memory for {elements} elements")]
    OutOfMemory { elements: usize },
    #[error("a matrix on this domain has 1 to {most} columns, but {width} were asked for")]
    WidthOutOfRange { width: usize, most: usize },
    #[error("{actual} values are not a whole number of rows of {width}")]
    PartialRow { width: usize, actual: usize },
    #[error("the domain has {expected} points, but there are {actual} rows")]
    WrongHeight { expected: usize, actual: usize },
}

/// Zeros, or an error where `vec!` would end the process.
pub(crate) fn zeros<F: BinaryField>(elements: usize) -> Result<Vec<F>, Error> {
    bytemuck::allocation::try_zeroed_vec(elements).map_err(|()| Error::OutOfMemory { elements })
}
