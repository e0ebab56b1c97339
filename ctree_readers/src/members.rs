//! Reads a list of public keys, as people save one. Nobody is dropped or enrolled by a guess: what is
//! ambiguous is refused, and what is left out is reported.
//!
//! `table` and `json` cut the text into rows, `row` finds each row's key, and `reader` judges the rows
//! together. No message quotes a row, which may hold a secret.

mod header;
mod json;
mod labels;
mod lines;
mod list;
mod lookalike;
mod reader;
mod row;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::fmt::Display;
use std::io::{self, Read};

use curve_trees::Kind;

use lines::Lines;
use reader::{Reader, Unread};
use table::Table;

pub use list::{MemberList, Skipped};

/// A change is worked out in memory, at about 200 bytes a member.
const MAX_MEMBERS: usize = 1 << 24;
/// How Excel's and LibreOffice's own files start, and Excel's older ones.
const WORKBOOK_STARTS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

impl MemberList {
    /// The most keys that one list may have.
    pub const MAX_LEN: usize = MAX_MEMBERS;

    /// Reads a list of at least one key and at most `capacity`. It stops at the first fault, and the
    /// error gives its line. Repeated keys are left for the tree to refuse.
    pub fn read(source: impl Read, capacity: u128) -> io::Result<Self> {
        Self::read_more(source, 0, capacity, &mut |_| ())
    }

    /// As [`read`](Self::read), for a tree in which `taken` of the `capacity` is already used. Every
    /// few thousand rows, `progress` is told how many keys have been read.
    pub fn read_more(
        mut source: impl Read,
        taken: u64,
        capacity: u128,
        progress: &mut dyn FnMut(usize),
    ) -> io::Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(16).read_to_end(&mut start)?;
        refuse_other_files(&start)?;
        let lines = Lines::new(io::Cursor::new(start).chain(source))?;
        let mut reader = Reader::new(taken, capacity, progress);
        let result = read_rows(lines, &mut reader);
        // Rows that wait are earlier than whatever stopped the reading, so their faults come first.
        reader.flush().and(result)?;
        reader.finish()
    }
}

fn refuse_other_files(start: &[u8]) -> io::Result<()> {
    let is_workbook = WORKBOOK_STARTS.iter().any(|mark| start.starts_with(mark));
    let found = match Kind::of(start) {
        None if is_workbook => "workbook or an archive; save the list as CSV".into(),
        // These are text, and are refused by their line.
        None | Some(Kind::SecretKey | Kind::Spent) => return Ok(()),
        Some(kind) => kind.to_string(),
    };
    Err(io::Error::other(format!(
        "expected a list of members, found a {found}"
    )))
}

fn read_rows(mut lines: Lines<'_>, reader: &mut Reader<'_>) -> io::Result<()> {
    let mut table = Table::new();
    let mut text = String::new();
    while !lines.is_finished() {
        // A JSON document may have comments or a title above it.
        if reader.is_empty() && json::starts_document(lines.upcoming()?) {
            return json::read_document(lines, reader);
        }
        lines.read(&mut text)?;
        let line = lines.number();
        if text.is_empty() {
            continue;
        }
        let row = match json::Entry::of_line(&text) {
            Ok(Some(entry)) => Unread::Json(entry),
            Ok(None) => Unread::Table(table.read_row(&text, &mut lines)?),
            Err(cause) => return Err(fault_on(line, cause)),
        };
        reader.push(line, row)?;
    }
    Ok(())
}

fn fault_on(line: u32, cause: impl Display) -> io::Error {
    io::Error::other(format!("line {line}: {cause}"))
}
