use pasta_curves::Fp;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::*;
use crate::testing::{awkward_scalars, scalars};

/// Builds random terms, and works out their values row by row beside them.
fn check(seed: u64, rows: usize, len: usize) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let awkward: Vec<Fp> = awkward_scalars().into_iter().cycle().take(rows).collect();
    let (random, parameters) = (scalars(rows, seed), scalars(2, seed + 1));
    let columns = [
        (&awkward[..], 0),
        (&awkward, rows - 1),
        (&random, 1),
        (&random, 70),
    ];

    let (mut builder, mut terms) = (Builder::default(), Vec::new());
    for constant in [0, 1, 2, 3].map(Fp::from) {
        terms.push((builder.constant(constant), vec![constant; rows]));
    }
    for (i, &parameter) in parameters.iter().enumerate() {
        terms.push((builder.parameter(i), vec![parameter; rows]));
    }
    for (i, (column, ahead)) in columns.into_iter().enumerate() {
        let values = (0..rows).map(|row| column[(row + ahead) % rows]);
        terms.push((builder.column(i), values.collect()));
    }
    for _ in 0..len {
        let mut below = |bound: usize| rng.next_u32() as usize % bound;
        let (a, b) = (
            &terms[terms.len() - 1 - below(10)],
            &terms[below(terms.len())],
        );
        let each = |f: fn(Fp, Fp) -> Fp| a.1.iter().zip(&b.1).map(|(a, b)| f(*a, *b)).collect();
        terms.push(match below(6) {
            0 => (-a.0, each(|a, _| -a)),
            1 => (builder.add(a.0, b.0), each(|a, b| a + b)),
            2 => (builder.add(a.0, -b.0), each(|a, b| a - b)),
            3 => (builder.multiply(a.0, a.0), each(|a, _| a * a)),
            _ => (builder.multiply(a.0, b.0), each(|a, b| a * b)),
        });
    }
    let (result, expected) = terms.pop().unwrap();
    let program = builder.finish(result);
    assert_eq!(program.evaluate(rows, &parameters, &columns), expected);
    let kernels = Arrays::all::<Fp>().filter(|_| rows.is_multiple_of(ROWS_AT_ONCE));
    for arrays in kernels.map(Some).chain([None]) {
        assert_eq!(
            program.evaluate_on(arrays, rows, &parameters, &columns),
            expected
        );
    }
}

#[test]
fn every_machine_matches_plain_arithmetic() {
    for (seed, rows) in (0..200).zip([1, 8, 64, 100, 320].into_iter().cycle()) {
        check(seed, rows, seed as usize / 2);
    }
}

#[test]
fn repeated_unused_and_scalar_terms_cost_a_row_nothing() {
    let mut builder = Builder::<Fp>::default();
    let (a, b, y) = (builder.column(0), builder.column(1), builder.parameter(0));
    let (first, second) = (builder.add(a, -b), builder.add(b, -a));
    assert_eq!(first, -second);
    builder.multiply(a, b);
    let square = builder.multiply(y, y);
    let result = builder.multiply(first, square);
    assert_eq!(builder.finish(result).code.instructions.len(), 4);
}

#[test]
fn a_long_chain_of_horners_rule_becomes_a_few_sums_of_products() {
    let (columns, y) = (scalars(60 * ROWS_AT_ONCE, 1), scalars(1, 2)[0]);
    let columns: Vec<_> = columns
        .chunks(ROWS_AT_ONCE)
        .map(|column| (column, 0))
        .collect();
    let mut builder = Builder::default();
    let mut sum = builder.constant(Fp::ZERO);
    let mut expected = vec![Fp::ZERO; ROWS_AT_ONCE];
    for (i, (values, _)) in columns.iter().enumerate() {
        let (factor, column) = (builder.parameter(0), builder.column(i));
        let product = builder.multiply(sum, factor);
        sum = builder.add(product, if i % 3 == 0 { -column } else { column });
        for (expected, &value) in expected.iter_mut().zip(*values) {
            *expected = *expected * y + if i % 3 == 0 { -value } else { value };
        }
    }
    let program = builder.finish(sum);
    assert_eq!(program.evaluate(ROWS_AT_ONCE, &[y], &columns), expected);
    assert_eq!(program.code.quadratics.len(), 10);
    assert!(program.code.registers <= 8);
}
