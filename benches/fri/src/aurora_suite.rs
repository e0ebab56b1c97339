//! Table 2 of "Accelerating Post-quantum Secure zkSNARKs by Optimizing Additive FFT".

use std::process::Command;

use anyhow::Result;
use aurora::binary_fields::{BinaryField, Gf256, Kernels, Preon256};
use aurora::{Assignment, Aurora, Builder, Fft, Proof, R1cs, Settings};
use harness::memory::peak_megabytes;
use harness::timing::{medians, medians_by_index};
use harness::{Column, Report, Table, Target};

const FFTS: [Fft; 3] = [Fft::GaoMateer, Fft::Cantor, Fft::Lch];

/// The shape of libiop's example: 31 public inputs, as many variables as constraints, and one
/// entry in each row of each matrix.
fn instance<F: BinaryField>(log_size: u32) -> Result<(R1cs<F>, Assignment<F>)> {
    let (mut builder, count) = (Builder::new(), (1 << log_size) - 1);
    let values: Vec<F> = (0..count).map(|_| F::random(&mut rand::rng())).collect();
    let variable = |(i, &value)| {
        if i < 31 {
            builder.public(value)
        } else {
            builder.private(value)
        }
    };
    let variables: Vec<_> = values.iter().enumerate().map(variable).collect();
    let mut inverses = values.clone();
    let inverted = Kernels::best().invert(&mut inverses);
    anyhow::ensure!(inverted.is_ok(), "a random value was zero");
    for row in 0..=count {
        let [a, b, c] = [row, row + 7, 2 * row + 1].map(|column| column % count);
        builder.enforce(
            variables[a],
            variables[b],
            variables[c] * (values[a] * values[b] * inverses[c]),
        );
    }
    Ok(builder.finish()?)
}

pub(crate) fn run(report: &mut Report, up_to: u32) -> Result<()> {
    let time = |name| Column::new(name, "ms", 1);
    let sizes = || {
        [
            Column::new("size", "bytes", 0),
            Column::new("log2 domain", "", 0),
            Column::new("queries", "", 0),
            Column::new("peak", "MB", 0),
        ]
    };
    let columns: Vec<_> = ["set up", "prove", "verify"]
        .map(time)
        .into_iter()
        .chain(sizes())
        .collect();
    let mut defaults = Table::new("defaults", "The default settings, over Preon256", &columns)
        .with_bars(&["prove", "verify", "size"]);
    let names = [
        "prove, Gao-Mateer",
        "prove, Cantor",
        "prove, LCH",
        "verify, Gao-Mateer",
        "verify, Cantor",
        "verify, LCH",
    ];
    let columns: Vec<_> = names.map(time).into_iter().chain(sizes()).collect();
    let mut papers = Table::new(
        "table-2",
        "Table 2: GF(2^256), rate 1/32, folding by 2",
        &columns,
    )
    .with_bars(&names[..3]);

    for log_size in 9..=up_to {
        let row = default_row(log_size)?;
        report.expect([Target::at_most(
            250e3,
            format!("2^{log_size}, defaults: bytes"),
            row[3],
        )]);
        defaults.push(format!("2^{log_size}"), &row);
    }
    report.add(defaults);
    for log_size in 9..=up_to {
        let row = paper_row(log_size)?;
        if log_size == 16 {
            report.expect([Target::at_most(8000.0, "2^16: peak MB", row[row.len() - 1])]);
        }
        papers.push(format!("2^{log_size}"), &row);
    }
    report.add(papers);
    Ok(())
}

fn default_row(log_size: u32) -> Result<Vec<f64>> {
    let (r1cs, assignment) = instance::<Preon256>(log_size)?;
    let aurora = Aurora::new(r1cs.clone())?;
    let prove = || anyhow::Ok(aurora.prove(&assignment, b"", &mut rand::rng())?.to_bytes());
    let proof = prove()?;
    let times = medians(
        rounds(log_size),
        [
            &mut || Ok(Aurora::new(r1cs.clone()).map(drop)?),
            &mut || prove().map(drop),
            &mut || verify(&aurora, &assignment, &proof),
        ],
    )?;
    Ok([
        &times[..],
        &sizes(&aurora, &proof),
        &[peak(log_size, false)?],
    ]
    .concat())
}

fn paper_row(log_size: u32) -> Result<Vec<f64>> {
    let (r1cs, assignment) = instance::<Gf256>(log_size)?;
    let systems = FFTS.map(|fft| Aurora::with_settings(r1cs.clone(), &papers_settings().fft(fft)));
    let systems = systems.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut proofs = FFTS.map(|_| Vec::new());
    let proving: [f64; 3] = medians_by_index(rounds(log_size), |i| {
        proofs[i] = systems[i]
            .prove(&assignment, b"", &mut rand::rng())?
            .to_bytes();
        Ok(())
    })?;
    let verifying: [f64; 3] =
        medians_by_index(11, |i| verify(&systems[i], &assignment, &proofs[i]))?;
    Ok([
        &proving[..],
        &verifying,
        &sizes(&systems[2], &proofs[2]),
        &[peak(log_size, true)?],
    ]
    .concat())
}

fn verify<F: BinaryField>(
    aurora: &Aurora<F>,
    assignment: &Assignment<F>,
    bytes: &[u8],
) -> Result<()> {
    Ok(aurora.verify(&assignment.public, b"", &Proof::from_bytes(bytes)?)?)
}

fn rounds(log_size: u32) -> usize {
    if log_size > 13 { 3 } else { 11 }
}

fn sizes<F: BinaryField>(aurora: &Aurora<F>, proof: &[u8]) -> [f64; 3] {
    let parameters = aurora.parameters();
    [
        proof.len(),
        parameters.domain().log_size(),
        parameters.queries(),
    ]
    .map(|size| size as f64)
}

fn papers_settings() -> Settings {
    Settings::default().blowup(32).folding(2, 2)
}

/// In a process of its own, because a peak only ever rises.
fn peak(log_size: u32, papers: bool) -> Result<f64> {
    let mut worker = Command::new(std::env::current_exe()?);
    worker
        .args(["aurora-peak", &log_size.to_string()])
        .args(papers.then_some("--papers"));
    Ok(String::from_utf8(worker.output()?.stdout)?.trim().parse()?)
}

pub(crate) fn print_peak(log_size: u32, papers: bool) -> Result<()> {
    fn once<F: BinaryField>(log_size: u32, settings: &Settings) -> Result<()> {
        let (r1cs, assignment) = instance::<F>(log_size)?;
        let aurora = Aurora::with_settings(r1cs, settings)?;
        verify(
            &aurora,
            &assignment,
            &aurora.prove(&assignment, b"", &mut rand::rng())?.to_bytes(),
        )
    }
    match papers {
        true => once::<Gf256>(log_size, &papers_settings())?,
        false => once::<Preon256>(log_size, &Settings::default())?,
    }
    println!("{}", peak_megabytes().unwrap_or(f64::NAN));
    Ok(())
}
