//! Keys and addresses of other systems.

use super::{looks_random, without_links};
use crate::members::words::{CHECKED_PREFIX, is_hex, mixes_digits_and_letters, tokens, words};
use crate::search::{find_in_any_case, strip_in_any_case};
use crate::spelling::ssh;

/// Text that gives its kind away wherever it stands, in any case. The first match counts.
const MARKS: [(&str, &str); 10] = [
    ("ctroot_", "a root"),
    ("age-secret-key-1", "an age secret key"),
    ("did:key:", "a did:key"),
    ("-----begin pgp", "a PGP block"),
    ("-----begin openssh", "an SSH secret key"),
    ("---- begin ssh2", "an SSH key"),
    ("putty-user-key-file", "an SSH secret key"),
    ("-----begin certificate", "a PEM certificate"),
    ("private key-----", "a PEM secret key"),
    ("-----begin ", "a PEM block"),
];
/// The starts of words that nothing else has.
const RARE_PREFIXES: [(&str, &str); 5] = [
    (CHECKED_PREFIX, "a key that is cut short"),
    ("npub1", "a Nostr key (npub)"),
    ("nsec1", "a Nostr secret key (nsec)"),
    ("ncryptsec1", "a Nostr secret key (ncryptsec)"),
    ("nprofile1", "a Nostr profile (nprofile)"),
];
/// The starts of words that a column's name may have too, as "age18" does.
const COMMON_PREFIXES: [(&str, &str); 8] = [
    ("age1", "an age key"),
    ("bc1", "a Bitcoin address"),
    ("tb1", "a Bitcoin address"),
    ("bcrt1", "a Bitcoin address"),
    ("xpub6", "a Bitcoin extended key"),
    ("ypub6", "a Bitcoin extended key"),
    ("zpub6", "a Bitcoin extended key"),
    ("xprv9", "a Bitcoin secret key"),
];
/// After a common prefix, this much is more than a column's name has.
const MIN_DATA_LEN: usize = 20;
/// The base64 of the length and the first letters of each type's name, with which a key starts.
const SSH_STARTS: [&str; 5] = ["AAAAB3Nz", "AAAAC3Nz", "AAAAE2Vj", "AAAAGnNr", "AAAAInNr"];
/// 32 bytes in base64, without padding.
const BASE64_KEY_LEN: usize = 43;
/// Random text this long is a key, or most of one.
const MIN_RANDOM_LEN: usize = 32;

pub(super) fn kind(text: &str) -> Option<&'static str> {
    let is_marked = |(mark, _): &(&str, _)| find_in_any_case(text, mark).is_some();
    let marked = MARKS.into_iter().find(is_marked).map(|(_, kind)| kind);
    let mentions_key = find_in_any_case(text, "key").is_some();
    marked
        .or_else(|| is_ssh(text).then_some("an SSH key"))
        .or_else(|| words(text).find_map(|word| by_prefix(word, mentions_key)))
        .or_else(|| without_links(text).flat_map(tokens).find_map(by_shape))
}

/// Options or principals may come first. A type's name alone may head a column.
fn is_ssh(text: &str) -> bool {
    let is_data = |token: &str| {
        ["AA", "…", "..."]
            .iter()
            .any(|start| token.starts_with(start))
    };
    let mut neighbours = tokens(text).zip(tokens(text).skip(1));
    neighbours.any(|(first, second)| ssh::is_type(first) && is_data(second))
        || SSH_STARTS.iter().any(|start| text.contains(start))
}

fn by_prefix(word: &str, mentions_key: bool) -> Option<&'static str> {
    let data_len = |prefix: &str| strip_in_any_case(word, prefix).map(str::len);
    let rare = RARE_PREFIXES
        .into_iter()
        .find(|(prefix, _)| match data_len(prefix) {
            // A header may show the form, as in "key (npub1…)".
            Some(0) => !mentions_key,
            // Ours is read, or refused with its own cause, before it comes to this.
            Some(_) => *prefix != CHECKED_PREFIX,
            None => false,
        });
    let is_long = |(prefix, _): &(&str, _)| data_len(prefix) >= Some(MIN_DATA_LEN) && !is_hex(word);
    let found = rare.or_else(|| COMMON_PREFIXES.into_iter().find(is_long));
    found.map(|(_, kind)| kind)
}

fn by_shape(token: &str) -> Option<&'static str> {
    let token = token.trim_matches(|c: char| !c.is_alphanumeric());
    let digits = token.strip_prefix("0x").or(token.strip_prefix("0X"));
    let has_0x = digits.is_some();
    let digits = digits.unwrap_or(token);
    if is_hex(digits) {
        return match (digits.len(), digits.get(..2)) {
            (40, _) if has_0x => Some("an Ethereum address"),
            (66, Some("02" | "03")) => Some("a secp256k1 key in 66 hex digits"),
            (130, Some("04")) => Some("a secp256k1 key in 130 hex digits"),
            _ => None,
        };
    }
    let is_base58 = |c: char| c.is_ascii_alphanumeric() && !"0OIl".contains(c);
    if !token.chars().all(is_base58) || !has_both_cases(token) {
        return None;
    }
    match (token.as_bytes()[0], token.len()) {
        (b'1' | b'3', 26..=35) => Some("a Bitcoin address"),
        (b'5', 51) | (b'K' | b'L', 52) => Some("a Bitcoin secret key"),
        _ => None,
    }
}

/// Any long word that looks random.
pub(super) fn unknown_kind(text: &str) -> Option<&'static str> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/-_=".contains(c);
    let runs = without_links(text).flat_map(|piece| piece.split(move |c| !is_base64(c)));
    let mut runs = runs.filter(|run| run.len() >= MIN_RANDOM_LEN);
    runs.find_map(|run| {
        let is_key_sized = |word: &str| word.len() >= BASE64_KEY_LEN && !is_hex(word);
        let has_long_word =
            words(run).any(|word| is_key_sized(word) && mixes_digits_and_letters(word));
        let is_padded = run.ends_with('=') && run.len() > BASE64_KEY_LEN;
        // Two in five of base64's characters are capitals, and far fewer of a title's.
        let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
        let is_unpadded = run.len() == BASE64_KEY_LEN && 5 * capitals >= run.len();
        if has_both_cases(run) && (is_padded || is_unpadded || has_long_word || looks_random(run)) {
            return Some("what looks like a key in base64 or base58");
        }
        let is_random =
            |word: &str| word.len() >= MIN_RANDOM_LEN && !is_hex(word) && looks_random(word);
        (has_long_word || words(run).any(is_random))
            .then_some("what looks like a key of another kind, or a mistyped one")
    })
}

fn has_both_cases(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase())
        && text.contains(|c: char| c.is_ascii_uppercase())
}
