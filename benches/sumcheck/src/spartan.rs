//! Table 8: Spartan's outer sum-check for SHA-256, adding one technique at a time.
//!
//! The paper's constraints are those of Jolt running SHA-256. These are a circuit for it.

#[path = "../../../sumcheck/examples/spartan_sha256/r1cs.rs"]
mod r1cs;
#[path = "../../../sumcheck/examples/spartan_sha256/sha256.rs"]
mod sha256;

use anyhow::{Result, ensure};
use ff::Field;
use harness::timing::median_figures;
use harness::{Column, Report, Table};
use sumcheck::{Arithmetic, Strategy};

use crate::workload::{self, Side, Workload, on_threads, r1cs_polynomial};

/// Faster than 4 or 16 on this circuit.
pub const SKIP_WIDTH: usize = 8;

/// The circuit for a message of this many blocks.
pub fn circuit(blocks: usize) -> Result<Workload> {
    let message = Vec::from_iter((0..64 * blocks - 9).map(|i| i as u8));
    let mut system = r1cs::R1cs::new();
    sha256::hash(&mut system, &message);
    let columns = system.into_columns();
    let polynomial = r1cs_polynomial(columns[0].len().ilog2() as usize)?;
    let workload = Workload::new(polynomial, columns.map(workload::Table::I64).into())?;
    ensure!(workload.claim.sum.is_zero_vartime(), "a constraint fails");
    Ok(workload)
}

pub fn run(report: &mut Report, full: bool) -> Result<()> {
    let columns = [
        Column::new("variables", "", 0),
        Column::new("textbook", "ms", 1),
        Column::new("split eq", "ms", 1),
        Column::new("delayed", "ms", 1),
        Column::new("batching", "ms", 1),
        Column::new("skip", "ms", 1),
        Column::new("fastest batching", "ms", 1),
        Column::new("fastest skip", "ms", 1),
    ];
    let title = "Table 8: Spartan's outer sum-check for SHA-256, two threads";
    let mut table =
        Table::new("table-8", title, &columns).with_bars(&["textbook", "batching", "skip"]);
    for blocks in [8, 32, 128, 512].into_iter().take(if full { 4 } else { 3 }) {
        let small = circuit(blocks)?;
        let big = small.in_field();
        let scalar = Side::new(Strategy::Auto, Arithmetic::Scalar);
        let fastest = Side::fastest(Strategy::Auto);
        let sides = [
            (&big, Side::fastest(Strategy::Textbook)),
            (&big, Side::new(Strategy::Linear, Arithmetic::Plain)),
            (&big, Side::new(Strategy::Linear, Arithmetic::Scalar)),
            (&small, scalar),
            (&small, scalar.skipping(SKIP_WIDTH)),
            (&small, fastest),
            (&small, fastest.skipping(SKIP_WIDTH)),
        ];
        let times: [f64; 7] = on_threads(2, || median_figures(5, |i| sides[i].0.time(sides[i].1)))?;
        let variables = small.claim.polynomial.variables() as f64;
        table.push(
            format!("{blocks} blocks"),
            &[&[variables][..], &times].concat(),
        );
    }
    report.add(table);
    Ok(())
}
