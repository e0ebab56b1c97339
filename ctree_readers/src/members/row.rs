//! Finds the one key among the cells of a row or the strings of a JSON entry.

use curve_trees::text::{SECRET_PREFIX, SPENT_PREFIX};
use curve_trees::{Kind, PublicKey};

use super::lookalike;
use super::words::{find_in_any_case, is_checked_like, is_decimal, is_key_like, tokens};
use crate::public_key::parse_key;

pub(super) const NO_KEY: &str =
    "not a valid public key: nothing there is 64 hex digits or starts with ctpub1";
pub(super) const MANY_KEYS: &str = "it has more than one key";
/// A spreadsheet keeps up to 15 digits of a number, and shows at least this many.
const ROUNDED_DIGITS: usize = 6;

pub(super) enum Row {
    Member(Member),
    Blank,
    /// A comment that holds a key, which may have been meant as a member.
    CommentedOut,
    /// Has no key, and could be a title or a header.
    Text,
    Fault(String),
}

pub(super) struct Member {
    pub(super) key: PublicKey,
    /// Whether a checksum vouches for the key.
    pub(super) is_checked: bool,
    /// The key's label, if it is one such as "banned".
    pub(super) exclusion: Option<&'static str>,
}

/// `text` is the row's values, with commas between them.
pub(super) fn parse(text: &str) -> Row {
    // Nearly every row of a long list is a bare key.
    if !is_rounded_number(text)
        && let Ok(key) = parse_key(text)
    {
        return member(key, is_checked_like(text));
    }
    if find_in_any_case(text, SECRET_PREFIX).is_some() {
        return Row::Fault("expected a public key, found a secret key".into());
    }
    if text.contains(SPENT_PREFIX) {
        return Row::Fault(format!(
            "expected a list of members, found a {}",
            Kind::Spent
        ));
    }
    let candidates: Vec<_> = tokens(text).filter(|token| is_key_like(token)).collect();
    match candidates[..] {
        [] if tokens(text).next().is_none() => Row::Blank,
        [] => lookalike::diagnose(text).map_or(Row::Text, Row::Fault),
        _ => choose(&candidates),
    }
}

/// A row may spell its key more than once.
fn choose(candidates: &[&str]) -> Row {
    let mut keys = Vec::new();
    let mut faults = Vec::new();
    for &token in candidates {
        match read_key(token) {
            Ok(key) => keys.push(key),
            Err(cause) if is_checked_like(token) => return Row::Fault(cause),
            Err(cause) => faults.push(cause),
        }
    }
    match (&keys[..], faults.into_iter().next()) {
        ([first, others @ ..], None) if others.iter().all(|key| key == first) => member(
            *first,
            candidates.iter().any(|token| is_checked_like(token)),
        ),
        ([], Some(cause)) => Row::Fault(cause),
        _ => Row::Fault(format!(
            "{MANY_KEYS}; keep one column of keys, with one on each line"
        )),
    }
}

fn member(key: PublicKey, is_checked: bool) -> Row {
    Row::Member(Member {
        key,
        is_checked,
        exclusion: None,
    })
}

fn read_key(token: &str) -> Result<PublicKey, String> {
    let token = token.trim_matches(['`', '(', ')', '<', '>']);
    if is_rounded_number(token) {
        return Err(lookalike::decimal_number(token));
    }
    parse_key(token).map_err(|error| match is_checked_like(token) {
        true => lookalike::shortened(token).unwrap_or_else(|| error.to_string()),
        false => lookalike::known_kind(token).unwrap_or_else(|| error.to_string()),
    })
}

/// Half of the numbers with 64 digits would pass for keys, while one key in 10^13 has no letter.
fn is_rounded_number(token: &str) -> bool {
    is_decimal(token)
        && !token.starts_with('0')
        && token.trim_end_matches('0').len() >= ROUNDED_DIGITS
}
