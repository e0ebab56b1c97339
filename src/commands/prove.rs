//! Proves that a key is a member's.

mod group;

use std::fs;

use ctree_readers::{KeyFile, Secrets};
use curve_trees::{KeyCurve, KeyKind, Kind, Prover, SecretKey, with_key_curve};
use serde_json::{Value, json};

use crate::arguments::Prove;
use crate::key_file;
use crate::output::Output;
use crate::report::{Failure, Progress, answer, shown, warn};
use crate::statement::Statement;
use group::{Group, Place, Source};

/// A group with fewer members than this hides too little to go without a warning.
const TINY_BELOW: u128 = 10;

const NULLIFIER_WARNING: &str = "warning: if this key also encrypts or decrypts, as for Nostr's \
    direct messages or for age, someone who writes to it or gets a message from it may be able to \
    test whether this proof's nullifier is yours";

pub(crate) fn run(arguments: &Prove) -> Result<(), Failure> {
    arguments
        .statement
        .check_beside(&arguments.source.members)?;
    let key_file = key_file::read(&arguments.key)?;
    let group = Group::read(arguments)?;
    check_kinds(arguments, &key_file, &group)?;
    if key_file.needs_passphrase() {
        // Nobody should type it for nothing.
        output(arguments)?;
    }
    let secrets = key_file::open(&arguments.key, &key_file)?;

    let mut facts = json!({ "file": shown(&arguments.out), "keys": key_file.kind().to_string() });
    if let Source::List(list) = &group.source {
        list.report(&mut facts);
    }
    with_key_curve!(key_file.kind(), C => prove::<C>(arguments, group, &secrets, &mut facts))?;
    answer("", facts)
}

fn check_kinds(arguments: &Prove, key_file: &KeyFile, group: &Group<'_>) -> Result<(), Failure> {
    let own = key_file.kind();
    let Some(theirs) = group.kind().filter(|&kind| kind != own) else {
        return arguments.system.check_serves(own);
    };
    let advice = match &group.source {
        Source::List(list) => list.advice_for(own),
        _ => String::new(),
    };
    Err(Failure::refusal(format!(
        "{}: its kind is {own}, and the group has {theirs} keys{advice}",
        not_a_member(arguments, group)
    )))
}

fn not_a_member(arguments: &Prove, group: &Group<'_>) -> String {
    let (key, file) = (shown(&arguments.key), shown(group.file));
    format!("the key in {key} is not {} {file}", group.relation())
}

fn prove<C: KeyCurve>(
    arguments: &Prove,
    group: Group<'_>,
    secrets: &Secrets,
    facts: &mut Value,
) -> Result<(), Failure> {
    let (key, Place { path, most_members }) = find_member::<C>(arguments, group, secrets)?;
    let output = output(arguments)?;
    let statement = Statement::read(&arguments.statement)?;
    match most_members {
        0 | 1 => warn("warning: this group has only 1 member, so the proof shows that you made it"),
        2..TINY_BELOW => warn(format!(
            "warning: this group has only {most_members} members, \
             so the proof says that you are one of those {most_members}"
        )),
        _ => {}
    }
    if statement.scope.is_some() && C::KIND != KeyKind::Ctree {
        warn(NULLIFIER_WARNING);
    }

    let proof = Progress::during("proving", || {
        let prover = Prover::with_system(path.root().shape(), arguments.system.into())?;
        prover.prove(&path, key, statement.context(), rand::rng())
    })?;
    let bytes = match arguments.armor {
        true => proof.to_armored().into_bytes(),
        false => proof.to_bytes(),
    };
    output.write(&bytes)?;
    let nullifier = statement.scope.map(|scope| key.nullifier(scope));
    facts["bytes"] = bytes.len().into();
    facts["system"] = proof.system().to_string().into();
    facts["root"] = path.root().to_string().into();
    facts["nullifier"] = json!(
        nullifier
            .transpose()?
            .map(|nullifier| nullifier.to_string())
    );
    Ok(())
}

/// A WIF has two keys, either of which may be the one that is listed.
fn find_member<'a, C: KeyCurve>(
    arguments: &Prove,
    group: Group<'_>,
    secrets: &'a Secrets,
) -> Result<(&'a SecretKey<C>, Place<C>), Failure> {
    let keys = secrets
        .keys::<C>()
        .expect("the curve is that of the key's kind");
    let outsider = Failure::refusal(not_a_member(arguments, &group));
    let places = group.places(&Vec::from_iter(keys.iter().map(SecretKey::public_key)))?;
    let mut listed = (keys.iter().zip(places)).filter_map(|(key, place)| Some((key, place?)));
    let member = listed.next().ok_or(outsider)?;
    if listed.next().is_some() {
        warn(
            "this key is a member twice, by its Taproot address and by itself, with a nullifier for \
             each; the proof is for the address, and for the other if the file says rawtr(KEY)",
        );
    }
    Ok(member)
}

/// A message can be any file, and a list nearly any, so their content cannot tell [`Output`] to leave
/// them alone.
fn output(arguments: &Prove) -> Result<Output<'_>, Failure> {
    let out = fs::canonicalize(&arguments.out).ok();
    let inputs = [
        (&arguments.statement.message_file, "message"),
        (&arguments.source.members, "list of members"),
    ];
    for (file, name) in inputs {
        if out.is_some() && out == file.as_ref().and_then(|file| fs::canonicalize(file).ok()) {
            let cause = format!("it is the {name}, which its proof never replaces");
            return Err(Failure::in_file(&arguments.out, cause));
        }
    }
    Output::public(&arguments.out, Kind::Proof, arguments.force)
}
