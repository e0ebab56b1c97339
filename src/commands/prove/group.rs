//! The group that a member proves in: a tree, a path or a list.

use std::path::Path as FilePath;

use curve_trees::storage::Storage;
use curve_trees::{Error, KeyCurve, KeyKind, Kind, Path, PublicKey, Tree};

use crate::arguments::Prove;
use crate::files;
use crate::members::{self, MemberFile};
use crate::report::Failure;
use crate::tree_file::{self, Opened};

pub(super) struct Group<'a> {
    pub(super) file: &'a FilePath,
    pub(super) source: Source,
}

pub(super) enum Source {
    Tree(Opened),
    Path(Vec<u8>),
    List(MemberFile),
}

/// Where a member stands.
pub(super) struct Place<C: KeyCurve> {
    pub(super) path: Path<C>,
    /// The most members that the group can have.
    pub(super) most_members: u128,
}

impl<'a> Group<'a> {
    pub(super) fn read(arguments: &'a Prove) -> Result<Self, Failure> {
        let given = &arguments.source;
        let (file, source) = match (&given.tree, &given.path, &given.members) {
            (Some(file), ..) => (file, Source::Tree(tree_file::open(file)?)),
            (_, Some(file), _) => (file, Source::Path(files::read_path(file)?)),
            (.., Some(file)) => (
                file,
                Source::List(members::read(file, arguments.list.options())?),
            ),
            _ => unreachable!("the command line needs one"),
        };
        Ok(Self { file, source })
    }

    /// `None` for a file that is no path.
    pub(super) fn kind(&self) -> Option<KeyKind> {
        match &self.source {
            Source::Tree(opened) => Some(opened.kind),
            Source::Path(bytes) if Kind::of(bytes) == Some(Kind::Path) => KeyKind::of_file(bytes),
            Source::Path(_) => None,
            Source::List(list) => Some(list.kind()),
        }
    }

    /// How a member stands to its file, as in "a member of".
    pub(super) fn relation(&self) -> &'static str {
        match self.source {
            Source::Path(_) => "on the path in",
            _ => "a member of",
        }
    }

    /// The place of each of these keys, if it has one.
    pub(super) fn places<C: KeyCurve>(
        self,
        keys: &[PublicKey<C>],
    ) -> Result<Vec<Option<Place<C>>>, Failure> {
        let in_file = |error| Failure::in_file(self.file, error);
        match self.source {
            Source::Tree(opened) => places_in(&opened.tree()?, keys).map_err(in_file),
            Source::List(list) => places_in(&list.tree_of_set()?, keys).map_err(in_file),
            Source::Path(bytes) => {
                let path = Path::from_bytes(&bytes).map_err(|error| {
                    Failure::in_file(self.file, files::blame(self.file, Kind::Path, error))
                })?;
                let place = || Place {
                    most_members: path.max_members(),
                    path: path.clone(),
                };
                Ok(keys
                    .iter()
                    .map(|key| path.contains(key).then(place))
                    .collect())
            }
        }
    }
}

fn places_in<C: KeyCurve>(
    tree: &Tree<C, impl Storage>,
    keys: &[PublicKey<C>],
) -> Result<Vec<Option<Place<C>>>, Error> {
    let place = |key| match tree.path(key) {
        Ok(path) => Ok(Some(Place {
            // The count is the keeper's word, and the path is not.
            most_members: path.max_members().min(tree.len().into()),
            path,
        })),
        Err(Error::NotAMember) => Ok(None),
        Err(other) => Err(other),
    };
    keys.iter().map(place).collect()
}
