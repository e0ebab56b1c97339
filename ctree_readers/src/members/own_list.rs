//! A list that may hold only ctree's own keys.

use std::io::{self, Read};

use curve_trees::PublicKey;

use super::list::{KeyList, Skipped};
use super::rules::{ListOptions, Rules};
use super::{MAX_MEMBERS, read_list};

/// A list of ctree's own public keys, and what was left out of it. Keys of other kinds are refused,
/// and a program that reads only such lists does not link their curves.
#[derive(Clone, Debug, Default)]
pub struct MemberList(KeyList);

impl MemberList {
    /// The most keys that one list may have.
    pub const MAX_LEN: usize = MAX_MEMBERS;

    /// Reads a list of at least one key and at most `capacity`. It stops at the first fault, and the
    /// error gives its line. Repeated keys are left for the tree to refuse.
    pub fn read(source: impl Read, capacity: u128) -> io::Result<Self> {
        Self::read_more(source, 0, capacity, &mut |_| ())
    }

    /// As [`read`](Self::read), for a tree in which `taken` of the `capacity` is already used. Every
    /// few thousand rows, `progress` is told how many keys have been read.
    pub fn read_more(
        mut source: impl Read,
        taken: u64,
        capacity: u128,
        progress: &mut dyn FnMut(usize),
    ) -> io::Result<Self> {
        let options = ListOptions {
            taken,
            capacity,
            ..ListOptions::default()
        };
        read_list(&mut source, Rules::OWN_KEYS, options, None, progress).map(Self)
    }

    /// In the order of the list.
    pub fn keys(&self) -> &[PublicKey] {
        self.0.keys().unwrap_or_default()
    }

    /// As [`KeyList::skipped`].
    pub fn skipped(&self) -> &[Skipped] {
        self.0.skipped()
    }

    /// As [`KeyList::place`].
    pub fn place(&self, member: usize) -> String {
        self.0.place(member)
    }

    /// As [`KeyList::notes`].
    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }
}
