//! FRI beside `p3-binary-pcs`: commit to one polynomial, open it at one point, and verify that.

mod ours;
mod plonky3;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use fri::binary_fields::{Gf128, Preon192};
use harness::{Column, Options, Report, Table};

/// Proven, with no grinding. Binius64 is fixed at this level, and GF(2^128) gives little more.
const SECURITY_BITS: usize = 96;

/// Milliseconds to commit, to open and to verify, and kB of commitment and proof.
type Figures = [f64; 4];

/// A scheme with its polynomial. Each call goes from that polynomial to a verdict.
type Trial = Box<dyn FnMut() -> Result<Figures>>;

/// Polynomial commitments over binary fields, beside Plonky3's. RAYON_NUM_THREADS sets the threads.
#[derive(Parser)]
#[command(bin_name = "cargo compare")]
struct Arguments {
    #[arg(value_parser = ["commitments"])]
    suite: String,
    #[command(flatten)]
    options: Options,
}

fn main() -> Result<ExitCode> {
    let Arguments { options, .. } = Arguments::parse();
    if options.avx2 {
        harness::cpuid::hide_avx512()?;
    }
    options.run("commitments", &["p3-binary-pcs"], |report| {
        compare(report, 16, 11)?;
        compare(report, 20, 5)
    })
}

fn compare(report: &mut Report, log_length: usize, rounds: usize) -> Result<()> {
    let mut trials = Vec::new();
    for blowup in [2, 4] {
        let mut add = |name: &str, trial| trials.push((format!("{name}, blowup {blowup}"), trial));
        add("ours, Gf128", ours::fri::<Gf128>(log_length, blowup)?);
        add("ours, Preon192", ours::fri::<Preon192>(log_length, blowup)?);
        for log_folding in [3, 4] {
            let by = 1 << log_folding;
            let basefold = plonky3::basefold(log_length, blowup, log_folding)?;
            add(&format!("BaseFold by {by}"), basefold);
        }
        for log_folding in [4, 5] {
            let by = 1 << log_folding;
            let whir = plonky3::whir(log_length, blowup, log_folding)?;
            add(&format!("WHIR by {by}"), whir);
        }
    }

    let mut samples = vec![Vec::new(); trials.len()];
    for _ in 0..rounds {
        for ((_, trial), samples) in trials.iter_mut().zip(&mut samples) {
            samples.push(trial()?);
        }
    }

    let columns = [
        Column::new("commit", "ms", 1),
        Column::new("open", "ms", 1),
        Column::new("verify", "ms", 2),
        Column::new("size", "kB", 0),
    ];
    let title = format!("2^{log_length} elements of 128 bits, at {SECURITY_BITS} proven bits");
    let mut table = Table::new(format!("length-{log_length}"), title, &columns);
    for ((name, _), mut samples) in trials.into_iter().zip(samples) {
        let medians: Figures = std::array::from_fn(|column| {
            samples.sort_by(|a, b| a[column].total_cmp(&b[column]));
            samples[rounds / 2][column]
        });
        table.push(name, &medians);
    }
    report.add(table);
    Ok(())
}

/// A job's result, and its milliseconds.
fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = job();
    (result, start.elapsed().as_secs_f64() * 1e3)
}
