//! Finds the one key in a line of a list or a row of a table. No message quotes the row, which may
//! hold a secret.

use curve_trees::PublicKey;

use crate::input::{SECRET_PREFIX, content, parse_key, spent};

/// A word with these many hex digits was meant as a key. A UUID has fewer.
const KEY_LIKE_DIGITS: usize = 48;

pub(super) enum Row {
    Key(PublicKey),
    Blank,
    /// A comment that holds a key, which may have been meant as a member.
    CommentedOut,
    /// Has no key, and could be a title or a header.
    Text,
    Fault(String),
}

pub(super) fn parse(row: &str) -> Row {
    // Nearly every row of a long list is a bare key.
    if let Ok(key) = parse_key(row) {
        return Row::Key(key);
    }
    let Some((data, comment)) = split_comment(row) else {
        return Row::Fault("a quote that opens here is never closed".into());
    };
    if data.contains(SECRET_PREFIX) {
        return Row::Fault("expected a public key, found a secret key".into());
    }
    if data.contains(spent::PREFIX) {
        return Row::Fault(format!("expected a list of members, found {}", spent::NAME));
    }
    // Joining lists, one of which lacks its last line end, puts a key in a comment.
    let is_blank = cells(data).next().is_none();
    match words(comment).find(|word| ends_in_key(word)) {
        Some(word) if is_blank && parse_key(word).is_ok() => return Row::CommentedOut,
        Some(_) => return Row::Fault("its comment runs into a key; is a line end missing?".into()),
        None if is_blank => return Row::Blank,
        None => {}
    }
    let mut keys = cells(data).filter(|cell| is_key_like(cell));
    match (keys.next().or_else(|| fragment(data)), keys.next()) {
        (Some(_), Some(_)) => Row::Fault(
            "it has more than one key; keep one column of keys, with one on each line".into(),
        ),
        (Some(cell), None) => {
            parse_key(cell).map_or_else(|error| Row::Fault(error.to_string()), Row::Key)
        }
        (None, _) => Row::Text,
    }
}

/// Whether a quoted cell goes on in the next line.
pub(super) fn is_unfinished(row: &str) -> bool {
    row.contains('"') && split_comment(row).is_none()
}

/// The row's data and its comment, or `None` if it ends inside quotes.
///
/// Outside quotes, `#` starts a comment at the start of a line or after a key. Before a key it is part
/// of a cell.
fn split_comment(row: &str) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    for (i, mark) in row.match_indices(['"', '#']) {
        let (before, after) = (&row[..i], &row[i + 1..]);
        let indent = |c: char| c.is_whitespace() || c == '\u{feff}';
        let starts_line = before.chars().all(indent);
        if mark == "\"" {
            // A quote inside a bare cell, as in `5" tall`, opens nothing. A doubled one reopens its cell.
            let starts_cell =
                starts_line || before.trim_end_matches(' ').ends_with([',', ';', '\t']);
            is_quoted = !is_quoted && (starts_cell || before.ends_with('"'));
        } else if !is_quoted {
            let is_second_cell = before.contains('\t') && after.contains('\t');
            if starts_line && !is_second_cell || is_key_like(before) {
                return Some((before, after));
            }
        }
    }
    (!is_quoted).then_some((row, ""))
}

/// Brackets and colons count as gaps, so that a line of JSON is a row too.
fn cells(text: &str) -> impl Iterator<Item = &str> {
    let cells = text.split(|c: char| c.is_whitespace() || ",;|=#:[]{}".contains(c));
    cells.map(content).filter(|cell| !cell.is_empty())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn is_key_like(text: &str) -> bool {
    words(text).any(|word| word.bytes().filter(u8::is_ascii_hexdigit).count() >= KEY_LIKE_DIGITS)
}

/// A cell that is part of a key, and not a title's date or version.
fn fragment(data: &str) -> Option<&str> {
    let least = if cells(data).count() == 1 { 8 } else { 16 };
    cells(data).find(|cell| {
        let digits = cell.strip_prefix("0x").unwrap_or(cell);
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hex && digits.len() >= least && digits.parse::<u64>().is_err()
    })
}

fn ends_in_key(word: &str) -> bool {
    let tail = word
        .len()
        .checked_sub(64)
        .and_then(|start| word.get(start..));
    tail.is_some_and(|tail| parse_key(tail).is_ok())
}
