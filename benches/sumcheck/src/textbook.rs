//! The targets against this workspace's own textbook prover.

use anyhow::Result;
use harness::timing::median_figures;
use harness::{Report, Target};
use sumcheck::Strategy;

use crate::peers::{self, OURS, VARIABLES};
use crate::workload::{Side, Workload, on_threads};

pub fn run(report: &mut Report) -> Result<()> {
    let mut table = peers::table("textbook", "Against the textbook prover, 20 variables");
    let (small, steep) = (
        Workload::small_r1cs(VARIABLES)?,
        Workload::product(VARIABLES, 32)?,
    );
    // The textbook prover is not charged for converting integers.
    let converted = small.in_field();
    for (name, target, rounds, ours, theirs) in [
        ("eq·(A·B − C), 64 bits", 10.0, 9, &small, &converted),
        ("d = 32", 2.5, 3, &steep, &steep),
    ] {
        for threads in [1, 2] {
            let time = |i: usize| match OURS.get(i) {
                Some(&arithmetic) => ours.time(Side::new(Strategy::Auto, arithmetic)),
                None => theirs.time(Side::fastest(Strategy::Textbook)),
            };
            let times = on_threads(threads, || median_figures(rounds, time))?;
            let ratio = peers::push(&mut table, name, threads, times);
            let name = format!("textbook over ours, {name}, {threads} thread(s)");
            report.expect([Target::at_least(target, name, ratio)]);
        }
    }
    report.add(table);
    Ok(())
}
