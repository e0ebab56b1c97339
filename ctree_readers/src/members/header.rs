//! Tells a table's header from a first member whose key is missing, by the rows around it.

use std::io;

use super::fault_on;
use super::rules::Rules;
use super::words::{is_hex, is_key_like, mixes_digits_and_letters};
use crate::spelling::ssh;

/// What people and programs write where they have no value.
const PLACEHOLDERS: [&str; 13] = [
    "-", "–", "—", "?", "n/a", "na", "nan", "none", "null", "missing", "pending", "tbd", "todo",
];
/// A shorter word in hex digits could be a column's name, such as "e2e".
const MIN_STUB_LEN: usize = 4;

/// Refuses the earliest of the last `headers` that are shaped like the `first` member's row.
pub(super) fn check(
    headers: &[(u32, Vec<String>)],
    first: &[String],
    rules: Rules,
) -> io::Result<()> {
    let by_spaces = first.len() == 1;
    let first = columns(first, by_spaces);
    let own_column = first.iter().position(|cell| is_key_like(cell));
    let is_foreign = |cell: &&str| rules.is_key_like(cell) || by_spaces && ssh::is_type(cell);
    let Some(key_column) = own_column.or_else(|| first.iter().position(is_foreign)) else {
        return Ok(());
    };
    // Split at spaces, an SSH key takes two columns.
    let key_columns = key_column
        ..=key_column
            + usize::from(by_spaces && own_column.is_none() && ssh::is_type(first[key_column]));
    let filled = |column: &usize| !key_columns.contains(column) && !first[*column].is_empty();
    let other_columns: Vec<_> = (0..first.len()).filter(filled).collect();

    let mut suspect = None;
    let mut is_certain = other_columns.len() >= 2;
    for (line, cells) in headers.iter().rev() {
        let cells = columns(cells, by_spaces);
        // A title, a rule or the name of a section.
        if cells.len() <= key_column {
            continue;
        }
        if cells.len() > first.len() {
            break;
        }
        let is_filled = |&column: &usize| cells.get(column).is_some_and(|cell| !cell.is_empty());
        let fills_others = other_columns.iter().all(is_filled);
        if fills_others && is_stand_in(cells[key_column]) {
            suspect = Some(*line);
            is_certain = true;
        } else if fills_others && cells[key_column].is_empty() && !other_columns.is_empty() {
            // With no header above it and only one cell, this may be a title.
            suspect = Some(*line);
        } else {
            is_certain |= fills_others;
            break;
        }
    }
    match suspect.filter(|_| is_certain) {
        None => Ok(()),
        Some(line) => Err(fault_on(
            line,
            "it looks like a member whose key is missing or cut short; \
             fill the key in, or start the line with # to leave it out",
        )),
    }
}

fn columns(cells: &[String], by_spaces: bool) -> Vec<&str> {
    match cells {
        [only] if by_spaces => only.split_whitespace().collect(),
        _ => cells.iter().map(|cell| cell.trim()).collect(),
    }
}

/// A placeholder, or the first few digits of a key.
fn is_stand_in(cell: &str) -> bool {
    let digits = cell.strip_prefix("0x").unwrap_or(cell);
    let is_stub =
        digits.len() >= MIN_STUB_LEN && is_hex(digits) && mixes_digits_and_letters(digits);
    is_stub || PLACEHOLDERS.contains(&cell.to_lowercase().as_str())
}
