//! The suites for FRI and Aurora.

mod aurora_suite;
mod fri_suite;
mod phases;
mod signature_suite;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
enum Suite {
    /// Tables 2 to 5 of the Air-FRI paper, with the time of each phase
    Fri {
        /// Add rows for the first NVIDIA card
        #[arg(long)]
        gpu: bool,
    },
    /// Table 2 of the additive FFT paper: Aurora on each FFT
    Aurora {
        /// Stop at 2^this constraints
        #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(9..=20))]
        up_to: u32,
    },
    /// The signature on Aurora and AES
    Signature,
    #[command(hide = true)]
    AuroraPeak {
        log_size: u32,
        #[arg(long)]
        papers: bool,
    },
}

fn main() -> Result<ExitCode> {
    let (suite, options) = harness::arguments();
    if options.avx2 {
        harness::cpuid::hide_avx512()?;
    }
    match suite {
        Suite::AuroraPeak { log_size, papers } => {
            aurora_suite::print_peak(log_size, papers).map(|()| ExitCode::SUCCESS)
        }
        Suite::Fri { gpu } => {
            let gpu = gpu.then(|| fri::Gpu::open(0)).transpose()?;
            options.run("fri", &["blake3", "keccak"], |report| {
                fri_suite::run(report, gpu.as_ref())
            })
        }
        Suite::Signature => options.run("signature", &["blake3"], signature_suite::run),
        Suite::Aurora { up_to } => options.run("aurora", &["blake3"], |report| {
            aurora_suite::run(report, up_to)
        }),
    }
}
