//! Products of d multilinear polynomials in v variables, in evaluation form (§4).
//!
//! A polynomial of degree d in each variable is held as its values on the grid
//! `{0, 1, …, d − 1, ∞}^v`, with the first variable changing fastest. The value at ∞ is the
//! coefficient of that variable's highest power. A product takes
//! `a(d) = a(⌊d/2⌋) + a(⌈d/2⌉) + (d + 1)^v` multiplications, where multiplying point by point takes
//! `(d − 1)(d + 1)^v`. The provers run this same recursion.
//!
//! ```
//! use pasta_curves::Fp;
//!
//! // (1 + X)(2 + 3X) at 0, 1 and ∞.
//! let [p, q] = [[1, 2], [2, 5]].map(|values| values.map(Fp::from));
//! let grid = sumcheck::product::multiply(&[&p, &q])?;
//! assert_eq!(grid, [2, 10, 3].map(Fp::from));
//! // At 0, 1, 2 and ∞.
//! assert_eq!(sumcheck::product::extrapolate(&grid, 1, 2, 3)?, [2, 10, 24, 3].map(Fp::from));
//! # Ok::<(), sumcheck::Error>(())
//! ```

pub(crate) mod recursion;

use std::marker::PhantomData;

use ff::Field;

use crate::error::{check_length, check_range};
use crate::{Error, limits};
use recursion::Ring;

/// The product's values on its grid, from each factor's values on `{0, 1}^v` (Procedure 1).
pub fn multiply<F: Field>(factors: &[&[F]]) -> Result<Vec<F>, Error> {
    let degree = factors.len();
    check_range("the number of factors", degree, 1, limits::MAX_DEGREE)?;
    let variables = factors[0].len().next_power_of_two().ilog2() as usize;
    for factor in factors {
        check_length("values in a factor", 1 << variables, factor.len())?;
    }
    check_grid(degree, variables)?;
    let ring = &mut Direct(PhantomData);
    Ok(recursion::product(ring, factors, variables, degree))
}

/// From the grid of a polynomial of this `degree` to that of degree `target` (Procedure 2), by
/// additions alone. The values at ∞ remain the coefficients of `X^degree`.
pub fn extrapolate<F: Field>(
    grid: &[F],
    variables: usize,
    degree: usize,
    target: usize,
) -> Result<Vec<F>, Error> {
    check_range("the degree", degree, 1, limits::MAX_DEGREE)?;
    check_range("the target degree", target, degree, limits::MAX_DEGREE)?;
    check_grid(target, variables)?;
    check_length("values", grid_points(degree, variables), grid.len())?;
    let ring = &mut Direct(PhantomData);
    Ok(recursion::extrapolate(
        ring, grid, variables, degree, target,
    ))
}

/// `(degree + 1)^variables`, saturating.
pub(crate) fn grid_points(degree: usize, variables: usize) -> usize {
    (degree + 1).saturating_pow(variables.try_into().unwrap_or(u32::MAX))
}

fn check_grid(degree: usize, variables: usize) -> Result<(), Error> {
    let points = grid_points(degree, variables);
    check_range("the grid's size", points, 1, limits::MAX_GRID_POINTS)
}

struct Direct<F>(PhantomData<F>);

impl<F: Field> Ring for Direct<F> {
    type Value = F;

    fn add(&mut self, a: F, b: F) -> F {
        a + b
    }

    fn sub(&mut self, a: F, b: F) -> F {
        a - b
    }

    fn mul(&mut self, a: F, b: F) -> F {
        a * b
    }
}
