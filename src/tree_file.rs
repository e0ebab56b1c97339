//! Opens a tree's file, waiting while another process has it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ctree_readers::Contents;
use curve_trees::storage::Database;
use curve_trees::{KeyCurve, KeyKind, Kind, Tree};

use crate::files;
use crate::report::{Failure, Progress, shown, warn};
use crate::waiting::wait_for;

pub(crate) type TreeFile<C> = Tree<C, Database>;

/// A file that is open for reading, before its curve is known.
pub(crate) struct Opened {
    pub(crate) kind: KeyKind,
    database: Database,
    path: PathBuf,
}

impl Opened {
    pub(crate) fn tree<C: KeyCurve>(self) -> Result<TreeFile<C>, Failure> {
        tree(&self.path, self.database)
    }
}

pub(crate) fn open(path: &Path) -> Result<Opened, Failure> {
    let database = database(path, |path| Database::open_read_only(path))?;
    let kind = KeyKind::of_tree(&database).map_err(|error| Failure::in_file(path, error))?;
    Ok(Opened {
        kind: kind.unwrap_or_default(),
        database,
        path: path.into(),
    })
}

/// Opens a tree for reading, before a change. The change upgrades a file of version 1, whose index may have been
/// damaged unseen, so all of such a tree is checked first.
pub(crate) fn read_before_change<C: KeyCurve>(path: &Path) -> Result<TreeFile<C>, Failure> {
    let database = database(path, |path| Database::open_read_only(path))?;
    let is_old = database.version() == 1;
    let tree = tree(path, database)?;
    if is_old {
        check(path, &tree)?;
    }
    Ok(tree)
}

pub(crate) fn write<C: KeyCurve>(path: &Path) -> Result<TreeFile<C>, Failure> {
    let database = database(path, |path| Database::open(path))?;
    if database.version() == 1 {
        warn(format!(
            "{} stays at version 1, so each change checks all of it; upgrading it takes its owner, \
             and a folder that has room for a copy and lets it replace the open file",
            shown(path)
        ));
    }
    tree(path, database)
}

pub(crate) fn check<C: KeyCurve>(path: &Path, tree: &TreeFile<C>) -> Result<(), Failure> {
    Progress::during(format!("checking all of {}", shown(path)), || tree.check())
        .map_err(|error| Failure::in_file(path, error))
}

/// Keeps writers out of a tree that is about to be replaced, whose changes would be lost unseen.
/// A file that is no tree has no writers.
pub(crate) fn hold(path: &Path) -> Result<Option<Database>, Failure> {
    match wait_for(path, || Database::hold(path)) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Err(Failure::in_file(path, error)),
        result => Ok(result.ok()),
    }
}

fn database(path: &Path, open: fn(&Path) -> io::Result<Database>) -> Result<Database, Failure> {
    let refuse = |cause: &dyn std::fmt::Display| Failure::in_file(path, cause);
    match files::describe(path).map_err(|error| refuse(&error))? {
        Some(Contents::Stored(Kind::Tree)) => {
            wait_for(path, || open(path)).map_err(|error| refuse(&error))
        }
        Some(found) => Err(refuse(&format!("expected a tree, found {found}"))),
        None => Err(refuse(&"not a valid tree: it does not start as one does")),
    }
}

fn tree<C: KeyCurve>(path: &Path, database: Database) -> Result<TreeFile<C>, Failure> {
    Tree::open(database).map_err(|error| Failure::in_file(path, error))
}

/// The library turns `redb`'s panics on a forged file into errors, which is all that should show.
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
