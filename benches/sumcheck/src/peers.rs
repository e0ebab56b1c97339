//! The targets against other libraries, on the same field and the same values.

mod arkworks;
mod nova;

use anyhow::Result;
use harness::timing::median_figures;
use harness::{Column, Report, Table, Target};
use sumcheck::{Arithmetic, Strategy};

use crate::workload::{Side, Workload, on_threads, r1cs_polynomial};

pub const VARIABLES: usize = 20;
pub const OURS: [Arithmetic; 3] = [Arithmetic::Fastest, Arithmetic::Avx2, Arithmetic::Scalar];

/// Makes one proof, verifies it, and returns the milliseconds of the prover alone.
type Timer = Box<dyn Fn() -> Result<f64>>;
type Peer = fn(&Workload) -> Result<Timer>;
type MakeWorkload<'a> = &'a dyn Fn(usize) -> Result<Workload>;

pub fn table(name: &str, title: &str) -> Table {
    let columns = [
        Column::new("threads", "", 0),
        Column::new("theirs", "ms", 2),
        Column::new("ours", "ms", 2),
        Column::new("ours, AVX2", "ms", 2),
        Column::new("ours, scalar", "ms", 2),
        Column::new("ratio", "", 2),
        Column::new("ratio, AVX2", "", 2),
        Column::new("ratio, scalar", "", 2),
    ];
    Table::new(name, title, &columns).with_bars(&["ratio", "ratio, AVX2", "ratio, scalar"])
}

/// Returns the ratio with the default arithmetic.
pub fn push(table: &mut Table, label: &str, threads: usize, [ours @ .., theirs]: [f64; 4]) -> f64 {
    let ratios = ours.map(|ours| theirs / ours);
    table.push(
        label,
        &[&[threads as f64, theirs][..], &ours, &ratios].concat(),
    );
    ratios[0]
}

pub fn run(report: &mut Report) -> Result<()> {
    let mut table = table("peers", "Against other libraries, random field elements");
    let product = |degree| move |variables| Workload::product(variables, degree);
    let r1cs = |variables| Workload::random(r1cs_polynomial(variables)?);
    let rows: [(&str, Peer, MakeWorkload, f64, usize); 3] = [
        ("nova-snark, p·q", nova::product, &product(2), 1.5, 9),
        ("nova-snark, eq·(A·B − C)", nova::r1cs, &r1cs, 1.5, 9),
        (
            "ark-linear-sumcheck, d = 8",
            arkworks::product,
            &product(8),
            5.0,
            3,
        ),
    ];
    for (name, peer, workload, target, rounds) in rows {
        // The small sizes have no target, and show what a proof's fixed costs are.
        for (variables, threads, rounds) in [
            (6, 1, 51),
            (12, 1, 21),
            (VARIABLES, 1, rounds),
            (VARIABLES, 2, rounds),
        ] {
            let workload = workload(variables)?;
            let times = on_threads(threads, || {
                let theirs = peer(&workload)?;
                median_figures(rounds, |i| match OURS.get(i) {
                    Some(&arithmetic) => workload.time(Side::new(Strategy::Auto, arithmetic)),
                    None => theirs(),
                })
            })?;
            let ratio = push(
                &mut table,
                &format!("{name}, 2^{variables}"),
                threads,
                times,
            );
            if variables == VARIABLES {
                let name = format!("{name}, over ours, {threads} thread(s)");
                report.expect([Target::at_least(target, name, ratio)]);
            }
        }
    }
    report.add(table);
    Ok(())
}
