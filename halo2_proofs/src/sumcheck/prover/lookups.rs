//! A lookup's two columns, by logarithmic derivatives: every input is in the table if
//! `Σ_row 1/(β + f) − count/(β + t) = 0`.

use std::collections::HashMap;

use ff::{Field, PrimeField};
use halo2_arith::poly::invert_all_vartime;

/// How often each row of the table is an input, with the first input that it lacks. Where the table
/// repeats a value, its first row counts.
pub(super) fn counts<F: PrimeField>(inputs: &[F], table: &[F]) -> (Vec<F>, Option<usize>) {
    let entries: Vec<_> = table.iter().map(F::to_repr).collect();
    let mut rows = HashMap::new();
    for (row, entry) in entries.iter().enumerate() {
        // Most of a long column is one value, its fill.
        if row == 0 || entry.as_ref() != entries[row - 1].as_ref() {
            rows.entry(entry.as_ref()).or_insert(row);
        }
    }
    let mut counts = vec![F::ZERO; table.len()];
    let mut first_missing = None;
    for (input_row, input) in inputs.iter().enumerate() {
        match rows.get(input.to_repr().as_ref()) {
            Some(&row) => counts[row] += F::ONE,
            None => _ = first_missing.get_or_insert(input_row),
        }
    }
    (counts, first_missing)
}

/// `h = 1/(β + f) − count/(β + t)` on each row.
pub(super) fn fractions<F: Field>(
    mut inputs: Vec<F>,
    mut table: Vec<F>,
    counts: &[F],
    beta: F,
) -> Vec<F> {
    inputs.iter_mut().for_each(|input| *input += beta);
    invert_all_vartime(&mut inputs);
    for (entry, count) in table.iter_mut().zip(counts) {
        // A zero is not inverted, and no count needs this one.
        *entry = if count.is_zero_vartime() {
            F::ZERO
        } else {
            *entry + beta
        };
    }
    invert_all_vartime(&mut table);
    for ((fraction, inverse), count) in inputs.iter_mut().zip(table).zip(counts) {
        if !count.is_zero_vartime() {
            *fraction -= inverse * count;
        }
    }
    inputs
}
