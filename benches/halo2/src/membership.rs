//! Membership with a nullifier, against a Poseidon Merkle path of the same capacity. Each prover
//! starts from its path and ends with bytes, and each verifier starts from those bytes.

use anyhow::Result;
use curve_trees::{Shape, System, Vesta};
use halo2_proofs::committed::minimum_k;
use halo2_worker::{Session, Side, Step, Stock, Workload};
use harness::{Column, Report, Table, Target};

use crate::back_ends::{ours, upstream};
use crate::circuits::merkle;
use crate::lineup::{Lineup, Medians, settings_table};
use crate::member::Member;
use crate::sumcheck;
use crate::zakura::Zakura;

const CURVE_TREE: usize = 0;
const ZKFFT_TREE: usize = 1;
const UPSTREAM: usize = 4;
const LABELS: [&str; 5] = [
    "Curve Tree by sum-check, with a nullifier",
    "Curve Tree by zkFFT, with a nullifier",
    "Merkle path on our sum-check back end",
    "Merkle path on our first back end",
    "Merkle path on Zcash's Halo2",
];

const COLUMNS: [Column; 7] = [
    Column::new("setup", "ms", 0),
    Column::new("cold prove", "ms", 0),
    Column::new("cold verify", "ms", 0),
    Column::new("prove", "ms", 1),
    Column::new("verify", "ms", 2),
    Column::new("batch of 100", "ms each", 2),
    Column::new("size", "bytes", 0),
];

type Figures = [Medians<5>; COLUMNS.len()];

/// `sizes` are the logarithms of the numbers of members.
pub fn run(report: &mut Report, zakura: &Zakura, sizes: &[usize]) -> Result<()> {
    let workload = Workload::Merkle;
    for &bits in sizes {
        let shape = Shape::for_capacity(1 << bits)?;
        let k = minimum_k(&merkle::case(bits, 0).circuit)?;
        let path = || merkle::case(bits, k);
        let side = |system, stock| -> Box<dyn Side> {
            Box::new(Session::new(system, workload.batch_size(), stock))
        };
        // Upstream has the same keys and statement as our Halo2, which proves faster.
        let proofs = tempfile::NamedTempFile::new()?;
        let sides = [
            side(
                Box::new(Member::<Vesta>::new(shape, System::SumCheck)?),
                Stock::default(),
            ),
            side(
                Box::new(Member::<Vesta>::new(shape, System::ZkFft)?),
                Stock::default(),
            ),
            side(sumcheck::system(path()), Stock::default()),
            side(ours::system(path()), Stock::share(proofs.path())),
            side(upstream::system(path()), Stock::take(proofs.path())),
        ];
        let flags = [format!("--depth={bits}"), format!("--k={k}")];
        let figures = measure(Lineup::new(sides, zakura, workload, &flags)?)?;

        let name = bits.to_string();
        let title = format!("Membership among 2^{bits}: a tree of {shape}, or a path at k = {k}");
        report.add(table(&name, title, &figures));
        report.add(settings_table(&name, workload, &COLUMNS, &figures));
        if bits == 32 {
            report.expect(targets(&figures));
        }
    }
    Ok(())
}

fn measure(mut lineup: Lineup<5>) -> Result<Figures> {
    let setup = lineup.measure_with(3, |side, _| {
        Ok(side.ask(Step::Params)? + side.ask(Step::Keys)?)
    })?;
    let cold_prove = lineup.measure(3, Step::ColdProve)?;
    let cold_verify = lineup.measure(3, Step::ColdVerify)?;
    let prove = lineup.measure(21, Step::Prove)?;
    let verify = lineup.measure(201, Step::Verify)?;
    let bytes = lineup.measure(1, Step::Stock)?;
    let batch = lineup.measure(15, Step::Batch)?;
    Ok([setup, cold_prove, cold_verify, prove, verify, batch, bytes])
}

fn table(name: &str, title: String, figures: &Figures) -> Table {
    let row = |side: usize| figures.each_ref().map(|column| column.sides[side]);
    let zakura = figures.each_ref().map(Medians::zakura);
    let mut table = Table::new(name, title, &COLUMNS);
    for (side, label) in LABELS.into_iter().enumerate() {
        table.push(label, &row(side));
    }
    table.push("Merkle path on Zakura", &zakura);
    table.with_bars(&["prove", "verify", "batch of 100"])
}

fn targets([.., prove, verify, batch, bytes]: &Figures) -> Vec<Target> {
    let lead = |limit, side: usize, what: &str, times: &Medians<5>| {
        let what = format!("2^32: {what}, times as fast as Zakura");
        Target::at_least(limit, what, times.zakura() / times.sides[side])
    };
    let over_upstream = |what: &str, times: &Medians<5>| {
        let what = format!("2^32: {what} time by zkFFT over upstream's");
        Target::at_most(0.75, what, times.sides[ZKFFT_TREE] / times.sides[UPSTREAM])
    };
    vec![
        lead(6.0, CURVE_TREE, "proving", prove),
        lead(2.5, CURVE_TREE, "verifying", verify),
        lead(0.8, CURVE_TREE, "a batch", batch),
        Target::at_most(2399.0, "2^32: proof bytes", bytes.sides[CURVE_TREE]),
        lead(1.5, ZKFFT_TREE, "proving by zkFFT", prove),
        lead(1.25, ZKFFT_TREE, "verifying by zkFFT", verify),
        lead(0.5, ZKFFT_TREE, "a batch by zkFFT", batch),
        over_upstream("proving", prove),
        over_upstream("verifying", verify),
        Target::at_most(
            3900.0,
            "2^32: proof bytes by zkFFT",
            bytes.sides[ZKFFT_TREE],
        ),
    ]
}
