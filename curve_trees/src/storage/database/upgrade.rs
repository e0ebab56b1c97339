//! Turns a file of version 1 into one of version 2.

use std::fs;

use redb::StorageBackend;

use super::blocks::CheckedBlocks;
use super::file::TreeFile;
use crate::disk::{folder_of, sync_folder_of};

/// A whole number of blocks.
const COPIED_AT_ONCE: u64 = 1 << 20;

/// The caller must be `old`'s writer, so that the file has been checked and cannot change. The copy
/// takes its name last and already locked, so an error or a crash leaves the old file as it was.
pub(super) fn replace_with_checked_copy(
    old: &TreeFile,
) -> Result<(redb::Database, TreeFile), Box<dyn std::error::Error>> {
    let name = &old.origin().path;
    let real_name = fs::canonicalize(name)?;
    let create = |path: &_| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".ctree-")
        .make_in(folder_of(&real_name), create)?;

    let metadata = old.file().metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(&temporary, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    temporary
        .as_file()
        .set_permissions(metadata.permissions())?;

    let new = TreeFile::new(temporary.as_file().try_clone()?, name)?;
    copy(old, &new)?;
    let writer = new.writer()?;
    // Unlike `persist`, this replaces an open file on Windows too, if the file system can. If not,
    // closing the old file first would let another writer make a change that is then lost.
    fs::rename(temporary.path(), &real_name)?;
    temporary.disable_cleanup(true);
    sync_folder_of(&real_name);
    Ok((writer, new))
}

fn copy(old: &TreeFile, new: &TreeFile) -> Result<(), redb::BackendError> {
    let source = old.bytes()?;
    let target = CheckedBlocks(new.bytes()?);
    let len = source.len()?;
    target.set_len(len)?;
    let mut buffer = Vec::new();
    for offset in (0..len).step_by(COPIED_AT_ONCE as usize) {
        buffer.resize(COPIED_AT_ONCE.min(len - offset) as usize, 0);
        source.read(offset, &mut buffer)?;
        target.write(offset, &buffer)?;
    }
    target.sync_data()
}
