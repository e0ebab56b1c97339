//! NTRU LPRime with p = 761, q = 4591 and w = 250. It makes keys much faster than
//! [`crate::sntrup761`], and has longer ciphertexts.
//!
//! Of RustCrypto's traits it has those for making keys and for storing public ones. `kem::Kem` needs
//! the ciphertext's length as a `hybrid-array` size, and that crate has none for 1167.
//!
//! ```
//! use ntru_prime::ntrulpr761::SecretKey;
//!
//! let key = SecretKey::generate(&mut rand::rng());
//! let (ciphertext, secret) = key.public_key().encapsulate(&mut rand::rng());
//! assert_eq!(key.decapsulate(&ciphertext), secret);
//! ```

mod scheme;

/// The length of a [`PublicKey`].
pub const PUBLIC_KEY_BYTES: usize = 1039;
/// The length of a [`SecretKey`].
pub const SECRET_KEY_BYTES: usize = 1294;
/// The length of a [`Ciphertext`].
pub const CIPHERTEXT_BYTES: usize = 1167;

crate::key_types::key_types!(scheme::LPrime, "ntrulpr761");

#[cfg(feature = "kem")]
impl kem::KeySizeUser for PublicKey {
    type KeySize = hybrid_array::sizes::U1039;
}
