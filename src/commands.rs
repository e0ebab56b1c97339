//! The commands that work on files. Those of a member are here.

pub(crate) mod tree;
pub(crate) mod verify;

use std::path::Path;

use curve_trees::{Error, Kind, Prover, SecretKey, Vesta};
use serde_json::json;

use crate::arguments::Prove;
use crate::files::{self, Output};
use crate::report::{Failure, Progress, answer, shown};
use crate::{input, tree_file};

pub(crate) fn keygen(out: &Path) -> Result<(), Failure> {
    let output = Output::secret(out)?;
    let key = SecretKey::<Vesta>::generate(rand::rng());
    let public = key.public_key().to_string();
    output.write(input::key_file(&key).as_bytes())?;
    answer(&public, json!({ "public_key": public, "file": shown(out) }))
}

pub(crate) fn public_key(file: &Path) -> Result<(), Failure> {
    let key: SecretKey = files::read_word(file, Kind::SecretKey, SecretKey::from_secret_text)?;
    let public = key.public_key();
    let checked = public.to_checked_text();
    answer(
        &checked,
        json!({ "public_key": checked, "hex": public.to_string() }),
    )
}

pub(crate) fn prove(arguments: &Prove) -> Result<(), Failure> {
    let key = files::read_word(&arguments.key, Kind::SecretKey, SecretKey::from_secret_text)?;
    let (source, path) = match (&arguments.source.tree, &arguments.source.path) {
        (Some(tree), _) => (tree, tree_file::read(tree)?.path(&key.public_key())),
        (_, Some(path)) => (path, Ok(read_path(path)?)),
        (None, None) => unreachable!("the command line needs one"),
    };
    let explain = |error| match error {
        Error::NotAMember => {
            let relation = if arguments.source.tree.is_some() {
                "a member of"
            } else {
                "on the path in"
            };
            Failure::refusal(format!(
                "the key in {} is not {relation} {}",
                shown(&arguments.key),
                shown(source)
            ))
        }
        other => Failure::in_file(source, other),
    };
    let path = path.map_err(explain)?;
    let output = Output::public(&arguments.out, Kind::Proof, arguments.force)?;

    let (context, progress) = (arguments.statement.context(), Progress::new("proving"));
    let proof = Prover::new(path.root().shape())?.prove(&path, &key, context, rand::rng());
    let bytes = proof.map_err(explain)?.to_bytes();
    drop(progress);
    output.write(&bytes)?;
    let nullifier = arguments
        .statement
        .scope
        .as_ref()
        .map(|scope| key.nullifier(scope.as_bytes()));
    let nullifier = nullifier
        .transpose()?
        .map(|nullifier| nullifier.to_string());
    let (file, root) = (shown(&arguments.out), path.root().to_string());
    answer(
        "",
        json!({ "file": file, "bytes": bytes.len(), "root": root, "nullifier": nullifier }),
    )
}

fn read_path(file: &Path) -> Result<curve_trees::Path, Failure> {
    let limit = curve_trees::Path::<Vesta>::MAX_LEN;
    let bytes = files::read_start(file, Kind::Path, limit as u64)
        .map_err(|error| Failure::in_file(file, error))?;
    if bytes.len() > limit {
        return Err(Failure::in_file(
            file,
            format!("it is over the limit of {limit} bytes for a path"),
        ));
    }
    curve_trees::Path::from_bytes(&bytes)
        .map_err(|error| Failure::in_file(file, files::blame(file, Kind::Path, error)))
}
