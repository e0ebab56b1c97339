//! Reading keys that other programs made. Nothing here gives a secret back.

use ctree_readers::KeyFile;
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

use crate::SecretKey;
use crate::kinds::{on_curve, parse_kind};
use crate::shared::random::{random_keys, rng};

#[wasm_bindgen]
impl SecretKey {
    /// Makes a key that lasts as long as this object, for a test or a demonstration.
    pub fn generate(
        #[wasm_bindgen(unchecked_param_type = "KeyKind")] kind: &str,
    ) -> Result<SecretKey, JsError> {
        on_curve!(parse_kind(kind)?, C => {
            Ok(Self::of(curve_trees::SecretKey::<C>::generate(rng()?)))
        })
    }

    /// Reads an OpenSSH key on Ed25519, an `nsec`, an `ncryptsec` or a WIF. A passphrase that is not
    /// needed is ignored.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: Vec<u8>, passphrase: Option<String>) -> Result<SecretKey, JsError> {
        let passphrase = Zeroizing::new(passphrase);
        let file = KeyFile::read(&Zeroizing::new(file))?;
        let secrets = file.open(passphrase.as_deref())?;
        on_curve!(file.kind(), C => {
            let keys = secrets.keys::<C>().unwrap_or_default();
            Ok(Self::of_candidates(keys.to_vec(), secrets.public_texts()))
        })
    }
}

/// Whether `SecretKey.fromFile` needs a passphrase for this file. It throws if none would help.
#[wasm_bindgen(js_name = needsPassphrase)]
pub fn needs_passphrase(file: Vec<u8>) -> Result<bool, JsError> {
    Ok(KeyFile::read(&Zeroizing::new(file))?.needs_passphrase())
}

/// Public keys in hex for a demonstration's crowd. They are random points, whose secret keys nobody
/// knows.
#[wasm_bindgen(js_name = randomPublicKeys)]
pub fn random_public_keys(
    count: f64,
    #[wasm_bindgen(unchecked_param_type = "KeyKind")] kind: &str,
) -> Result<Vec<String>, JsError> {
    on_curve!(parse_kind(kind)?, C => random_keys::<C>(count))
}
