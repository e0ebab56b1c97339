//! Makes a member's key, and shows its public half.

use std::path::Path;

use curve_trees::{SecretKey, Vesta};
use serde_json::json;

use crate::files;
use crate::output::Output;
use crate::report::{Failure, answer, shown};

pub(crate) fn generate(out: &Path) -> Result<(), Failure> {
    let output = Output::secret(out)?;
    let key = SecretKey::<Vesta>::generate(rand::rng());
    let public = key.public_key().to_string();
    output.write(key.to_file_text().as_bytes())?;
    answer(&public, json!({ "public_key": public, "file": shown(out) }))
}

pub(crate) fn public(file: &Path) -> Result<(), Failure> {
    let public = files::read_key(file)?.public_key();
    let checked = public.to_checked_text();
    answer(
        &checked,
        json!({ "public_key": checked, "hex": public.to_string() }),
    )
}
