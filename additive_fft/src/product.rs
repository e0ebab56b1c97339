//! Products of polynomials.

use binary_fields::{BinaryField, Kernels};

use crate::error::zeros;
use crate::{Domain, Error, Plan};

/// Up to this many coefficients in one factor, long multiplication beats three transforms.
const SHORT: usize = 48;

/// The product of two polynomials in monomial coefficients. It has one fewer than both together,
/// or none if either is empty.
pub fn multiply<F: BinaryField>(a: &[F], b: &[F]) -> Result<Vec<F>, Error> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    if short.is_empty() {
        return Ok(Vec::new());
    }
    let (kernels, length) = (Kernels::best(), a.len() + b.len() - 1);
    if short.len() <= SHORT {
        let mut product = zeros(length)?;
        for (exponent, &coefficient) in short.iter().enumerate() {
            kernels.add_scaled(&mut product[exponent..], long, coefficient);
        }
        return Ok(product);
    }
    let log_size = length.next_power_of_two().ilog2() as usize;
    let plan = Plan::new(&Domain::cantor(log_size)?);
    let mut product = plan.evaluate(a)?;
    kernels.mul(&mut product, &plan.evaluate(b)?);
    plan.inverse(&mut product)?;
    product.truncate(length);
    Ok(product)
}
