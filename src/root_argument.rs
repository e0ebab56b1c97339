//! What `--root` is given: the word, or a file that holds it.

use std::path::Path;

use curve_trees::{Error, KeyCurve, KeyKind, Kind, Root, with_key_curve};

use crate::files::read_short;
use crate::report::Failure;

/// A valid root, of any kind of key.
pub(crate) struct RootArgument {
    pub(crate) kind: KeyKind,
    pub(crate) word: String,
}

impl RootArgument {
    /// A valid word is never taken for a file's name, so no file can stand in for it.
    pub(crate) fn read(argument: &Path) -> Result<Self, Failure> {
        match Self::parse(argument.to_string_lossy().as_bytes()) {
            Ok(root) => Ok(root),
            Err(Error::Malformed { .. }) if argument.exists() => Self::read_file(argument),
            Err(error) => Err(Failure::input(format!(
                "--root: {error}; give the word that `ctree tree root` prints, or a file that holds it"
            ))),
        }
    }

    fn read_file(file: &Path) -> Result<Self, Failure> {
        let bytes = read_short(file).map_err(|error| Failure::in_file(file, error))?;
        Self::parse(&bytes).map_err(|error| {
            Failure::in_file(file, ctree_readers::blame(&bytes, Kind::Root, error))
        })
    }

    fn parse(text: &[u8]) -> Result<Self, Error> {
        let kind = KeyKind::of_file(text).unwrap_or_default();
        let word = with_key_curve!(kind, C => Root::<C>::from_file_bytes(text)?.to_string());
        Ok(Self { kind, word })
    }

    pub(crate) fn root<C: KeyCurve>(&self) -> Result<Root<C>, Error> {
        self.word.parse()
    }
}
