//! The spellings of one of ctree's own public keys.

use curve_trees::text::content;
use curve_trees::{Error, PublicKey};

/// Reads a key as someone might paste it: `ctpub1…`, or 64 hex digits with or without `0x`. Spaces and
/// quotes around it and a `#` comment after it are ignored.
pub fn parse_public_key(text: &str) -> Result<PublicKey, Error> {
    parse_key(content(text))
}

/// The key must be the whole of `text`.
pub(crate) fn parse_key(text: &str) -> Result<PublicKey, Error> {
    without_0x(text).parse()
}

pub(crate) fn without_0x(text: &str) -> &str {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    digits.unwrap_or(text)
}

/// The value of exactly 64 hex digits.
pub(crate) fn hex_bytes(digits: &str) -> Option<[u8; 32]> {
    let mut bytes = [0; 32];
    let is_whole = digits.len() == 64 && base16ct::mixed::decode(digits, &mut bytes).is_ok();
    is_whole.then_some(bytes)
}
