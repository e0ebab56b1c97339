//! How the sum-check back end's time and memory grow with the rows, each size in a process of its own.

use std::process::Command;

use anyhow::Result;
use halo2_worker::{Session, Side, Step, Stock, Worker};
use harness::timing::median_list;
use harness::{Column, Options, Report, Table, Target};

use crate::circuits::lookups;
use crate::sumcheck;

const SIZES: [u32; 4] = [14, 16, 18, 20];
const ROUNDS: usize = 3;
const COLUMNS: [Column; 5] = [
    Column::new("keys", "ms", 0),
    Column::new("prove", "ms", 0),
    Column::new("verify", "ms", 1),
    Column::new("peak", "MB", 0),
    Column::new("size", "bytes", 0),
];

pub fn run(report: &mut Report, options: &Options) -> Result<()> {
    let title = "Four lookups on every row, on the sum-check back end";
    let mut table = Table::new("growth", title, &COLUMNS);
    let mut for_each_row = Vec::new();
    for k in SIZES {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["growth-worker", &k.to_string()]);
        options.pass_to(&mut command);
        let mut worker = Worker::spawn(&mut command)?;
        let mut measure =
            |rounds, step| -> Result<f64> { Ok(median_list(1, rounds, |_| worker.ask(step))?[0]) };
        let keys = measure(1, Step::Keys)?;
        let prove = measure(ROUNDS, Step::Prove)?;
        let verify = measure(ROUNDS, Step::Verify)?;
        let peak = measure(1, Step::Memory)?;
        table.push(
            format!("2^{k} rows"),
            &[keys, prove, verify, peak, measure(1, Step::Stock)?],
        );
        for_each_row.push([prove, verify, peak].map(|figure| figure / f64::from(1 << k)));
    }
    report.add(table);

    // Memory is measured on Linux only.
    let growth = |i: usize| for_each_row[SIZES.len() - 1][i] / for_each_row[0][i];
    let measured = (0..)
        .zip(["proving", "verifying", "memory"])
        .filter(|&(i, _)| !growth(i).is_nan());
    report.expect(measured.map(|(i, what)| {
        Target::at_most(
            1.25,
            format!("{what} for each row, at 2^20 over 2^14"),
            growth(i),
        )
    }));
    Ok(())
}

pub fn serve(k: u32) -> Result<()> {
    halo2_worker::serve(Session::new(
        sumcheck::system(lookups::case(k)),
        1,
        Stock::default(),
    ))
}
