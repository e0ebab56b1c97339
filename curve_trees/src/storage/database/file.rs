//! A tree's file of either version, and how `redb` is set up on it.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use redb::backends::FileBackend;
use redb::{Builder, ConcurrencyMode, DatabaseError, ReadOnlyDatabase};

use super::blocks::{CheckedBlocks, FRAME};
use super::{damaged, taken};
use crate::disk::is_taken;
use crate::encoding::DATABASE_MAGIC;

const CACHE_BYTES: usize = 32 << 20;
/// Sharing a file with its writer needs the byte-range locks that these systems have.
const SHARING: ConcurrencyMode =
    match cfg!(any(target_os = "linux", target_vendor = "apple", windows)) {
        true => ConcurrencyMode::SingleWriter,
        false => ConcurrencyMode::ExclusiveWriter,
    };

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

    pub(super) fn is_empty(&self) -> io::Result<bool> {
        Ok(self.file().metadata()?.len() == 0)
    }

    pub(super) fn writer(&self) -> Result<redb::Database, DatabaseError> {
        let (builder, bytes) = (self.builder(), self.bytes()?);
        match self.0.version {
            Version::Bare => builder.create_with_backend(bytes),
            Version::Checked => builder.create_with_backend(CheckedBlocks(bytes)),
        }
    }

    pub(super) fn reader(&self) -> Result<ReadOnlyDatabase, DatabaseError> {
        let (builder, bytes) = (self.builder(), self.bytes()?);
        match self.0.version {
            Version::Bare => builder.open_read_only_with_backend(bytes),
            Version::Checked => builder.open_read_only_with_backend(CheckedBlocks(bytes)),
        }
    }

    pub(super) fn bytes(&self) -> io::Result<FileBackend> {
        self.file().try_clone().map(FileBackend::new)
    }

    fn builder(&self) -> Builder {
        let mut builder = Builder::new();
        builder
            .set_cache_size(CACHE_BYTES)
            .set_concurrency_mode(SHARING)
            .set_check_integrity_on_open(self.0.version == Version::Bare);
        builder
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
