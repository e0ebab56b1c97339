//! The prime fields. Each is fully reduced after every operation, so generic `ff` code is safe.
//!
//! `PrimeField::Repr` is big-endian in secp256k1's two fields and little-endian in the others.
//! [`Field256`] gives one byte order for all.

mod generated;
mod inversion;
mod residue;
mod words;

use ff::PrimeField;
use primefield::bigint::U256;

use inversion::invert_vartime;

pub use curve25519_dalek::Scalar as Ed25519Scalar;
pub use generated::{Bn254Scalar, Field25519, Secp256k1Base, SeleneBase};
pub use k256::Scalar as Secp256k1Scalar;
pub(crate) use residue::{Coordinate, Residue};

/// What `ff` leaves open about a prime field of at most 256 bits, whose `MODULUS` is written
/// as 64 hexadecimal digits.
pub trait Field256: PrimeField {
    /// The least non-negative representative, lowest byte first.
    fn to_le_bytes(&self) -> [u8; 32];

    /// Reads what [`to_le_bytes`](Self::to_le_bytes) writes. `None` from the modulus up.
    fn from_le_bytes(bytes: [u8; 32]) -> Option<Self>;

    /// The inverse, in a time that depends on the value. `None` for zero.
    fn inverse_vartime(&self) -> Option<Self> {
        let value = words::from_le_bytes(self.to_le_bytes());
        let inverse = invert_vartime(value, const { words::from_hex(Self::MODULUS) })?;
        Self::from_le_bytes(words::to_le_bytes(inverse))
    }
}

impl Field256 for Secp256k1Scalar {
    #[inline]
    fn to_le_bytes(&self) -> [u8; 32] {
        U256::from(self).to_le_bytes().into()
    }

    #[inline]
    fn from_le_bytes(mut bytes: [u8; 32]) -> Option<Self> {
        bytes.reverse();
        Self::from_repr(bytes.into()).into()
    }
}

impl Field256 for Ed25519Scalar {
    #[inline]
    fn to_le_bytes(&self) -> [u8; 32] {
        self.to_bytes()
    }

    #[inline]
    fn from_le_bytes(bytes: [u8; 32]) -> Option<Self> {
        Self::from_repr(bytes).into()
    }
}

/// The residue of a big-endian integer, whose length in bytes is a multiple of 8.
pub(crate) fn reduce_be<F: PrimeField>(bytes: &[u8]) -> F {
    let (words, rest) = bytes.as_chunks::<8>();
    debug_assert!(rest.is_empty());
    let radix = F::from(1 << 32).square();
    words.iter().fold(F::ZERO, |high, &word| {
        high * radix + F::from(u64::from_be_bytes(word))
    })
}

/// One of this crate's constants, in a field whose type has no `const` constructor.
pub(crate) fn constant<F: Field256>(value: U256) -> F {
    F::from_le_bytes(value.to_le_bytes().into()).expect("constants are below their modulus")
}
