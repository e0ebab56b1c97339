//! Finds all that was meant as a key in a row's cells.

use curve_trees::{KeyKind, PublicKey};

use super::lookalike;
use super::rules::Rules;
use super::ssh_line::SshLine;
use super::words::{is_checked_like, is_decimal, is_key_like, tokens};
use crate::public_key::{hex_bytes, parse_key, without_0x};
use crate::spelling::{AnyKey, Candidate, Decoders, Found, ascii_words};

/// A spreadsheet keeps up to 15 digits of a number, and shows at least this many.
const ROUNDED_DIGITS: usize = 6;

pub(super) fn in_cells(cells: &[String], rules: Rules) -> Vec<Found> {
    let mut found = Vec::new();
    for (column, cell) in cells.iter().enumerate() {
        match rules
            .foreign
            .and_then(|all| Some((all, SshLine::find(cell)?)))
        {
            None => found.extend(in_text(cell, rules)),
            Some((decoders, line)) => {
                found.push(ssh_key(&line, &cells[..column], decoders));
                let beside = in_text(&line.lead, rules).chain(in_text(line.comment, rules));
                found.extend(beside.filter(|found| counts_beside_ssh_key(found, rules)));
            }
        }
    }
    found
}

fn ssh_key(line: &SshLine<'_>, earlier: &[String], decoders: &Decoders) -> Found {
    if let Some(doubt) = line.doubt(earlier) {
        return Found::refused(KeyKind::Ed25519, doubt.into());
    }
    let found = (decoders.ssh)(line.blob, line.key_type);
    let is_whole = !matches!(found, Found::Key(Candidate { key: Err(_), .. }));
    match line.marker(earlier) {
        Some(marker) if is_whole => Found::Unusable(marker),
        _ => found,
    }
}

/// Principals and comments may hold anything. Only the kind that was asked for counts there, and with
/// none asked for, only what is surely one of our own keys.
fn counts_beside_ssh_key(found: &Found, rules: Rules) -> bool {
    let Found::Key(candidate) = found else {
        return false;
    };
    match rules.wanted {
        Some(KeyKind::Ed25519) => false,
        Some(wanted) => candidate.kind == wanted,
        None => {
            candidate.kind == KeyKind::Ctree && (candidate.key.is_ok() || !candidate.is_bare_hex)
        }
    }
}

fn in_text(text: &str, rules: Rules) -> impl Iterator<Item = Found> {
    tokens(text).flat_map(move |token| {
        let foreign = rules.foreign.into_iter();
        let words = foreign.flat_map(|decoders| ascii_words(token).filter_map(decoders.word));
        let mut found: Vec<_> = words.collect();
        for found in &mut found {
            if let Found::Key(Candidate {
                key: Err(cause), ..
            }) = found
                && let Some(shortened) = lookalike::shortened(token)
            {
                *cause = shortened;
            }
        }
        if is_checked_like(token) || found.is_empty() && is_key_like(token) {
            found.push(Found::Key(own_or_hex(token, rules)));
        }
        found
    })
}

/// A valid key that is the whole of `word`. Nearly every row of a long list is one.
pub(super) fn bare_key(word: &str, rules: Rules) -> Option<Candidate> {
    if !word.bytes().all(|byte| byte.is_ascii_alphanumeric()) || is_rounded_number(word) {
        return None;
    }
    if let Some(bytes) = hex_bytes(without_0x(word)) {
        return Some(bare_hex(bytes, rules)).filter(|candidate| candidate.key.is_ok());
    }
    match rules.foreign.and_then(|decoders| (decoders.word)(word)) {
        Some(Found::Key(candidate)) => candidate.key.is_ok().then_some(candidate),
        Some(Found::Unusable(_)) => None,
        None => parse_key(word).ok().map(|key| checked(Ok(key))),
    }
}

fn own_or_hex(token: &str, rules: Rules) -> Candidate {
    let token = token.trim_matches(['`', '(', ')', '<', '>']);
    if is_checked_like(token) {
        let cause = |error| lookalike::shortened(token).unwrap_or_else(|| format!("{error}"));
        return checked(parse_key(token).map_err(cause));
    }
    let cause = match hex_bytes(without_0x(token)) {
        _ if is_rounded_number(token) => lookalike::decimal_number(token),
        Some(bytes) => return bare_hex(bytes, rules),
        None => lookalike::known_kind(token, rules).unwrap_or_else(|| {
            let error = parse_key(token).err();
            error.map_or_else(|| rules.no_key(), |error| error.to_string())
        }),
    };
    Candidate {
        kind: rules.hex,
        key: Err(cause),
        bytes: None,
        is_bare_hex: true,
    }
}

fn checked(key: Result<PublicKey, String>) -> Candidate {
    Candidate {
        kind: KeyKind::Ctree,
        bytes: key.as_ref().ok().map(|key| key.to_bytes()),
        key: key.map(AnyKey::Ctree),
        is_bare_hex: false,
    }
}

fn bare_hex(bytes: [u8; 32], rules: Rules) -> Candidate {
    let key = match rules.foreign {
        Some(decoders) => (decoders.bytes)(rules.hex, &bytes),
        None => PublicKey::from_bytes(&bytes).map(AnyKey::Ctree),
    };
    Candidate {
        kind: rules.hex,
        key: key.map_err(|error| error.to_string()),
        bytes: Some(bytes),
        is_bare_hex: true,
    }
}

/// Half of the numbers with 64 digits would pass for keys, while one key in 10^13 has no letter.
fn is_rounded_number(token: &str) -> bool {
    is_decimal(token)
        && !token.starts_with('0')
        && token.trim_end_matches('0').len() >= ROUNDED_DIGITS
}
