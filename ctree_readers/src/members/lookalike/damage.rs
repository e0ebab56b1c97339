//! What is left of a key after a display, an editor or a spreadsheet has had it.

use super::{looks_random, without_links};
use crate::members::words::{is_decimal, is_hex, mixes_digits_and_letters, tokens, words};
use crate::public_key::parse_key;

const ELLIPSES: [&str; 4] = ["…", "⋯", "..", "***"];
/// How keys and addresses start, where that shows even in a few characters.
const KEY_STARTS: [&str; 9] = [
    "0x", "ctpub1", "npub1", "age1", "bc1", "tb1", "xpub", "aaaa", "z6mk",
];
const CELL_ERRORS: [&str; 7] = [
    "#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!",
];
const AS_TEXT: &str = "format the column as text and paste the keys again";
/// A timestamp in milliseconds has fewer digits, and so has any 64-bit number.
const MIN_NUMBER_DIGITS: usize = 21;
/// A PGP fingerprint has this many, and a UUID fewer.
const MIN_GROUPED_DIGITS: usize = 40;
const UUID_LEN: usize = 36;

/// A key with an ellipsis for its middle or its end, and not "Loading..." or "2020…2026".
pub(crate) fn shortened(text: &str) -> Option<String> {
    let is_gap = |c: char| c == ' ' || ELLIPSES.iter().any(|mark| mark.contains(c));
    let is_break = |c: char| !c.is_ascii_alphanumeric();
    let is_shortened = |mark: &&str| {
        // Between two marks, each piece is looked at twice at most.
        let mut sides = text.split(mark).zip(text.split(mark).skip(1));
        sides.any(|(before, after)| {
            let start = before.trim_end_matches(is_gap).rsplit(is_break).next();
            let end = after.trim_start_matches(is_gap).split(is_break).next();
            are_ends_of_key(start.unwrap_or_default(), end.unwrap_or_default())
        })
    };
    let cause = "not a valid public key: it is shortened; paste the whole key";
    ELLIPSES.iter().any(is_shortened).then(|| cause.into())
}

fn are_ends_of_key(start: &str, end: &str) -> bool {
    let lower_case = start.to_ascii_lowercase();
    // This name is all hex digits.
    if lower_case == "ed25519" {
        return false;
    }
    // The prefix alone may show the form in a header.
    let starts_as_key = KEY_STARTS.iter().any(|prefix| {
        let data = lower_case.strip_prefix(prefix);
        data.is_some_and(|data| data.len() + end.len() >= 2)
    });
    let is_hex_start =
        |text: &str| text.len() >= 4 && is_hex(text) && mixes_digits_and_letters(text);
    let is_year = |text: &str| matches!(text.parse(), Ok(1900..=2100_u32));
    let is_range = is_decimal(start)
        && is_decimal(end)
        && (start.len() < 4 || is_year(start) || start.ends_with("00"));
    let both = [start, end].concat();
    let are_hex_ends = start.len() >= 2 && end.len() >= 2 && both.len() >= 5 && is_hex(&both);
    starts_as_key
        || is_hex_start(start)
        || is_hex_start(end)
        || are_hex_ends && !is_range
        || start.len() >= 8 && is_hex(start) && end.is_empty()
        || start.len() >= 4 && both.len() >= 8 && looks_random(&format!("{start} {end}"))
}

/// Such a line starts with #, and is no comment.
pub(crate) fn starts_with_cell_error(text: &str) -> bool {
    let first_cell = text.split([',', ';', '\t']).next().unwrap_or_default();
    CELL_ERRORS.contains(&first_cell.trim())
}

/// A key that was taken for a number.
pub(super) fn by_spreadsheet(text: &str) -> Option<String> {
    if tokens(text).any(is_scientific) {
        return Some(format!(
            "not a valid public key: it is a number in scientific notation, \
             which is what a spreadsheet makes of a key; {AS_TEXT}"
        ));
    }
    if text.split(',').any(starts_with_cell_error) {
        return Some(format!(
            "not a valid public key: it is a spreadsheet's error; {AS_TEXT}"
        ));
    }
    let cells = text.split(|c: char| !c.is_ascii_digit() && !",.' \u{a0}\u{202f}".contains(c));
    let grouped = cells.filter(|cell| is_in_thousands(cell));
    let whole = tokens(text).filter_map(|token| token.split('.').next());
    let mut numbers =
        grouped.chain(whole.filter(|number| is_decimal(number) && !number.starts_with('0')));
    numbers
        .find(|number| count_digits(number) >= MIN_NUMBER_DIGITS)
        .map(decimal_number)
}

pub(crate) fn decimal_number(number: &str) -> String {
    format!(
        "not a valid public key: it is a decimal number of {} digits, and a key is 64 hex digits \
         or starts with ctpub1; if a spreadsheet wrote it, {AS_TEXT}",
        count_digits(number)
    )
}

fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// As in 1.2E+63.
fn is_scientific(token: &str) -> bool {
    let Some((mantissa, exponent)) = token.split_once(['e', 'E']) else {
        return false;
    };
    // Without a point or a sign it may be hex.
    let is_marked = mantissa.contains('.') || exponent.starts_with('+');
    let is_large = exponent
        .parse()
        .is_ok_and(|exponent: usize| exponent >= MIN_NUMBER_DIGITS - 1);
    is_marked && is_large && mantissa.parse::<f64>().is_ok()
}

/// As in 1,234,000,…, with as many groups as only a key has.
fn is_in_thousands(text: &str) -> bool {
    let groups = words(text).skip(1);
    groups.filter(|group| *group == "000").count() >= 12
}

/// Hex that is too short, or in pieces, and not a title's date or version.
pub(super) fn part_of_key(text: &str) -> Option<String> {
    let least = if tokens(text).count() == 1 { 8 } else { 16 };
    let is_fragment = |token: &&str| {
        let digits = token.strip_prefix("0x").unwrap_or(token);
        is_hex(digits) && digits.len() >= least && digits.parse::<u64>().is_err()
    };
    if let Some(fragment) = tokens(text).find(is_fragment) {
        return parse_key(fragment).err().map(|error| error.to_string());
    }
    let is_full_width = |c: &char| matches!(c, '０'..='９' | 'ａ'..='ｚ' | 'Ａ'..='Ｚ');
    if words(text).any(|word| word.chars().filter(is_full_width).count() >= MIN_GROUPED_DIGITS) {
        return Some("not a valid public key: it is in full-width characters".into());
    }
    is_in_groups(text)
        .then(|| "not a valid public key: it is a fingerprint, or a key with gaps in it".into())
}

fn is_in_groups(text: &str) -> bool {
    let is_uuid = |token: &str| token.len() == UUID_LEN && token.matches('-').count() == 4;
    let pieces = without_links(text).flat_map(tokens);
    let groups: Vec<_> = pieces
        .filter(|token| !is_uuid(token))
        .flat_map(words)
        .collect();
    groups.split(|group| !is_hex(group)).any(|run| {
        let digits: usize = run.iter().map(|group| group.len()).sum();
        // A header of years has no group with both.
        let mixed = run.iter().filter(|group| mixes_digits_and_letters(group));
        digits >= MIN_GROUPED_DIGITS && 5 * mixed.map(|group| group.len()).sum::<usize>() >= digits
    })
}
