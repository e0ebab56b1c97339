//! Tables 2 to 6 of the zkFFT paper: whole Curve Tree proofs with committed columns, against the
//! same relation with each parent recomputed inside the circuit.

mod poseidon;
mod vector;

use std::ops::RangeInclusive;

use anyhow::{Error, Result, ensure};
use curve_trees::{Shape, Vesta};
use halo2_worker::{System, falsified};

use crate::member::Member;
use harness::timing::{median_figures, medians_by_index, milliseconds};
use harness::{Column, Report, Table, Target};

const MESSAGE: &[u8] = b"compare";

/// Each table's arity, its depths in the paper, and those of a default run.
const TABLES: [(usize, RangeInclusive<usize>, &[usize]); 5] = [
    (16, 4..=10, &[4, 8]),
    (32, 3..=8, &[3, 6]),
    (64, 3..=6, &[3, 6]),
    (128, 3..=5, &[3, 4]),
    (256, 2..=5, &[2, 4]),
];

const COLUMNS: [Column; 6] = [
    Column::new("depth", "", 0),
    Column::new("log2 members", "", 0),
    Column::new("keygen", "ms", 0),
    Column::new("prove", "ms", 1),
    Column::new("size", "bytes", 0),
    Column::new("verify", "ms", 2),
];

pub fn run(report: &mut Report, full: bool) -> Result<()> {
    for (number, (arity, all, few)) in (2..).zip(TABLES) {
        let title = format!("Table {number}: Curve Trees of arity {arity}");
        let table = Table::new(format!("arity-{arity}"), title, &COLUMNS);
        let mut table = table.with_lines("depth", &["keygen", "prove", "size", "verify"]);
        for depth in all.filter(|depth| full || few.contains(depth)) {
            let (shape, is_headline) = (Shape::new(arity, depth)?, (arity, depth) == (256, 4));
            let (k, figures) = measure(shape, if is_headline { 9 } else { 3 })?;
            let place = [depth as f64, shape.capacity().ilog2().into()];
            for (i, label) in ["zkFFT".into(), format!("MSM, k = {k}")].iter().enumerate() {
                table.push(label, &[&place[..], &figures.map(|pair| pair[i])].concat());
            }
            if is_headline {
                report.expect(targets(figures));
            }
        }
        report.add(table);
    }
    report.add(vector::table(full)?);
    Ok(())
}

/// The baseline's k, and then keygen, prove, size and verify, each for ours and for the baseline.
fn measure(shape: Shape, rounds: usize) -> Result<(u32, [[f64; 2]; 4])> {
    let mut member = Member::<curve_trees::Vesta>::new(shape, curve_trees::System::ZkFft)?;
    let path = msm_baseline::Path::<Vesta>::random(shape, &mut rand::rng());
    let path = path.map_err(Error::from_boxed)?;
    let (root, mut baseline) = (path.root(), None);
    let keygen = median_figures(rounds / 3, |i| match i {
        0 => milliseconds(|| member.make_keys()),
        _ => milliseconds(|| {
            baseline = Some(msm_baseline::System::new(shape).map_err(Error::from_boxed)?);
            Ok(())
        }),
    })?;
    let baseline = baseline.expect("there is at least one round");

    let prove = |i| match i {
        0 => member.prove(),
        _ => (baseline.prove(&path, MESSAGE, &mut rand::rng())).map_err(Error::from_boxed),
    };
    let verify = |i, proof: &[u8]| match i {
        0 => member.verify(proof),
        _ => (baseline.verify(&root, MESSAGE, proof)).map_err(Error::from_boxed),
    };
    let [prove, size, verify] = prove_and_verify(rounds, prove, verify)?;
    Ok((baseline.k(), [keygen, prove, size, verify]))
}

/// Each side's proving time, size and verifying time.
fn prove_and_verify<const N: usize>(
    rounds: usize,
    prove: impl Fn(usize) -> Result<Vec<u8>>,
    verify: impl Fn(usize, &[u8]) -> Result<()>,
) -> Result<[[f64; N]; 3]> {
    let mut proofs = [const { Vec::new() }; N];
    let proving = medians_by_index(rounds, |i| prove(i).map(|proof| proofs[i] = proof))?;
    let verifying = medians_by_index(7 * rounds, |i| verify(i, &proofs[i]))?;
    for (i, proof) in proofs.iter().enumerate() {
        let changed = falsified(proof);
        ensure!(verify(i, &changed).is_err(), "a false proof passes");
    }
    Ok([proving, proofs.map(|proof| proof.len() as f64), verifying])
}

fn targets([_, prove, size, verify]: [[f64; 2]; 4]) -> [Target; 3] {
    let name = |what| format!("arity 256, depth 4: {what}");
    [
        Target::at_least(
            30.0,
            name("proving, times as fast as the MSM"),
            prove[1] / prove[0],
        ),
        Target::at_least(
            1.0,
            name("verifying, times as fast as the MSM"),
            verify[1] / verify[0],
        ),
        Target::at_least(1.0, name("bytes fewer than the MSM"), size[1] - size[0]),
    ]
}
