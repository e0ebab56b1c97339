//! The nullifiers that have been used: a header line, and then one on each line.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use curve_trees::Nullifier;

use crate::files;
use crate::input::members::Lines;
use crate::input::{self, SPENT_NAME as NAME, SPENT_PREFIX as PREFIX};

const VERSION: &str = "1";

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

/// Takes the file's nullifiers out of `unspent`. Returns where to write, and what must come first.
fn scan(file: &mut File, unspent: &mut HashSet<String>) -> io::Result<(u64, String)> {
    let (len, header) = (file.metadata()?.len(), format!("{PREFIX}{VERSION}\n"));
    let mut start = Vec::new();
    Read::by_ref(file)
        .take(header.len() as u64)
        .read_to_end(&mut start)?;
    // A crash can leave part of a line, which was never reported as valid.
    if start.len() < header.len() && header.as_bytes().starts_with(&start) {
        return Ok((0, header));
    }
    if input::text_encoding(&start) != encoding_rs::UTF_8 {
        return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
    }
    file.rewind()?;
    let (mut lines, mut line) = (Lines::new(&*file)?, String::new());
    let mut has_end = lines.read(&mut line)?;
    match input::content(&line).strip_prefix(PREFIX) {
        Some(VERSION) => {}
        Some(_) => {
            return Err(io::Error::other(format!(
                "its format is not version {VERSION}"
            )));
        }
        None => {
            return Err(io::Error::other(format!(
                "it is not {NAME}, which starts \"{PREFIX}{VERSION}\""
            )));
        }
    }
    while has_end {
        has_end = lines.read(&mut line)?;
        let text = input::content(&line).to_ascii_lowercase();
        let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
        match text.len() {
            64 if is_hex => drop(unspent.remove(&text)),
            ..64 if is_hex && !has_end && text == line => {
                return Ok((len - line.len() as u64, String::new()));
            }
            0 => {}
            _ => {
                return Err(io::Error::other(format!(
                    "line {}: it is not a nullifier, so the file is damaged",
                    lines.number()
                )));
            }
        }
    }
    Ok((len, "\n".into()))
}
