//! Keys in hex with spaces between them, on one line of any length, as aut-ct keeps them.
//!
//! That line must be the whole list. Several such lines could be a table, with keys in one column only.

use std::io;

use curve_trees::KeyKind;
use curve_trees::text::content;

use super::fault_on;
use super::lines::{Lines, MAX_LINE_LEN, line_len};
use super::list::Place;
use super::reader::{Reader, Unread};
use super::row::too_many_keys;
use super::table::{Cells, Table, is_comment};
use super::words::{HEX_KEY_LEN, is_hex_like};
use crate::spelling::compressed_x;

/// Enough for the most members that a list can have.
const MAX_SPACED_LEN: u64 = 1 << 31;

/// Whether the first of these lines starts with two different keys in hex, whole or not.
pub(super) fn starts_line(upcoming: &[u8]) -> bool {
    let line = first_line(upcoming);
    let mut words = line.split(' ').filter(|word| !word.is_empty());
    let mut next_digits = || {
        let word = words.next()?.trim_matches(['"', '\'', '\u{feff}']);
        let is_key = word.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_hex_like(word);
        is_key.then(|| &word[word.len().saturating_sub(HEX_KEY_LEN)..])
    };
    let pair = next_digits().zip(next_digits());
    pair.is_some_and(|(first, second)| !first.eq_ignore_ascii_case(second))
}

/// Reads all that is left of `lines`.
pub(super) fn read_list(mut lines: Lines<'_>, reader: &mut Reader<'_>) -> io::Result<()> {
    let line = lines.number() + 1;
    if let Some(weights) = &reader.weights {
        return Err(weights.no_columns(Place::line(line)));
    }
    read_entries(&mut lines, reader)?;
    let mut table = Table::new(reader.rules);
    let mut text = String::new();
    while !lines.is_finished() {
        let next = first_line(lines.upcoming()?);
        if !content(&next).is_empty() && !is_comment(&next) {
            let cause = format!(
                "it follows the keys on line {line}; put all keys on one line, or one on each"
            );
            return Err(fault_on(lines.number() + 1, cause));
        }
        lines.read(&mut text)?;
        let place = Place::line(lines.number());
        reader.push(place, Unread::Table(table.read_row(&text, &mut lines)?))?;
    }
    Ok(())
}

/// Stops before the line's comment or its end.
fn read_entries(lines: &mut Lines<'_>, reader: &mut Reader<'_>) -> io::Result<()> {
    let line = lines.number() + 1;
    let mut entry = 0;
    let mut total_len = 0;
    while total_len <= MAX_SPACED_LEN {
        let upcoming = lines.upcoming()?;
        let is_gap = |byte: &&u8| matches!(byte, b' ' | b'\t');
        let gap_len = upcoming.iter().take_while(is_gap).count();
        let is_in_word = |byte: &&u8| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b'#');
        let word_len = upcoming.iter().take_while(is_in_word).count();
        if gap_len + word_len == 0 {
            return Ok(());
        }
        if word_len > MAX_LINE_LEN {
            let cause = format!("an entry is over {MAX_LINE_LEN} bytes long");
            return Err(fault_on(line, cause));
        }
        let word = String::from_utf8_lossy(&upcoming[..word_len]);
        let word = content(&word);
        if !word.is_empty() {
            entry += 1;
            if entry == 1 && reader.rules.hex == KeyKind::Ctree && compressed_x(word).is_none() {
                // Our own keys are never written so, but these may be of another kind.
                reader.refuse_with_hint(Place::line(line), too_many_keys())?;
            }
            reader.push(Place { line, entry }, Unread::Table(Cells::one(word)))?;
        }
        total_len += (gap_len + word_len) as u64;
        lines.skip(gap_len + word_len);
    }
    let limit = MAX_SPACED_LEN >> 30;
    Err(fault_on(line, format!("it is over {limit} GiB long")))
}

fn first_line(upcoming: &[u8]) -> String {
    String::from_utf8_lossy(&upcoming[..line_len(upcoming)]).into()
}
