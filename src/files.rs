//! Reads files within limits, and says what a wrong one is.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ctree_readers::{Contents, read_secret_key};
use curve_trees::text::MAX_WORD_FILE_LEN;
use curve_trees::{Error, Kind, Root, SecretKey, Vesta};
use zeroize::Zeroizing;

use crate::report::Failure;
use crate::waiting::wait_for;

/// Reads a file of this kind, up to one byte past `limit`. Of any other file it reads only the
/// start, which is enough for a decoder to say what it is.
pub(crate) fn read_start(path: &Path, kind: Kind, limit: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?.take(limit + 1);
    let mut bytes = Vec::new();
    file.by_ref().take(16).read_to_end(&mut bytes)?;
    if Kind::of(&bytes) == Some(kind) {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// As much of a file as a word and its comments can take, wiped when dropped.
fn read_short(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    // On Windows, a tree or a spent file cannot be read while a part of it is locked.
    wait_for(path, || {
        let mut bytes = Zeroizing::new(Vec::with_capacity(2 * MAX_WORD_FILE_LEN));
        File::open(path)?
            .take(MAX_WORD_FILE_LEN as u64)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}

pub(crate) fn read_key(file: &Path) -> Result<SecretKey, Failure> {
    let key = read_short(file).and_then(|bytes| read_secret_key(&bytes));
    key.map_err(|error| Failure::in_file(file, error))
}

fn read_root_file(file: &Path) -> Result<Root, Failure> {
    let bytes = read_short(file).map_err(|error| Failure::in_file(file, error))?;
    Root::from_file_bytes(&bytes)
        .map_err(|error| Failure::in_file(file, ctree_readers::blame(&bytes, Kind::Root, error)))
}

/// Takes the word or its file. A valid word is never taken for a file's name, so no file can stand
/// in for it.
pub(crate) fn read_root(argument: &Path) -> Result<Root, Failure> {
    match Root::from_file_bytes(argument.to_string_lossy().as_bytes()) {
        Ok(root) => Ok(root),
        Err(Error::Malformed { .. }) if argument.exists() => read_root_file(argument),
        Err(error) => Err(Failure::input(format!(
            "--root: {error}; give the word that `ctree tree root` prints, or a file that holds it"
        ))),
    }
}

pub(crate) fn read_path(file: &Path) -> Result<curve_trees::Path, Failure> {
    let limit = curve_trees::Path::<Vesta>::MAX_LEN;
    let bytes = read_start(file, Kind::Path, limit as u64)
        .map_err(|error| Failure::in_file(file, error))?;
    if bytes.len() > limit {
        return Err(Failure::in_file(
            file,
            format!("it is over the limit of {limit} bytes for a path"),
        ));
    }
    curve_trees::Path::from_bytes(&bytes)
        .map_err(|error| Failure::in_file(file, blame(file, Kind::Path, error)))
}

/// What a file holds, if it is anything that this command uses.
pub(crate) fn describe(path: &Path) -> io::Result<Option<Contents>> {
    Ok(Contents::of(&read_short(path)?))
}

/// Why a file is not of the kind that was expected: what it is instead, or else `error`.
pub(crate) fn blame(path: &Path, expected: Kind, error: impl Display) -> String {
    // Only a regular file can be read twice.
    let start = path.is_file().then(|| read_short(path).ok()).flatten();
    ctree_readers::blame(&start.unwrap_or_default(), expected, error)
}
