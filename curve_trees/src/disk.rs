//! What the library's files and the command's both need of the file system.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Windows's `ERROR_LOCK_VIOLATION`, for which `ErrorKind` has no name.
const LOCK_VIOLATION: i32 = 33;

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    let folder = path.parent();
    let folder = folder.filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// Makes a new name durable. Not every system lets a folder be opened.
pub fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Whether to try again later. Locks on Windows are mandatory, so even a plain read can meet one.
pub fn is_taken(error: &io::Error) -> bool {
    error.kind() == ErrorKind::WouldBlock
        || cfg!(windows) && error.raw_os_error() == Some(LOCK_VIOLATION)
}
