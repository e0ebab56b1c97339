//! Reads files within limits, and writes them whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use curve_trees::Kind;
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use crate::input::{self, MAX_WORD_FILE_LEN, name_of};
use crate::report::Failure;

/// Reads a file of this kind, up to one byte past `limit`. Of any other file it reads only the
/// start, which is enough for a decoder to say what it is.
pub(crate) fn read_start(path: &Path, kind: Kind, limit: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?.take(limit + 1), Vec::new());
    file.by_ref().take(16).read_to_end(&mut bytes)?;
    if Kind::of(&bytes) == Some(kind) {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// As much of a file as a word and its comments can take, wiped when dropped.
fn read_short(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * MAX_WORD_FILE_LEN));
    File::open(path)?
        .take(MAX_WORD_FILE_LEN as u64)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Parses the one word that a file holds, among blank lines and comments.
pub(crate) fn read_word<T>(
    path: &Path,
    expected: Kind,
    parse: impl Fn(&str) -> Result<T, curve_trees::Error>,
) -> Result<T, Failure> {
    let bytes = read_short(path).map_err(|error| Failure::in_file(path, error))?;
    input::parse_word(&bytes, expected, parse).map_err(|cause| Failure::in_file(path, cause))
}

/// What a file holds, if it is anything that this command uses.
pub(crate) fn describe(path: &Path) -> io::Result<Option<String>> {
    Ok(input::describe(&read_short(path)?))
}

/// Why a file is not of the kind that was expected: what it is instead, or else `error`.
pub(crate) fn blame(path: &Path, expected: Kind, error: impl Display) -> String {
    // Only a regular file can be read twice.
    let start = path.is_file().then(|| read_short(path).ok()).flatten();
    input::blame(&start.unwrap_or_default(), expected, error)
}

/// Makes a new name durable. Not every system lets a folder be opened.
pub(crate) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// A file that is about to be written. Making one first finds a bad path before the work is done.
pub(crate) struct Output<'a> {
    path: &'a Path,
    /// The real name of a file that may be replaced.
    replaces: Option<PathBuf>,
    secret: bool,
}

impl<'a> Output<'a> {
    /// A new file that only its owner can read.
    pub(crate) fn secret(path: &'a Path) -> Result<Self, Failure> {
        if path.symlink_metadata().is_ok() {
            return Err(Failure::in_file(
                path,
                "it exists, and a new key never replaces a file",
            ));
        }
        Ok(Self {
            path,
            replaces: None,
            secret: true,
        })
    }

    /// With `force` it replaces a file, unless that is one of ours of another kind.
    pub(crate) fn public(path: &'a Path, kind: Kind, force: bool) -> Result<Self, Failure> {
        let refuse = |cause: &str| Err(Failure::in_file(path, cause));
        let mut output = Self {
            path,
            replaces: None,
            secret: false,
        };
        if path.symlink_metadata().is_ok() {
            let Some(real) = fs::canonicalize(path).ok().filter(|real| real.is_file()) else {
                return refuse("it exists, and is not a regular file");
            };
            let found = describe(path).map_err(|error| Failure::in_file(path, error))?;
            if let Some(other) = found.filter(|found| *found != name_of(kind)) {
                return refuse(&format!("it holds {other}, which a {kind} never replaces"));
            }
            if !force {
                return refuse("it exists; add --force to replace it");
            }
            output.replaces = Some(real);
        }
        // Dropped at once, so that an interrupted command leaves nothing behind.
        output.temporary().map_err(|error| output.failure(&error))?;
        Ok(output)
    }

    pub(crate) fn write(self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_with(|file| fs::write(file, bytes).map_err(|error| self.failure(&error)))
    }

    /// Has `fill` write a temporary file, which takes the real name only if all goes well.
    pub(crate) fn write_with<T>(
        &self,
        fill: impl FnOnce(&Path) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let file = self.temporary().map_err(|error| self.failure(&error))?;
        let result = fill(file.path())?;
        let persist = || {
            file.as_file().sync_all()?;
            match &self.replaces {
                Some(real) => {
                    file.as_file()
                        .set_permissions(real.metadata()?.permissions())?;
                    file.persist(real)?
                }
                None => file.persist_noclobber(self.path)?,
            };
            Ok(())
        };
        persist().map_err(|error| self.failure(&error))?;
        sync_folder_of(self.real_path());
        Ok(result)
    }

    fn real_path(&self) -> &Path {
        self.replaces.as_deref().unwrap_or(self.path)
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let mut options = File::options();
        options.write(true).create_new(true);
        if self.secret {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        tempfile::Builder::new()
            .prefix(".ctree-")
            .make_in(folder_of(self.real_path()), |path| options.open(path))
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::in_file(self.path, format!("cannot write it: {error}"))
    }
}
