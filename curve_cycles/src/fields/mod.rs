//! The prime fields. Each is fully reduced after every operation, so generic `ff` code is safe.
//!
//! `PrimeField::Repr` is big-endian in secp256k1's two fields and little-endian in the others.
//! [`Field256`] gives one byte order for all.

mod generated;

use ff::PrimeField;
use primefield::bigint::{Odd, U256};

pub use curve25519_dalek::Scalar as Ed25519Scalar;
pub use generated::{Bn254Scalar, Field25519, Secp256k1Base, SeleneBase};
pub use k256::Scalar as Secp256k1Scalar;

/// What `ff` leaves open about a prime field of at most 256 bits.
pub trait Field256: PrimeField {
    /// The least non-negative representative, lowest byte first.
    fn to_le_bytes(&self) -> [u8; 32];

    /// Reads what [`to_le_bytes`](Self::to_le_bytes) writes. `None` from the modulus up.
    fn from_le_bytes(bytes: [u8; 32]) -> Option<Self>;

    /// The inverse by the fastest method at hand, whose time depends on the value. `None` for zero.
    fn inverse_vartime(&self) -> Option<Self>;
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

    fn inverse_vartime(&self) -> Option<Self> {
        self.invert_vartime().into()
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

    fn inverse_vartime(&self) -> Option<Self> {
        // `curve25519-dalek` has only Fermat's power, which is several times slower.
        const ORDER: Odd<U256> = Odd::<U256>::from_be_hex(
            "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
        );
        let inverse = U256::from_le_slice(self.as_bytes()).invert_odd_mod_vartime(&ORDER);
        Self::from_le_bytes(inverse.into_option()?.to_le_bytes().into())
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
