//! The suites for Halo2, zkFFT, Curve Trees and the curves under them.

mod back_ends;
mod circuits;
mod curves;
mod growth;
mod halo2;
mod joint;
mod key_kinds;
mod lineup;
mod member;
mod membership;
mod msm;
mod shapes;
mod sumcheck;
mod tree;
mod zakura;
mod zkfft;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use halo2_worker::{Stock, Workload};
use harness::Report;

use back_ends::BackEnd;
use zakura::Zakura;

/// The peers, and the arithmetic under them.
const PEERS: [&str; 9] = [
    "halo2_gadgets",
    "halo2_proofs",
    "orchard",
    "pasta_curves",
    "zakura-halo2-gadgets",
    "zakura-halo2-proofs",
    "zakura-orchard",
    "zakura-pasta-curves",
    "zakura-sensei",
];

#[derive(Subcommand)]
enum Suite {
    /// Curve Trees against a Poseidon Merkle path on four back ends, among 2^20, 2^32 and 2^40, and then `keys` and `joint`
    Membership {
        /// Only among 2^32, and without `keys` and `joint`
        #[arg(long)]
        quick: bool,
        #[command(flatten)]
        zakura: Zakura,
    },
    /// secp256k1 and Ed25519 keys beside ctree's own
    Keys,
    /// Several members in one proof, a sum and a quota
    Joint,
    /// Trees of the same capacity, wide or deep
    Shapes,
    /// Tables 2 to 6 of the zkFFT paper, and one committed vector five ways
    Msm {
        /// Run every row of the paper, and longer vectors
        #[arg(long)]
        full: bool,
        /// Run only arity 256 at depth 4
        #[arg(long, conflicts_with = "full")]
        quick: bool,
    },
    /// Building and changing large trees, and cold starts of `ctree`
    Tree,
    /// Table 1 of the zkFFT paper, and single proofs up to 2^18
    Zkfft,
    /// Sums of 512 points on each curve, beside Pasta's
    Curves,
    /// Ordinary circuits on our two back ends, on Zcash's and on Zakura's
    Halo2(halo2::Suite),
    #[command(hide = true)]
    Halo2Worker {
        back_end: BackEnd,
        workload: Workload,
        #[command(flatten)]
        stock: Stock,
    },
    #[command(hide = true)]
    GrowthWorker { k: u32 },
}

fn main() -> Result<ExitCode> {
    let (suite, options) = harness::arguments();
    if options.avx2 {
        prime_lanes::limit_to(prime_lanes::Backend::Avx2);
    }
    let run = |name, suite: &dyn Fn(&mut Report) -> Result<()>| options.run(name, &PEERS, suite);
    let keys = |report: &mut Report| {
        key_kinds::warm_proofs(report)?;
        // `ctree` has no cap on its vectors.
        match options.avx2 {
            true => Ok(()),
            false => key_kinds::whole_runs(report),
        }
    };
    match suite {
        Suite::Membership { quick, zakura } => run("membership", &|report| {
            if quick {
                return membership::run(report, &zakura, &[32]);
            }
            membership::run(report, &zakura, &[20, 32, 40])?;
            keys(report)?;
            joint::run(report)
        }),
        Suite::Keys => run("keys", &keys),
        Suite::Joint => run("joint", &joint::run),
        Suite::Shapes => run("shapes", &shapes::run),
        Suite::Msm { quick: true, .. } => run("msm", &msm::run_headline),
        Suite::Msm { full, .. } => run("msm", &|report| msm::run(report, full)),
        Suite::Tree => {
            options.refuse_avx2("it runs `ctree`, which has no such cap")?;
            run("tree", &tree::run)
        }
        Suite::Curves => run("curves", &curves::run),
        Suite::Zkfft => run("zkfft", &zkfft::run),
        Suite::Halo2(suite) => run("halo2", &|report| suite.run(report, &options)),
        Suite::Halo2Worker {
            back_end,
            workload,
            stock,
        } => {
            back_end.serve(workload, stock)?;
            Ok(ExitCode::SUCCESS)
        }
        Suite::GrowthWorker { k } => growth::serve(k).map(|()| ExitCode::SUCCESS),
    }
}
