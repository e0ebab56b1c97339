//! `cargo compare SUITE`: times this workspace beside its peers, and checks the targets.

mod back_ends;
mod circuits;
mod halo2;
mod member;
mod membership;
mod memory;
mod msm;
mod report;
mod timing;
mod tree;
mod zkfft;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use report::Report;

/// Times this workspace beside its peers. RAYON_NUM_THREADS sets the threads of both.
#[derive(Parser)]
#[command(bin_name = "cargo compare", disable_help_subcommand = true)]
#[command(subcommand_value_name = "SUITE", subcommand_help_heading = "Suites")]
struct Arguments {
    #[command(subcommand)]
    suite: Option<Suite>,
    /// Exit 1 if a target is missed
    #[arg(long, global = true)]
    check: bool,
    /// Where to write the JSON and the plots [default: benches/results]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Suite {
    /// Curve Trees against a Poseidon Merkle path on three back ends, among 2^20, 2^32 and 2^40
    Membership,
    /// Tables 2 to 6 of the zkFFT paper, and one committed vector three ways
    Msm {
        /// Run every row of the paper, and longer vectors
        #[arg(long)]
        full: bool,
    },
    /// Building and changing large trees, and cold starts of `ctree`
    Tree,
    /// Table 1 of the zkFFT paper, and single proofs up to 2^18
    Zkfft,
    /// Ordinary circuits on this Halo2, on Zcash's and on Zakura's
    Halo2 {
        /// The circuits to run, if not all
        circuits: Vec<halo2::Workload>,
    },
    #[command(hide = true)]
    Halo2Worker {
        back_end: halo2::BackEnd,
        workload: halo2::Workload,
        shared_proofs: PathBuf,
    },
}

fn main() -> Result<ExitCode> {
    let Arguments { suite, check, out } = Arguments::parse();
    let out = out.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("results"));
    let run = |name, suite: &dyn Fn(&mut Report) -> Result<()>| {
        let mut report = Report::start(name, &out)?;
        suite(&mut report)?;
        let all_met = report.finish()?;
        Ok(ExitCode::from(u8::from(check && !all_met)))
    };
    match suite {
        Some(Suite::Membership) => run("membership", &membership::run),
        Some(Suite::Msm { full }) => run("msm", &|report| msm::run(report, full)),
        Some(Suite::Tree) => run("tree", &tree::run),
        Some(Suite::Zkfft) => run("zkfft", &zkfft::run),
        Some(Suite::Halo2 { circuits }) => run("halo2", &|report| halo2::run(report, &circuits)),
        Some(Suite::Halo2Worker {
            back_end,
            workload,
            shared_proofs,
        }) => {
            halo2::worker::serve(back_end, workload, &shared_proofs)?;
            Ok(ExitCode::SUCCESS)
        }
        None => {
            Arguments::command().print_help()?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
