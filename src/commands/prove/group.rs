//! The group that members prove in: a tree, a list or their paths.

use std::path::{Path as FilePath, PathBuf};

use curve_trees::storage::Storage;
use curve_trees::{Error, KeyCurve, KeyKind, Kind, Path, PublicKey, Shape, Tree, Vesta};

use crate::arguments::Prove;
use crate::files;
use crate::members::{self, MemberFile};
use crate::report::{Failure, shown};
use crate::tree_file::{self, Opened, TreeFile};

pub(super) struct Group<'a> {
    /// The first, if there are several paths.
    file: &'a FilePath,
    pub(super) source: Source<'a>,
}

pub(super) enum Source<'a> {
    Tree(Opened),
    /// At least one.
    Paths(Vec<(&'a FilePath, Vec<u8>)>),
    List(MemberFile),
}

/// A group, once its curve is known.
pub(super) enum OpenGroup<'a, C: KeyCurve> {
    Tree(&'a FilePath, TreeFile<C>),
    /// At least one, and all under one root.
    Paths(Vec<Path<C>>),
    Set(&'a FilePath, Tree<C>),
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
        let (file, source) = match (&given.tree, &given.members) {
            (Some(file), _) => (file, Source::Tree(tree_file::open(file)?)),
            (_, Some(file)) => (
                file,
                Source::List(members::read(
                    file,
                    &arguments.list,
                    arguments.list.options(),
                )?),
            ),
            _ => (&given.path[0], Source::Paths(read_paths(&given.path)?)),
        };
        Ok(Self { file, source })
    }

    /// `None` for a file that is no path.
    pub(super) fn kind(&self) -> Option<KeyKind> {
        match &self.source {
            Source::Tree(opened) => Some(opened.kind),
            Source::Paths(paths) => {
                KeyKind::of_file(&paths[0].1).filter(|_| Kind::of(&paths[0].1) == Some(Kind::Path))
            }
            Source::List(list) => Some(list.kind()),
        }
    }

    /// How a member stands to it, as in "a member of club.tree".
    pub(super) fn relation(&self) -> String {
        match &self.source {
            Source::Paths(paths) if paths.len() > 1 => "on any of the paths".into(),
            Source::Paths(_) => format!("on the path in {}", shown(self.file)),
            _ => format!("a member of {}", shown(self.file)),
        }
    }

    pub(super) fn open<C: KeyCurve>(self) -> Result<OpenGroup<'a, C>, Failure> {
        Ok(match self.source {
            Source::Tree(opened) => OpenGroup::Tree(self.file, opened.tree()?),
            Source::List(list) => OpenGroup::Set(self.file, list.tree_of_set()?),
            Source::Paths(files) => {
                let mut paths: Vec<Path<C>> = Vec::new();
                for (file, bytes) in files {
                    let path = Path::from_bytes(&bytes).map_err(|error| {
                        Failure::in_file(file, files::blame(file, Kind::Path, error))
                    })?;
                    if paths
                        .first()
                        .is_some_and(|first| first.root() != path.root())
                    {
                        let cause = format!("it leads to another root than {}", shown(self.file));
                        return Err(Failure::in_file(file, cause));
                    }
                    paths.push(path);
                }
                OpenGroup::Paths(paths)
            }
        })
    }
}

fn read_paths(files: &[PathBuf]) -> Result<Vec<(&FilePath, Vec<u8>)>, Failure> {
    let limit = Path::<Vesta>::MAX_LEN;
    let read = |file| Ok((file, files::read_stored(file, Kind::Path, limit)?));
    files.iter().map(PathBuf::as_path).map(read).collect()
}

impl<C: KeyCurve> OpenGroup<'_, C> {
    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Tree(_, tree) => tree.root().shape(),
            Self::Set(_, tree) => tree.root().shape(),
            Self::Paths(paths) => paths[0].root().shape(),
        }
    }

    /// The place of this leaf, if it has one.
    pub(super) fn place(&self, leaf: &PublicKey<C>) -> Result<Option<Place<C>>, Failure> {
        match self {
            Self::Tree(file, tree) => place_in(file, tree, leaf),
            Self::Set(file, tree) => place_in(file, tree, leaf),
            Self::Paths(paths) => {
                Ok(paths
                    .iter()
                    .find(|path| path.contains(leaf))
                    .map(|path| Place {
                        most_members: path.max_members(),
                        path: path.clone(),
                    }))
            }
        }
    }
}

fn place_in<C: KeyCurve>(
    file: &FilePath,
    tree: &Tree<C, impl Storage>,
    leaf: &PublicKey<C>,
) -> Result<Option<Place<C>>, Failure> {
    match tree.path(leaf) {
        Ok(path) => Ok(Some(Place {
            // The count is the keeper's word, and the path is not.
            most_members: path.max_members().min(tree.len().into()),
            path,
        })),
        Err(Error::NotAMember) => Ok(None),
        Err(other) => Err(Failure::in_file(file, other)),
    }
}
