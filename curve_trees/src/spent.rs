//! Records nullifiers as used, in a file that many processes may share.

mod format;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::disk::sync_folder_of;
use crate::{Error, Nullifier};
use format::{Bookmark, End, Header};

/// The nullifiers that have been used, in the file of `ctree verify --spent`.
///
/// Any number of handles and commands can share the file: their calls take turns, and exactly one
/// of them is told that a nullifier is new. By then it is on disk. A file that this creates has
/// checksums and a count, so damage gives an error and never a second use.
///
/// ```
/// # use curve_trees::{SecretKey, SpentFile, Vesta};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("poll-7.spent");
/// # let nullifier = SecretKey::<Vesta>::generate(rand::rng()).nullifier(b"poll 7")?;
/// let mut spent = SpentFile::open(path)?;
/// assert!(spent.is_new());
/// assert_eq!(spent.spend(&[nullifier, nullifier])?, [true, false]);
/// assert_eq!(spent.spend(&[nullifier])?, [false]);
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
pub struct SpentFile {
    path: PathBuf,
    is_new: bool,
    /// All that stands before the bookmark, and perhaps more.
    known: HashSet<Nullifier>,
    bookmark: Option<Bookmark>,
}

impl SpentFile {
    /// Opens the file, or creates it if it is missing or empty. Any other kind of file is refused.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = std::path::absolute(path)?;
        let locked = Locked::open(&path, File::options().create(true).truncate(false))?;
        let is_new = format::is_unstarted(&locked.0)?;
        if is_new {
            write_at(&locked.0, 0, &format::new_header()).map_err(unwritable)?;
        }
        // Whoever created the file may have been killed before it did this.
        sync_folder_of(&path);
        Header::read(&locked.0)?;
        Ok(Self {
            path,
            is_new,
            known: HashSet::new(),
            bookmark: None,
        })
    }

    /// Whether [`open`](Self::open) created the file. Everyone can then prove again, so tell
    /// whoever may have mistyped its name.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// Says of each nullifier whether this is its first use, after recording it if so. After an
    /// error nothing is recorded.
    ///
    /// The first call reads the whole file and keeps it in memory, at up to 115 bytes a nullifier.
    /// Later ones read only what has been added. A handle never forgets what it has read.
    pub fn spend(&mut self, nullifiers: &[Nullifier]) -> Result<Vec<bool>, Error> {
        self.spend_groups(&singly(nullifiers)).map(are_new)
    }

    /// As [`spend`](Self::spend), for a program that calls once. It reads the whole file, and keeps
    /// none of it.
    pub fn spend_once(self, nullifiers: &[Nullifier]) -> Result<Vec<bool>, Error> {
        self.spend_groups_once(&singly(nullifiers)).map(are_new)
    }

    /// As [`spend`](Self::spend), with a group for each [`joint`](crate::joint) proof. A group is recorded
    /// whole, and gives `None`. Or it is not recorded at all, and gives a nullifier that was spent.
    pub fn spend_groups(
        &mut self,
        groups: &[&[Nullifier]],
    ) -> Result<Vec<Option<Nullifier>>, Error> {
        let locked = Locked::open(&self.path, &mut File::options())?;
        let end = format::scan(&locked.0, self.bookmark.as_ref(), |spent| {
            self.known.insert(spent);
        })?;
        self.bookmark = Some(end.bookmark.clone());
        let mut unspent = HashSet::from_iter(groups.concat());
        unspent.retain(|nullifier| !self.known.contains(nullifier));
        locked.record(&end, groups, unspent)
    }

    /// As [`spend_groups`](Self::spend_groups), for a program that calls once.
    pub fn spend_groups_once(
        self,
        groups: &[&[Nullifier]],
    ) -> Result<Vec<Option<Nullifier>>, Error> {
        let locked = Locked::open(&self.path, &mut File::options())?;
        let mut unspent = HashSet::from_iter(groups.concat());
        let end = format::scan(&locked.0, None, |spent| {
            unspent.remove(&spent);
        })?;
        locked.record(&end, groups, unspent)
    }
}

fn singly(nullifiers: &[Nullifier]) -> Vec<&[Nullifier]> {
    nullifiers.chunks(1).collect()
}

fn are_new(spent: Vec<Option<Nullifier>>) -> Vec<bool> {
    spent.iter().map(Option::is_none).collect()
}

impl fmt::Debug for SpentFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("SpentFile");
        fields.field("path", &self.path).finish_non_exhaustive()
    }
}

/// The file during one call's turn. On Windows no other handle can even read it meanwhile.
struct Locked(File);

impl Locked {
    fn open(path: &Path, options: &mut OpenOptions) -> io::Result<Self> {
        let file = options.read(true).write(true).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        file.lock()?;
        Ok(Self(file))
    }

    /// Appends each group that is all `unspent` when its turn comes. Of each other, it names one that is not.
    fn record(
        &self,
        end: &End,
        groups: &[&[Nullifier]],
        mut unspent: HashSet<Nullifier>,
    ) -> Result<Vec<Option<Nullifier>>, Error> {
        let (mut new, mut spent) = (Vec::new(), Vec::new());
        for group in groups {
            let first_spent = group.iter().find(|&one| !unspent.contains(one));
            if first_spent.is_none() {
                new.extend(group.iter().copied().filter(|one| unspent.remove(one)));
            }
            spent.push(first_spent.copied());
        }
        if new.is_empty() {
            return Ok(spent);
        }
        let lines = end.lines_for(&new)?;
        // The count follows the lines to disk, so that it never promises one that is not there.
        let appended = (self.0.set_len(end.offset))
            .and_then(|()| write_at(&self.0, end.offset, &lines))
            .and_then(|()| self.write_count(end, new.len()));
        if let Err(error) = appended {
            // If this fails too, the lines stay or the next call drops a torn one.
            let _ = (self.write_count(end, 0)).and_then(|()| self.0.set_len(end.offset));
            return Err(unwritable(error).into());
        }
        Ok(spent)
    }

    fn write_count(&self, end: &End, added: usize) -> io::Result<()> {
        match end.count_field(added) {
            Some((offset, digits)) => write_at(&self.0, offset, &digits),
            None => Ok(()),
        }
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // Windows may take its time over the locks of a file that was only closed.
        let _ = self.0.unlock();
    }
}

fn write_at(mut file: &File, offset: u64, text: &str) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(text.as_bytes())?;
    file.sync_data()
}

fn unwritable(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write it: {error}"))
}
