//! What `verify` says of each proof.

use std::path::{Path, PathBuf};

use ctree_readers::wording::counted;
use curve_trees::{KeyCurve, Nullifier, Verified, joint};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::report::{Failure, answer, is_json, say, shown};

pub(super) enum Verdict {
    Valid(Shown),
    /// Valid, but not this nullifier's first use.
    Spent(Shown, Nullifier),
    Invalid(String),
    Unreadable(String),
}

/// What a valid proof shows.
#[derive(Clone)]
pub(super) struct Shown {
    members: usize,
    nullifiers: Box<[Nullifier]>,
}

impl<C: KeyCurve> From<Verified<C>> for Shown {
    fn from(verified: Verified<C>) -> Self {
        Self {
            members: 1,
            nullifiers: verified.nullifier().into_iter().collect(),
        }
    }
}

impl<C: KeyCurve> From<joint::Verified<C>> for Shown {
    fn from(verified: joint::Verified<C>) -> Self {
        Self {
            members: verified.members(),
            nullifiers: verified.nullifiers().into(),
        }
    }
}

impl Verdict {
    fn shown(&self) -> Option<&Shown> {
        match self {
            Self::Valid(shown) | Self::Spent(shown, _) => Some(shown),
            Self::Invalid(_) | Self::Unreadable(_) => None,
        }
    }

    pub(super) fn nullifiers(&self) -> &[Nullifier] {
        self.shown().map_or(&[], |shown| &shown.nullifiers)
    }

    fn members(&self) -> Option<usize> {
        self.shown().map(|shown| shown.members)
    }

    /// Why the proof is refused, if it is.
    fn cause(&self) -> Option<String> {
        match self {
            Self::Valid(_) => None,
            Self::Spent(_, nullifier) => {
                Some(format!("its nullifier {nullifier} is already spent"))
            }
            Self::Invalid(cause) | Self::Unreadable(cause) => Some(cause.clone()),
        }
    }

    fn is_unreadable(&self) -> bool {
        matches!(self, Self::Unreadable(_))
    }

    fn line(&self, file: &Path) -> String {
        let file = shown(file);
        let members = match self.members() {
            Some(members) if members > 1 => format!(", {members} members"),
            _ => String::new(),
        };
        let nullifiers = self
            .nullifiers()
            .iter()
            .map(|one| format!(", nullifier {one}"));
        match self.cause() {
            Some(cause) if self.is_unreadable() => format!("{file}: unreadable: {cause}"),
            Some(cause) => format!("{file}: invalid: {cause}"),
            None => format!("{file}: valid{members}{}", String::from_iter(nullifiers)),
        }
    }

    fn entry(&self, file: &Path) -> Value {
        let cause = self.cause();
        let nullifiers: Vec<_> = self.nullifiers().iter().map(Nullifier::to_string).collect();
        json!({
            "file": shown(file),
            "valid": cause.is_none(),
            "members": self.members(),
            "nullifier": nullifiers.first(),
            "nullifiers": nullifiers,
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
