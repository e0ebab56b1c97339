//! Attempts to work out a secret polynomial from its proofs. They use only what a verifier sees.

mod masks;
mod shares;

use binary_fields::{BinaryField, Gf128, Kernels};

use crate::spying::Queried;

type F = Gf128;

/// The first `count` coefficients of the polynomial through the points, of which some may repeat.
fn interpolate(points: impl IntoIterator<Item = (F, F)>, count: usize) -> Vec<F> {
    let mut distinct: Vec<(F, F)> = Vec::new();
    for point in points {
        if distinct.iter().all(|known| known.0 != point.0) {
            distinct.push(point);
        }
    }
    let unknowns = distinct.len().min(count);
    let equation = |&(x, y): &(F, F)| [Kernels::best().powers(x, unknowns), vec![y]].concat();
    let mut coefficients = solve(distinct.iter().map(equation).collect());
    coefficients.resize(count, F::ZERO);
    coefficients
}

/// Gauss and Jordan's elimination. A row is an equation's factors and then its right side.
fn solve(mut rows: Vec<Vec<F>>) -> Vec<F> {
    let unknowns = rows[0].len() - 1;
    for i in 0..unknowns {
        let nonzero = (i..rows.len()).find(|&row| rows[row][i] != F::ZERO);
        rows.swap(i, nonzero.expect("the equations fix every unknown"));
        let mut pivot = rows[i].clone();
        Kernels::best().scale(&mut pivot, rows[i][i].invert().unwrap());
        for row in &mut rows {
            let factor = row[i];
            Kernels::best().add_scaled(row, &pivot, factor);
        }
        rows[i] = pivot;
    }
    rows[..unknowns].iter().map(|row| row[unknowns]).collect()
}

fn column(queried: &Queried<F>, index: usize) -> impl Iterator<Item = (F, F)> {
    (queried.xs.iter().copied()).zip(queried.columns[index].iter().copied())
}
