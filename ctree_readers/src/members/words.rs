//! Cuts text into words, and tells which were meant as one of our keys.

use curve_trees::text::content;

use crate::search::find_in_any_case;

pub(super) const CHECKED_PREFIX: &str = "ctpub1";
pub(super) const HEX_KEY_LEN: usize = 64;
/// A word with these many hex digits was meant as a key. A UUID has fewer.
const KEY_LIKE_DIGITS: usize = 48;

/// Runs of letters and digits.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty())
}

/// What stands between spaces, separators and brackets. A key must be the whole of one.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let tokens = text.split(|c: char| c.is_whitespace() || ",;|=#:[]{}".contains(c));
    tokens.map(content).filter(|token| !token.is_empty())
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn is_decimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn mixes_digits_and_letters(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic())
}

/// Whether some word is one of our keys, whole or damaged.
pub(super) fn is_key_like(text: &str) -> bool {
    words(text).any(|word| is_hex_like(word) || is_checked_like(word))
}

/// The prefix alone does not count, since a header may show it.
pub(super) fn is_checked_like(text: &str) -> bool {
    words(text).any(|word| {
        word.len() > CHECKED_PREFIX.len() && find_in_any_case(word, CHECKED_PREFIX).is_some()
    })
}

/// A long word in base64 or bech32 has as many hex digits, but they are under half of it.
pub(super) fn is_hex_like(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_hexdigit).count();
    let mut runs = word.split(|c: char| !c.is_ascii_hexdigit());
    digits >= KEY_LIKE_DIGITS
        && (3 * digits >= 2 * word.len() || runs.any(|run| run.len() >= KEY_LIKE_DIGITS))
}
