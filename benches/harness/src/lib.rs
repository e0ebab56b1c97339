//! What every suite shares: interleaved timing, tables, plots and targets.

pub mod memory;
mod report;
pub mod timing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

pub use report::{Column, Report, Table, Target};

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
