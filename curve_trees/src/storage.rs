//! Where a [`Tree`](crate::Tree) keeps its records.

#[cfg(feature = "redb")]
mod database;

use std::collections::HashMap;
use std::{fmt, io};

#[cfg(feature = "redb")]
pub use database::Database;

/// A key, and its new value or `None` to delete it.
pub type Change = (Vec<u8>, Option<Vec<u8>>);

/// A map from short keys to values of up to 32 bytes for each slot of a node.
///
/// While a tree has it, it must show no changes but that tree's own. It must also give an error, and
/// not `None`, for a record that it has lost: a member whose record is missing can be enrolled twice.
pub trait Storage {
    /// The value of `key`, if it has one.
    fn get(&self, key: &[u8]) -> io::Result<Option<Vec<u8>>>;

    /// Makes all of the changes, or none of them. No key comes twice.
    fn commit(&mut self, changes: &mut dyn Iterator<Item = Change>) -> io::Result<()>;

    /// The storage as it is now, if this is a snapshot of one that someone else writes to.
    fn latest(&self) -> io::Result<Option<Self>>
    where
        Self: Sized,
    {
        Ok(None)
    }

    /// How many keys have a value, if it can tell. [`Tree::check`](crate::Tree::check) then also
    /// finds records that do not belong.
    fn count(&self) -> io::Result<Option<u64>> {
        Ok(None)
    }
}

/// Storage that lasts as long as the program.
#[derive(Clone, Default)]
pub struct Memory(pub(crate) HashMap<Vec<u8>, Vec<u8>>);

impl Storage for Memory {
    fn get(&self, key: &[u8]) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.get(key).cloned())
    }

    fn commit(&mut self, changes: &mut dyn Iterator<Item = Change>) -> io::Result<()> {
        for (key, value) in changes {
            match value {
                Some(value) => self.0.insert(key, value),
                None => self.0.remove(&key),
            };
        }
        Ok(())
    }

    fn count(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.0.len() as u64))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Memory");
        fields
            .field("records", &self.0.len())
            .finish_non_exhaustive()
    }
}
