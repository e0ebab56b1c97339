//! Polynomials in one variable, as coefficients from the constant up.

use ff::{Field, PrimeField};

use crate::{Error, small};

pub(crate) fn evaluate<F: Field>(coefficients: &[F], x: F) -> F {
    let from_the_top = coefficients.iter().rev();
    from_the_top.fold(F::ZERO, |value, coefficient| value * x + coefficient)
}

/// `f(0) + f(1)`.
pub(crate) fn boolean_sum<F: Field>(coefficients: &[F]) -> F {
    coefficients[0] + coefficients.iter().sum::<F>()
}

/// Adds `scale·addend` to `sum`, which is at least as long.
pub(crate) fn add_scaled<F: Field>(sum: &mut [F], scale: F, addend: &[F]) {
    for (sum, coefficient) in sum.iter_mut().zip(addend) {
        *sum += scale * coefficient;
    }
}

/// `f(X)·(constant + slope·X)`.
pub(crate) fn times_line<F: Field>(coefficients: &[F], constant: F, slope: F) -> Vec<F> {
    let mut product = vec![F::ZERO; coefficients.len() + 1];
    add_scaled(&mut product, constant, coefficients);
    add_scaled(&mut product[1..], slope, coefficients);
    product
}

/// Checks that `0, 1, …, degree` are distinct in the field.
pub(crate) fn check_characteristic<F: PrimeField>(degree: usize) -> Result<(), Error> {
    if (1..=degree as u64).any(|i| F::from(i).is_zero_vartime()) {
        return Err(Error::FieldTooSmall { degree });
    }
    Ok(())
}

/// Interpolation from consecutive integers, by Newton's forward differences.
pub(crate) struct Interpolator<F> {
    inverse_factorials: Vec<F>,
}

impl<F: PrimeField> Interpolator<F> {
    /// For degrees up to one that passed [`check_characteristic`].
    pub(crate) fn new(degree: usize) -> Self {
        let factorial: F = (1..=degree as u64).map(F::from).product();
        let last = factorial.invert().expect("the characteristic was checked");
        let mut inverse_factorials = vec![last; degree + 1];
        for i in (0..degree).rev() {
            inverse_factorials[i] = inverse_factorials[i + 1] * F::from(i as u64 + 1);
        }
        Self { inverse_factorials }
    }

    pub(crate) fn inverse_factorial(&self, n: usize) -> F {
        self.inverse_factorials[n]
    }

    /// Turns the values at `first, first + 1, …` into coefficients.
    pub(crate) fn finite(&self, first: i64, values: &mut [F]) {
        self.to_newton(values);
        Self::to_monomial(small::to_field(first), values);
    }

    /// Turns the values at `0, 1, …, d − 1, ∞` into coefficients.
    pub(crate) fn with_infinity(&self, values: &mut [F]) {
        // The value at ∞ is the leading coefficient, in Newton's basis too.
        let degree = values.len() - 1;
        self.to_newton(&mut values[..degree]);
        Self::to_monomial(F::ZERO, values);
    }

    fn to_newton(&self, values: &mut [F]) {
        for order in 1..values.len() {
            for i in (order..values.len()).rev() {
                values[i] -= values[i - 1];
            }
        }
        for (value, inverse) in values.iter_mut().zip(&self.inverse_factorials).skip(2) {
            *value *= inverse;
        }
    }

    fn to_monomial(first: F, values: &mut [F]) {
        let degree = values.len() - 1;
        let mut node = first + F::from(degree as u64);
        for start in (0..degree).rev() {
            node -= F::ONE;
            for i in start..degree {
                values[i] -= node * values[i + 1];
            }
        }
    }
}
