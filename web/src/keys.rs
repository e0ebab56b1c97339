//! Making, reading and writing ctree's own keys.

use ctree_readers::read_secret_key;
use curve_trees::Vesta;
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

use crate::SecretKey;
use crate::shared::random::{random_keys, rng};

#[wasm_bindgen]
impl SecretKey {
    /// Makes a new key.
    pub fn generate() -> Result<SecretKey, JsError> {
        Ok(Self::of(curve_trees::SecretKey::<Vesta>::generate(rng()?)))
    }

    /// Reads what `toFile` or `ctree keygen` wrote.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: Vec<u8>) -> Result<SecretKey, JsError> {
        Ok(Self::of(read_secret_key(&Zeroizing::new(file))?))
    }

    /// The text of the key's file, which is not encrypted.
    #[wasm_bindgen(js_name = toFile)]
    pub fn to_file(&self) -> Result<String, JsError> {
        Ok(self.first::<Vesta>()?.to_file_text().as_str().into())
    }
}

/// Public keys for a demonstration's crowd. They are random points, whose secret keys nobody knows.
#[wasm_bindgen(js_name = randomPublicKeys)]
pub fn random_public_keys(count: f64) -> Result<Vec<String>, JsError> {
    random_keys::<Vesta>(count)
}
