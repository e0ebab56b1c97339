//! Everything that can go wrong in this crate.

/// Why an input was refused. A ciphertext of the right length is never refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// A key, a ciphertext or a list of coefficients has the wrong length.
    #[error("the length of {what} must be {expected}, and is {actual}")]
    WrongLength {
        what: &'static str,
        expected: usize,
        actual: usize,
    },
    /// A polynomial has a coefficient that is too large.
    #[error("coefficient {index} is not between -{limit} and {limit}")]
    CoefficientOutOfRange { index: usize, limit: i16 },
    /// The public key inside a secret key does not have the hash that is stored beside it.
    #[error("the secret key is damaged: its public key does not match its stored hash")]
    DamagedSecretKey,
    /// Good–Thomas was asked for a product of two arbitrary polynomials.
    #[error(
        "the Good-Thomas multiplier needs a small factor; use `mul_small` or another multiplier"
    )]
    NeedsSmallFactor,
}

pub(crate) fn exactly<'a, T, const N: usize>(
    what: &'static str,
    items: &'a [T],
) -> Result<&'a [T; N], Error> {
    items.try_into().map_err(|_| Error::WrongLength {
        what,
        expected: N,
        actual: items.len(),
    })
}
