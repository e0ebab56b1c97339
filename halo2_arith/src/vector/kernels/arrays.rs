//! Arithmetic on whole arrays, whose lengths are multiples of the width.
//!
//! Arrays hold `a·S` for an element a, and a factor is `a·R`, so their product is in an array's form.

use prime_lanes::{LaneField, Words};

use crate::vector::BaseField;

/// `sum ← sum + factor·addend`.
#[inline(always)]
pub(in crate::vector) fn add_scaled<A: LaneField>(
    f: &A,
    sum: &mut [Words],
    factor: Words,
    addend: &[Words],
) {
    let factor = f.splat(factor);
    for (sum, addend) in sum
        .chunks_exact_mut(A::WIDTH)
        .zip(addend.chunks_exact(A::WIDTH))
    {
        let mut product = f.read(addend);
        f.multiply_assign(&mut product, &factor);
        f.write(f.add(f.read(sum), product), sum);
    }
}

/// Evaluates each lane's coefficients at `factor`.
#[inline(always)]
pub(in crate::vector) fn evaluate<A: LaneField>(
    f: &A,
    coefficients: &[Words],
    factor: Words,
    out: &mut [Words],
) {
    let factor = f.splat(factor);
    // It stays below 2.2·p.
    let mut sum = f.splat([0; 4]);
    for chunk in coefficients.chunks_exact(A::WIDTH).rev() {
        f.multiply_assign(&mut sum, &factor);
        sum = f.carry(f.add(sum, f.read(chunk)));
    }
    f.write(sum, out);
}

/// Raises each value to a nonzero power, whose hexadecimal digits start with the highest.
/// Everything stays below `1.1·p`.
#[inline(always)]
pub(in crate::vector) fn raise<A: LaneField>(
    f: &A,
    base: &BaseField,
    values: &mut [Words],
    digits: &[u8],
) {
    let (into_lanes, out_of_lanes) = (f.splat(base.into_lanes), f.splat(base.out_of_lanes));
    let largest = usize::from(*digits.iter().max().unwrap_or(&0));
    for chunk in values.chunks_exact_mut(A::WIDTH) {
        let mut powers = [f.multiply(&f.read(chunk), &into_lanes); 16];
        for digit in 2..=largest {
            powers[digit] = f.multiply(&powers[digit - 1], &powers[1]);
        }
        let mut power = powers[usize::from(digits[0])];
        for &digit in &digits[1..] {
            for _ in 0..4 {
                power = f.square(&power);
            }
            if digit > 0 {
                f.multiply_assign(&mut power, &powers[usize::from(digit)]);
            }
        }
        f.write(f.multiply(&power, &out_of_lanes), chunk);
    }
}
