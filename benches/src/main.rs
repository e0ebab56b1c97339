//! `cargo compare SUITE`: builds the one package that holds the suite, and runs it.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

/// The name, the package and what it compares.
#[rustfmt::skip]
const SUITES: &[(&str, &str, &str)] = &[
    ("membership", "compare_halo2", "Curve Trees against a Poseidon Merkle path on four back ends"),
    ("keys", "compare_halo2", "secp256k1 and Ed25519 keys beside ctree's own; `membership` includes it"),
    ("joint", "compare_halo2", "Several members in one proof, a sum and a quota; `membership` includes it"),
    ("shapes", "compare_halo2", "Trees of the same capacity, wide or deep"),
    ("msm", "compare_halo2", "Tables 2 to 6 of the zkFFT paper, and one committed vector five ways"),
    ("tree", "compare_halo2", "Building and changing large trees, and cold starts of `ctree`"),
    ("poll", "compare_poll", "Counting 10,000 ballots, against their bare batch verification"),
    ("zkfft", "compare_halo2", "Table 1 of the zkFFT paper, and single proofs up to 2^18"),
    ("halo2", "compare_halo2", "Ordinary circuits on this Halo2, on Zcash's and on Zakura's"),
    ("curves", "compare_halo2", "Sums of 512 points on each curve, beside Pasta's"),
    ("additive-fft", "compare_additive_fft", "The additive FFT paper's figure and tables, and Plonky3"),
    ("fri", "compare_fri", "Tables 2 to 5 of the Air-FRI paper, with the time of each phase"),
    ("commitments", "compare_commitments", "FRI's commitments and openings, against Plonky3's BaseFold and WHIR"),
    ("aurora", "compare_fri", "Aurora on each FFT, from 2^9 to 2^16 constraints"),
    ("signature", "compare_fri", "The signature on Aurora and AES"),
    ("sumcheck", "compare_sumcheck", "The sum-check paper's tables, against Nova and arkworks"),
    ("spartan", "compare_spartan", "Whole proofs of SHA-256, against spartan2"),
    ("shout", "compare_spartan", "Table 12 of the sum-check paper, and whole lookup proofs"),
    ("ntru-prime", "compare_ntru_prime", "The NTRU Prime paper's tables, against PQClean and `sntrup`"),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let first = arguments.first().map(|word| word.to_string_lossy());
    let Some(name) = first.filter(|word| !matches!(&**word, "-h" | "--help")) else {
        print!("{}", usage());
        return ExitCode::SUCCESS;
    };
    let Some((_, package, _)) = SUITES.iter().find(|suite| suite.0 == name) else {
        eprint!("error: there is no suite {name:?}\n\n{}", usage());
        return ExitCode::from(2);
    };
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Plonky3 chooses its SIMD at compile time, and would otherwise run without.
    if matches!(&*name, "additive-fft" | "commitments") && env::var_os("RUSTFLAGS").is_none() {
        let (flags, folder) = match arguments.iter().any(|word| word == "--avx2") {
            true => ("-C target-cpu=native -C target-feature=-avx512f", "avx2"),
            false => ("-C target-cpu=native", "native"),
        };
        cargo.env("RUSTFLAGS", flags);
        cargo.env("CARGO_TARGET_DIR", workspace.join("target").join(folder));
    }
    let status = cargo
        .args(["run", "--release", "--package", package, "--manifest-path"])
        .arg(workspace.join("Cargo.toml"))
        .arg("--")
        .args(&arguments)
        .status();
    match status {
        Ok(status) => ExitCode::from(status.code().map_or(2, |code| code as u8)),
        Err(error) => {
            eprintln!("error: cannot run cargo: {error}");
            ExitCode::from(2)
        }
    }
}

fn usage() -> String {
    let line = |(name, _, about): &(&str, &str, &str)| format!("  {name:<14}{about}\n");
    format!(
        "Times this workspace beside its peers.\n\n\
         Usage: cargo compare SUITE [--check] [--out DIR] [--avx2] [--help]\n\nSuites:\n{}",
        SUITES.iter().map(line).collect::<String>()
    )
}
