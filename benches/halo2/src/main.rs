//! The suites for Halo2, zkFFT and Curve Trees.

mod back_ends;
mod circuits;
mod halo2;
mod member;
mod membership;
mod msm;
mod tree;
mod zkfft;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use harness::Report;

/// The peers, and the arithmetic under them.
const PEERS: [&str; 8] = [
    "halo2_gadgets",
    "halo2_proofs",
    "orchard",
    "pasta_curves",
    "zakura-halo2-gadgets",
    "zakura-halo2-proofs",
    "zakura-orchard",
    "zakura-pasta-curves",
];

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
    let (suite, options) = harness::arguments();
    let run = |name, suite: &dyn Fn(&mut Report) -> Result<()>| options.run(name, &PEERS, suite);
    match suite {
        Suite::Membership => run("membership", &membership::run),
        Suite::Msm { full } => run("msm", &|report| msm::run(report, full)),
        Suite::Tree => run("tree", &tree::run),
        Suite::Zkfft => run("zkfft", &zkfft::run),
        Suite::Halo2 { circuits } => run("halo2", &|report| halo2::run(report, &circuits)),
        Suite::Halo2Worker {
            back_end,
            workload,
            shared_proofs,
        } => {
            halo2::worker::serve(back_end, workload, &shared_proofs)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
