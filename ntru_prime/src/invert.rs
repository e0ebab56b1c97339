//! Inversion by the division steps of "Fast constant-time gcd computation and modular inversion".
//!
//! Start from δ = 1, the reversed modulus as f and the reversed input as g. A step swaps f and g and
//! negates δ if `δ > 0` and `g(0) ≠ 0`; then it adds 1 to δ and sets `g = (f(0)·g − g(0)·f)/x`.
//! After n steps `x^n·(f, g) = (u·f₀ + v·g₀, q·f₀ + r·g₀)`. After 1521, δ is 0 if the input has an
//! inverse, and that is `v/f(0)` reversed.

mod modulo_3;
mod modulo_q;

pub(crate) use modulo_3::invert_modulo_3;
pub(crate) use modulo_q::invert_triple;

use crate::element::{Element, P};
use crate::simd::Simd;

const STEPS: usize = 2 * P - 1;

/// `1 − x^760 − x^761`.
const REVERSED_MODULUS: Element = {
    let mut f = Element::ZERO;
    let lanes = f.0.as_flattened_mut();
    (lanes[0], lanes[P - 1], lanes[P]) = (1, -1, -1);
    f
};

/// The first 761 coefficients, highest first.
#[inline(always)]
fn reversed(coefficients: &[i16; P]) -> Element {
    let mut element = Element::ZERO;
    for (lane, &c) in element
        .as_flattened_mut()
        .iter_mut()
        .zip(coefficients.iter().rev())
    {
        *lane = c;
    }
    element
}

/// Moves δ on by a step, and returns the mask that says whether to swap. All lanes are alike.
#[inline(always)]
fn advance<S: Simd>(s: S, delta: &mut S::Vector, g0_is_nonzero: S::Vector) -> S::Vector {
    let swap = s.greater(*delta, s.splat(0)) & g0_is_nonzero;
    *delta = (*delta ^ swap) - swap + s.splat(1);
    swap
}

#[cfg(test)]
mod tests;
