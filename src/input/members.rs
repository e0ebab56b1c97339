//! Reads a list of public keys, as people save one.

mod json;
mod lines;
mod row;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use curve_trees::{Kind, PublicKey};
use halo2_arith::parallel;

use super::{counted, text_encoding};
use lines::MAX_LINE_LEN;
use row::Row;

pub(crate) use lines::Lines;

/// A change is worked out in memory, at about 200 bytes a member.
pub(crate) const MAX_MEMBERS: usize = 1 << 24;
/// A title and a header take no more, and a file with more is surely something else.
const MAX_HEADER_LINES: usize = 10;
const MAX_NOTES: usize = 10;
/// Rows whose points are decoded together, on all cores.
const BATCH: usize = 4096;

#[derive(Default)]
pub(crate) struct MemberList {
    pub(crate) keys: Vec<PublicKey>,
    /// The line of each key, from 1.
    lines: Vec<u32>,
    is_json: bool,
    /// The lines above the first key that were taken for a title or a header.
    headers: Vec<u32>,
    /// The comment lines that hold a key.
    commented_out: Vec<u32>,
}

impl MemberList {
    pub(crate) fn place(&self, member: usize) -> String {
        self.describe(self.lines[member], member)
    }

    /// What was left out, and might have been meant as a member.
    pub(crate) fn notes(&self) -> Vec<String> {
        let headers = self.headers.iter();
        let mut notes: Vec<_> = headers
            .map(|line| format!("line {line} has no key, and is taken for a title or a header"))
            .collect();
        for line in self.commented_out.iter().take(MAX_NOTES) {
            notes.push(format!("line {line} starts with #, so its key is left out"));
        }
        if let rest @ 1.. = self.commented_out.len().saturating_sub(MAX_NOTES) {
            notes.push(format!("so are those of {}", counted(rest, "more line")));
        }
        notes
    }

    fn describe(&self, line: u32, member: usize) -> String {
        match self.is_json {
            true => format!("line {line}, entry {}", member + 1),
            false => format!("line {line}"),
        }
    }
}

/// Stops at the first fault, which may be one member more than fits beside those `taken`. In a long
/// list, `progress` is told how many members have been read.
pub(crate) fn parse(
    mut source: impl Read,
    taken: u64,
    capacity: u128,
    progress: &mut dyn FnMut(usize),
) -> io::Result<MemberList> {
    let mut start = Vec::new();
    source.by_ref().take(256).read_to_end(&mut start)?;
    if let Some(kind) = Kind::of(&start).filter(|&kind| kind != Kind::SecretKey) {
        return Err(io::Error::other(format!(
            "expected a list of members, found a {kind}"
        )));
    }
    let is_json = json::starts_array(&text_encoding(&start).decode(&start).0);
    let text = lines::decoded(io::Cursor::new(start).chain(source))?;
    let mut reader = Reader {
        list: MemberList {
            is_json,
            ..MemberList::default()
        },
        rows: Vec::new(),
        taken,
        capacity,
        progress,
    };
    let result = match is_json {
        true => json::read(text, |line, row| reader.push(line, row)),
        false => reader.push_lines(Lines::of_utf8(text)),
    };
    // Rows that wait are earlier than whatever stopped the reading, so their faults come first.
    reader.flush().and(result)?;
    match (reader.list.keys.is_empty(), reader.list.headers.first()) {
        (true, Some(line)) => Err(io::Error::other(format!(
            "line {line}: {NO_KEY}, and it lists no members"
        ))),
        (true, None) => Err(io::Error::other("it lists no members")),
        (false, _) => Ok(reader.list),
    }
}

const NO_KEY: &str = "not a valid public key: nothing there is 64 hex digits";

struct Reader<'a> {
    list: MemberList,
    rows: Vec<(u32, String)>,
    taken: u64,
    capacity: u128,
    progress: &'a mut dyn FnMut(usize),
}

impl Reader<'_> {
    fn push_lines(&mut self, mut lines: Lines<'_>) -> io::Result<()> {
        let mut has_end = true;
        while has_end {
            let (mut row, mut rest) = (String::new(), String::new());
            has_end = lines.read(&mut row)?;
            let first = lines.number();
            while has_end && row.len() <= MAX_LINE_LEN && row::is_unfinished(&row) {
                has_end = lines.read(&mut rest)?;
                row = format!("{row} {rest}");
            }
            if !row.is_empty() {
                self.push(first, row)?;
            }
        }
        Ok(())
    }

    fn push(&mut self, line: u32, row: String) -> io::Result<()> {
        self.rows.push((line, row));
        if self.rows.len() == BATCH {
            self.flush()?;
            (self.progress)(self.list.keys.len());
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let (rows, list) = (std::mem::take(&mut self.rows), &mut self.list);
        for (&(line, _), row) in rows
            .iter()
            .zip(parallel::map(&rows, |(_, text)| row::parse(text)))
        {
            let count = list.keys.len();
            let cause = match row {
                Row::Key(_) if u128::from(self.taken) + count as u128 >= self.capacity => {
                    match self.taken {
                        0 => format!(
                            "there are more members than the capacity of {}",
                            self.capacity
                        ),
                        taken => format!(
                            "with the tree's {taken}, there are more members than the capacity of {}",
                            self.capacity
                        ),
                    }
                }
                Row::Key(_) if count == MAX_MEMBERS => {
                    format!("a list has at most {MAX_MEMBERS} members; add the rest afterwards")
                }
                Row::Key(key) => {
                    list.keys.push(key);
                    list.lines.push(line);
                    continue;
                }
                Row::Blank if !list.is_json => continue,
                Row::CommentedOut => {
                    list.commented_out.push(line);
                    continue;
                }
                Row::Text
                    if !list.is_json && count == 0 && list.headers.len() < MAX_HEADER_LINES =>
                {
                    list.headers.push(line);
                    continue;
                }
                Row::Blank | Row::Text => NO_KEY.into(),
                Row::Fault(cause) => cause,
            };
            return Err(io::Error::other(format!(
                "{}: {cause}",
                list.describe(line, count)
            )));
        }
        Ok(())
    }
}
