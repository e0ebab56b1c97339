//! The keys that a list holds, and what its reader should be told about it.

use curve_trees::PublicKey;

use crate::wording::counted;

const MAX_COMMENT_NOTES: usize = 10;
/// A list up to this long was probably put together by hand, which is where typos come from.
const MAX_SHORT_LIST: usize = 100;

/// The public keys of a list, and what was left out of it.
#[derive(Clone, Debug, Default)]
pub struct MemberList {
    pub(super) keys: Vec<PublicKey>,
    pub(super) skipped: Vec<Skipped>,
    /// The line of each key, from 1.
    pub(super) lines: Vec<u32>,
    /// A JSON document may have all its entries on one line.
    pub(super) is_document: bool,
    /// Which part of a JSON object the keys come from.
    pub(super) origin: Option<String>,
    /// How many keys were written in hex alone.
    pub(super) unchecked: usize,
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
        }
    }
}

impl MemberList {
    /// In the order of the list.
    pub fn keys(&self) -> &[PublicKey] {
        &self.keys
    }

    /// All that was left out, in the order of its lines.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Where `keys()[member]` was written, as "line 7", or "line 1, entry 7" in a JSON document.
    ///
    /// # Panics
    ///
    /// If `member` is not an index of [`keys`](Self::keys).
    pub fn place(&self, member: usize) -> String {
        self.describe(self.lines[member], member)
    }

    pub(super) fn describe(&self, line: u32, member: usize) -> String {
        match self.is_document {
            true => format!("line {line}, entry {}", member + 1),
            false => format!("line {line}"),
        }
    }

    /// What the list's owner should be told: what was left out, in few enough lines to read, where in
    /// a JSON object the keys were found, and whether a short list has keys with no checksum.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut comments = 0_usize;
        for skipped in &self.skipped {
            if let Omission::CommentedOut | Omission::JsonComment = skipped.cause {
                comments += 1;
                if comments > MAX_COMMENT_NOTES {
                    continue;
                }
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
        if self.unchecked > 0 && self.keys.len() <= MAX_SHORT_LIST {
            remarks.push(format!(
                "it has {} in bare hex, where typos cannot be seen; \
                 `ctree key public` prints a key's checked form, ctpub1…",
                counted(self.unchecked, "key")
            ));
        }
        remarks
    }
}
