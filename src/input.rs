//! Reads member lists from bytes, and says what any other file is.
//!
//! The packages in `web/` and `fuzz/` compile this module too, so it uses nothing else of the command.

pub(crate) mod members;

use std::fmt::Display;

use curve_trees::text::lower_case_start;
pub(crate) use curve_trees::text::{SPENT_PREFIX, content, text_encoding};
use curve_trees::{Error, Kind, PublicKey};

pub(crate) const SECRET_PREFIX: &str = "ctsecret_";

pub(crate) fn parse_key(text: &str) -> Result<PublicKey, Error> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    digits.unwrap_or(text).parse()
}

/// What a file that starts with these bytes holds, if it is anything that the command uses.
pub(crate) fn describe(bytes: &[u8]) -> Option<String> {
    let text = lower_case_start(bytes);
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    match Kind::of(bytes).or_else(|| Kind::of(text.as_bytes())) {
        Some(kind) => Some(name_of(kind)),
        None if text.contains(SECRET_PREFIX) => Some(name_of(Kind::SecretKey)),
        None if text.contains(SPENT_PREFIX) => Some(name_of(Kind::Spent)),
        None => words
            .any(|word| parse_key(word).is_ok())
            .then(|| "a list of members".into()),
    }
}

/// Why a file is not of the kind that was expected: what it is instead, or else `error`.
pub(crate) fn blame(bytes: &[u8], expected: Kind, error: impl Display) -> String {
    match describe(bytes).filter(|found| *found != name_of(expected)) {
        Some(found) => format!("expected a {expected}, found {found}"),
        None => error.to_string(),
    }
}

pub(crate) fn name_of(kind: Kind) -> String {
    format!("a {kind}")
}

/// "1 member" and "2 members".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
