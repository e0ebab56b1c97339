//! Makes a member's key, and shows its public half.

use std::path::Path;

use curve_trees::{SecretKey, Vesta, with_key_curve};
use serde_json::json;

use crate::key_file;
use crate::output::Output;
use crate::report::{Failure, answer, shown, warn};

pub(crate) fn generate(out: &Path) -> Result<(), Failure> {
    let output = Output::secret(out, "key")?;
    let key = SecretKey::<Vesta>::generate(rand::rng());
    let public = key.public_key().to_string();
    output.write(key.to_file_text().as_bytes())?;
    answer(&public, json!({ "public_key": public, "file": shown(out) }))
}

/// Prints one line, so that adding it to a list enrols one member.
pub(crate) fn public(path: &Path) -> Result<(), Failure> {
    let file = key_file::read(path)?;
    let secrets = key_file::open(path, &file)?;
    let texts = secrets.public_texts();
    if let Some(untweaked) = texts.get(1) {
        warn(format!(
            "this is the key's Taproot address; without BIP 341's tweak it is {untweaked}"
        ));
    }
    let hex = with_key_curve!(file.kind(), C => {
        secrets.keys::<C>().map(|keys| keys[0].public_key().to_string())
    });
    let facts = json!({ "public_key": texts[0], "hex": hex, "keys": file.kind().to_string() });
    answer(&texts[0], facts)
}
