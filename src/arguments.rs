//! The command line.

mod attributes;
pub(crate) mod poll;
mod terms;
mod tree;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;
use ctree_readers::{MemberList, find_secret};
use curve_trees::{Error, KeyKind, System};

use crate::report::{Failure, shown, use_json};
pub(crate) use attributes::{Ask, AttributesCommand, Issue};
pub(crate) use poll::PollCommand;
use terms::TermsOptions;
pub(crate) use terms::parse_u64;
pub(crate) use tree::{Change, Check, Create, ExtractPath, TreeCommand};

const AFTER_HELP: &str = "\
With SSH, Nostr or Bitcoin keys:
  ctree prove --members team.keys --key ~/.ssh/id_ed25519 --message hello --armor --out hello.sig
  ctree verify --members team.keys --message hello hello.sig

With new keys and a tree:
  ctree keygen --out alice.key
  ctree keygen --out bob.key
  ctree key public alice.key >> members.txt
  ctree key public bob.key >> members.txt
  ctree tree create group.tree --members members.txt
  ctree prove --tree group.tree --key bob.key --message hello --out hello.proof
  ctree verify --root \"$(ctree tree root group.tree)\" --message hello hello.proof

Exit status: 0 success, 1 an invalid or spent proof or a false claim, 2 bad usage or input.";

/// Prove that you are on a list of keys, without saying which is yours.
#[derive(Parser)]
#[command(name = "ctree", version, after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print the result, or the error, as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Arguments {
    /// Exits after help, and on bad usage unless that is to be reported as JSON.
    pub(crate) fn read() -> Result<Self, Failure> {
        Self::try_parse().map_err(|error| {
            // The error quotes its argument, so it is made again from ones that are safe to show.
            let safe = std::env::args_os().map(|argument| shown(argument.as_ref()));
            let error = match Self::try_parse_from(safe) {
                Err(safe_error) => safe_error,
                // An OpenSSH key starts with dashes, and so was taken for a flag.
                Ok(_) if std::env::args_os().any(has_secret) => {
                    let cause = "a secret key was given as an argument; give its file's name\n";
                    clap::Error::raw(ErrorKind::InvalidValue, cause)
                }
                Ok(_) => error,
            };
            if !error.use_stderr() || !std::env::args_os().any(|argument| argument == "--json") {
                error.exit();
            }
            use_json(true);
            Failure::input(error.to_string().trim_end())
        })
    }
}

fn has_secret(argument: OsString) -> bool {
    find_secret(&argument.to_string_lossy()).is_some()
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Build a tree, prove and verify, and print times and sizes. Writes no file
    #[command(after_help = "Example:\n  ctree demo --members 100000")]
    Demo {
        /// How many members to enrol
        #[arg(long, value_name = "N", default_value_t = 10_000)]
        #[arg(value_parser = value_parser!(u64).range(1..=MemberList::MAX_LEN as u64))]
        members: u64,
    },
    /// Write a new secret key, and print its public key in hex
    #[command(after_help = "Example:\n  ctree keygen --out alice.key")]
    Keygen {
        /// The file for the secret key, which must not exist yet
        #[arg(long, value_name = "KEY")]
        out: PathBuf,
    },
    /// Look at a secret key's file
    #[command(subcommand)]
    #[command(after_help = "Example:\n  ctree key public alice.key")]
    Key(KeyCommand),
    /// Make, change and inspect trees of members
    #[command(subcommand)]
    #[command(
        after_help = "Example:\n  ctree tree create group.tree --members members.txt\n  ctree tree add group.tree --members newcomers.txt\n  ctree tree root group.tree > group.root"
    )]
    Tree(TreeCommand),
    /// Ask for attributes, issue them and show them
    #[command(subcommand)]
    #[command(
        after_help = "Example:\n  ctree tree create town.tree --attributes 1\n  ctree attributes request --key ann.key --challenge \"town hall: Ann\" --out ann.request\n  ctree attributes issue town.tree ann.request --challenge \"town hall: Ann\" --value 1990 --out ann.grant"
    )]
    Attributes(AttributesCommand),
    /// Prove that some keys belong to members of a list or a tree
    #[command(
        after_help = "Examples:\n  ctree prove --members team.keys --key ~/.ssh/id_ed25519 --message-file report.pdf --armor --out report.sig\n  ctree prove --path my.path --key my.key --scope poll-7 --message yes --out vote.proof\n  ctree prove --tree coins.tree --key a.key --key b.key --at-least 500 --out reserves.proof\n  ctree prove --tree group.tree --key my.key --scope \"api, 14:00\" --uses 5 --use 3 --out call.proof"
    )]
    Prove(Prove),
    /// Check proofs in batches, and print a line for each
    #[command(
        after_help = "Examples:\n  ctree verify --members team.keys --message-file report.pdf report.sig\n  ctree verify --tree group.tree --scope poll-7 --spent poll-7.spent --message yes *.proof"
    )]
    Verify(Verify),
    /// Run an anonymous poll that anyone can count again
    #[command(subcommand)]
    #[command(
        after_help = "Example:\n  ctree poll create club.poll --members club.keys --question \"Where do we meet?\" --answer Park --answer Library\n  ctree poll vote club.poll --key ~/.ssh/id_ed25519 --answer Park --out my.ballot\n  ctree poll tally club.poll *.ballot"
    )]
    Poll(PollCommand),
    /// Print a script that makes a shell complete these commands and their flags
    #[command(
        after_help = "Examples:\n  ctree completions bash > ~/.local/share/bash-completion/completions/ctree\n  ctree completions fish > ~/.config/fish/completions/ctree.fish"
    )]
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
    /// Write a man page for each command
    #[command(after_help = "Example:\n  ctree man --out ~/.local/share/man/man1")]
    Man {
        /// The folder for the pages, which is made if it is missing
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Replace the pages if they exist
        #[arg(long)]
        force: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum KeyCommand {
    /// Print the public key as a list has it: ctpub1…, ssh-ed25519 …, npub1… or a Taproot address
    #[command(after_help = "Example:\n  ctree key public alice.key >> members.txt")]
    Public {
        /// The secret key's file
        key: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct ListFlags {
    /// The kind of the members' keys. Their form tells it, unless they are bare hex or mixed
    #[arg(long, value_enum, value_name = "KIND")]
    pub(crate) keys: Option<Keys>,
    /// Leave out the list's keys of other kinds, such as RSA, and say how many remain
    #[arg(long, requires = "members")]
    pub(crate) skip_others: bool,
    /// The name of the list's column that has each member's public weight
    #[arg(long, value_name = "COLUMN")]
    pub(crate) weights: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Keys {
    /// From `ctree keygen`
    Ctree,
    /// Nostr's and Bitcoin's
    Secp256k1,
    /// SSH's
    Ed25519,
}

impl From<Keys> for KeyKind {
    fn from(keys: Keys) -> Self {
        match keys {
            Keys::Ctree => Self::Ctree,
            Keys::Secp256k1 => Self::Secp256k1,
            Keys::Ed25519 => Self::Ed25519,
        }
    }
}

#[derive(Args)]
pub(crate) struct StatementOptions {
    /// Text that a proof is valid for. Without a message, it is empty
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub(crate) message: Option<String>,
    /// A file of any size whose exact bytes are the message; - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "message")]
    pub(crate) message_file: Option<PathBuf>,
    /// The application and the occasion. A key has one nullifier in each scope
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    pub(crate) scope: Option<String>,
}

#[derive(Args)]
#[command(mut_arg("keys", |keys| keys.conflicts_with_all(["tree", "path"])))]
#[command(mut_arg("skip_others", |skip| skip.conflicts_with_all(["tree", "path"])))]
#[command(mut_arg("weights", |weights| weights.conflicts_with_all(["tree", "path"])))]
#[command(mut_arg("uses", |uses| uses.requires("use_number")))]
pub(crate) struct Prove {
    #[command(flatten)]
    pub(crate) source: PathSource,
    #[command(flatten)]
    pub(crate) list: ListFlags,
    /// The secret key's file: from `ctree keygen` or `ssh-keygen`, or with an nsec, ncryptsec or WIF. Up to 256
    #[arg(long, required = true)]
    pub(crate) key: Vec<PathBuf>,
    /// The key's grant, if the tree has attributes. Give one for each key, in their order
    #[arg(long, value_name = "GRANT", conflicts_with = "members")]
    pub(crate) attributes: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) statement: StatementOptions,
    #[command(flatten)]
    pub(crate) terms: TermsOptions,
    /// Which use this is, from 1 to the quota. The proof hides it
    #[arg(long = "use", value_name = "NUMBER", requires = "uses")]
    #[arg(value_parser = parse_u64, allow_hyphen_values = true)]
    pub(crate) use_number: Option<u64>,
    /// The file for the proof
    #[arg(long, value_name = "PROOF")]
    pub(crate) out: PathBuf,
    /// Write the proof as text that survives mail and chat
    #[arg(long)]
    pub(crate) armor: bool,
    /// Replace PROOF if it exists
    #[arg(long)]
    pub(crate) force: bool,
    /// The proof system. `verify` takes either, and a key has the same nullifier in both
    #[arg(long, value_enum, default_value_t)]
    pub(crate) system: ProofSystem,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum ProofSystem {
    /// The smaller and faster proofs
    #[default]
    Sumcheck,
    /// The zkFFT paper's construction, for ctree's own keys
    Zkfft,
}

impl ProofSystem {
    pub(crate) fn check_serves(self, kind: KeyKind) -> Result<(), Failure> {
        match self {
            Self::Zkfft if kind != KeyKind::Ctree => Err(Error::NoZkFft(kind).into()),
            _ => Ok(()),
        }
    }
}

impl From<ProofSystem> for System {
    fn from(system: ProofSystem) -> Self {
        match system {
            ProofSystem::Sumcheck => Self::SumCheck,
            ProofSystem::Zkfft => Self::ZkFft,
        }
    }
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct PathSource {
    /// The tree's file
    #[arg(long)]
    pub(crate) tree: Option<PathBuf>,
    /// A file from `ctree tree path`, in place of the tree. Repeat it for several members
    #[arg(long)]
    pub(crate) path: Vec<PathBuf>,
    /// A list of public keys, in place of the tree. Their order and repeats make no difference
    #[arg(long, value_name = "FILE")]
    pub(crate) members: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("keys", |keys| keys.conflicts_with_all(["root", "tree"])))]
#[command(mut_arg("skip_others", |skip| skip.conflicts_with_all(["root", "tree"])))]
#[command(mut_arg("weights", |weights| weights.conflicts_with_all(["root", "tree"])))]
pub(crate) struct Verify {
    #[command(flatten)]
    pub(crate) trust: Trust,
    #[command(flatten)]
    pub(crate) list: ListFlags,
    /// How long a replaced root of TREE is still accepted: 0, 90s, 15m, 2h or 7d
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_window, conflicts_with_all = ["root", "members"])]
    pub(crate) window: Duration,
    #[command(flatten)]
    pub(crate) statement: StatementOptions,
    #[command(flatten)]
    pub(crate) terms: TermsOptions,
    /// Record each valid proof's nullifiers here, and refuse a proof with one that is already here
    #[arg(long, value_name = "FILE", requires = "scope")]
    pub(crate) spent: Option<PathBuf>,
    /// Accept only this system's proofs
    #[arg(long, value_enum)]
    pub(crate) system: Option<ProofSystem>,
    /// The proofs' files, as bytes or as text
    #[arg(required = true, value_name = "PROOF")]
    pub(crate) proofs: Vec<PathBuf>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Trust {
    /// The word that `ctree tree root` prints, or a file that holds it
    #[arg(long)]
    pub(crate) root: Option<PathBuf>,
    /// A tree's file, for its root and those that it replaced within the window
    #[arg(long)]
    pub(crate) tree: Option<PathBuf>,
    /// A list of public keys, for proofs that `ctree prove --members` made with the same set
    #[arg(long, value_name = "FILE")]
    pub(crate) members: Option<PathBuf>,
}

fn parse_window(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("", 1)];
    let seconds = |(unit, factor): (&str, u64)| {
        text.strip_suffix(unit)?
            .parse::<u64>()
            .ok()?
            .checked_mul(factor)
    };
    let seconds = units.into_iter().find_map(seconds);
    seconds
        .map(Duration::from_secs)
        .ok_or("write a whole number and a unit, as 0, 90s, 15m, 2h or 7d")
}

fn parse_capacity(text: &str) -> Result<u128, &'static str> {
    let (base, exponent) = text.split_once('^').unwrap_or((text, "1"));
    match (base.parse::<u128>(), exponent.parse()) {
        (Ok(base), Ok(exponent)) => base.checked_pow(exponent).ok_or("the limit is 2^64"),
        _ => Err("write a whole number, as 5000 or 2^20"),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// The calls of `ctree` in a help text's indented lines, without their pipes and redirections.
    fn calls_in(help: &str) -> Vec<Vec<String>> {
        let examples = help.lines().filter(|line| line.starts_with("  "));
        let words = examples.map(|line| shlex::split(line).expect("its quotes are closed"));
        let calls = words.flat_map(|words| {
            let calls = words.split(|word| matches!(&**word, "|" | ">" | ">>"));
            calls.map(<[_]>::to_vec).collect::<Vec<_>>()
        });
        calls.filter(|call| call[0] == "ctree").collect()
    }

    fn check_examples(command: &clap::Command, parents: &[String]) {
        let name = [parents, &[command.get_name().to_owned()]].concat();
        let help = command.get_after_help().map(ToString::to_string);
        let calls = calls_in(&help.unwrap_or_default());
        let has_example = calls.iter().any(|call| call.starts_with(&name));
        assert!(has_example, "{name:?} has no example");
        for call in calls {
            if let Err(error) = Arguments::try_parse_from(&call) {
                panic!("{call:?}: {error}");
            }
        }
        for subcommand in command.get_subcommands() {
            check_examples(subcommand, &name);
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&Arguments::command(), &[]);
    }
}
