//! Ordinary circuits on our two back ends, on Zcash's and on Zakura's, each in a process of its own.

use anyhow::Result;
use clap::ValueEnum;
use halo2_worker::{Step, Stock, Workload, name};
use harness::{Column, Options, Report, Table, Target};

use crate::back_ends::BackEnd;
use crate::growth;
use crate::lineup::{Lineup, Medians, settings_table};
use crate::zakura::Zakura;

const OURS: usize = 0;
const SUMCHECK: usize = 1;
const UPSTREAM: usize = 2;

const PROVE: Column = Column::new("prove", "ms", 0);
const VERIFY: Column = Column::new("verify", "ms", 2);
const COLUMNS: [Column; 7] = [
    Column::new("params", "ms", 0),
    Column::new("keys", "ms", 0),
    PROVE,
    VERIFY,
    Column::new("batch", "ms each", 2),
    Column::new("size", "bytes", 0),
    Column::new("peak", "MB", 1),
];

type Figures = [Medians<3>; COLUMNS.len()];

#[derive(clap::Args)]
pub struct Suite {
    /// The circuits to run, if not all
    circuits: Vec<Workload>,
    /// Only prove and verify, and only against Zakura
    #[arg(long)]
    quick: bool,
    /// Only the sum-check back end, from 2^14 to 2^20 rows
    #[arg(long, conflicts_with_all = ["circuits", "quick"])]
    growth: bool,
    #[command(flatten)]
    zakura: Zakura,
}

/// How often each side takes a step.
struct Rounds {
    setups: usize,
    proofs: usize,
    verifications: usize,
    batches: usize,
}

impl Rounds {
    fn of(workload: Workload) -> Self {
        let (setups, proofs, verifications, batches) = match workload {
            Workload::Merkle | Workload::Orchard => (5, 21, 201, 15),
            Workload::Lookups14 => (3, 7, 51, 15),
            Workload::Lookups17 => (1, 3, 15, 7),
        };
        Self {
            setups,
            proofs,
            verifications,
            batches,
        }
    }
}

impl Suite {
    pub fn run(&self, report: &mut Report, options: &Options) -> Result<()> {
        if self.growth {
            return growth::run(report, options);
        }
        let workloads = match &self.circuits[..] {
            [] => Workload::value_variants(),
            chosen => chosen,
        };
        workloads.iter().try_for_each(|&workload| match self.quick {
            true => self.prove_and_verify(report, workload, options),
            false => self.take_every_step(report, workload, options),
        })
    }

    fn prove_and_verify(
        &self,
        report: &mut Report,
        workload: Workload,
        options: &Options,
    ) -> Result<()> {
        let spawn = |back_end: BackEnd| back_end.spawn(workload, &Stock::default(), options);
        let sides = [spawn(BackEnd::Ours)?, spawn(BackEnd::Sumcheck)?];
        let mut lineup = Lineup::new(sides, &self.zakura, workload, &[])?;
        let rounds = Rounds::of(workload);
        lineup.measure(1, Step::Params)?;
        lineup.measure(1, Step::Keys)?;
        let prove = lineup.measure(rounds.proofs, Step::Prove)?;
        let verify = lineup.measure(rounds.verifications, Step::Verify)?;
        report.expect(leads_over_zakura(workload, &prove, &verify));
        report.expect(lead_of_sumcheck(workload, &prove));

        let circuit = name(&workload);
        let columns = [PROVE, VERIFY];
        let figures = [prove, verify];
        let mut table = Table::new(&circuit, format!("Circuit {circuit}"), &columns);
        for (side, label) in [(OURS, "ours"), (SUMCHECK, "ours, sum-check")] {
            table.push(label, &figures.each_ref().map(|column| column.sides[side]));
        }
        table.push("zakura", &figures.each_ref().map(Medians::zakura));
        report.add(table);
        report.add(settings_table(&circuit, workload, &columns, &figures));
        Ok(())
    }

    fn take_every_step(
        &self,
        report: &mut Report,
        workload: Workload,
        options: &Options,
    ) -> Result<()> {
        // Upstream proves slowly, so it verifies our batch.
        let proofs = tempfile::NamedTempFile::new()?;
        let sides = [
            BackEnd::Ours.spawn(workload, &Stock::share(proofs.path()), options)?,
            BackEnd::Sumcheck.spawn(workload, &Stock::default(), options)?,
            BackEnd::Upstream.spawn(workload, &Stock::take(proofs.path()), options)?,
        ];
        let lineup = Lineup::new(sides, &self.zakura, workload, &[])?;
        let figures = measure(lineup, &Rounds::of(workload))?;

        let circuit = name(&workload);
        let batch_size = workload.batch_size();
        let title = format!("Circuit {circuit}, with batches of {batch_size}");
        let table = Table::new(&circuit, title, &COLUMNS);
        let mut table = table.with_bars(&["prove", "verify", "batch"]);
        for (side, label) in [
            (OURS, "ours"),
            (SUMCHECK, "ours, sum-check"),
            (UPSTREAM, "upstream"),
        ] {
            table.push(label, &figures.each_ref().map(|column| column.sides[side]));
        }
        table.push("zakura", &figures.each_ref().map(Medians::zakura));
        report.add(table);
        report.add(settings_table(&circuit, workload, &COLUMNS, &figures));
        report.expect(targets(workload, &figures));
        Ok(())
    }
}

fn measure(mut lineup: Lineup<3>, rounds: &Rounds) -> Result<Figures> {
    let params = lineup.measure(rounds.setups, Step::Params)?;
    let keys = lineup.measure_with(rounds.setups, |side, round| {
        // Fresh parameters each time, or tables that they keep would be built only once.
        if round > 0 {
            side.ask(Step::Params)?;
        }
        side.ask(Step::Keys)
    })?;
    let prove = lineup.measure(rounds.proofs, Step::Prove)?;
    let verify = lineup.measure(rounds.verifications, Step::Verify)?;
    let memory = lineup.measure(1, Step::Memory)?;
    let bytes = lineup.measure(1, Step::Stock)?;
    let batch = lineup.measure(rounds.batches, Step::Batch)?;
    Ok([params, keys, prove, verify, batch, bytes, memory])
}

fn lead_over_zakura<const N: usize>(
    limit: f64,
    workload: Workload,
    what: &str,
    times: &Medians<N>,
) -> Target {
    let what = format!("{}: {what}, times as fast as zakura", name(&workload));
    Target::at_least(limit, what, times.zakura() / times.sides[OURS])
}

fn leads_over_zakura<const N: usize>(
    workload: Workload,
    prove: &Medians<N>,
    verify: &Medians<N>,
) -> [Target; 2] {
    let limit = match workload {
        Workload::Merkle | Workload::Orchard => 1.2,
        Workload::Lookups14 | Workload::Lookups17 => 1.0,
    };
    [
        lead_over_zakura(limit, workload, "proving", prove),
        lead_over_zakura(limit, workload, "verifying", verify),
    ]
}

fn lead_of_sumcheck<const N: usize>(workload: Workload, prove: &Medians<N>) -> Option<Target> {
    let what = "orchard: proving by sum-check, times as fast as on our first back end";
    let lead = prove.sides[OURS] / prove.sides[SUMCHECK];
    (workload == Workload::Orchard).then(|| Target::at_least(1.5, what, lead))
}

fn targets(
    workload: Workload,
    [params, _, prove, verify, batch, bytes, memory]: &Figures,
) -> Vec<Target> {
    let circuit = name(&workload);
    let lead_over_upstream = |limit, what, times: &Medians<3>| {
        let what = format!("{circuit}: {what}, times as fast as upstream");
        Target::at_least(limit, what, times.sides[UPSTREAM] / times.sides[OURS])
    };
    let mut targets = vec![
        lead_over_upstream(2.0, "Params::new", params),
        lead_over_upstream(2.0, "proving", prove),
        lead_over_upstream(1.5, "verifying", verify),
    ];
    targets.extend(leads_over_zakura(workload, prove, verify));
    targets.push(lead_over_zakura(1.0, workload, "a batch", batch));

    targets.extend(lead_of_sumcheck(workload, prove));
    let what = format!("{circuit}: the sum-check proof's bytes over our first back end's");
    targets.push(Target::at_most(
        1.0,
        what,
        bytes.sides[SUMCHECK] / bytes.sides[OURS],
    ));

    let what = format!("{circuit}: bytes more or fewer than zakura");
    let gap = (bytes.sides[OURS] - bytes.zakura()).abs();
    targets.push(Target::at_most(0.0, what, gap));

    // Memory is measured on Linux only.
    let share = memory.sides[OURS] / memory.sides[UPSTREAM];
    if !share.is_nan() {
        let what = format!("{circuit}: peak memory over upstream's");
        targets.push(Target::at_most(1.0, what, share));
    }
    targets
}
