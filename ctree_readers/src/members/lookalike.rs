//! Recognises what is not a key that can be read and yet stands for a member, so that its row is
//! refused by name and never taken for a title.

mod damage;
mod foreign;

use super::rules::Rules;

pub(super) use damage::{decimal_number, shortened, starts_with_cell_error};

/// Why a row that has no key cannot be a title.
pub(super) fn diagnose(text: &str, rules: Rules) -> Option<String> {
    known_kind(text, rules)
        .or_else(|| damage::part_of_key(text))
        .or_else(|| foreign::unknown_kind(text).map(|kind| found(kind, rules)))
}

/// Names what is recognised by more than its length.
pub(super) fn known_kind(text: &str, rules: Rules) -> Option<String> {
    foreign::kind(text)
        .map(|kind| found(kind, rules))
        .or_else(|| shortened(text))
        .or_else(|| damage::by_spreadsheet(text))
}

/// Whether a text has a long word that looks random, as keys of any kind do.
pub(super) fn has_random_word(text: &str) -> bool {
    foreign::unknown_kind(text).is_some()
}

fn found(kind: &str, rules: Rules) -> String {
    match rules.reads_foreign() {
        true => format!("expected a whole public key in a form that ctree reads, found {kind}"),
        false => format!("expected a ctree public key, found {kind}"),
    }
}

/// The pieces of a text that are not web addresses, whose long identifiers are no keys.
fn without_links(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| c.is_whitespace() || c == ',');
    pieces.filter(|piece| !piece.contains("://"))
}

/// Whether capitals, small letters and digits follow each other as in random text. About half of the
/// neighbours in base64 do, and under a fifth in a name such as "PublicKeysOf2026".
fn looks_random(text: &str) -> bool {
    let mut neighbours = 0;
    let mut changes = 0;
    for pair in text.as_bytes().windows(2) {
        if pair.iter().all(u8::is_ascii_alphanumeric) {
            let meets_digit = pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
            let meets_capital = pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
            neighbours += 1;
            changes += usize::from(meets_digit || meets_capital);
        }
    }
    changes >= 2 && 4 * changes >= neighbours
}
