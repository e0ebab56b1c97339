//! What a verifier trusts: a root, a tree or a list.

use std::path::Path;
use std::time::{Duration, SystemTime};

use curve_trees::{KeyCurve, KeyKind, Root};

use crate::arguments::Verify;
use crate::members::{self, MemberFile};
use crate::report::Failure;
use crate::root_argument::RootArgument;
use crate::tree_file::{self, Opened};

pub(super) enum Trusted<'a> {
    Root(RootArgument),
    Tree(&'a Path, Opened),
    List(MemberFile),
}

/// The roots that count, and what to say of a proof for another.
pub(super) struct Roots<C: KeyCurve> {
    /// The current one first.
    pub(super) all: Vec<Root<C>>,
    /// Without one, the verifier gives its own cause.
    pub(super) other_root: Option<&'static str>,
    pub(super) list: Option<MemberFile>,
}

impl<'a> Trusted<'a> {
    pub(super) fn read(arguments: &'a Verify) -> Result<Self, Failure> {
        let given = &arguments.trust;
        match (&given.root, &given.tree, &given.members) {
            (Some(root), ..) => RootArgument::read(root).map(Self::Root),
            (_, Some(file), _) => Ok(Self::Tree(file, tree_file::open(file)?)),
            (.., Some(file)) => {
                members::read(file, &arguments.list, arguments.list.options()).map(Self::List)
            }
            _ => unreachable!("the command line needs one"),
        }
    }

    pub(super) fn kind(&self) -> KeyKind {
        match self {
            Self::Root(root) => root.kind,
            Self::Tree(_, opened) => opened.kind,
            Self::List(list) => list.kind(),
        }
    }

    pub(super) fn roots<C: KeyCurve>(self, window: Duration) -> Result<Roots<C>, Failure> {
        Ok(match self {
            Self::Root(root) => Roots {
                all: vec![root.root()?],
                other_root: None,
                list: None,
            },
            Self::Tree(file, opened) => Roots {
                all: (opened.tree()?.recent_roots(SystemTime::now(), window))
                    .map_err(|error| Failure::in_file(file, error))?,
                other_root: Some(
                    "the proof is for another tree, or for a root that was replaced before the window",
                ),
                list: None,
            },
            Self::List(list) => Roots {
                all: vec![list.tree_of_set()?.root()],
                other_root: Some(
                    "the proof is for another set of members or weights, or was made with a tree and not with --members",
                ),
                list: Some(list),
            },
        })
    }
}
