//! f(z) and (f − f(z))/(x − z), on coefficients for the prover and on values for the verifier.

use binary_fields::{BinaryField, Kernels};

use crate::Error;
use crate::error::zeros;

/// Horner's rule on rows of coefficients, each of which is one dot product.
pub(crate) fn evaluate<F: BinaryField>(polynomials: &[&[F]], point: F) -> Vec<F> {
    const ROW: usize = 256;
    let kernels = Kernels::best();
    let (powers, step) = (kernels.powers(point, ROW), point.pow_vartime(ROW as u64));
    let value = |polynomial: &&[F]| {
        let rows = polynomial.chunks(ROW).rev();
        rows.fold(F::ZERO, |sum, row| sum * step + kernels.dot(row, &powers))
    };
    polynomials.iter().map(value).collect()
}

/// The remainder and the quotient by x − `point`, of at least one coefficient.
pub(crate) fn divide_by_linear<F: BinaryField>(
    polynomial: &[F],
    point: F,
) -> Result<(F, Vec<F>), Error> {
    let mut quotient = zeros(polynomial.len())?;
    quotient.copy_from_slice(polynomial);
    for i in (1..quotient.len()).rev() {
        quotient[i - 1] = quotient[i - 1] + quotient[i] * point;
    }
    Ok((quotient.remove(0), quotient))
}

/// x − z at some points of the domain, kept as its inverses.
pub(crate) struct LinearDivisor<F>(Vec<F>);

impl<F: BinaryField> LinearDivisor<F> {
    /// `z` must lie outside the domain.
    pub(crate) fn new(xs: &[F], z: F) -> Self {
        let mut inverses: Vec<F> = xs.iter().map(|&x| x + z).collect();
        Kernels::best()
            .invert(&mut inverses)
            .expect("z is outside the domain");
        Self(inverses)
    }

    /// (f − `value`)/(x − z), from the `column` of f's values at the same points.
    pub(crate) fn quotient(&self, column: &[F], value: F) -> Vec<F> {
        let mut quotient: Vec<F> = column.iter().map(|&y| y + value).collect();
        Kernels::best().mul(&mut quotient, &self.0);
        quotient
    }
}
