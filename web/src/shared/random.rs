//! Random numbers, and keys to stand among.

use std::iter::repeat_with;

use curve_trees::{KeyCurve, KeyKind, PublicKey};
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};
use wasm_bindgen::JsError;

use super::limits::{MAX_MEMBERS, whole_number};

/// Seeded by `crypto.getRandomValues`.
pub(crate) fn rng() -> Result<ChaCha20Rng, JsError> {
    ChaCha20Rng::try_from_rng(&mut getrandom::SysRng)
        .map_err(|error| JsError::new(&format!("the browser gave no random numbers: {error}")))
}

/// Random points in hex.
pub(crate) fn random_keys<C: KeyCurve>(count: f64) -> Result<Vec<String>, JsError> {
    let count = whole_number("count", count, MAX_MEMBERS)?;
    let mut rng = rng()?;
    let candidates = repeat_with(|| {
        let mut bytes = [0; 32];
        rng.fill_bytes(&mut bytes);
        if C::KIND == KeyKind::Ctree {
            // This keeps x below the modulus.
            bytes[31] &= !0x40;
        }
        bytes
    });
    // Half of them are on the curve. Encoding an Ed25519 key again would take a multiplication.
    let keys = candidates.filter(|bytes| PublicKey::<C>::from_bytes(bytes).is_ok());
    let in_hex = keys.map(|bytes| base16ct::lower::encode_string(&bytes));
    Ok(in_hex.take(count).collect())
}
