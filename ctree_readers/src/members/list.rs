//! The keys that a list holds, and what its reader should be told about it.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;

use curve_trees::{Ed25519, KeyCurve, KeyKind, PublicKey, Secp256k1};

use crate::spelling::AnyKey;
use crate::wording::counted;

const MAX_COMMENT_NOTES: usize = 10;
/// A list up to this long was probably put together by hand, which is where typos come from.
const MAX_SHORT_LIST: usize = 100;

/// The public keys of a list, which are all of one kind, and what was left out of it.
#[derive(Clone, Debug, Default)]
pub struct KeyList {
    /// Only one of these three has keys.
    own: Vec<PublicKey>,
    secp256k1: Vec<PublicKey<Secp256k1>>,
    ed25519: Vec<PublicKey<Ed25519>>,
    places: Vec<Place>,
    pub(super) weights: Option<Vec<u64>>,
    pub(super) skipped: Vec<Skipped>,
    /// Which part of a JSON object the keys come from.
    pub(super) origin: Option<String>,
    /// How many keys were written in hex alone.
    pub(super) unchecked: usize,
    /// Whether `--keys` could give that hex another meaning.
    pub(super) is_hex_in_doubt: bool,
    /// Whether the list's format has no other spelling, so that a note would not help.
    pub(super) is_hex_required: bool,
}

/// Where a row starts. Both numbers count from 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) line: u32,
    /// In a list that may have all its entries on one line, and otherwise 0.
    pub(super) entry: u32,
}

impl Place {
    pub(super) fn line(line: u32) -> Self {
        Self { line, entry: 0 }
    }

    pub(super) fn fault(self, cause: impl Display) -> io::Error {
        io::Error::other(format!("{self}: {cause}"))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry {
            0 => write!(f, "line {}", self.line),
            entry => write!(f, "line {}, entry {entry}", self.line),
        }
    }
}

/// A line that was left out of a list, and might have been meant as a member.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub(super) line: u32,
    pub(super) cause: Omission,
}

#[derive(Clone, Debug)]
pub(super) enum Omission {
    Header,
    CommentedOut,
    /// A key in a comment among JSON.
    JsonComment,
    /// Fields of a JSON object that hold no key, named in a form that is safe to show.
    Fields(String),
    /// What `--skip-others` left out, such as "an RSA key".
    OtherKind(&'static str),
}

impl Skipped {
    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Why it was left out, as in "it starts with #, so its key is left out".
    pub fn reason(&self) -> String {
        format!("it {}", self.predicate())
    }

    fn predicate(&self) -> String {
        match &self.cause {
            Omission::Header => "has no key, and is taken for a title or a header".into(),
            Omission::CommentedOut => "starts with #, so its key is left out".into(),
            Omission::JsonComment => "has a key in a comment, which is left out".into(),
            Omission::Fields(names) => format!("has no key in {names}, which is left out"),
            Omission::OtherKind(what) => format!("is left out, since it has {what}"),
        }
    }
}

impl KeyList {
    /// The kind of every key.
    pub fn kind(&self) -> KeyKind {
        match (self.secp256k1.is_empty(), self.ed25519.is_empty()) {
            (false, _) => KeyKind::Secp256k1,
            (_, false) => KeyKind::Ed25519,
            _ => KeyKind::Ctree,
        }
    }

    /// The keys in the order of the list, if they are on `C`. Our own are on Vesta.
    pub fn keys<C: KeyCurve>(&self) -> Option<&[PublicKey<C>]> {
        let keys: &dyn Any = match self.kind() {
            KeyKind::Secp256k1 => &self.secp256k1,
            KeyKind::Ed25519 => &self.ed25519,
            _ => &self.own,
        };
        keys.downcast_ref::<Vec<PublicKey<C>>>().map(Vec::as_slice)
    }

    /// The weight of each of the [`keys`](Self::keys), if [`read_weighted`](Self::read_weighted)
    /// read the list.
    pub fn weights(&self) -> Option<&[u64]> {
        self.weights.as_deref()
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn push(&mut self, key: AnyKey, place: Place) {
        match key {
            AnyKey::Ctree(key) => self.own.push(key),
            AnyKey::Secp256k1(key) => self.secp256k1.push(key),
            AnyKey::Ed25519(key) => self.ed25519.push(key),
        }
        self.places.push(place);
    }

    /// How many keys of other kinds were left out.
    pub(super) fn count_others(&self) -> usize {
        let is_other = |skipped: &&Skipped| matches!(skipped.cause, Omission::OtherKind(_));
        self.skipped.iter().filter(is_other).count()
    }

    /// All that was left out, in the order of its lines.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Where `keys()[member]` was written, as "line 7", or "line 1, entry 7" in a JSON document or
    /// among keys that share a line.
    ///
    /// # Panics
    ///
    /// If `member` is not an index of [`keys`](Self::keys).
    pub fn place(&self, member: usize) -> String {
        self.places[member].to_string()
    }

    /// What the list's owner should be told: what was left out, in few enough lines to read, where in
    /// a JSON object the keys were found, and whether a short list has keys with no checksum.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut comments = 0_usize;
        for skipped in &self.skipped {
            match skipped.cause {
                Omission::CommentedOut | Omission::JsonComment => {
                    comments += 1;
                    if comments > MAX_COMMENT_NOTES {
                        continue;
                    }
                }
                Omission::OtherKind(_) => continue,
                Omission::Header | Omission::Fields(_) => {}
            }
            notes.push(format!("line {} {}", skipped.line, skipped.predicate()));
        }
        if let rest @ 1.. = comments.saturating_sub(MAX_COMMENT_NOTES) {
            let lines = counted(rest, "more line");
            notes.push(format!("keys in comments are also left out on {lines}"));
        }
        notes.extend(self.remarks());
        notes
    }

    /// The notes that are not about a skipped line.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::from_iter(self.origin.clone());
        if let others @ 1.. = self.count_others() {
            let verb = if self.len() == 1 { "remains" } else { "remain" };
            remarks.push(format!(
                "--skip-others left out {}, and {} {verb}",
                counted(others, "key"),
                counted(self.len(), "member")
            ));
        }
        if self.unchecked > 0 && !self.is_hex_required && self.len() <= MAX_SHORT_LIST {
            remarks.push(self.bare_hex_remark());
        }
        remarks
    }

    fn bare_hex_remark(&self) -> String {
        let keys = counted(self.unchecked, "key");
        let mut remark = format!("it has {keys} in bare hex, where typos cannot be seen");
        if self.kind() == KeyKind::Ctree {
            remark += "; `ctree key public` prints a key's checked form, ctpub1…";
        }
        if self.is_hex_in_doubt {
            remark += "; hex is taken for ctree's own keys unless --keys names another kind";
        }
        remark
    }
}
