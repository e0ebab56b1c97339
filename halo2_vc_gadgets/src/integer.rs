//! Field elements as the integers from 0 to p − 1.
//!
//! Fields disagree on the byte order of `to_repr`, so bits are read by parity and halving.

use ff::PrimeField;

/// The integer that `value` stands for, if it is below 2^128. Runs in variable time.
pub fn to_integer<F: PrimeField>(value: F) -> Option<u128> {
    let mut integer = 0;
    let mut rest = value;
    for position in 0..u128::BITS {
        integer |= u128::from(rest.is_odd().unwrap_u8()) << position;
        rest = halve(rest);
    }
    rest.is_zero_vartime().then_some(integer)
}

/// `value / 2`, rounded down.
pub(crate) fn halve<F: PrimeField>(value: F) -> F {
    F::conditional_select(&value, &(value - F::ONE), value.is_odd()) * F::TWO_INV
}

/// The least n with `value < 2^n`.
pub(crate) fn bit_length_vartime<F: PrimeField>(value: F) -> usize {
    let halves = std::iter::successors(Some(value), |&rest| Some(halve(rest)));
    halves.take_while(|rest| !rest.is_zero_vartime()).count()
}
