//! The default plan beside Plonky3's transforms, and on one thread and two.

use std::mem;

use additive_fft::Plan;
use additive_fft::binary_fields::*;
use anyhow::Result;
use harness::{Column, Report, Table, Target};
use p3_binary_dft::{AdditiveNtt, LchNtt, PolyBasisNtt, domain_point};
use p3_binary_field::{BinaryField64, BinaryField128, Ghash128, Poly64, TowerLevel};
use p3_matrix::dense::RowMajorMatrix;
use rand::RngExt;

use crate::{pool, random, shifted_cantor, time};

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

pub(crate) fn against_plonky3(report: &mut Report) -> Result<()> {
    let columns = [
        Column::new("ours", "ms", 3),
        Column::new("Plonky3, polynomial basis", "ms", 3),
        Column::new("Plonky3, tower basis", "ms", 3),
    ];
    let mut table = Table::new("plonky3", "From the LCH basis, on one thread", &columns);
    for m in [16, 20] {
        let narrow = beside::<Gf64>(
            m,
            [
                &mut plonky3::<Poly64>(LchNtt::default(), m),
                &mut plonky3::<BinaryField64>(LchNtt::default(), m),
            ],
        )?;
        let mut wide = beside::<Gf128>(
            m,
            [
                &mut plonky3::<Ghash128>(LchNtt::default(), m),
                &mut plonky3::<BinaryField128>(LchNtt::default(), m),
            ],
        )?;
        // The tower has a second transform, which changes basis on the way. The faster counts.
        let mut converting = plonky3::<BinaryField128>(PolyBasisNtt::default(), m);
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

fn beside<F: BinaryField>(m: usize, peers: [&mut dyn FnMut(); 2]) -> Result<[f64; 3]> {
    let (plan, mut values) = (Plan::new(&shifted_cantor::<F>(m)?), random(1 << m));
    time(m, |i| {
        match i {
            0 => plan.forward_lch(&mut values)?,
            _ => peers[i - 1](),
        }
        Ok(())
    })
}

pub(crate) fn by_threads(report: &mut Report) -> Result<()> {
    let columns = ["2^16", "2^20", "2^20, two threads"].map(|name| Column::new(name, "ms", 2));
    let mut table = Table::new(
        "fields",
        "The default plan, from monomial coefficients",
        &columns,
    );
    let fields = [
        row::<Gf64>,
        row::<Gf128>,
        row::<Gf256>,
        row::<Preon256>,
        row::<Preon320>,
    ];
    for row in fields {
        let (name, times @ [_, one, two]) = row()?;
        table.push(name, &times);
        report.expect([Target::at_least(
            1.7,
            format!("{name}, 2^20: two threads over one"),
            one / two,
        )]);
    }
    report.add(table);
    Ok(())
}

fn row<F: BinaryField>() -> Result<(&'static str, [f64; 3])> {
    let (pools, mut values) = ([pool(1)?, pool(2)?], random::<F>(1 << 20));
    let (small, large) = (
        Plan::new(&shifted_cantor(16)?),
        Plan::new(&shifted_cantor(20)?),
    );
    let [short] = pools[0].install(|| time(16, |_| Ok(small.forward(&mut values[..1 << 16])?)))?;
    let [one, two] = time(20, |i| Ok(pools[i].install(|| large.forward(&mut values))?))?;
    Ok((F::NAME, [short, one, two]))
}
