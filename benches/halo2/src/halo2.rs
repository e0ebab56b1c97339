//! Ordinary circuits on our back end, on Zcash's and on Zakura's.

pub mod worker;

use anyhow::Result;
use clap::ValueEnum;

use crate::back_ends::{self, System, ZakuraAction, ours, upstream};
use crate::circuits::{zakura, zcash};
use harness::timing::median_figures;
use harness::{Column, Report, Table, Target};
use worker::{Step, Worker, name};

#[derive(Clone, Copy, ValueEnum)]
pub enum BackEnd {
    Ours,
    Upstream,
    Zakura,
}

const BACK_ENDS: [BackEnd; 3] = [BackEnd::Ours, BackEnd::Upstream, BackEnd::Zakura];

#[derive(Clone, Copy, ValueEnum)]
pub enum Workload {
    /// A Poseidon Merkle path of depth 32, at k = 11
    Merkle,
    /// One Orchard action, at k = 11
    Orchard,
    /// Four lookups on every row, at k = 14
    Lookups14,
    /// The same at k = 17
    Lookups17,
}

impl Workload {
    fn on(self, back_end: BackEnd) -> Box<dyn System> {
        let k = match (self, back_end) {
            (Self::Merkle, BackEnd::Ours) => return ours::system(zcash::merkle::case(32, 11)),
            (Self::Merkle, BackEnd::Upstream) => {
                return upstream::system(zcash::merkle::case(32, 11));
            }
            (Self::Merkle, BackEnd::Zakura) => {
                return back_ends::zakura::system(zakura::merkle::case(32, 11));
            }
            (Self::Orchard, BackEnd::Ours) => return ours::system(zcash::action_case().0),
            (Self::Orchard, BackEnd::Upstream) => return upstream::system(zcash::action_case().0),
            (Self::Orchard, BackEnd::Zakura) => return Box::new(ZakuraAction::new()),
            (Self::Lookups14, _) => 14,
            (Self::Lookups17, _) => 17,
        };
        match back_end {
            BackEnd::Ours => ours::system(zcash::lookups::case(k)),
            BackEnd::Upstream => upstream::system(zcash::lookups::case(k)),
            BackEnd::Zakura => back_ends::zakura::system(zakura::lookups::case(k)),
        }
    }

    /// How often each back end makes its parameters and keys, proves, verifies, and verifies a batch.
    fn rounds(self) -> [usize; 4] {
        match self {
            Self::Merkle | Self::Orchard => [5, 21, 201, 15],
            Self::Lookups14 => [3, 7, 51, 15],
            Self::Lookups17 => [1, 3, 15, 7],
        }
    }

    /// No proof repeats, since an MSM may merge equal points. So the large circuits' batches have
    /// only as many as are timed.
    fn batch_size(self) -> usize {
        match self {
            Self::Merkle | Self::Orchard => 100,
            Self::Lookups14 | Self::Lookups17 => self.rounds()[1],
        }
    }
}

const COLUMNS: [Column; 7] = [
    Column::new("params", "ms", 0),
    Column::new("keys", "ms", 0),
    Column::new("prove", "ms", 0),
    Column::new("verify", "ms", 2),
    Column::new("batch", "ms each", 2),
    Column::new("size", "bytes", 0),
    Column::new("peak", "MB", 1),
];

/// One list for each of [`COLUMNS`], in the order of [`BACK_ENDS`].
type Figures = [[f64; 3]; COLUMNS.len()];

/// No workloads means all of them.
pub fn run(report: &mut Report, mut workloads: &[Workload]) -> Result<()> {
    if workloads.is_empty() {
        workloads = Workload::value_variants();
    }
    for &workload in workloads {
        let (circuit, figures) = (name(&workload), measure(workload)?);
        let title = format!(
            "Circuit {circuit}, with batches of {}",
            workload.batch_size()
        );
        let table = Table::new(&circuit, title, &COLUMNS);
        let mut table = table.with_bars(&["prove", "verify", "batch"]);
        for (i, back_end) in BACK_ENDS.iter().enumerate() {
            table.push(name(back_end), &figures.map(|column| column[i]));
        }
        report.add(table);
        report.expect(targets(&circuit, figures));
    }
    Ok(())
}

fn measure(workload: Workload) -> Result<Figures> {
    let shared = tempfile::NamedTempFile::new()?;
    let workers = BACK_ENDS.map(|side| Worker::spawn(side, workload, shared.path()));
    let mut workers = workers.into_iter().collect::<Result<Vec<_>>>()?;
    let [setups, proofs, verifications, batches] = workload.rounds();
    let params = median_figures(setups, |i| workers[i].ask(Step::Params))?;
    // Fresh parameters each time, or tables that they keep would be built only once.
    let mut fresh = [true; 3];
    let keys = median_figures(setups, |i| {
        if !std::mem::take(&mut fresh[i]) {
            workers[i].ask(Step::Params)?;
        }
        workers[i].ask(Step::Keys)
    })?;
    let mut measure = |rounds, step| median_figures(rounds, |i| workers[i].ask(step));
    let prove = measure(proofs, Step::Prove)?;
    let verify = measure(verifications, Step::Verify)?;
    let memory = measure(1, Step::Memory)?;
    // A single round runs in the order of `BACK_ENDS`, so ours stocks up before upstream.
    let bytes = measure(1, Step::Stock)?;
    let batch = measure(batches, Step::Batch)?;
    Ok([params, keys, prove, verify, batch, bytes, memory])
}

fn targets(
    circuit: &str,
    [params, _, prove, verify, batch, bytes, memory]: Figures,
) -> Vec<Target> {
    let speedup = |limit, what, peer: BackEnd, times: [f64; 3]| {
        let what = format!("{circuit}: {what}, times as fast as {}", name(&peer));
        Target::at_least(limit, what, times[peer as usize] / times[0])
    };
    let gap = (bytes[0] - bytes[BackEnd::Zakura as usize]).abs();
    let mut targets = vec![
        speedup(2.0, "Params::new", BackEnd::Upstream, params),
        speedup(2.0, "proving", BackEnd::Upstream, prove),
        speedup(1.5, "verifying", BackEnd::Upstream, verify),
        speedup(1.0, "proving", BackEnd::Zakura, prove),
        speedup(1.0, "verifying", BackEnd::Zakura, verify),
        speedup(1.0, "a batch", BackEnd::Zakura, batch),
        Target::at_most(
            0.0,
            format!("{circuit}: bytes more or fewer than zakura"),
            gap,
        ),
    ];
    // Memory is measured on Linux only.
    if !memory[0].is_nan() {
        let what = format!("{circuit}: peak memory over upstream's");
        targets.push(Target::at_most(1.0, what, memory[0] / memory[1]));
    }
    targets
}
