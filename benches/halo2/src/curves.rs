//! Sums of 512 points on each curve, beside those on Pasta.

use anyhow::{Result, ensure};
use curve_cycles::{ed25519, helios, secp256k1, secq256k1, selene};
use ff::Field;
use group::Group;
use halo2_arith::{FixedBases, Weierstrass, decode_points_vartime, msm_vartime, to_affine_vartime};
use harness::timing::{median_list, milliseconds};
use harness::{Column, Report, Table, Target};
use pasta_curves::{EpAffine, EqAffine};

const POINTS: usize = 512;
const ROUNDS: usize = 201;

const COLUMNS: [Column; 5] = [
    Column::new("variable", "ms", 2),
    Column::new("fixed", "ms", 2),
    Column::new("decode", "ms", 2),
    Column::new("variable over Pasta's", "", 2),
    Column::new("fixed over Pasta's", "", 2),
];

/// A sum over any points, a sum over points with a table, and decoding the points.
type Jobs = [Box<dyn Fn() -> Result<()>>; 3];

pub fn run(report: &mut Report) -> Result<()> {
    let curves = [
        ("Pallas", jobs::<EpAffine>()),
        ("Vesta", jobs::<EqAffine>()),
        ("secp256k1", jobs::<secp256k1::Affine>()),
        ("secq256k1", jobs::<secq256k1::Affine>()),
        ("Helios", jobs::<helios::Affine>()),
        ("Selene", jobs::<selene::Affine>()),
        ("Ed25519", jobs::<ed25519::Affine>()),
    ];
    // Each kind of job has rounds of its own, so that all its curves follow the same kind of work.
    let time = |job: usize| median_list(curves.len(), ROUNDS, |i| milliseconds(&curves[i].1[job]));
    let (variable, fixed, decode) = (time(0)?, time(1)?, time(2)?);

    let table = Table::new("sums", format!("Sums of {POINTS} points"), &COLUMNS);
    let mut table = table.with_bars(&["variable", "fixed"]);
    for (i, (name, _)) in curves.iter().enumerate() {
        // Against the faster of the two.
        let [over_variable, over_fixed] = [&variable, &fixed].map(|ms| ms[i] / ms[0].min(ms[1]));
        table.push(
            *name,
            &[variable[i], fixed[i], decode[i], over_variable, over_fixed],
        );
        if i >= 2 {
            report.expect([
                Target::at_most(
                    1.5,
                    format!("{name}: a variable sum over Pasta's"),
                    over_variable,
                ),
                Target::at_most(1.5, format!("{name}: a fixed sum over Pasta's"), over_fixed),
            ]);
        }
    }
    report.add(table);
    Ok(())
}

/// Each job checks its result against the curve's own arithmetic.
fn jobs<C: Weierstrass>() -> Jobs {
    let rng = &mut rand::rng();
    let points: Vec<C> = to_affine_vartime(&[(); POINTS].map(|()| C::Curve::random(rng)));
    let terms: Vec<_> = points
        .iter()
        .map(|&point| (C::Scalar::random(rng), point))
        .collect();
    let expected: C::Curve = terms.iter().map(|&(scalar, point)| point * scalar).sum();
    let encodings: Vec<_> = points.iter().map(C::to_bytes).collect();
    let bases = FixedBases::new(points.iter().copied());
    bases.prepare();

    let variable_terms = terms.clone();
    [
        Box::new(move || {
            ensure!(
                msm_vartime(variable_terms.iter().copied()) == expected,
                "a wrong sum"
            );
            Ok(())
        }),
        Box::new(move || {
            ensure!(
                bases.msm_vartime(terms.iter().copied()) == expected,
                "a wrong sum"
            );
            Ok(())
        }),
        Box::new(move || {
            let decoded = decode_points_vartime::<C>(&encodings).into_iter().flatten();
            ensure!(decoded.eq(points.iter().copied()), "a wrong point");
            Ok(())
        }),
    ]
}
