//! Tables 3 and 5: whole products, and the steps of Good–Rader–Bruun.

use anyhow::{Result, ensure};
use harness::{Column, Report, Table, Target};
use ntru_prime::internals::Stage;
use ntru_prime::{Backend, Engine, Multiplier, Poly, SmallPoly};

use crate::pqclean;
use crate::timing::{Job, job, microseconds};

pub const PAPER: Column = Column::new("paper, Cortex-A72", "cycles", 0);

/// Big by small. The two big-by-big multipliers take the same time whatever the second factor.
pub fn table_3(report: &mut Report, a: &Poly, b: &SmallPoly) -> Result<()> {
    let expected = a * b;
    let (big, small) = (pqclean::big(a), pqclean::small(b));
    for routines in pqclean::implementations().into_iter().flatten() {
        let mut product = big;
        (routines.multiply)(&mut product, &big, &small);
        ensure!(
            product.0[..761] == *expected.coefficients(),
            "PQClean's product differs"
        );
    }

    let ours = |backend, multiplier| {
        let engine = Engine::new(backend, Multiplier::ALL[multiplier]);
        job(move || engine.mul_small(a, b))
    };
    let [clean, avx2] = pqclean::implementations().map(|routines| {
        let (multiply, mut product, big, small) = (routines?.multiply, big, &big, &small);
        job(move || multiply(&mut product, big, small))
    });
    let (best, plain) = (Backend::best(), Backend::PORTABLE);
    let times = microseconds([
        ours(best, 0),
        ours(plain, 0),
        ours(best, 1),
        ours(plain, 1),
        ours(best, 2),
        ours(plain, 2),
        avx2,
        clean,
    ])?;

    let columns = [
        Column::new("vectorised", "µs", 2),
        Column::new("portable", "µs", 2),
        PAPER,
    ];
    let table = Table::new("multipliers", "Table 3: one product in the ring", &columns);
    let mut table = table.with_bars(&["vectorised", "portable"]);
    let names = Multiplier::ALL
        .iter()
        .map(Multiplier::to_string)
        .chain(["PQClean".into()]);
    let paper = [39_788.0, 50_398.0, 47_696.0, f64::NAN];
    for ((name, times), paper) in names.zip(times.chunks(2)).zip(paper) {
        table.push(name, &[times[0], times[1], paper]);
    }
    report.add(table);
    if !times[6].is_nan() {
        let ratio = times[0].min(times[2]).min(times[4]) / times[6];
        report.expect([Target::at_most(
            1.0,
            "our best multiplier over PQClean's AVX2 one",
            ratio,
        )]);
    }
    Ok(())
}

/// The paper's name, how often a product runs it, and the paper's total.
const STAGES: [(Stage, &str, f64, f64); 12] = [
    (Stage::GoodRader, "Good-Rader-17", 2.0, 9768.0),
    (Stage::Radix32, "Radix-(3, 2)", 2.0, 4678.0),
    (Stage::CooleyTukey, "CT", 2.0, 1140.0),
    (Stage::Bruun, "Bruun", 2.0, 1676.0),
    (Stage::Weighted8, "Weighted-8x8", 1.0, 2928.0),
    (Stage::Trinomial8, "Trinomial-8x8", 1.0, 3936.0),
    (Stage::CooleyTukeyInverse, "CT inverse", 1.0, 592.0),
    (Stage::BruunInverse, "Bruun inverse", 1.0, 989.0),
    (Stage::Weighted16, "Weighted-16x16", 1.0, 1019.0),
    (Stage::Radix32Inverse, "Radix-(3, 2) inverse", 1.0, 2341.0),
    (
        Stage::GoodRaderInverse,
        "Good-Rader-17 inverse",
        1.0,
        6516.0,
    ),
    (Stage::Fold, "modulo x^761 - x - 1", 1.0, f64::NAN),
];

pub fn table_5(report: &mut Report, a: &Poly) -> Result<()> {
    let times = microseconds(STAGES.map(|(stage, ..)| -> Job<'_> {
        Some(Box::new(move |times| {
            stage.repeat(Backend::best(), a, times)
        }))
    }))?;
    let columns = [
        Column::new("count", "", 0),
        Column::new("each", "ns", 0),
        Column::new("total", "ns", 0),
        PAPER,
    ];
    let table = Table::new("steps", "Table 5: the steps of Good-Rader-Bruun", &columns);
    let mut table = table.with_bars(&["total"]);
    for ((_, name, count, paper), time) in STAGES.into_iter().zip(times) {
        table.push(name, &[count, time * 1e3, count * time * 1e3, paper]);
    }
    report.add(table);
    Ok(())
}
