//! Tables 2 to 6 of the zkFFT paper: whole Curve Tree proofs with committed columns, against the
//! same relation with each parent recomputed inside the circuit.

mod layouts;
mod poseidon;
mod vector;

use std::ops::RangeInclusive;

use anyhow::{Error, Result, ensure};
use curve_trees::{Shape, Vesta};
use halo2_worker::{System, falsified};

use crate::member::Member;
use harness::timing::{median_figures, medians_by_index, milliseconds};
use harness::{Column, Report, Table, Target};
use layouts::Layouts;

type Baseline = msm_baseline::System<Vesta>;

const MESSAGE: &[u8] = b"compare";

const SUM_CHECK: usize = 0;
const ZKFFT: usize = 1;
const FASTEST: usize = 2;
const TALL: usize = 3;
const LABELS: [&str; 4] = ["sum-check", "zkFFT", "MSM, fastest layout", "MSM, one lane"];

/// Each table's arity, its depths in the paper, and those of a default run.
const TABLES: [(usize, RangeInclusive<usize>, &[usize]); 5] = [
    (16, 4..=10, &[4, 8]),
    (32, 3..=8, &[3, 6]),
    (64, 3..=6, &[3, 6]),
    (128, 3..=5, &[3, 4]),
    (256, 2..=5, &[2, 4]),
];

/// The arity and the depth that the targets are for.
const HEADLINE: (usize, usize) = (256, 4);

const COLUMNS: [Column; 8] = [
    Column::new("depth", "", 0),
    Column::new("log2 members", "", 0),
    Column::new("k", "", 0),
    Column::new("lanes", "", 0),
    Column::new("keygen", "ms", 0),
    Column::new("prove", "ms", 1),
    Column::new("size", "bytes", 0),
    Column::new("verify", "ms", 2),
];

/// One shape's figures, in the order of [`LABELS`].
struct Figures {
    k: [f64; 4],
    lanes: [f64; 4],
    keygen: [f64; 4],
    prove: [f64; 4],
    size: [f64; 4],
    verify: [f64; 4],
    /// The proving time in every layout of the baseline.
    search: Table,
}

pub fn run(report: &mut Report, full: bool) -> Result<()> {
    for (arity, all, few) in TABLES {
        let depths = all.filter(|depth| full || few.contains(depth));
        add_table(report, arity, depths)?;
    }
    report.add(vector::table(full)?);
    Ok(())
}

pub fn run_headline(report: &mut Report) -> Result<()> {
    let (arity, depth) = HEADLINE;
    add_table(report, arity, [depth].into_iter())
}

fn add_table(report: &mut Report, arity: usize, depths: impl Iterator<Item = usize>) -> Result<()> {
    // The paper's Table 2 has arity 2^4, and each later table twice the arity.
    let title = format!("Table {}: Curve Trees of arity {arity}", arity.ilog2() - 2);
    let table = Table::new(format!("arity-{arity}"), title, &COLUMNS);
    let mut table = table.with_lines("depth", &["keygen", "prove", "size", "verify"]);
    for depth in depths {
        let (shape, is_headline) = (Shape::new(arity, depth)?, (arity, depth) == HEADLINE);
        let figures = measure(shape, if is_headline { 9 } else { 3 })?;
        let Figures {
            k,
            lanes,
            keygen,
            prove,
            size,
            verify,
            ..
        } = figures;
        let place = [depth as f64, shape.capacity().ilog2().into()];
        for (side, label) in LABELS.into_iter().enumerate() {
            let row = [k, lanes, keygen, prove, size, verify].map(|column| column[side]);
            table.push(label, &[&place[..], &row].concat());
        }
        if is_headline {
            report.expect(targets(&figures));
            report.add(figures.search);
        }
    }
    report.add(table);
    Ok(())
}

fn measure(shape: Shape, rounds: usize) -> Result<Figures> {
    let mut members = [
        Member::<Vesta>::new(shape, curve_trees::System::SumCheck)?,
        Member::<Vesta>::new(shape, curve_trees::System::ZkFft)?,
    ];
    let path = msm_baseline::Path::<Vesta>::random(shape, &mut rand::rng());
    let path = path.map_err(Error::from_boxed)?;
    let root = path.root();
    let recompute = |baseline: &Baseline| baseline.prove(&path, MESSAGE, &mut rand::rng());

    let layouts = Layouts::new(Baseline::lane_counts(shape), |lanes| {
        Baseline::new(shape, lanes)
    })?;
    let (fastest, times) = layouts.fastest(rounds.min(5), recompute)?;
    let layout = |side| {
        if side == FASTEST {
            fastest
        } else {
            layouts.tall()
        }
    };

    let keygen = median_figures(rounds / 3, |side| match side {
        SUM_CHECK | ZKFFT => milliseconds(|| members[side].make_keys()),
        _ => milliseconds(|| {
            let keys = Baseline::new(shape, layout(side).lanes);
            keys.map(drop).map_err(Error::from_boxed)
        }),
    })?;
    let prove = |side: usize| match side {
        SUM_CHECK | ZKFFT => members[side].prove(),
        _ => recompute(&layout(side).system).map_err(Error::from_boxed),
    };
    let verify = |side: usize, proof: &[u8]| match side {
        SUM_CHECK | ZKFFT => members[side].verify(proof),
        _ => (layout(side).system.verify(&root, MESSAGE, proof)).map_err(Error::from_boxed),
    };
    let [prove, size, verify] = prove_and_verify(rounds, prove, verify)?;

    let columns = [Column::new("k", "", 0), Column::new("prove", "ms", 0)];
    let title = format!("The MSM's layouts for a tree of {shape}");
    let mut search = Table::new("layouts", title, &columns).with_bars(&["prove"]);
    for (layout, time) in layouts.all().iter().zip(times) {
        let label = format!("lanes: {}", layout.lanes);
        search.push(label, &[layout.system.k().into(), time]);
    }
    let of_baselines =
        |figure: &dyn Fn(usize) -> f64| [f64::NAN, f64::NAN, figure(FASTEST), figure(TALL)];
    Ok(Figures {
        k: of_baselines(&|side| layout(side).system.k().into()),
        lanes: of_baselines(&|side| layout(side).lanes as f64),
        keygen,
        prove,
        size,
        verify,
        search,
    })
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

fn targets(figures: &Figures) -> [Target; 4] {
    let Figures {
        prove,
        size,
        verify,
        ..
    } = figures;
    let target = |least, what, figure| {
        Target::at_least(
            least,
            format!("arity 256, depth 4, by zkFFT: {what}"),
            figure,
        )
    };
    let best_msm = |column: &[f64; 4]| column[FASTEST].min(column[TALL]);
    [
        target(
            30.0,
            "proving, times as fast as the MSM in one lane",
            prove[TALL] / prove[ZKFFT],
        ),
        target(
            30.0,
            "proving, times as fast as the MSM's fastest layout",
            prove[FASTEST] / prove[ZKFFT],
        ),
        target(
            1.0,
            "verifying, times as fast as the MSM",
            best_msm(verify) / verify[ZKFFT],
        ),
        target(
            1.0,
            "bytes fewer than the MSM",
            best_msm(size) - size[ZKFFT],
        ),
    ]
}
