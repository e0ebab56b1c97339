//! The secrets of keys that were made elsewhere. All of this runs in constant time.

use curve_cycles::curve25519_dalek::scalar::clamp_integer;
use curve_cycles::ed25519;
use ff::Field;
use sha2::{Digest, Sha256, Sha512};
use zeroize::Zeroizing;

use crate::curve::{LeafCurve, element_from};
use crate::{Ed25519, Error, Kind, Secp256k1, SecretKey};

impl SecretKey<Secp256k1> {
    /// Takes the big-endian secret of BIP 340, which an `nsec` or a WIF holds.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, Error> {
        let out_of_range = || Kind::SecretKey.malformed("it is not below the group's order");
        Self::nonzero(Secp256k1::opening_secret(
            element_from(bytes).ok_or_else(out_of_range)?,
        ))
    }

    /// The secret of this key's Taproot address, by BIP 341 with no scripts, as BIP 86's wallets
    /// have it. The address and the key itself are two members, with two nullifiers.
    pub fn taproot_tweaked(&self) -> Result<Self, Error> {
        // t = hash_TapTweak(x(k·G)), and the secret is k + t.
        let tag = Sha256::digest("TapTweak");
        let hash = Sha256::new_with_prefix(tag).chain_update(tag);
        let tweak = hash.chain_update(self.public_key().to_bytes()).finalize();
        let no_address = || Kind::SecretKey.malformed("it has no Taproot address");
        let tweak: curve_cycles::secp256k1::Scalar =
            element_from(&tweak.into()).ok_or_else(no_address)?;
        Self::nonzero(Secp256k1::opening_secret(tweak + self.scalar()))
    }
}

impl SecretKey<Ed25519> {
    /// Takes the private key of RFC 8032, which an OpenSSH file holds.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        let hash = Zeroizing::new(<[u8; 64]>::from(Sha512::digest(seed)));
        let clamped = Zeroizing::new(clamp_integer(hash.as_chunks().0[0]));
        let k = ed25519::Scalar::from_bytes_mod_order(*clamped);
        // The leaf is 8·K.
        Self::new(k.double().double().double())
    }
}
