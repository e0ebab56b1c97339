//! The spellings of one public key.

use curve_trees::text::content;
use curve_trees::{Error, PublicKey};

/// Reads a key as someone might paste it: `ctpub1…`, or 64 hex digits with or without `0x`. Spaces and
/// quotes around it and a `#` comment after it are ignored.
pub fn parse_public_key(text: &str) -> Result<PublicKey, Error> {
    parse_key(content(text))
}

/// The key must be the whole of `text`.
pub(crate) fn parse_key(text: &str) -> Result<PublicKey, Error> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    digits.unwrap_or(text).parse()
}
