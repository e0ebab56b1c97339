//! The command line of `ctree attributes`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::terms::{Conditions, parse_u64};

#[derive(Subcommand)]
pub(crate) enum AttributesCommand {
    /// Ask an issuer for a leaf with attributes, some of which it does not see
    #[command(
        after_help = "Example:\n  ctree attributes request --key ann.key --challenge \"town hall: Ann\" --hidden born.txt --where \"a1<2008\" --out ann.request"
    )]
    Request(Ask),
    /// Check a request, enrol its leaf, write the member's grant, and print the new root
    #[command(
        after_help = "Example:\n  ctree attributes issue town.tree ann.request --challenge \"town hall: Ann\" --where \"a1<2008\" --value 44 --out ann.grant"
    )]
    Issue(Issue),
    /// Print all of a grant's attributes, and the name of its leaf
    #[command(after_help = "Example:\n  ctree attributes show ann.grant --key ann.key")]
    Show {
        /// The file from `ctree attributes issue`
        grant: PathBuf,
        /// The secret key's file
        #[arg(long)]
        key: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Ask {
    /// The secret key's file
    #[arg(long)]
    pub(crate) key: PathBuf,
    /// The issuer's text, which should name the issuer and you
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) challenge: String,
    /// The attributes to hide, from a1 on, as one whole number on each line; - for standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) hidden: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) conditions: Conditions,
    /// The file for the request
    #[arg(long, value_name = "REQUEST")]
    pub(crate) out: PathBuf,
    /// Replace REQUEST if it exists
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct Issue {
    /// The tree's file, from `ctree tree create --attributes`
    pub(crate) tree: PathBuf,
    /// The file from `ctree attributes request`
    pub(crate) request: PathBuf,
    /// The text that you gave this applicant
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) challenge: String,
    #[command(flatten)]
    pub(crate) conditions: Conditions,
    /// An attribute that you certify. Repeat it for each that follows the hidden ones
    #[arg(long = "value", value_name = "N", value_parser = parse_u64, allow_hyphen_values = true)]
    pub(crate) values: Vec<u64>,
    /// The member's weight, if the tree has weights
    #[arg(long, value_name = "N", value_parser = parse_u64, allow_hyphen_values = true)]
    pub(crate) weight: Option<u64>,
    /// The file for the grant, which must not exist yet. Send it to the member in private
    #[arg(long, value_name = "GRANT")]
    pub(crate) out: PathBuf,
}
