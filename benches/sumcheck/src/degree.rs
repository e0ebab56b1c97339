//! Table 5: whole proofs of a product of d polynomials.

use anyhow::Result;
use harness::{Column, Report, Table};
use sumcheck::{Arithmetic, Strategy};

use crate::workload::{Side, Workload, on_threads};

pub fn run(report: &mut Report, full: bool) -> Result<()> {
    let columns = [
        Column::new("variables", "", 0),
        Column::new("textbook", "ms", 2),
        Column::new("§4 alone", "ms", 2),
        Column::new("scalar", "ms", 2),
        Column::new("fastest", "ms", 2),
        Column::new("scalar speed-up", "", 2),
        Column::new("fastest speed-up", "", 2),
    ];
    let table = Table::new("table-5", "Table 5: products, one thread", &columns);
    let mut table = table.with_lines("variables", &["scalar speed-up", "fastest speed-up"]);
    let sides = [
        Side::fastest(Strategy::Textbook),
        Side::new(Strategy::Linear, Arithmetic::Plain),
        Side::new(Strategy::Linear, Arithmetic::Scalar),
        Side::fastest(Strategy::Linear),
    ];
    for degree in [2, 4, 8, 16, 32] {
        for variables in (12..=if full { 20 } else { 16 }).step_by(2) {
            let workload = Workload::product(variables, degree)?;
            let rounds = if variables > 16 { 3 } else { 5 };
            let times = on_threads(1, || workload.medians(rounds, sides))?;
            let ratios = [times[0] / times[2], times[0] / times[3]];
            let figures = [&[variables as f64][..], &times, &ratios].concat();
            table.push(format!("d = {degree}"), &figures);
        }
    }
    report.add(table);
    Ok(())
}
