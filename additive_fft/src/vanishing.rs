//! Vanishing polynomials of affine subspaces, and division by them.

use std::iter;

use binary_fields::{BinaryField, Kernels};

use crate::Error;
use crate::error::zeros;

/// The monic polynomial whose roots are a [`Domain`](crate::Domain)'s points. Apart from a
/// constant, its only terms are x, x², x⁴, ….
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vanishing<F> {
    constant: F,
    /// Entry i is the coefficient of x^(2^i).
    linear: Vec<F>,
}

impl<F: BinaryField> Vanishing<F> {
    pub(crate) fn new(basis: &[F], shift: F) -> Self {
        let mut z = Self {
            constant: F::ZERO,
            linear: vec![F::ONE],
        };
        // One more basis vector β turns Z into Z² + Z(β)·Z.
        for &beta in basis {
            let value = z.evaluate(beta);
            z.linear.push(F::ZERO);
            for i in (1..z.linear.len()).rev() {
                z.linear[i] = z.linear[i] * value + z.linear[i - 1].square();
            }
            z.linear[0] *= value;
        }
        z.constant = z.evaluate(shift);
        z
    }

    /// The number of roots.
    pub fn degree(&self) -> usize {
        1 << (self.linear.len() - 1)
    }

    /// The terms that are not zero, as exponents and coefficients, lowest first.
    pub fn terms(&self) -> impl Iterator<Item = (usize, F)> {
        let linear = self.linear.iter().enumerate().map(|(i, &c)| (1 << i, c));
        let terms = iter::once((0, self.constant)).chain(linear);
        terms.filter(|&(_, coefficient)| coefficient != F::ZERO)
    }

    /// The value at `x`. It is zero just if the domain holds `x`.
    pub fn evaluate(&self, x: F) -> F {
        let squares = iter::successors(Some(x), |power| Some(power.square()));
        let terms = self.linear.iter().zip(squares).map(|(&c, power)| c * power);
        terms.fold(self.constant, |sum, term| sum + term)
    }

    /// Divides monomial coefficients in place, and returns them as the remainder and the quotient.
    pub fn divide<'a>(&self, dividend: &'a mut [F]) -> (&'a mut [F], &'a mut [F]) {
        let (kernels, degree) = (Kernels::best(), self.degree());
        let lower: Vec<_> = self.terms().filter(|term| term.0 < degree).collect();
        let mut end = dividend.len();
        while end > degree {
            // The next term has at most half the degree, so a piece this long never feeds itself.
            let start = degree.max(end - degree.div_ceil(2));
            let (below, piece) = dividend[..end].split_at_mut(start);
            for &(exponent, factor) in &lower {
                add_term(
                    kernels,
                    &mut below[start - degree + exponent..],
                    piece,
                    factor,
                );
            }
            end = start;
        }
        dividend.split_at_mut(end)
    }

    /// The monomial coefficients of this times `factor`.
    pub fn multiply(&self, factor: &[F]) -> Result<Vec<F>, Error> {
        let mut product = zeros(factor.len() + self.degree())?;
        for (exponent, coefficient) in self.terms() {
            add_term(
                Kernels::best(),
                &mut product[exponent..],
                factor,
                coefficient,
            );
        }
        Ok(product)
    }
}

/// Over a Cantor basis every coefficient but the constant is 0 or 1.
fn add_term<F: BinaryField>(kernels: Kernels<F>, sums: &mut [F], terms: &[F], factor: F) {
    match factor == F::ONE {
        true => kernels.add(sums, terms),
        false => kernels.add_scaled(sums, terms, factor),
    }
}
