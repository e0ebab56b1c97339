//! What the name of a field says about the keys in it, and how to show such a name.

use super::lookalike;
use super::rules::Rules;
use super::words::{is_key_like, words};

/// Labels that set keys apart from the members. They only ever cause a refusal.
const EXCLUSIONS: [&str; 20] = [
    "banned",
    "blacklist",
    "blocked",
    "blocklist",
    "compromised",
    "deleted",
    "denied",
    "deny",
    "denylist",
    "disabled",
    "excluded",
    "expired",
    "former",
    "inactive",
    "old",
    "pending",
    "rejected",
    "removed",
    "revoked",
    "suspended",
];
const KEY_WORDS: [&str; 9] = [
    "key",
    "keys",
    "pk",
    "pub",
    "pubkey",
    "pubkeys",
    "publickey",
    "member",
    "members",
];
/// With a word for keys, these add nothing to a label: "banned_users" says what "banned" does.
const FILLERS: [&str; 4] = ["list", "public", "user", "users"];
const MAX_SHOWN_NAMES: usize = 8;
const MAX_SHOWN_CHARS: usize = 32;
/// A longer word could be a secret of a kind that is not known here.
const MAX_SHOWN_WORD_LEN: usize = 24;

/// The words of "public key", "public_key" or "publicKey", in lower case.
fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if follows_lower_case && c.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    words(&spaced).map(String::from).collect()
}

/// Whether a field of this name is where keys are to be expected.
pub(super) fn names_keys(name: &str) -> bool {
    let words = name_words(name);
    words.iter().any(|word| KEY_WORDS.contains(&word.as_str()))
}

/// The word by which a name such as "revoked_keys" excludes its keys. "Old Tom" has none.
pub(super) fn exclusion(name: &str) -> Option<&'static str> {
    let mut words = name_words(name);
    words.retain(|word| !KEY_WORDS.contains(&word.as_str()) && !FILLERS.contains(&word.as_str()));
    EXCLUSIONS.into_iter().find(|&label| words == [label])
}

/// A name in quotes, in a form that cannot steer a terminal, forge a line or spill a key.
pub(super) fn shown(name: &str) -> String {
    let has_long_word = words(name).any(|word| word.is_ascii() && word.len() > MAX_SHOWN_WORD_LEN);
    if has_long_word || is_key_like(name) || lookalike::diagnose(name, Rules::OWN_KEYS).is_some() {
        return "(a name like a key)".into();
    }
    let start: String = name.chars().take(MAX_SHOWN_CHARS).collect();
    let ellipsis = if start.len() < name.len() { "…" } else { "" };
    format!("\"{}{ellipsis}\"", start.escape_debug())
}

/// `the field "a"`, or `the fields "a", "b" and "c"`.
pub(super) fn shown_fields<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    shown_names("field", names)
}

/// As [`shown_fields`], with any `noun`.
pub(super) fn shown_names<'a>(noun: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(MAX_SHOWN_NAMES).map(shown).collect();
    if let rest @ 1.. = names.count() {
        shown.push(format!("{rest} more"));
    }
    match shown.split_last() {
        None => format!("no {noun}"),
        Some((only, [])) => format!("the {noun} {only}"),
        Some((last, others)) => format!("the {noun}s {} and {last}", others.join(", ")),
    }
}
