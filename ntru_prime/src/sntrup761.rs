//! Streamlined NTRU Prime with p = 761, q = 4591 and w = 286: the KEM in OpenSSH's
//! `sntrup761x25519-sha512`.
//!
//! ```
//! use ntru_prime::sntrup761::SecretKey;
//!
//! let key = SecretKey::generate(&mut rand::rng());
//! let (ciphertext, secret) = key.public_key().encapsulate(&mut rand::rng());
//! assert_eq!(key.decapsulate(&ciphertext), secret);
//! ```

#[cfg(feature = "kem")]
mod kem_traits;
mod scheme;

#[cfg(feature = "kem")]
pub use kem_traits::Sntrup761;

/// The length of a [`PublicKey`].
pub const PUBLIC_KEY_BYTES: usize = 1158;
/// The length of a [`SecretKey`].
pub const SECRET_KEY_BYTES: usize = 1763;
/// The length of a [`Ciphertext`].
pub const CIPHERTEXT_BYTES: usize = 1039;

crate::key_types::key_types!(scheme::Streamlined, "sntrup761");
