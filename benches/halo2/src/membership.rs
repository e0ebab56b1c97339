//! Membership with a nullifier, against a Poseidon Merkle path of the same capacity. Each prover
//! starts from its path and ends with bytes, and each verifier starts from those bytes.

use anyhow::Result;
use curve_trees::Shape;
use halo2_proofs::committed::minimum_k;

use crate::back_ends::{self, System, check_refusals, ours, upstream};
use crate::circuits::{zakura, zcash};
use crate::member::Member;
use harness::timing::{median_figures, medians_by_index, milliseconds};
use harness::{Column, Report, Table, Target};

const BATCH: usize = 100;

const LABELS: [&str; 4] = [
    "Curve Tree, with a nullifier",
    "Merkle path on our Halo2",
    "Merkle path on Zakura",
    "Merkle path on Zcash's Halo2",
];
const CURVE_TREE: usize = 0;
const OUR_HALO2: usize = 1;
const ZAKURA: usize = 2;
const UPSTREAM: usize = 3;

const COLUMNS: [Column; 7] = [
    Column::new("setup", "ms", 0),
    Column::new("cold prove", "ms", 0),
    Column::new("cold verify", "ms", 0),
    Column::new("prove", "ms", 1),
    Column::new("verify", "ms", 2),
    Column::new("batch of 100", "ms each", 2),
    Column::new("size", "bytes", 0),
];

type Figures = [f64; LABELS.len()];

pub fn run(report: &mut Report) -> Result<()> {
    for bits in [20, 32, 40] {
        let shape = Shape::for_capacity(1 << bits)?;
        let k = minimum_k(&zcash::merkle::case(bits, 0).circuit)?;
        let figures = measure([
            Box::new(Member::new(shape)?),
            ours::system(zcash::merkle::case(bits, k)),
            back_ends::zakura::system(zakura::merkle::case(bits, k)),
            upstream::system(zcash::merkle::case(bits, k)),
        ])?;
        let title = format!("Membership among 2^{bits}: a tree of {shape}, or a path at k = {k}");
        let table = Table::new(bits.to_string(), title, &COLUMNS);
        let mut table = table.with_bars(&["prove", "verify", "batch of 100"]);
        for (i, label) in LABELS.into_iter().enumerate() {
            table.push(label, &figures.map(|column| column[i]));
        }
        report.add(table);
        if bits == 32 {
            report.expect(targets(figures));
        }
    }
    Ok(())
}

/// One list for each of [`COLUMNS`].
fn measure(mut systems: [Box<dyn System>; LABELS.len()]) -> Result<[Figures; COLUMNS.len()]> {
    let setup = median_figures(3, |i| {
        milliseconds(|| {
            systems[i].make_params();
            systems[i].make_keys()
        })
    })?;
    let mut proofs = LABELS.map(|_| Vec::new());
    let cold_prove = median_figures(3, |i| {
        milliseconds(|| systems[i].prove_cold().map(|proof| proofs[i].push(proof)))
    })?;
    let cold_verify = median_figures(3, |i| {
        milliseconds(|| systems[i].verify_cold(&proofs[i][0]))
    })?;
    let prove = medians_by_index(21, |i| systems[i].prove().map(|new| proofs[i].push(new)))?;
    let verify = medians_by_index(201, |i| systems[i].verify(&proofs[i][0]))?;

    for i in [CURVE_TREE, OUR_HALO2, ZAKURA] {
        while proofs[i].len() < BATCH {
            proofs[i].push(systems[i].prove()?);
        }
    }
    // It has the same keys and statement as our Halo2, which proves faster.
    proofs[UPSTREAM] = proofs[OUR_HALO2].clone();
    for (system, proofs) in systems.iter().zip(&proofs) {
        check_refusals(system.as_ref(), proofs)?;
    }
    let batch = medians_by_index(15, |i| systems[i].verify_batch(&proofs[i]))?;
    let batch = batch.map(|time| time / BATCH as f64);
    let bytes = proofs.map(|proofs| proofs[0].len() as f64);
    Ok([setup, cold_prove, cold_verify, prove, verify, batch, bytes])
}

fn targets([.., prove, verify, batch, bytes]: [Figures; COLUMNS.len()]) -> [Target; 6] {
    let over = |peer: usize, figures: Figures| figures[CURVE_TREE] / figures[peer];
    [
        Target::at_least(
            1.5,
            "2^32: proving, times as fast as Zakura",
            over(ZAKURA, prove).recip(),
        ),
        Target::at_least(
            1.25,
            "2^32: verifying, times as fast as Zakura",
            over(ZAKURA, verify).recip(),
        ),
        Target::at_most(
            2.0,
            "2^32: a batch's time over Zakura's",
            over(ZAKURA, batch),
        ),
        Target::at_most(
            0.75,
            "2^32: proving time over upstream's",
            over(UPSTREAM, prove),
        ),
        Target::at_most(
            0.75,
            "2^32: verifying time over upstream's",
            over(UPSTREAM, verify),
        ),
        Target::at_most(3900.0, "2^32: proof bytes", bytes[CURVE_TREE]),
    ]
}
