//! Trees of the same capacity, wide or deep: the times behind `Shape::for_capacity`.

use anyhow::Result;
use curve_trees::{Shape, System, Vesta};
use halo2_worker::System as _;
use harness::timing::medians_by_index;
use harness::{Column, Report, Table};

use crate::member::Member;

/// Arities and depths for 2^20, 2^32 and 2^40 members.
const SHAPES: [(usize, usize); 8] = [
    (102, 3),
    (32, 4),
    (1024, 2),
    (256, 4),
    (85, 5),
    (256, 5),
    (102, 6),
    (1024, 4),
];

const COLUMNS: [Column; 4] = [
    Column::new("log2 members", "", 0),
    Column::new("prove", "ms", 1),
    Column::new("verify", "ms", 2),
    Column::new("size", "bytes", 0),
];

pub fn run(report: &mut Report) -> Result<()> {
    report.add(table("sum-check", System::SumCheck)?);
    report.add(table("zkfft", System::ZkFft)?);
    Ok(())
}

fn table(name: &str, system: System) -> Result<Table> {
    let (mut shapes, mut members, mut proofs) = (Vec::new(), Vec::new(), Vec::new());
    for (arity, depth) in SHAPES {
        let shape = Shape::new(arity, depth)?;
        let mut member = Member::<Vesta>::new(shape, system)?;
        member.make_keys()?;
        proofs.push(member.prove()?);
        shapes.push(shape);
        members.push(member);
    }
    let prove = medians_by_index::<{ SHAPES.len() }>(21, |i| members[i].prove().map(drop))?;
    let verify = medians_by_index::<{ SHAPES.len() }>(101, |i| members[i].verify(&proofs[i]))?;

    let table = Table::new(name, format!("Shapes, by {name}"), &COLUMNS);
    let mut table = table.with_bars(&["prove", "verify", "size"]);
    for (i, shape) in shapes.into_iter().enumerate() {
        let (bits, bytes) = (shape.capacity().ilog2(), proofs[i].len());
        table.push(
            shape.to_string(),
            &[bits.into(), prove[i], verify[i], bytes as f64],
        );
    }
    Ok(table)
}
