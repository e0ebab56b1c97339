//! Reads a member list from a file or standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ctree_readers::wording::counted;
use ctree_readers::{KeyList, ListOptions};
use curve_trees::{Error, KeyCurve, KeyKind, Leaf, PublicKey, Tree};
use serde_json::{Value, json};

use crate::arguments::ListFlags;
use crate::report::{Failure, Progress, shown, warn};

pub(crate) struct MemberFile {
    list: KeyList,
    path: PathBuf,
    /// Whether `--keys` said what its bare hex is.
    is_kind_given: bool,
}

impl MemberFile {
    pub(crate) fn kind(&self) -> KeyKind {
        self.list.kind()
    }

    pub(crate) fn keys<C: KeyCurve>(&self) -> &[PublicKey<C>] {
        (self.list.keys()).expect("the curve is that of the list's kind")
    }

    /// The keys with their weights, if the list was read with some. Without, the keys need no copy.
    pub(crate) fn weighted<C: KeyCurve>(&self) -> Option<Vec<Leaf<C>>> {
        let pairs = self.keys().iter().zip(self.list.weights()?);
        Some(
            pairs
                .map(|(key, &weight)| key.with_weight(weight))
                .collect(),
        )
    }

    /// The tree that `prove` and `verify` build, in which order and repeats make no difference.
    pub(crate) fn tree_of_set<C: KeyCurve>(&self) -> Result<Tree<C>, Failure> {
        let keys = self.keys();
        let doing = format!("building a tree of {}", counted(keys.len(), "member"));
        let tree = Progress::during(doing, || match self.weighted() {
            Some(leaves) => Tree::of_set(&leaves),
            None => Tree::of_set(keys),
        });
        let is_short = |tree: &Tree<C>| tree.len() < keys.len() as u64;
        if self.list.weights().is_some() && tree.as_ref().is_ok_and(is_short) {
            warn(format!(
                "{}: a key that is on several rows counts once, and its weights are not added up",
                shown(&self.path)
            ));
        }
        tree.map_err(|error| match error {
            Error::DuplicateMember { first, second } => self.fault(
                second,
                format!("its key has another weight on {}", self.place(first)),
            ),
            other => Failure::in_file(&self.path, other),
        })
    }

    /// What to add to an error about a key or a proof of another kind, since a short list of other
    /// systems' hex can be valid as ours.
    pub(crate) fn advice_for(&self, other: KeyKind) -> String {
        match self.kind() == KeyKind::Ctree && other != KeyKind::Ctree && !self.is_kind_given {
            true => format!("; if the list has {other} keys in bare hex, add --keys {other}"),
            false => String::new(),
        }
    }

    pub(crate) fn place(&self, member: usize) -> String {
        self.list.place(member)
    }

    /// Adds every line that was left out to a command's JSON. The notes name only the first few.
    pub(crate) fn report(&self, facts: &mut Value) {
        let skipped = self.list.skipped().iter();
        facts["skipped"] = skipped
            .map(|skipped| json!({ "line": skipped.line(), "reason": skipped.reason() }))
            .collect();
    }

    pub(crate) fn fault(&self, member: usize, cause: impl Display) -> Failure {
        Failure::in_file(&self.path, format!("{}: {cause}", self.place(member)))
    }
}

impl ListFlags {
    pub(crate) fn options(&self) -> ListOptions {
        let mut options = ListOptions::default();
        options.keys = self.keys.map(KeyKind::from);
        options.skip_others = self.skip_others;
        options
    }
}

/// Stops at the first fault, which may be one member more than fits.
pub(crate) fn read(
    path: &Path,
    flags: &ListFlags,
    options: ListOptions,
) -> Result<MemberFile, Failure> {
    let mut bar = None;
    let progress = &mut |count| {
        let bar = bar.get_or_insert_with(|| Progress::new(""));
        bar.set(format!("read {count} members"));
    };
    let mut read = |source: &mut dyn Read| match &flags.weights {
        Some(column) => KeyList::read_weighted(source, options, column, progress),
        None => KeyList::read(source, options, progress),
    };
    let list = match path.as_os_str() == "-" {
        true => read(&mut io::stdin().lock()),
        false => File::open(path).and_then(|mut file| read(&mut file)),
    };
    drop(bar);
    let list = list.map_err(|error| Failure::in_file(path, error))?;
    for text in list.notes() {
        warn(format!("{}: {text}", shown(path)));
    }
    Ok(MemberFile {
        list,
        path: path.into(),
        is_kind_given: options.keys.is_some(),
    })
}
