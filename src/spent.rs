//! Records nullifiers as used, in a file that many processes may share.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use curve_trees::Nullifier;

use crate::files;
use crate::input::spent::{NAME, scan};

/// Says of each nullifier whether this is its first use, after recording it durably if so.
/// Calls on one file take turns. After an error nothing is recorded.
pub(crate) fn spend(path: &Path, nullifiers: &[Nullifier]) -> io::Result<Vec<bool>> {
    let mut file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    file.lock()?;
    let texts: Vec<_> = nullifiers.iter().map(Nullifier::to_string).collect();
    let mut unspent: HashSet<_> = texts.iter().cloned().collect();
    let (end, mut addition) = scan(&mut file, &mut unspent).map_err(|error| {
        let found = files::describe(path)
            .ok()
            .flatten()
            .filter(|found| found != NAME);
        found.map_or(error, |found| {
            io::Error::other(format!("expected {NAME}, found {found}"))
        })
    })?;

    let are_new: Vec<_> = texts.iter().map(|text| unspent.remove(text)).collect();
    if are_new.contains(&true) {
        let new = texts.iter().zip(&are_new).filter(|(_, is_new)| **is_new);
        addition.extend(new.flat_map(|(text, _)| [text, "\n"]));
        let written = append(&mut file, end, &addition);
        if written.is_err() {
            // If this fails too, the next call drops the torn line.
            let _ = file.set_len(end);
        }
        written.map_err(|error| io::Error::other(format!("cannot write it: {error}")))?;
        files::sync_folder_of(path);
    }
    Ok(are_new)
}

fn append(file: &mut File, end: u64, text: &str) -> io::Result<()> {
    file.set_len(end)?;
    file.seek(SeekFrom::Start(end))?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}
