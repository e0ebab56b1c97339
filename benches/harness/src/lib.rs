//! What every suite shares: interleaved timing, tables, plots and targets.

pub mod memory;
mod report;
pub mod timing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

pub use report::{Column, Report, Table, Target};

/// Times this workspace beside its peers. RAYON_NUM_THREADS sets the threads, unless a table names them.
#[derive(Parser)]
#[command(bin_name = "cargo compare", disable_help_subcommand = true)]
#[command(subcommand_value_name = "SUITE", subcommand_help_heading = "Suites")]
struct Arguments<Suite: Subcommand> {
    #[command(subcommand)]
    suite: Suite,
    #[command(flatten)]
    options: Options,
}

/// Parses the command line of a package with these suites.
pub fn arguments<Suite: Subcommand>() -> (Suite, Options) {
    let Arguments { suite, options } = Arguments::parse();
    (suite, options)
}

/// The flags of every suite.
#[derive(clap::Args)]
pub struct Options {
    /// Exit 1 if a target is missed
    #[arg(long, global = true)]
    check: bool,
    /// Where to write the JSON and the plots [default: benches/results]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Options {
    /// Runs a suite and reports on it. `peers` are the packages whose versions go in the JSON.
    pub fn run(
        &self,
        name: &'static str,
        peers: &[&'static str],
        suite: impl FnOnce(&mut Report) -> Result<()>,
    ) -> Result<ExitCode> {
        let results = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("results");
        let mut report = Report::start(name, peers, self.out.as_ref().unwrap_or(&results))?;
        suite(&mut report)?;
        let all_met = report.finish()?;
        Ok(ExitCode::from(u8::from(self.check && !all_met)))
    }
}
