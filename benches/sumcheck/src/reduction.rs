//! Tables 6 and 7: the linear-time prover with and without delayed reduction.

use anyhow::Result;
use harness::{Column, Report, Table};
use sumcheck::{Arithmetic, Polynomial, Strategy};

use crate::workload::{Side, Workload, eq_point, on_threads};

pub fn run(report: &mut Report, full: bool) -> Result<()> {
    let columns = [
        Column::new("baseline", "ms", 2),
        Column::new("delayed", "ms", 2),
        Column::new("speed-up", "", 2),
        Column::new("fastest", "ms", 2),
    ];
    let arithmetics = [Arithmetic::Plain, Arithmetic::Scalar, Arithmetic::Fastest];
    let sides = arithmetics.map(|arithmetic| Side::new(Strategy::Linear, arithmetic));
    for (name, title, has_eq) in [
        ("table-6", "Table 6: p·q, one thread", false),
        ("table-7", "Table 7: eq·p·q with split eq, one thread", true),
    ] {
        let mut table = Table::new(name, title, &columns).with_bars(&["speed-up"]);
        for variables in (14..=if full && !has_eq { 26 } else { 22 }).step_by(2) {
            let mut polynomial = Polynomial::product(variables, 2)?;
            if has_eq {
                polynomial = polynomial.with_eq(&eq_point(variables))?;
            }
            let workload = Workload::random(polynomial)?;
            let [plain, delayed, fastest] = on_threads(1, || workload.medians(5, sides))?;
            let label = format!("{variables} variables");
            table.push(label, &[plain, delayed, plain / delayed, fastest]);
        }
        report.add(table);
    }
    Ok(())
}
