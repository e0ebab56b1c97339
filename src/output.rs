//! Writes files whole or not at all.

use std::fmt;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ctree_readers::Contents;
use curve_trees::Kind;
use curve_trees::disk::{folder_of, sync_folder_of};
use tempfile::NamedTempFile;

use crate::files::describe;
use crate::report::Failure;

/// A file that is about to be written. Making one first finds a bad path before the work is done.
pub(crate) struct Output<'a> {
    path: &'a Path,
    /// The real name of a file that may be replaced.
    replaces: Option<PathBuf>,
    secret: bool,
}

/// What a public file will hold.
#[derive(Clone, Copy)]
pub(crate) enum Product {
    Stored(Kind),
    /// A CSV, which nothing reads back.
    Table,
    ManPage,
}

impl Product {
    fn is(self, found: Contents) -> bool {
        matches!(self, Self::Stored(kind) if found == Contents::Stored(kind))
    }
}

impl From<Kind> for Product {
    fn from(kind: Kind) -> Self {
        Self::Stored(kind)
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(kind) => kind.fmt(f),
            Self::Table => f.write_str("table"),
            Self::ManPage => f.write_str("man page"),
        }
    }
}

impl<'a> Output<'a> {
    /// A new file that only its owner can read.
    pub(crate) fn secret(path: &'a Path, what: &str) -> Result<Self, Failure> {
        if path.symlink_metadata().is_ok() {
            return Err(Failure::in_file(
                path,
                format!("it exists, and a new {what} never replaces a file"),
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
        Self::of(path, kind.into(), force)
    }

    /// As [`public`](Self::public), for any product.
    pub(crate) fn of(path: &'a Path, product: Product, force: bool) -> Result<Self, Failure> {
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
            if let Some(other) = found.filter(|&found| !product.is(found)) {
                return refuse(&format!(
                    "it holds {other}, which a {product} never replaces"
                ));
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

    /// As [`public`](Self::public), for a command with inputs whose content cannot tell what they are,
    /// as a message's cannot. Each comes with its name.
    pub(crate) fn beside(
        path: &'a Path,
        product: impl Into<Product>,
        force: bool,
        inputs: &[(Option<&Path>, &str)],
    ) -> Result<Self, Failure> {
        let product = product.into();
        let out = fs::canonicalize(path).ok();
        for (file, name) in inputs {
            if out.is_some() && out == file.and_then(|file| fs::canonicalize(file).ok()) {
                let cause = format!("it is the {name}, which a {product} never replaces");
                return Err(Failure::in_file(path, cause));
            }
        }
        Self::of(path, product, force)
    }

    pub(crate) fn write(self, bytes: &[u8]) -> Result<(), Failure> {
        let fill = |file: &Path| fs::write(file, bytes).map_err(|error| self.failure(&error));
        self.write_with(fill, || Ok(()))
    }

    /// Has `fill` write a temporary file, which takes the real name only if all goes well. What `hold`
    /// returns is kept while an old file is replaced.
    pub(crate) fn write_with<T, Lock>(
        &self,
        fill: impl FnOnce(&Path) -> Result<T, Failure>,
        hold: impl FnOnce() -> Result<Lock, Failure>,
    ) -> Result<T, Failure> {
        let unwritable = |error| self.failure(&error);
        let file = self.temporary().map_err(unwritable)?;
        let result = fill(file.path())?;
        file.as_file().sync_all().map_err(unwritable)?;
        match &self.replaces {
            Some(old) => replace(old, file, hold()?).map_err(unwritable)?,
            None => drop((file.persist_noclobber(self.path)).map_err(|e| unwritable(e.error))?),
        }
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

/// On Windows, `tempfile` cannot replace a file that anyone has open. `fs::rename` can on NTFS, and
/// on other file systems once our own handle is closed.
fn replace<Lock>(old: &Path, new: NamedTempFile, lock: Lock) -> io::Result<()> {
    new.as_file()
        .set_permissions(old.metadata()?.permissions())?;
    let mut new = new.into_temp_path();
    fs::rename(&new, old).or_else(|_| {
        drop(lock);
        fs::rename(&new, old)
    })?;
    new.disable_cleanup(true);
    Ok(())
}
