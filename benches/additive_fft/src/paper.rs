//! The paper's experiments, over GF(2^256) on one thread.

use additive_fft::binary_fields::{Backend, BinaryField, Gf256};
use additive_fft::{Algorithm, CantorTables, Domain, GaoMateerTables, Plan};
use anyhow::Result;
use harness::{Column, Report, Table};

use crate::{random, shifted_cantor, time};

pub(crate) fn run(report: &mut Report, backend: Backend) -> Result<()> {
    let names = [
        "Gao-Mateer",
        "with level 2",
        "Cantor basis, level 2",
        "Cantor, general",
        "LCH",
    ];
    let ratio = |name| Column::new(name, "times", 2);
    let points = || Column::new("points", "", 0);
    let columns: Vec<_> = [points()]
        .into_iter()
        .chain(names.map(|name| Column::new(name, "ms", 4)))
        .collect();
    let mut figure1 =
        Table::new("figure-1", "Figure 1: five transforms", &columns).with_lines("points", &names);
    let columns = [ratio("general"), ratio("special")];
    let mut table3 = Table::new("table-3", "Table 3: what Cantor's tables gain", &columns);
    let columns = [ratio("level 1"), ratio("level 2")];
    let mut table4 = Table::new(
        "table-4",
        "Table 4: what Gao and Mateer's tables gain",
        &columns,
    );

    for m in 4..=20 {
        let any = Domain::new(&random::<Gf256>(m), random(1)[0])?;
        let special = shifted_cantor(m)?;
        let cantor = special.with_shift(any.shift());
        let plans = [
            Plan::with_algorithm(&any, Algorithm::GaoMateer(GaoMateerTables::None))?,
            Plan::with_algorithm(&any, Algorithm::GaoMateer(GaoMateerTables::Level1))?,
            Plan::with_algorithm(&any, Algorithm::GaoMateer(GaoMateerTables::Level2))?,
            Plan::with_algorithm(&cantor, Algorithm::GaoMateer(GaoMateerTables::Level2))?,
            Plan::with_algorithm(&cantor, Algorithm::Cantor(CantorTables::None))?,
            Plan::with_algorithm(&cantor, Algorithm::Cantor(CantorTables::General))?,
            Plan::with_algorithm(&special, Algorithm::Cantor(CantorTables::Special))?,
            Plan::new(&special),
        ];
        let plans = plans.map(|plan| plan.with_kernels(Gf256::kernels(backend)));
        let mut values = random(1 << m);
        let [
            gao,
            level1,
            level2,
            gao_cantor,
            cantor,
            general,
            special,
            lch,
        ] = time(m, |i| Ok(plans[i].forward(&mut values)?))?;
        let label = format!("2^{m}");
        figure1.push(
            &label,
            &[values.len() as f64, gao, level2, gao_cantor, general, lch],
        );
        table3.push(&label, &[cantor / general, cantor / special]);
        table4.push(&label, &[gao / level1, gao / level2]);
    }
    [figure1, table3, table4]
        .into_iter()
        .for_each(|table| report.add(table));
    Ok(())
}
