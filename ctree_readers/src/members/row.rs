//! Finds the one key among the cells of a row or the strings of a JSON entry.

use curve_trees::text::{SECRET_PREFIX, SPENT_PREFIX};
use curve_trees::{KeyKind, Kind};

use super::rules::Rules;
use super::words::tokens;
use super::{candidates, lookalike};
use crate::search::find_in_any_case;
use crate::secret_marks::{Form, marks};
use crate::spelling::{AnyKey, Candidate, Found, a_key_of};

pub(super) const MANY_KEYS: &str = "it has more than one key";

pub(super) enum Row {
    Member(Member),
    /// Has no key but one that no tree can hold, such as "an RSA key".
    Unusable(&'static str),
    Blank,
    /// A comment that holds a key, which may have been meant as a member.
    CommentedOut,
    /// Has no key, and could be a title or a header.
    Text,
    /// A fault, in 64 hex digits that may be a key of another kind.
    StrayHex(String, [u8; 32]),
    Fault(String),
}

pub(super) struct Member {
    pub(super) key: AnyKey,
    /// As they were written.
    pub(super) bytes: [u8; 32],
    /// Whether nothing in the row vouches for the key, or says its kind.
    pub(super) is_bare_hex: bool,
    /// Whether the row also has keys of other kinds.
    pub(super) has_neighbours: bool,
    /// The key's label, if it is one such as "banned".
    pub(super) exclusion: Option<&'static str>,
}

pub(super) fn parse(cells: &[String], rules: Rules) -> Row {
    if let [word] = cells
        && let Some(candidate) = candidates::bare_key(word, rules)
    {
        return one_key(&[&candidate], false);
    }
    let text = cells.join(",");
    if let Some(secret) = secret_in(&text, rules) {
        return Row::Fault(format!("expected a public key, found {}", secret.name()));
    }
    if text.contains(SPENT_PREFIX) {
        return Row::Fault(format!(
            "expected a list of members, found a {}",
            Kind::Spent
        ));
    }
    let found = candidates::in_cells(cells, rules);
    match found[..] {
        [] if tokens(&text).next().is_none() => Row::Blank,
        [] => lookalike::diagnose(&text, rules).map_or(Row::Text, Row::Fault),
        _ => choose(&found, rules),
    }
}

pub(super) fn too_many_keys() -> String {
    format!("{MANY_KEYS}; keep one column of keys, with one on each line")
}

fn secret_in(text: &str, rules: Rules) -> Option<Form> {
    match find_in_any_case(text, SECRET_PREFIX) {
        Some(_) => Some(Form::Own),
        None if rules.reads_foreign() => marks(text).next().map(|mark| mark.form),
        None => None,
    }
}

/// Takes the kind that was asked for, or else our own. Keys of other kinds are then ordinary cells.
fn choose(found: &[Found], rules: Rules) -> Row {
    let mut candidates = Vec::new();
    let mut unusable = None;
    for found in found {
        match found {
            Found::Key(candidate) => candidates.push(candidate),
            Found::Unusable(what) => unusable = unusable.or(Some(*what)),
        }
    }
    // Hex that spells another cell's key again is of that key's kind.
    let stated = candidates.iter().filter(|stated| !stated.is_bare_hex);
    let stated: Vec<_> = stated.filter_map(|stated| stated.bytes).collect();
    candidates.retain(|hex| !hex.is_bare_hex || hex.bytes.is_none_or(|x| !stated.contains(&x)));

    let Some(first) = candidates.first() else {
        return unusable.map_or(Row::Blank, Row::Unusable);
    };
    let preferred = rules.wanted.unwrap_or(KeyKind::Ctree);
    let has_preferred = candidates.iter().any(|other| other.kind == preferred);
    let kind = if has_preferred { preferred } else { first.kind };
    let (chosen, others): (Vec<&Candidate>, Vec<&Candidate>) =
        candidates.iter().partition(|key| key.kind == kind);
    match others.first() {
        Some(other) if !has_preferred && rules.wanted.is_none() => Row::Fault(format!(
            "it has {} and {}; choose one kind with --keys",
            a_key_of(kind),
            a_key_of(other.kind)
        )),
        // The row may be left out, which must not hide a damaged key.
        Some(_) if !has_preferred => {
            match others.iter().find_map(|other| other.key.clone().err()) {
                Some(cause) => Row::Fault(cause),
                None => one_key(&chosen, true),
            }
        }
        other => one_key(&chosen, other.is_some() || unusable.is_some()),
    }
}

/// A row may spell its key more than once.
fn one_key(candidates: &[&Candidate], has_neighbours: bool) -> Row {
    let mut keys = Vec::new();
    let mut faults = Vec::new();
    for candidate in candidates {
        match (&candidate.key, candidate.bytes) {
            (Ok(key), bytes) => keys.push((*key, bytes.unwrap_or_default())),
            (Err(cause), _) if !candidate.is_bare_hex => return Row::Fault(cause.clone()),
            (Err(cause), Some(bytes)) => faults.push(Row::StrayHex(cause.clone(), bytes)),
            (Err(cause), None) => faults.push(Row::Fault(cause.clone())),
        }
    }
    match (&keys[..], faults.into_iter().next()) {
        (&[(key, bytes), ref others @ ..], None) if others.iter().all(|other| other.0 == key) => {
            Row::Member(Member {
                key,
                bytes,
                is_bare_hex: candidates.iter().all(|candidate| candidate.is_bare_hex),
                has_neighbours,
                exclusion: None,
            })
        }
        ([], Some(fault)) => fault,
        _ => Row::Fault(too_many_keys()),
    }
}
