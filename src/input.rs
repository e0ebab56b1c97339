//! Reads keys, roots, member lists and spent nullifiers from bytes, as people save them.
//!
//! The packages in `web/` and `fuzz/` compile this module too, so it uses nothing else of the command.

pub(crate) mod members;
pub(crate) mod spent;

use std::fmt::Display;

use curve_trees::{Error, Kind, PublicKey, SecretKey};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use zeroize::Zeroizing;

pub(crate) const SECRET_PREFIX: &str = "ctsecret_";
/// Far more than a word and its comments need. The rest of such a file is not read.
pub(crate) const MAX_WORD_FILE_LEN: usize = 1 << 14;

/// The encoding of a text that starts with these bytes. Ours start in ASCII, so UTF-16 shows even
/// without its byte-order mark.
pub(crate) fn text_encoding(start: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(start), start) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ => UTF_8,
    }
}

/// A line without its comment, and without what editors and spreadsheets put around a value.
pub(crate) fn content(line: &str) -> &str {
    let padding = |c: char| c.is_whitespace() || "\"'“”‘’,;\u{feff}\u{200b}\u{1a}".contains(c);
    line.split('#')
        .next()
        .unwrap_or_default()
        .trim_matches(padding)
}

pub(crate) fn parse_key(text: &str) -> Result<PublicKey, Error> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    digits.unwrap_or(text).parse()
}

/// The text of a key's file. The comment lets the owner look the public key up later.
pub(crate) fn key_file(key: &SecretKey) -> Zeroizing<String> {
    let public = key.public_key();
    let comment = format!("\n# Keep this file secret. Its public key is {public}\n");
    Zeroizing::new([key.to_secret_text().as_str(), &comment].concat())
}

/// The start of a file as text, wiped when dropped.
fn short_text(bytes: &[u8]) -> Zeroizing<String> {
    let bytes = &bytes[..bytes.len().min(MAX_WORD_FILE_LEN)];
    Zeroizing::new(text_encoding(bytes).decode(bytes).0.into_owned())
}

/// Parses the one word that a file holds, among blank lines and comments.
pub(crate) fn parse_word<T>(
    bytes: &[u8],
    expected: Kind,
    parse: impl Fn(&str) -> Result<T, Error>,
) -> Result<T, String> {
    let text = short_text(bytes);
    let mut words = text
        .split(['\r', '\n'])
        .map(content)
        .filter(|word| !word.is_empty());
    let value =
        parse(words.next().unwrap_or_default()).map_err(|error| blame(bytes, expected, error))?;
    match words.next() {
        None => Ok(value),
        Some(_) => Err("it has a second line that is not a comment".into()),
    }
}

/// What a file that starts with these bytes holds, if it is anything that the command uses.
pub(crate) fn describe(bytes: &[u8]) -> Option<String> {
    let text = short_text(bytes);
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    match Kind::of(bytes).or_else(|| Kind::of(text.as_bytes())) {
        Some(kind) => Some(name_of(kind)),
        None if text.contains(SECRET_PREFIX) => Some(name_of(Kind::SecretKey)),
        None if text.contains(spent::PREFIX) => Some(spent::NAME.into()),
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
