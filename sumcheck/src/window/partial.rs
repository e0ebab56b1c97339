//! A window's polynomial T, which answers its rounds without another look at the columns.

use ff::PrimeField;

use super::{Shape, Window};
use crate::product::grid_points;
use crate::product::recursion::along_each_axis;
use crate::univariate::{self, Interpolator};

/// For each degree that occurs, the coefficients in the variables that are still free.
#[derive(Default)]
pub(crate) struct Partial<F> {
    pub rounds: usize,
    parts: Vec<(usize, Vec<F>)>,
}

impl<F: PrimeField> Partial<F> {
    pub(crate) fn new(window: &Window<F>, sums: &[F], interpolator: &Interpolator<F>) -> Self {
        let rounds = window.shape.rounds();
        let mut parts = window.by_degree(sums);
        for (degree, values) in &mut parts {
            let side = *degree + 1;
            *values = if let Shape::Cross { .. } = window.shape {
                let grid = count_ones(values, *degree, rounds);
                along_each_axis(&grid, rounds, side, side, &mut |line| from_bernstein(line))
            } else {
                let interpolate = &mut |line: &mut Vec<F>| interpolator.with_infinity(line);
                along_each_axis(values, rounds, side, side, interpolate)
            };
        }
        Self { rounds, parts }
    }

    /// The polynomial in the first free variable. Free variable i is summed over 0 and 1 with the
    /// two `weights(i)`.
    pub(crate) fn round(&self, weights: &dyn Fn(usize) -> [F; 2]) -> Vec<F> {
        let mut round = vec![F::ZERO; self.parts[0].0 + 1];
        for (degree, coefficients) in &self.parts {
            let mut rest = coefficients.clone();
            for variable in (1..self.rounds).rev() {
                let [at_zero, at_one] = weights(variable);
                let length = rest.len() / (degree + 1);
                for i in 0..length {
                    let value_at_one: F = rest[i..].iter().step_by(length).sum();
                    rest[i] = at_zero * rest[i] + at_one * value_at_one;
                }
                rest.truncate(length);
            }
            univariate::add_scaled(&mut round, F::ONE, &rest);
        }
        round
    }

    pub(crate) fn bind(&mut self, challenge: F) {
        self.rounds -= 1;
        for (degree, coefficients) in &mut self.parts {
            let lines = coefficients.chunks(*degree + 1);
            *coefficients = Vec::from_iter(lines.map(|line| univariate::evaluate(line, challenge)));
        }
    }
}

/// Adds up the cross products by how many of their rows have a 1 in each variable. With j ones, a
/// product's weight in that variable is `X^j·(1 − X)^(d − j)`.
fn count_ones<F: PrimeField>(products: &[F], degree: usize, rounds: usize) -> Vec<F> {
    let mut grid = vec![F::ZERO; grid_points(degree, rounds)];
    for (rows, product) in products.iter().enumerate() {
        let ones = (0..degree * rounds).filter(|bit| rows >> bit & 1 == 1);
        let point: usize = ones.map(|bit| grid_points(degree, bit % rounds)).sum();
        grid[point] += product;
    }
    grid
}

/// From the basis `X^j·(1 − X)^(d − j)` to powers of X, by Horner's rule in `1 − X`.
fn from_bernstein<F: PrimeField>(line: &mut [F]) {
    for j in 1..line.len() {
        for i in (1..=j).rev() {
            line[i] -= line[i - 1];
        }
    }
}
