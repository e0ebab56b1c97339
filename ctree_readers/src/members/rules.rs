//! Which spellings a list may have, and which kind of key it is read for.

use curve_trees::KeyKind;

use super::words::is_key_like;
use crate::spelling::{DECODERS, Decoders, has_foreign_key};

/// How to read a list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ListOptions {
    /// The members' kind, as `--keys` gives it. Bare hex is of this kind, and otherwise ctree's own.
    pub keys: Option<KeyKind>,
    /// Whether to leave out keys of other kinds, as `--skip-others` does, and not refuse them.
    pub skip_others: bool,
    /// The kind of the tree that the list will change.
    pub tree: Option<KeyKind>,
    /// How much of the `capacity` is already used.
    pub taken: u64,
    /// The most members that the tree can have.
    pub capacity: u128,
}

impl Default for ListOptions {
    fn default() -> Self {
        Self {
            keys: None,
            skip_others: false,
            tree: None,
            taken: 0,
            capacity: u128::MAX,
        }
    }
}

/// All that is needed to read one row by itself.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// The kind of 64 bare hex digits.
    pub(super) hex: KeyKind,
    /// The kind to take from a row that has several.
    pub(super) wanted: Option<KeyKind>,
    /// Without these, other systems' keys are only named in errors.
    pub(super) foreign: Option<&'static Decoders>,
}

impl Rules {
    pub(super) const OWN_KEYS: Self = Self {
        hex: KeyKind::Ctree,
        wanted: None,
        foreign: None,
    };

    pub(super) fn any_keys(keys: Option<KeyKind>, tree: Option<KeyKind>) -> Self {
        Self {
            hex: keys.unwrap_or(KeyKind::Ctree),
            wanted: keys.or(tree),
            foreign: Some(&DECODERS),
        }
    }

    pub(super) fn reads_foreign(self) -> bool {
        self.foreign.is_some()
    }

    /// Whether some word is a key in a spelling that is read, whole or damaged.
    pub(super) fn is_key_like(self, text: &str) -> bool {
        is_key_like(text) || self.reads_foreign() && has_foreign_key(text)
    }

    pub(super) fn no_key(self) -> String {
        let others = match self.reads_foreign() {
            true => ", npub1, bc1p or ssh-ed25519",
            false => "",
        };
        format!(
            "not a valid public key: nothing there is 64 hex digits or starts with ctpub1{others}"
        )
    }
}
