//! Reads a member list from a file or standard input.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use ctree_readers::MemberList;
use curve_trees::PublicKey;
use serde_json::{Value, json};

use crate::report::{Failure, Progress, shown, warn};

#[derive(Default)]
pub(crate) struct MemberFile {
    list: MemberList,
    path: PathBuf,
}

impl MemberFile {
    pub(crate) fn keys(&self) -> &[PublicKey] {
        self.list.keys()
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

/// Stops at the first fault, which may be one member more than fits beside those `taken`.
pub(crate) fn read(path: &Path, taken: u64, capacity: u128) -> Result<MemberFile, Failure> {
    let mut bar = None;
    let progress = &mut |count| {
        let bar = bar.get_or_insert_with(|| Progress::new(""));
        bar.set(format!("read {count} members"));
    };
    let list = match path.as_os_str() == "-" {
        true => MemberList::read_more(io::stdin().lock(), taken, capacity, progress),
        false => {
            File::open(path).and_then(|file| MemberList::read_more(file, taken, capacity, progress))
        }
    };
    drop(bar);
    let list = list.map_err(|error| Failure::in_file(path, error))?;
    for text in list.notes() {
        warn(format!("{}: {text}", shown(path)));
    }
    Ok(MemberFile {
        list,
        path: path.into(),
    })
}
