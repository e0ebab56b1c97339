//! Checks proofs as one batch, and spends their nullifiers.

use std::path::Path;
use std::time::SystemTime;

use curve_trees::{Error, Kind, Nullifier, Proof, Root, Verifier, Vesta};
use serde_json::json;

use crate::arguments::Verify;
use crate::input::{self, counted};
use crate::report::{Failure, Progress, answer, shown};
use crate::{files, spent, tree_file};

enum Verdict {
    Valid(Option<Nullifier>),
    /// Valid, but not the nullifier's first use.
    Spent(Nullifier),
    Invalid(String),
    Unreadable(String),
}

pub(crate) fn run(arguments: &Verify) -> Result<(), Failure> {
    let mut verdicts = Progress::during("verifying", || verdicts(arguments))?;
    if let Some(file) = &arguments.spent {
        spend(file, &mut verdicts)?;
    }

    let (mut lines, mut entries, mut refused, mut unreadable) = (Vec::new(), Vec::new(), 0, 0);
    for (path, verdict) in arguments.proofs.iter().zip(verdicts) {
        let (word, nullifier, cause) = match verdict {
            Verdict::Valid(nullifier) => ("valid", nullifier, None),
            Verdict::Spent(nullifier) => (
                "invalid",
                Some(nullifier),
                Some(format!("its nullifier {nullifier} is already spent")),
            ),
            Verdict::Invalid(cause) => ("invalid", None, Some(cause)),
            Verdict::Unreadable(cause) => ("unreadable", None, Some(cause)),
        };
        refused += usize::from(cause.is_some());
        unreadable += usize::from(word == "unreadable");
        let (file, nullifier) = (
            shown(path),
            nullifier.map(|nullifier| nullifier.to_string()),
        );
        lines.push(match (&cause, &nullifier) {
            (Some(cause), _) => format!("{file}: {word}: {cause}"),
            (None, Some(nullifier)) => format!("{file}: {word}, nullifier {nullifier}"),
            (None, None) => format!("{file}: {word}"),
        });
        entries.push(json!({ "file": file, "valid": cause.is_none(), "nullifier": nullifier, "error": cause }));
    }
    answer(
        lines.join("\n"),
        json!({ "valid": refused == 0, "proofs": entries }),
    )?;
    let total = counted(arguments.proofs.len(), "proof");
    match (unreadable, refused) {
        (0, 0) => Ok(()),
        (0, _) => Err(Failure::refusal(format!("refused {refused} of {total}"))),
        _ => Err(Failure::input(format!(
            "could not read {unreadable} of {total}"
        ))),
    }
}

fn verdicts(arguments: &Verify) -> Result<Vec<Verdict>, Failure> {
    let roots = match (&arguments.trust.root, &arguments.trust.tree) {
        (Some(root), _) => vec![read_root(root)?],
        (_, Some(file)) => {
            let roots = tree_file::read(file)?.recent_roots(SystemTime::now(), arguments.window);
            roots.map_err(|error| Failure::in_file(file, error))?
        }
        (None, None) => unreachable!("the command line needs one"),
    };
    let read = |path: &Path| {
        let bytes = files::read_start(path, Kind::Proof, Proof::<Vesta>::MAX_LEN as u64);
        let bytes = bytes.map_err(|error| Verdict::Unreadable(error.to_string()))?;
        let proof = Proof::from_bytes(&bytes)
            .map_err(|error| Verdict::Invalid(files::blame(path, Kind::Proof, error)))?;
        match (
            roots.iter().find(|root| proof.is_for(root)),
            &arguments.trust.tree,
        ) {
            (None, Some(_)) => Err(Verdict::Invalid(
                "the proof is for another tree, or for a root that was replaced before the window"
                    .into(),
            )),
            (root, _) => Ok((root.unwrap_or(&roots[0]), proof)),
        }
    };
    let proofs: Vec<_> = arguments.proofs.iter().map(|path| read(path)).collect();
    let context = arguments.statement.context();
    let batch: Vec<_> = proofs
        .iter()
        .flatten()
        .map(|(root, proof)| (*root, context, proof))
        .collect();
    let mut results = Verifier::new(roots[0].shape())?
        .verify_batch(&batch)
        .into_iter();
    let verdict = |proof: Result<_, Verdict>| {
        proof
            .err()
            .unwrap_or_else(|| match results.next().expect("each proof has a result") {
                Ok(verified) => Verdict::Valid(verified.nullifier()),
                Err(cause) => Verdict::Invalid(cause.to_string()),
            })
    };
    Ok(proofs.into_iter().map(verdict).collect())
}

/// Comes before any output, so that no proof is called valid until its nullifier is on disk.
fn spend(file: &Path, verdicts: &mut [Verdict]) -> Result<(), Failure> {
    let with_nullifier = |verdict| match verdict {
        &mut Verdict::Valid(Some(nullifier)) => Some((verdict, nullifier)),
        _ => None,
    };
    let (valid, nullifiers): (Vec<&mut Verdict>, Vec<_>) =
        verdicts.iter_mut().filter_map(with_nullifier).unzip();
    if valid.is_empty() {
        return Ok(());
    }
    let are_new = Progress::during(format!("checking {}", shown(file)), || {
        spent::spend(file, &nullifiers)
    });
    let are_new = are_new.map_err(|error| Failure::in_file(file, error))?;
    for ((verdict, nullifier), is_new) in valid.into_iter().zip(nullifiers).zip(are_new) {
        if !is_new {
            *verdict = Verdict::Spent(nullifier);
        }
    }
    Ok(())
}

/// A valid word is never taken for a file's name, so no file can stand in for it.
fn read_root(argument: &Path) -> Result<Root, Failure> {
    match input::content(&argument.to_string_lossy()).parse() {
        Ok(root) => Ok(root),
        Err(Error::Malformed { .. }) if argument.exists() => {
            files::read_word(argument, Kind::Root, str::parse)
        }
        Err(error) => Err(Failure::input(format!(
            "--root: {error}; give the word that `ctree tree root` prints, or a file that holds it"
        ))),
    }
}
