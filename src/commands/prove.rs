//! Proves that a key is a member's.

use std::fs;

use curve_trees::{Error, Kind, Path, Prover, PublicKey};
use serde_json::json;

use crate::arguments::Prove;
use crate::output::Output;
use crate::report::{Failure, Progress, answer, shown, warn};
use crate::statement::Statement;
use crate::{files, tree_file};

/// A group with fewer members than this hides too little to go without a warning.
const TINY_BELOW: u128 = 10;

pub(crate) fn run(arguments: &Prove) -> Result<(), Failure> {
    let key = files::read_key(&arguments.key)?;
    let (path, most_members) = find_path(arguments, &key.public_key())?;
    refuse_to_replace_the_message(arguments)?;
    let output = Output::public(&arguments.out, Kind::Proof, arguments.force)?;
    let statement = Statement::read(&arguments.statement)?;
    match most_members {
        0 | 1 => warn("warning: this group has only 1 member, so the proof shows that you made it"),
        2..TINY_BELOW => warn(format!(
            "warning: this group has only {most_members} members, \
             so the proof says that you are one of those {most_members}"
        )),
        _ => {}
    }

    let proof = Progress::during("proving", || {
        let prover = Prover::with_system(path.root().shape(), arguments.system.into())?;
        prover.prove(&path, &key, statement.context(), rand::rng())
    })?;
    let bytes = proof.to_bytes();
    output.write(&bytes)?;
    let nullifier = statement.scope.map(|scope| key.nullifier(scope));
    let nullifier = nullifier.transpose()?;
    answer(
        "",
        json!({
            "file": shown(&arguments.out),
            "bytes": bytes.len(),
            "system": proof.system().to_string(),
            "root": path.root().to_string(),
            "nullifier": nullifier.map(|nullifier| nullifier.to_string()),
        }),
    )
}

/// The member's path, and the most members that the group can have.
fn find_path(arguments: &Prove, member: &PublicKey) -> Result<(Path, u128), Failure> {
    let outsider = |relation, source| {
        let key = shown(&arguments.key);
        let source = shown(source);
        Failure::refusal(format!("the key in {key} is not {relation} {source}"))
    };
    match (&arguments.source.tree, &arguments.source.path) {
        (Some(file), _) => {
            let tree = tree_file::read(file)?;
            let path = tree.path(member).map_err(|error| match error {
                Error::NotAMember => outsider("a member of", file),
                other => Failure::in_file(file, other),
            })?;
            // The count is the keeper's word, and the path is not.
            let most_members = path.max_members().min(tree.len().into());
            Ok((path, most_members))
        }
        (_, Some(file)) => {
            let path = files::read_path(file)?;
            if !path.contains(member) {
                return Err(outsider("on the path in", file));
            }
            let most_members = path.max_members();
            Ok((path, most_members))
        }
        (None, None) => unreachable!("the command line needs one"),
    }
}

/// A message can be any file, so its content cannot tell [`Output`] to leave it alone.
fn refuse_to_replace_the_message(arguments: &Prove) -> Result<(), Failure> {
    let message = arguments.statement.message_file.as_ref();
    let message = message.and_then(|file| fs::canonicalize(file).ok());
    match message.is_some() && message == fs::canonicalize(&arguments.out).ok() {
        true => Err(Failure::in_file(
            &arguments.out,
            "it is the message, which its proof never replaces",
        )),
        false => Ok(()),
    }
}
