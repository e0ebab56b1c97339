//! The file of spent nullifiers: a header line, and then one on each line.

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom};

use super::members::Lines;
use super::{content, text_encoding};

pub(crate) const NAME: &str = "a file of spent nullifiers";
pub(crate) const PREFIX: &str = "ctree spent nullifiers, version ";
const VERSION: &str = "1";

/// Takes the file's nullifiers out of `unspent`. Returns where to write, and what must come first.
pub(crate) fn scan(
    mut file: impl Read + Seek,
    unspent: &mut HashSet<String>,
) -> io::Result<(u64, String)> {
    let (len, header) = (file.seek(SeekFrom::End(0))?, format!("{PREFIX}{VERSION}\n"));
    file.rewind()?;
    let mut start = Vec::new();
    file.by_ref()
        .take(header.len() as u64)
        .read_to_end(&mut start)?;
    // A crash can leave part of a line, which was never reported as valid.
    if start.len() < header.len() && header.as_bytes().starts_with(&start) {
        return Ok((0, header));
    }
    if text_encoding(&start) != encoding_rs::UTF_8 {
        return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
    }
    file.rewind()?;
    let (mut lines, mut line) = (Lines::new(file)?, String::new());
    let mut has_end = lines.read(&mut line)?;
    match content(&line).strip_prefix(PREFIX) {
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
        let text = content(&line).to_ascii_lowercase();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frozen_file_still_holds_its_nullifier() {
        let file = include_bytes!("../../tests/frozen/spent.txt");
        let spent = "209e0c7a2735c4722acb31f8df73930e35f06cc95cea559c99762a71041850af";
        let mut unspent = HashSet::from([spent.into(), "0".repeat(64)]);
        let (end, _) = scan(io::Cursor::new(file), &mut unspent).unwrap();
        assert_eq!((end, unspent), (file.len() as u64, ["0".repeat(64)].into()));
    }
}
