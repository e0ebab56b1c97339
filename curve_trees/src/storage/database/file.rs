//! A tree's file of either version, and how `redb` is set up on it.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use redb::backends::FileBackend;
use redb::{
    Builder, ConcurrencyMode, DatabaseError, ReadOnlyDatabase, StorageBackend, StorageError,
};

use super::blocks::{CheckedBlocks, FRAME};
use super::{damaged, taken};
use crate::disk::is_taken;
use crate::kind::DATABASE_MAGIC;

const CACHE_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    /// `redb`'s own file, whose checksums it can only check all at once.
    Bare = 1,
    /// The same bytes, in blocks that each have a checksum.
    Checked = 2,
}

/// Which file was opened, and under what name.
pub(super) struct Origin {
    pub(super) path: PathBuf,
    pub(super) version: Version,
    identity: same_file::Handle,
    stamp: Stamp,
}

/// A file's length, and when it was last written.
type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

impl Origin {
    /// Whether another file has taken the name.
    pub(super) fn is_replaced(&self) -> io::Result<bool> {
        match same_file::Handle::from_path(&self.path) {
            Ok(named) => Ok(named != self.identity),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Whether the file has been written since it was opened, and still has its name.
    pub(super) fn is_rewritten(&self) -> io::Result<bool> {
        Ok(stamp(self.identity.as_file().metadata()?) != self.stamp && self.path.exists())
    }
}

pub(super) struct TreeFile(Origin);

impl TreeFile {
    pub(super) fn open(path: &Path, options: &OpenOptions) -> io::Result<Self> {
        Self::new(options.open(path)?, path)
    }

    /// `file` has the name `path`, or is about to.
    pub(super) fn new(file: File, path: &Path) -> io::Result<Self> {
        let mut start = Vec::new();
        let read = (&file).take(FRAME.len() as u64).read_to_end(&mut start);
        read.map_err(|error| if is_taken(&error) { taken() } else { error })?;
        Ok(Self(Origin {
            path: std::path::absolute(path)?,
            version: version(&start)?,
            stamp: stamp(file.metadata()?),
            identity: same_file::Handle::from_file(file)?,
        }))
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.0
    }

    pub(super) fn into_origin(self) -> Origin {
        self.0
    }

    pub(super) fn file(&self) -> &File {
        self.0.identity.as_file()
    }

    /// Whether it has no page, so that `redb` would start a new database in it.
    pub(super) fn is_empty(&self) -> io::Result<bool> {
        Ok(self.0.version == Version::Checked && CheckedBlocks(self.bytes()?).len()? == 0)
    }

    pub(super) fn writer(&self) -> Result<redb::Database, DatabaseError> {
        shared_if_possible(|mode| {
            let builder = builder(mode, self.0.version == Version::Bare);
            match self.0.version {
                Version::Bare => builder.create_with_backend(self.bytes()?),
                Version::Checked => builder.create_with_backend(CheckedBlocks(self.bytes()?)),
            }
        })
    }

    pub(super) fn reader(&self) -> Result<ReadOnlyDatabase, DatabaseError> {
        shared_if_possible(|mode| self.reader_from(builder(mode, self.0.version == Version::Bare)))
    }

    /// Has `redb` walk all of its pages first, which finds any that two parents share.
    pub(super) fn checking_reader(&self) -> Result<ReadOnlyDatabase, DatabaseError> {
        shared_if_possible(|mode| self.reader_from(builder(mode, true)))
    }

    /// A reader beside which there can be no writer.
    pub(super) fn excluding_reader(&self) -> Result<ReadOnlyDatabase, DatabaseError> {
        let mode = ConcurrencyMode::ExclusiveWriter;
        self.reader_from(builder(mode, self.0.version == Version::Bare))
    }

    fn reader_from(&self, builder: Builder) -> Result<ReadOnlyDatabase, DatabaseError> {
        match self.0.version {
            Version::Bare => builder.open_read_only_with_backend(self.bytes()?),
            Version::Checked => builder.open_read_only_with_backend(CheckedBlocks(self.bytes()?)),
        }
    }

    pub(super) fn bytes(&self) -> io::Result<FileBackend> {
        self.file().try_clone().map(FileBackend::new)
    }
}

fn builder(mode: ConcurrencyMode, checks_all_pages: bool) -> Builder {
    let mut builder = Builder::new();
    builder
        .set_cache_size(CACHE_BYTES)
        .set_concurrency_mode(mode)
        .set_check_integrity_on_open(checks_all_pages);
    builder
}

/// Sharing a file with its writer needs byte-range locks, which not every system has.
fn shared_if_possible<T>(
    open: impl Fn(ConcurrencyMode) -> Result<T, DatabaseError>,
) -> Result<T, DatabaseError> {
    match open(ConcurrencyMode::SingleWriter) {
        Err(DatabaseError::Storage(StorageError::Unsupported)) => {
            open(ConcurrencyMode::ExclusiveWriter)
        }
        other => other,
    }
}

/// An empty file is yet to be filled, and gets the newest version.
fn version(start: &[u8]) -> io::Result<Version> {
    const NEWEST: u8 = Version::Checked as u8;
    match start.strip_prefix(b"ctreeT") {
        _ if start.is_empty() || start == FRAME => Ok(Version::Checked),
        _ if start.starts_with(DATABASE_MAGIC) => Ok(Version::Bare),
        Some(&[version, ..]) if version > NEWEST => Err(io::Error::new(
            ErrorKind::InvalidData,
            format!("it has format version {version}, and only 1 to {NEWEST} are known"),
        )),
        _ => Err(damaged()),
    }
}
