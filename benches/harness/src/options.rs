//! The command line that every suite has.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};

use crate::Report;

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
    /// Cap our kernels at AVX2, as on a processor without AVX-512
    #[arg(long, global = true)]
    pub avx2: bool,
}

impl Options {
    /// Adds the flags that one of our worker processes must heed too.
    pub fn pass_to(&self, worker: &mut Command) {
        worker.args(self.avx2.then_some("--avx2"));
    }

    /// For a suite that cannot cap its kernels, and must not report as if it had.
    pub fn refuse_avx2(&self, reason: &str) -> Result<()> {
        ensure!(!self.avx2, "--avx2 does not apply to this suite: {reason}");
        Ok(())
    }

    /// Runs a suite and reports on it. `peers` are the packages whose versions go in the JSON.
    pub fn run(
        &self,
        name: &'static str,
        peers: &[&'static str],
        suite: impl FnOnce(&mut Report) -> Result<()>,
    ) -> Result<ExitCode> {
        let results = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("results");
        let folder = self.out.as_ref().unwrap_or(&results);
        let mut report = Report::start(name, peers, folder, self.avx2)?;
        suite(&mut report)?;
        let all_met = report.finish()?;
        Ok(ExitCode::from(u8::from(self.check && !all_met)))
    }
}
