//! Keys in comments. One may have been commented out, or it may be there because two lists were joined
//! and the first lacked its last line end.

use curve_trees::KeyKind;

use super::candidates::bare_key;
use super::row::Row;
use super::rules::Rules;
use super::ssh_line::SshLine;
use super::words::{CHECKED_PREFIX, HEX_KEY_LEN, words};
use crate::search::find_in_any_case;
use crate::spelling::bitcoin::SEGWIT_PREFIXES;
use crate::spelling::nostr::NPUB_PREFIX;
use crate::spelling::{Candidate, Found};

/// A valid key in a comment.
struct Mention {
    key: Candidate,
    /// Whether nothing is stuck to its front.
    stands_apart: bool,
}

pub(super) fn with_comment(row: Row, comment: &str, rules: Rules) -> Row {
    if comment.is_empty() {
        return row;
    }
    let another = mentions(comment, rules).find(|mention| is_another(&mention.key, &row, rules));
    match (row, another) {
        (row, None) | (row @ (Row::Fault(_) | Row::StrayHex(..)), _) => row,
        (Row::Blank, Some(_)) if comment.starts_with("//") => {
            Row::Fault("it starts with //; use # to leave its key out".into())
        }
        (Row::Blank, Some(mention)) if mention.stands_apart => Row::CommentedOut,
        _ => Row::Fault("its comment runs into a key; is a line end missing?".into()),
    }
}

pub(super) fn has_key(comment: &str, rules: Rules) -> bool {
    mentions(comment, rules).next().is_some()
}

/// Whether the key might have been meant as one more member.
fn is_another(mentioned: &Candidate, row: &Row, rules: Rules) -> bool {
    let Row::Member(member) = row else {
        return true;
    };
    let is_same = mentioned.bytes == Some(member.bytes);
    let is_rival = mentioned.kind == member.key.kind() || Some(mentioned.kind) == rules.wanted;
    // Beside our keys and SSH's, other kinds are only text.
    let is_stranger = member.key.kind() == KeyKind::Secp256k1 && !mentioned.is_bare_hex;
    !is_same && (is_rival || is_stranger)
}

fn mentions(comment: &str, rules: Rules) -> impl Iterator<Item = Mention> {
    let in_words = words(comment).filter_map(move |word| final_key(word, rules));
    in_words.chain(ssh_key(comment, rules))
}

/// The valid key that a word ends in, whatever comes before it.
fn final_key(word: &str, rules: Rules) -> Option<Mention> {
    let prefixes = [CHECKED_PREFIX, NPUB_PREFIX].iter().chain(&SEGWIT_PREFIXES);
    let prefixed = prefixes.filter_map(|prefix| find_in_any_case(word, prefix));
    let hex_lens = [HEX_KEY_LEN + 2, HEX_KEY_LEN].into_iter();
    let in_hex = hex_lens.filter_map(|len| word.len().checked_sub(len));
    prefixed.chain(in_hex).find_map(|start| {
        Some(Mention {
            key: bare_key(word.get(start..)?, rules)?,
            stands_apart: start == 0,
        })
    })
}

fn ssh_key(comment: &str, rules: Rules) -> Option<Mention> {
    let decoders = rules.foreign?;
    let line = SshLine::find(comment.trim_start_matches(['#', '/']))?;
    match (decoders.ssh)(line.blob, line.key_type) {
        Found::Key(key) if key.key.is_ok() => Some(Mention {
            key,
            stands_apart: line.stands_apart(),
        }),
        _ => None,
    }
}
