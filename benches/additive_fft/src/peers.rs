//! The default plan beside Plonky3's transforms, and on one thread and two.

use std::mem;

use additive_fft::binary_fields::*;
use anyhow::Result;
use harness::{Column, Report, Table, Target};
use p3_binary_dft::{AdditiveNtt, LchNtt, PolyBasisNtt, domain_point};
use p3_binary_field::{BinaryField64, BinaryField128, Ghash128, Poly64, TowerLevel};
use p3_matrix::dense::RowMajorMatrix;
use rand::RngExt;

use crate::{default_plan, pool, random, time};

/// One column in place, on a coset whose shift is a Cantor basis vector, as ours is.
fn plonky3<F: TowerLevel>(ntt: impl AdditiveNtt<F>, log_size: usize) -> impl FnMut() {
    let mut rng = rand::rng();
    let element = |_| F::from_le_byte_iter(rng.random::<[u8; 16]>().into_iter());
    let mut values: Vec<F> = (0..1 << log_size).map(element).collect();
    let shift = domain_point(1 << 31);
    move || {
        values = ntt
            .shifted_ntt_batch(RowMajorMatrix::new(mem::take(&mut values), 1), shift)
            .values
    }
}

pub(crate) fn against_plonky3(report: &mut Report, backend: Backend) -> Result<()> {
    let columns = [
        Column::new("ours", "ms", 3),
        Column::new("Plonky3, polynomial basis", "ms", 3),
        Column::new("Plonky3, tower basis", "ms", 3),
    ];
    let mut table = Table::new("plonky3", "From the LCH basis, on one thread", &columns);
    for m in [16, 20] {
        let narrow = beside::<Gf64>(
            m,
            backend,
            [
                &mut plonky3::<Poly64>(LchNtt::default(), m),
                &mut plonky3::<BinaryField64>(LchNtt::default(), m),
            ],
        )?;
        let mut wide = beside::<Gf128>(
            m,
            backend,
            [
                &mut plonky3::<Ghash128>(LchNtt::default(), m),
                &mut plonky3::<BinaryField128>(LchNtt::default(), m),
            ],
        )?;
        // The tower has a second transform, which changes basis on the way. The faster counts.
        let mut converting = plonky3::<BinaryField128>(PolyBasisNtt, m);
        let [converted] = time(m, |_| {
            converting();
            Ok(())
        })?;
        wide[2] = wide[2].min(converted);
        for (bits, times @ [ours, polynomial, tower]) in [(64, narrow), (128, wide)] {
            let label = format!("GF(2^{bits}), 2^{m}");
            let name = format!("{label}: Plonky3's best over ours");
            report.expect([Target::at_least(1.0, name, polynomial.min(tower) / ours)]);
            table.push(label, &times);
        }
    }
    report.add(table);
    Ok(())
}

fn beside<F: BinaryField>(
    m: usize,
    backend: Backend,
    peers: [&mut dyn FnMut(); 2],
) -> Result<[f64; 3]> {
    let (plan, mut values) = (default_plan::<F>(m, backend)?, random(1 << m));
    time(m, |i| {
        match i {
            0 => plan.forward_lch(&mut values)?,
            _ => peers[i - 1](),
        }
        Ok(())
    })
}

pub(crate) fn by_threads(report: &mut Report, backend: Backend) -> Result<()> {
    let times = ["2^16", "2^20", "2^20, two threads"].map(|name| Column::new(name, "ms", 2));
    let gains = ["gain", "gain of independent work"].map(|name| Column::new(name, "times", 2));
    let columns: Vec<_> = times.into_iter().chain(gains).collect();
    let mut table = Table::new(
        "fields",
        "The default plan, from monomial coefficients",
        &columns,
    );
    for row in [
        row::<Gf64>,
        row::<Gf128>,
        row::<Gf256>,
        row::<Preon256>,
        row::<Preon320>,
    ] {
        let (name, figures @ [.., gain, _]) = row(backend)?;
        table.push(name, &figures);
        report.expect([Target::at_least(
            1.7,
            format!("{name}, 2^20: two threads over one"),
            gain,
        )]);
    }
    report.add(table);
    Ok(())
}

/// A virtual machine's two processors may share one core. So beside the gain from a second thread
/// stands that of small transforms that share nothing, which is the most that the machine gives.
fn row<F: BinaryField>(backend: Backend) -> Result<(&'static str, [f64; 5])> {
    let (pools, mut values) = ([pool(1)?, pool(2)?], random::<F>(1 << 20));
    let plan = |log_size| default_plan(log_size, backend);
    let (small, plans) = (plan(16)?, [plan(20)?, plan(10)?]);
    let [short] = pools[0].install(|| time(16, |_| Ok(small.forward(&mut values[..1 << 16])?)))?;
    let [one, two, apart_on_one, apart_on_two] = time(20, |i| {
        Ok(pools[i % 2].install(|| plans[i / 2].forward_many(&mut values))?)
    })?;
    Ok((
        F::NAME,
        [short, one, two, one / two, apart_on_one / apart_on_two],
    ))
}
