//! Step 7: T vectors and their forms become one of each.
//!
//! `⟨Σ_t X^t·w_t, Σ_t X^(T−1−t)·b_t⟩` has y as its coefficient of `X^(T−1)`. E holds the other
//! coefficients, one in each slot, divided by `κ^slot`. Its last slots are the masks, which add up to
//! the coefficient of `X^(2T−1)`, zero. For challenges ξ and ζ:
//!
//! ```text
//! commitment   ζ·Σ_t ξ^t·B_t + E
//! form         Σ_t ξ^(T−1−t)·b_t on the list, and −ζ·κ^slot·ξ^exponent(slot) on E's generators
//! value        ζ·ξ^(T−1)·y
//! ```

use ff::Field;
use halo2_arith::poly::powers;

use super::sizes::MASKS;

/// The power of X whose coefficient each of E's slots holds, for T commitments.
pub(super) fn exponents(commitments: usize) -> impl Iterator<Item = usize> {
    let cross_terms = (0..2 * commitments - 1).filter(move |&e| e != commitments - 1);
    cross_terms.chain([2 * commitments - 1; MASKS])
}

/// The weights that κ, ξ and ζ give.
pub(super) struct Merging<F> {
    /// For each `B_t`.
    pub(super) of_commitments: Vec<F>,
    /// For each `b_t`.
    pub(super) of_forms: Vec<F>,
    /// The form on E's generators.
    pub(super) slot_form: Vec<F>,
    /// For y.
    pub(super) of_value: F,
}

impl<F: Field> Merging<F> {
    pub(super) fn new(commitments: usize, kappa: F, xi: F, zeta: F) -> Self {
        let xis: Vec<_> = powers(xi).take(2 * commitments).collect();
        let slots = exponents(commitments).zip(powers(kappa));
        Self {
            of_commitments: xis[..commitments]
                .iter()
                .map(|&power| zeta * power)
                .collect(),
            of_forms: xis[..commitments].iter().rev().copied().collect(),
            slot_form: slots
                .map(|(exponent, kappa)| -zeta * kappa * xis[exponent])
                .collect(),
            of_value: zeta * xis[commitments - 1],
        }
    }
}
