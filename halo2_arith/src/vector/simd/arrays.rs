//! Arithmetic on whole arrays. Comments give bounds in multiples of p.

use super::field::Field;
use super::{BaseField, Lanes, Words};

#[inline(always)]
pub(in crate::vector) fn add_scaled<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    sum: &mut [Words],
    factor: Words,
    addend: &[Words],
) {
    let f = Field::new(lanes, base);
    let factor = f.constant(factor);
    for step in 0..sum.len() / L::WIDTH {
        let (sum, addend) = (&mut sum[step * L::WIDTH..], &addend[step * L::WIDTH..]);
        let product = f.multiply(f.read(addend), factor);
        f.write(f.carry(f.add(f.read(sum), product)), sum);
    }
}

#[inline(always)]
pub(in crate::vector) fn evaluate<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    coefficients: &[Words],
    factor: Words,
    out: &mut [Words],
) {
    let f = Field::new(lanes, base);
    // The sum stays below 2.1.
    let (factor, mut sum) = (f.constant(factor), f.constant([0; 4]));
    for chunk in coefficients.chunks_exact(L::WIDTH).rev() {
        sum = f.carry(f.add(f.multiply(sum, factor), f.read(chunk)));
    }
    f.write(sum, out);
}

#[inline(always)]
pub(in crate::vector) fn raise<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    values: &mut [Words],
    digits: &[u8],
) {
    let f = Field::new(lanes, base);
    let (largest, stored_one) = (digits.iter().max(), f.constant(base.stored_one));
    for chunk in values.chunks_exact_mut(L::WIDTH) {
        let mut powers = [f.read_scaled(chunk); 16];
        for digit in 2..=usize::from(*largest.unwrap_or(&0)) {
            powers[digit] = f.multiply(powers[digit - 1], powers[1]);
        }
        let mut power = powers[usize::from(digits[0])];
        for &digit in &digits[1..] {
            for _ in 0..4 {
                power = f.square(power);
            }
            if digit > 0 {
                power = f.multiply(power, powers[usize::from(digit)]);
            }
        }
        f.write(f.multiply(power, stored_one), chunk);
    }
}
