//! Storage in one file, which `redb` arranges.

mod blocks;
mod file;
mod upgrade;

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use redb::{
    DatabaseError, ReadOnlyDatabase, ReadOnlyTable, ReadableDatabase, ReadableTable,
    TableDefinition, TableError,
};

use super::{Change, Storage};
use crate::disk::is_taken;
use file::{Origin, TreeFile, Version};

type Bytes = &'static [u8];

const RECORDS: TableDefinition<'_, Bytes, Bytes> = TableDefinition::new("curve_trees");

/// Storage in a file. A commit is durable once it returns, and a crash or a full disk leaves the
/// state before it or the state after.
///
/// One writer and any number of readers can have the file open, in any processes. A second writer
/// gets [`ErrorKind::WouldBlock`] at once. So does a reader beside a writer, or a writer beside a
/// reader, where there are no byte-range locks. Linux, macOS and Windows have them.
///
/// A reader sees the file as it was when it was opened, until [`Tree::refresh`](crate::Tree::refresh).
/// The writer cannot reuse the space of what a reader still sees, so refresh one that lives long.
///
/// Every block is checked as it is read, and damage gives [`ErrorKind::InvalidData`]. So does a
/// forged file that makes `redb` panic, though the panic hook still runs. A forged file can also make
/// `redb` allocate up to 4 GiB before it is refused.
pub struct Database(Option<Open>);

struct Open {
    /// The records as of one commit. `None` before the first.
    snapshot: Option<ReadOnlyTable<Bytes, Bytes>>,
    handle: Handle,
    origin: Arc<Origin>,
}

enum Handle {
    Writer(redb::Database),
    Reader(Arc<ReadOnlyDatabase>),
}

impl Database {
    /// Opens a file for writing. One that is missing or empty becomes a new database.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        Self::writer(TreeFile::open(path.as_ref(), &options)?)
    }

    /// Opens an existing database for writing.
    ///
    /// A file of version 1 has all of its pages checked, and is replaced by a copy of version 2. If
    /// there is no room or no permission for a copy with the same owner, or an open file cannot be
    /// replaced, it is used as it is. Damage that an update of version 1 has since written over shows
    /// only to [`Tree::check`](crate::Tree::check).
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = TreeFile::open(path.as_ref(), File::options().read(true).write(true))?;
        match file.is_empty()? {
            true => Err(damaged()),
            false => Self::writer(file),
        }
    }

    /// Opens a database for reading. Only after a writer crashed does this need to write, once.
    /// A file of version 1 has all of its pages checked, each time.
    pub fn open_read_only(path: impl AsRef<Path>) -> io::Result<Self> {
        let open = |is_writable| {
            TreeFile::open(path.as_ref(), File::options().read(true).write(is_writable))
        };
        guard(|| {
            let mut file = open(false)?;
            let reader = match file.reader() {
                Err(DatabaseError::RepairAborted) => {
                    open(true)?.writer()?.close()?;
                    file = open(false)?;
                    file.reader()?
                }
                other => other?,
            };
            Self::new(Handle::Reader(reader.into()), file.into_origin().into())
        })
    }

    /// Keeps writers out of a file that is about to be replaced, even one that we may only read.
    #[doc(hidden)]
    pub fn hold(path: &Path) -> io::Result<Self> {
        guard(
            || match TreeFile::open(path, File::options().read(true).write(true)) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    let file = TreeFile::open(path, File::options().read(true))?;
                    let reader = file.excluding_reader()?;
                    Self::new(Handle::Reader(reader.into()), file.into_origin().into())
                }
                Ok(file) if !file.is_empty()? => {
                    Self::new(Handle::Writer(file.writer()?), file.into_origin().into())
                }
                Ok(_) => Err(damaged().into()),
                Err(error) => Err(error.into()),
            },
        )
    }

    /// The version of the file's format: 2, or 1 if it has not been opened for writing since that
    /// was the newest.
    pub fn version(&self) -> u8 {
        self.state().origin.version as u8
    }

    fn writer(file: TreeFile) -> io::Result<Self> {
        guard(|| {
            let writer = file.writer()?;
            // Changes to a file that was replaced just before it was locked would be lost unseen.
            if file.origin().is_replaced()? {
                return Err(redb::Error::DatabaseAlreadyOpen);
            }
            let upgraded = match file.origin().version {
                Version::Bare => upgrade::replace_with_checked_copy(&file).ok(),
                Version::Checked => None,
            };
            let (writer, file) = upgraded.unwrap_or((writer, file));
            Self::new(Handle::Writer(writer), file.into_origin().into())
        })
    }

    fn new(handle: Handle, origin: Arc<Origin>) -> Result<Self, redb::Error> {
        Ok(Self(Some(Open {
            snapshot: handle.snapshot()?,
            handle,
            origin,
        })))
    }

    fn state(&self) -> &Open {
        self.0.as_ref().expect("only `drop` takes it")
    }
}

impl Handle {
    fn snapshot(&self) -> Result<Option<ReadOnlyTable<Bytes, Bytes>>, redb::Error> {
        let transaction = match self {
            Self::Writer(database) => database.begin_read()?,
            Self::Reader(database) => database.begin_read()?,
        };
        match transaction.open_table(RECORDS) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            table => Ok(Some(table?)),
        }
    }
}

impl Storage for Database {
    fn get(&self, key: &[u8]) -> io::Result<Option<Vec<u8>>> {
        let Some(table) = &self.state().snapshot else {
            return Ok(None);
        };
        guard(|| Ok(table.get(key)?.map(|value| value.value().to_vec())))
    }

    fn commit(&mut self, changes: &mut dyn Iterator<Item = Change>) -> io::Result<()> {
        let open = self.0.as_mut().expect("only `drop` takes it");
        let Handle::Writer(database) = &open.handle else {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "it is open for reading only",
            ));
        };
        guard(|| {
            write(database, changes)?;
            open.snapshot = open.handle.snapshot()?;
            Ok(())
        })
    }

    fn latest(&self) -> io::Result<Option<Self>> {
        let Open { handle, origin, .. } = self.state();
        let Handle::Reader(reader) = handle else {
            return Ok(None);
        };
        let next_snapshot = || guard(|| Self::new(Handle::Reader(reader.clone()), origin.clone()));
        let latest = if origin.is_replaced()? {
            Self::open_read_only(&origin.path)
        } else if origin.is_rewritten()? {
            // `redb` follows a writer, but would not notice a tree that was copied over this one.
            Self::open_read_only(&origin.path).or_else(|error| match error.kind() {
                // A writer is starting, or has crashed and left a repair that is not ours to make.
                ErrorKind::WouldBlock | ErrorKind::PermissionDenied => next_snapshot(),
                _ => Err(error),
            })
        } else {
            next_snapshot()
        };
        latest.map(Some)
    }

    fn count(&self) -> io::Result<Option<u64>> {
        let Some(table) = &self.state().snapshot else {
            return Ok(Some(0));
        };
        guard(|| {
            // Forged pages that share their children would keep the loop below going for ever.
            let file = TreeFile::open(&self.state().origin.path, File::options().read(true))?;
            match file.checking_reader() {
                Ok(_) if self.state().origin.is_replaced()? => return Err(taken().into()),
                // Where files cannot be shared, our own writer is in the way.
                Ok(_) | Err(DatabaseError::DatabaseAlreadyOpen) => {}
                Err(error) => return Err(error.into()),
            }
            // Not `len`, which a forger could set.
            let mut count = 0;
            for record in table.iter()? {
                record?;
                count += 1;
            }
            Ok(Some(count))
        })
    }
}

fn write(
    database: &redb::Database,
    changes: &mut dyn Iterator<Item = Change>,
) -> Result<(), redb::Error> {
    let mut transaction = database.begin_write()?;
    // Recovery after a crash then reads a few pages, and none that was half written.
    transaction.set_quick_repair(true);
    let mut table = transaction.open_table(RECORDS)?;
    let mut changes = changes.peekable();
    if table.first()?.is_none() {
        // A new tree's keys come in order, and appending them is faster and fills the pages.
        let mut end = table.upper_bound_mut(Bound::<&[u8]>::Unbounded)?;
        let mut last = Vec::new();
        while let Some((key, Some(value))) =
            changes.next_if(|(key, value)| *key > last && value.is_some())
        {
            end.insert_before(&key[..], &value[..])?;
            last = key;
        }
        end.close()?;
    }
    for (key, value) in changes {
        match value {
            Some(value) => table.insert(&key[..], &value[..])?,
            None => table.remove(&key[..])?,
        };
    }
    drop(table);
    Ok(transaction.commit()?)
}

impl Drop for Database {
    fn drop(&mut self) {
        // Closing reads pages too. Every commit is already durable, so a failure loses nothing.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(self.0.take())));
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database").finish_non_exhaustive()
    }
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it is damaged or cut short")
}

fn taken() -> io::Error {
    io::Error::new(ErrorKind::WouldBlock, "another process is using it")
}

/// `redb` trusts its pages, and may panic on a forged one.
fn guard<T>(work: impl FnOnce() -> Result<T, redb::Error>) -> io::Result<T> {
    let result = catch_unwind(AssertUnwindSafe(work)).map_err(|_| damaged())?;
    result.map_err(|error| match error {
        redb::Error::DatabaseAlreadyOpen => taken(),
        redb::Error::Io(error) if is_taken(&error) => taken(),
        redb::Error::Io(error) if error.kind() != ErrorKind::UnexpectedEof => error,
        redb::Error::Io(_) | redb::Error::Corrupted(_) => damaged(),
        // The message may quote the file.
        other => io::Error::new(
            ErrorKind::InvalidData,
            other.to_string().escape_debug().to_string(),
        ),
    })
}
