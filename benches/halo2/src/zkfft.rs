//! Table 1 of the zkFFT paper, and then single proofs up to 2^18. Each prover ends with bytes, and
//! each verifier starts from those bytes.

mod workload;

use anyhow::Result;

use harness::memory::peak_megabytes;
use harness::timing::{medians, medians_by_index};
use harness::{Column, Report, Table, Target};
use workload::Workload;

/// How many pairs are aggregated, and how many proofs are batched.
const MANY: usize = 100;

/// The paper's sizes in kB of 1,024 bytes, of a single and of an aggregated proof, from n = 2^6.
const PAPER_SIZES: [(f64, f64); 6] = [
    (0.46875, 3.59375),
    (0.53125, 3.65625),
    (0.59375, 3.71875),
    (0.65625, 3.78125),
    (0.71875, 3.84375),
    (0.78125, 3.90625),
];

/// The first four are all that the longer vectors have.
const COLUMNS: [Column; 5] = [
    Column::new("log2 n", "", 0),
    Column::new("prove", "ms", 1),
    Column::new("size", "kB", 5),
    Column::new("verify", "ms", 2),
    Column::new("verify over one pair", "", 1),
];

pub fn run(report: &mut Report) -> Result<()> {
    paper_table(report)?;
    growth(report)?;
    match peak_megabytes() {
        Some(peak) => report.expect([Target::at_most(1000.0, "peak memory, MB", peak.round())]),
        None => println!("\nPeak memory is measured on Linux only."),
    }
    Ok(())
}

fn paper_table(report: &mut Report) -> Result<()> {
    let table = Table::new("paper", "Table 1: zkFFT", &COLUMNS);
    let mut table = table.with_lines("log2 n", &["prove", "verify"]);
    let (mut size_ratio, mut batch_ratio) = (0.0f64, 0.0);
    for (k, paper) in (6..).zip(PAPER_SIZES) {
        let workload = Workload::new(k, MANY)?;
        let proofs = (0..MANY).map(|i| workload.prove(i..i + 1));
        let proofs = proofs.collect::<Result<Vec<_>>>()?;
        let aggregated = workload.prove(0..MANY)?;
        workload.check_refusals(&proofs)?;

        let prove = medians(
            15,
            [&mut || workload.prove(0..1).map(drop), &mut || {
                workload.prove(0..MANY).map(drop)
            }],
        )?;
        let verify = medians(
            51,
            [
                &mut || workload.verify(0..1, &proofs[0]),
                &mut || workload.verify(0..MANY, &aggregated),
                &mut || workload.verify_batch(&proofs),
            ],
        )?;
        let sizes = [kilobytes(&proofs[0]), kilobytes(&aggregated)];
        let lines = [
            ("one pair", prove[0], sizes[0]),
            ("100 pairs, aggregated", prove[1], sizes[1]),
            ("batch of 100 proofs", f64::NAN, f64::NAN),
        ];
        for ((label, prove, size), time) in lines.into_iter().zip(verify) {
            table.push(label, &[k.into(), prove, size, time, time / verify[0]]);
        }
        size_ratio = size_ratio.max(sizes[0] / paper.0).max(sizes[1] / paper.1);
        batch_ratio = verify[2] / verify[0];
    }
    report.add(table);
    report.expect([
        Target::at_most(1.0, "proof size over the paper's, at worst", size_ratio),
        Target::at_most(10.0, "a batch of 100 over one proof, at 2^11", batch_ratio),
    ]);
    Ok(())
}

/// A hundred witnesses of 2^18 would take 1.7 GB by themselves, so these rows have one.
fn growth(report: &mut Report) -> Result<()> {
    let table = Table::new("growth", "zkFFT on longer vectors", &COLUMNS[..4]);
    let mut table = table.with_lines("log2 n", &["prove", "verify"]);
    for k in [12, 13] {
        rows(&mut table, [k])?;
    }
    let [small, _, _, _, large] = rows(&mut table, [14, 15, 16, 17, 18])?;
    report.add(table);
    report.expect([
        Target::at_most(20.0, "proving time at 2^18 over 2^14", large.0 / small.0),
        Target::at_most(20.0, "verifying time at 2^18 over 2^14", large.1 / small.1),
    ]);
    Ok(())
}

/// Times these sizes in turns, adds their rows, and returns their proving and verifying times.
fn rows<const N: usize>(table: &mut Table, ks: [u32; N]) -> Result<[(f64, f64); N]> {
    let workloads = ks.iter().map(|&k| Workload::new(k, 1));
    let workloads = workloads.collect::<Result<Vec<_>>>()?;
    let mut proofs = [const { Vec::new() }; N];
    let prove = medians_by_index::<N>(3, |i| {
        proofs[i] = workloads[i].prove(0..1)?;
        Ok(())
    })?;
    let verify = medians_by_index::<N>(11, |i| workloads[i].verify(0..1, &proofs[i]))?;
    for (i, k) in ks.into_iter().enumerate() {
        table.push(
            "one pair",
            &[k.into(), prove[i], kilobytes(&proofs[i]), verify[i]],
        );
    }
    Ok(std::array::from_fn(|i| (prove[i], verify[i])))
}

/// The size as the paper counts it: 32-byte elements, without our header, which is shorter than one.
fn kilobytes(proof: &[u8]) -> f64 {
    (proof.len() / 32 * 32) as f64 / 1024.0
}
