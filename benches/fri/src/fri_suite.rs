//! Tables 2 to 5 of "Air-FRI: Acceleration of the FRI Protocol on the GPU for zkSNARK Applications".

use anyhow::Result;
use fri::additive_fft::Plan;
use fri::binary_fields::{BinaryField, Gf256};
use fri::insecure::{self, Inverses};
use fri::{Builder, Gpu, Hash, Parameters, Prover, oracle};
use harness::timing::medians;
use harness::{Column, Report, Table, Target};

use crate::phases::{Phases, columns, measure};

const HASHES: [Hash; 2] = [Hash::Sha3, Hash::Blake3];

pub(crate) fn run(report: &mut Report, gpu: Option<&Gpu>) -> Result<()> {
    table2(report, gpu)?;

    let mut table = phase_table("table-3", "Table 3: the L3 shape");
    for hash in HASHES {
        let (phases, on_gpu) = add_rows(
            &mut table,
            &format!("{hash:?}"),
            Parameters::l3().hash(hash),
            gpu,
        )?;
        report.expect([
            Target::at_most(
                1.3,
                format!("L3, {hash:?}: proving over bare encoding and hashing"),
                phases.prove / phases.bare,
            ),
            Target::at_most(150e3, format!("L3, {hash:?}: bytes"), phases.bytes),
        ]);
        report.expect(
            on_gpu.map(|time| Target::at_most(5.0, format!("L3, {hash:?}: ms on the GPU"), time)),
        );
    }
    report.add(table);

    let mut table = phase_table(
        "table-4",
        "Table 4: other degrees at L3's rate, with SHA3-256",
    );
    for log_degree in 9..=15 {
        let builder = Parameters::<Gf256>::builder(1 << log_degree)
            .blowup(32)
            .hash(Hash::Sha3);
        add_rows(&mut table, &format!("2^{log_degree}"), builder, gpu)?;
    }
    report.add(table);

    let mut table = phase_table("table-5", "Table 5: the L5 shape");
    for hash in HASHES {
        let (_, on_gpu) = add_rows(
            &mut table,
            &format!("{hash:?}"),
            Parameters::l5().hash(hash),
            gpu,
        )?;
        report.expect(
            on_gpu.map(|time| Target::at_most(30.0, format!("L5, {hash:?}: ms on the GPU"), time)),
        );
    }
    report.add(table);
    Ok(())
}

fn phase_table(name: &str, title: &str) -> Table {
    Table::new(name, title, &columns()).with_bars(&["prove", "verify", "size"])
}

/// Returns the CPU's phases, and the card's proving time.
fn add_rows<F: BinaryField>(
    table: &mut Table,
    label: &str,
    builder: Builder<F>,
    gpu: Option<&Gpu>,
) -> Result<(Phases, Option<f64>)> {
    let parameters = builder.build()?;
    let on_cpu = measure(&parameters, &Prover::new(&parameters))?;
    table.push(label, &on_cpu.row);
    let Some(gpu) = gpu else {
        return Ok((on_cpu, None));
    };
    let on_gpu = measure(&parameters, &Prover::on_gpu(&parameters, gpu)?)?;
    table.push(format!("{label}, {}", gpu.name()), &on_gpu.row);
    Ok((on_cpu, Some(on_gpu.prove)))
}

/// The paper's variants and ours, all with its 14 queries.
fn table2(report: &mut Report, gpu: Option<&Gpu>) -> Result<()> {
    let columns = [
        Column::new("prove", "ms", 2),
        Column::new("verify", "ms", 2),
        Column::new("size", "bytes", 0),
    ];
    let mut table = Table::new(
        "table-2",
        "Table 2: L3 with the paper's 14 queries, at most 35 bits",
        &columns,
    );
    let papers = Parameters::l3().queries(14).security_bits(34);
    let parameters = papers.build()?;
    let (plan, polynomial) = (
        Plan::new(parameters.domain()),
        oracle::mask(&parameters, &mut rand::rng())?,
    );
    for (label, inverses) in [
        ("an inversion a pair", Inverses::ForEachPair),
        ("precomputed inverses", Inverses::Precomputed),
    ] {
        let prove = || {
            anyhow::Ok(insecure::prove(
                &parameters,
                &plan.evaluate(&polynomial)?,
                inverses,
            )?)
        };
        let proof = prove()?;
        let [proving, verifying] = medians(
            5,
            [&mut || prove().map(drop), &mut || {
                Ok(insecure::verify(&parameters, &proof)?)
            }],
        )?;
        table.push(
            format!("forgeable single tree, {label}"),
            &[proving, verifying, proof.size() as f64],
        );
    }
    let by_twos = papers.folding(2, 2).last_length(1).build()?;
    let mut provers = vec![
        (
            "a tree a layer, folding by 2".to_owned(),
            &by_twos,
            Prover::new(&by_twos),
        ),
        (
            "a tree a layer, folding by 8".to_owned(),
            &parameters,
            Prover::new(&parameters),
        ),
    ];
    if let Some(gpu) = gpu {
        provers.push((
            format!("the same, {}", gpu.name()),
            &parameters,
            Prover::on_gpu(&parameters, gpu)?,
        ));
    }
    for (label, parameters, prover) in provers {
        let phases = measure(parameters, &prover)?;
        table.push(label, &[phases.prove, phases.verify, phases.bytes]);
    }
    report.add(table);
    Ok(())
}
