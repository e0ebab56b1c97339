//! Opens a tree's file, waiting while another process has it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use curve_trees::storage::Database;
use curve_trees::{Error, Kind, Tree, Vesta};

use crate::report::{Failure, Progress, shown};
use crate::{files, input};

const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) type TreeFile = Tree<Vesta, Database>;

/// Drop it before any long work, since no writer can start while it is open.
pub(crate) fn read(path: &Path) -> Result<TreeFile, Failure> {
    open(path, |path| Database::open_read_only(path))
}

pub(crate) fn write(path: &Path) -> Result<TreeFile, Failure> {
    open(path, |path| Database::open(path))
}

/// Keeps writers out of a tree that is about to be replaced, whose changes would be lost unseen.
/// A file that is no tree has no writers.
pub(crate) fn hold(path: &Path) -> Result<Option<Database>, Failure> {
    match wait(path, PATIENCE, || Database::open_read_only(path)) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Err(Failure::in_file(path, error)),
        result => Ok(result.ok()),
    }
}

fn open(path: &Path, open: impl Fn(&Path) -> io::Result<Database>) -> Result<TreeFile, Failure> {
    let found = files::describe(path).map_err(|error| Failure::in_file(path, error))?;
    match found {
        Some(found) if found == input::name_of(Kind::Tree) => {}
        Some(found) => {
            return Err(Failure::in_file(
                path,
                format!("expected a tree, found {found}"),
            ));
        }
        None => {
            return Err(Failure::in_file(
                path,
                "not a valid tree: it does not start as one does",
            ));
        }
    }
    let tree = wait(path, PATIENCE, || open(path))
        .map_err(Error::from)
        .and_then(Tree::open);
    tree.map_err(|error| Failure::in_file(path, error))
}

fn wait<T>(path: &Path, patience: Duration, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let (start, mut progress) = (Instant::now(), None);
    loop {
        match attempt() {
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            Err(error) if start.elapsed() >= patience => {
                let cause = format!(
                    "{error}, and has been for {} seconds; try again later",
                    patience.as_secs()
                );
                return Err(io::Error::new(ErrorKind::WouldBlock, cause));
            }
            Err(_) => {
                progress
                    .get_or_insert_with(|| Progress::new(format!("waiting for {}", shown(path))));
                // At random, so that two waiters do not keep meeting.
                std::thread::sleep(Duration::from_millis(rand::random_range(2..30)));
            }
            Ok(value) => return Ok(value),
        }
    }
}

/// The library turns `redb`'s panics on a damaged file into errors, which is all that should show.
pub(crate) fn quiet_panics_on_damage() {
    let default = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|at| at.file().contains("redb"))
        {
            default(panic);
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_stays_taken_gives_a_clear_error() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let _writer = Database::create(&file).unwrap();
        let error = wait(file.path(), Duration::from_millis(50), || {
            Database::open(&file)
        })
        .unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("another process is using it, and has been")
        );
    }
}
