//! What `verify` says of each proof.

use std::path::{Path, PathBuf};

use ctree_readers::wording::counted;
use curve_trees::Nullifier;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::report::{Failure, answer, is_json, say, shown};

pub(super) enum Verdict {
    Valid(Option<Nullifier>),
    /// Valid, but not the nullifier's first use.
    Spent(Nullifier),
    Invalid(String),
    Unreadable(String),
}

impl Verdict {
    fn nullifier(&self) -> Option<Nullifier> {
        match self {
            Self::Valid(nullifier) => *nullifier,
            Self::Spent(nullifier) => Some(*nullifier),
            Self::Invalid(_) | Self::Unreadable(_) => None,
        }
    }

    /// Why the proof is refused, if it is.
    fn cause(&self) -> Option<String> {
        match self {
            Self::Valid(_) => None,
            Self::Spent(nullifier) => Some(format!("its nullifier {nullifier} is already spent")),
            Self::Invalid(cause) | Self::Unreadable(cause) => Some(cause.clone()),
        }
    }

    fn is_unreadable(&self) -> bool {
        matches!(self, Self::Unreadable(_))
    }

    fn line(&self, file: &Path) -> String {
        let file = shown(file);
        match (self.cause(), self.nullifier()) {
            (Some(cause), _) if self.is_unreadable() => format!("{file}: unreadable: {cause}"),
            (Some(cause), _) => format!("{file}: invalid: {cause}"),
            (None, Some(nullifier)) => format!("{file}: valid, nullifier {nullifier}"),
            (None, None) => format!("{file}: valid"),
        }
    }

    fn entry(&self, file: &Path) -> Value {
        let cause = self.cause();
        json!({
            "file": shown(file),
            "valid": cause.is_none(),
            "nullifier": self.nullifier().map(|nullifier| nullifier.to_string()),
            "error": cause,
        })
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    proofs: Entries<'a>,
    valid: bool,
    #[serde(flatten)]
    facts: Value,
}

/// Makes each entry as it is written, since all of them together would dwarf the verdicts.
struct Entries<'a>(&'a [PathBuf], &'a [Verdict]);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let proofs = self.0.iter().zip(self.1);
        serializer.collect_seq(proofs.map(|(file, verdict)| verdict.entry(file)))
    }
}

/// Prints a verdict for each file. The worst of them decides the exit status.
pub(super) fn report(files: &[PathBuf], verdicts: &[Verdict], facts: Value) -> Result<(), Failure> {
    let refused = verdicts.iter().filter_map(Verdict::cause).count();
    let unreadable = verdicts.iter().filter(|v| v.is_unreadable()).count();
    if is_json() {
        let proofs = Entries(files, verdicts);
        let valid = refused == 0;
        answer(
            "",
            Answer {
                proofs,
                valid,
                facts,
            },
        )?;
    } else {
        for (file, verdict) in files.iter().zip(verdicts) {
            say(verdict.line(file))?;
        }
    }
    let total = counted(files.len(), "proof");
    match (unreadable, refused) {
        (0, 0) => Ok(()),
        (0, _) => Err(Failure::refusal(format!("refused {refused} of {total}"))),
        _ => Err(Failure::input(format!(
            "could not read {unreadable} of {total}"
        ))),
    }
}
