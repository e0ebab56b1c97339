//! A member's key, and keys to stand among.

use std::iter::repeat_with;

use ctree_readers::read_secret_key;
use curve_trees::{PublicKey, Vesta};
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};
use wasm_bindgen::prelude::*;

use crate::limits::{MAX_MEMBERS, whole_number};

/// Seeded by `crypto.getRandomValues`.
pub(crate) fn rng() -> Result<ChaCha20Rng, JsError> {
    ChaCha20Rng::try_from_rng(&mut getrandom::SysRng)
        .map_err(|error| JsError::new(&format!("the browser gave no random numbers: {error}")))
}

/// A member's secret key.
#[wasm_bindgen]
#[derive(Debug)]
pub struct SecretKey(pub(crate) curve_trees::SecretKey);

#[wasm_bindgen]
impl SecretKey {
    /// Makes a new key.
    pub fn generate() -> Result<SecretKey, JsError> {
        Ok(Self(curve_trees::SecretKey::generate(rng()?)))
    }

    /// Reads what `toFile` or `ctree keygen` wrote.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: Vec<u8>) -> Result<SecretKey, JsError> {
        let file = zeroize::Zeroizing::new(file);
        Ok(Self(read_secret_key(&file)?))
    }

    /// The text of the key's file, which is not encrypted.
    #[wasm_bindgen(js_name = toFile)]
    pub fn to_file(&self) -> String {
        self.0.to_file_text().as_str().into()
    }

    /// The public key as 64 hex digits.
    #[wasm_bindgen(getter, js_name = publicKey)]
    pub fn public_key(&self) -> String {
        self.0.public_key().to_string()
    }

    /// The public key as `ctpub1…`, whose checksum shows typos. Give people this form.
    #[wasm_bindgen(getter, js_name = checkedPublicKey)]
    pub fn checked_public_key(&self) -> String {
        self.0.public_key().to_checked_text()
    }
}

/// Public keys for a demonstration's crowd. They are random points, whose secret keys nobody knows.
#[wasm_bindgen(js_name = randomPublicKeys)]
pub fn random_public_keys(count: f64) -> Result<Vec<String>, JsError> {
    let count = whole_number("count", count, MAX_MEMBERS)?;
    let mut rng = rng()?;
    let candidates = repeat_with(|| {
        let mut bytes = [0; 32];
        rng.fill_bytes(&mut bytes);
        // This keeps x below the modulus. Half of those are on the curve.
        bytes[31] &= !0x40;
        PublicKey::<Vesta>::from_bytes(&bytes)
    });
    let keys = candidates.flatten().take(count);
    Ok(keys.map(|key| key.to_string()).collect())
}
