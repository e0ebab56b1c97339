//! The command line of `ctree tree`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{ListFlags, parse_capacity};

#[derive(Subcommand)]
pub(crate) enum TreeCommand {
    /// Build a tree from a list of public keys, and print its root
    #[command(after_help = "Example:\n  ctree tree create group.tree --members members.csv")]
    Create(Create),
    /// Enrol more members, and print the new root
    #[command(
        after_help = "Example:\n  ctree key public carol.key | ctree tree add group.tree --members -"
    )]
    Add(Change),
    /// Remove members, and print the new root
    #[command(after_help = "Example:\n  ctree tree remove group.tree --members leavers.txt")]
    Remove(Change),
    /// Verify a whole tree, and print its root. Do this before proving with a tree that someone sent
    #[command(after_help = "Example:\n  ctree tree check group.tree --root group.root")]
    Check(Check),
    /// Print a tree's root, size and shape
    #[command(after_help = "Example:\n  ctree tree info group.tree --json")]
    Info {
        /// The tree's file
        tree: PathBuf,
    },
    /// Write the part of a tree that one member needs. Asking a server for it says who you are
    #[command(
        after_help = "Example:\n  ctree tree path group.tree --member \"$(ctree key public my.key)\" --out my.path"
    )]
    Path(ExtractPath),
    /// Print a tree's root, which is all that a verifier needs
    #[command(after_help = "Example:\n  ctree tree root group.tree > group.root")]
    Root {
        /// The tree's file
        tree: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Create {
    /// The file for the tree
    pub(crate) tree: PathBuf,
    /// Public keys: one a line, a CSV or a JSON array; - for standard input. Without it, none
    #[arg(long, value_name = "FILE")]
    pub(crate) members: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) list: ListFlags,
    /// The most members that the tree must hold, as 5000 or 2^20
    #[arg(long, value_name = "N", default_value = "2^32", value_parser = parse_capacity)]
    #[arg(conflicts_with_all = ["arity", "depth"])]
    pub(crate) capacity: u128,
    /// The children of each node, from 2 to 65536
    #[arg(long, value_name = "A", requires = "depth")]
    pub(crate) arity: Option<usize>,
    /// The levels above the members, from 1 to 64
    #[arg(long, value_name = "D", requires = "arity")]
    pub(crate) depth: Option<usize>,
    /// Start empty, for members who get this many attributes from `ctree attributes issue`
    #[arg(
        long,
        value_name = "COUNT",
        default_value_t = 0,
        conflicts_with = "members"
    )]
    #[arg(hide_default_value = true)]
    pub(crate) attributes: usize,
    /// Replace TREE if it exists
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct Change {
    /// The tree's file
    pub(crate) tree: PathBuf,
    /// Public keys: one a line, a CSV or a JSON array; - for standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) members: PathBuf,
    #[command(flatten)]
    pub(crate) list: ListFlags,
}

#[derive(Args)]
pub(crate) struct Check {
    /// The tree's file
    pub(crate) tree: PathBuf,
    /// The root that the tree must have, as a word or a file that holds it
    #[arg(long)]
    pub(crate) root: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ExtractPath {
    /// The tree's file
    pub(crate) tree: PathBuf,
    /// The member's public key, as a list would have it
    #[arg(long, value_name = "PUBLIC_KEY")]
    pub(crate) member: String,
    /// The file for the path
    #[arg(long, value_name = "PATH")]
    pub(crate) out: PathBuf,
    /// Replace PATH if it exists
    #[arg(long)]
    pub(crate) force: bool,
}
