//! §4's products: their values, and how many multiplications they take.

use ff::Field;
use sumcheck::product::{extrapolate, multiply};
use sumcheck::{Prover, Strategy};

use crate::fixtures::*;
use crate::toy_field::{Mersenne, count_multiplications};

/// The degree, and for 1, 2, … variables the baseline's count and the paper's.
#[rustfmt::skip]
const TABLE_2: [(usize, &[(u64, u64)]); 10] = [
    (3, &[(8, 7), (32, 25), (128, 91), (512, 337), (2048, 1267)]),
    (4, &[(15, 11), (75, 43), (375, 179), (1875, 787), (9375, 3611)]),
    (5, &[(24, 16), (144, 70), (864, 334), (5184, 1714), (31104, 9286)]),
    (6, &[(35, 21), (245, 99), (1715, 525), (12005, 3075), (84035, 19341)]),
    (7, &[(48, 26), (384, 132), (3072, 782), (24576, 5220), (196608, 37646)]),
    (8, &[(63, 31), (567, 167), (5103, 1087), (45927, 8135), (413343, 66271)]),
    (9, &[(80, 37), (800, 213), (8000, 1513), (80000, 12501), (800000, 112897)]),
    (10, &[(99, 43), (1089, 261), (11979, 1999), (131769, 18069)]),
    (16, &[(255, 79), (4335, 623), (73695, 7087)]),
    (32, &[(1023, 191), (33759, 2335)]),
];

fn factors(degree: usize, variables: usize) -> Vec<Vec<Mersenne>> {
    let rng = &mut rng(degree as u64);
    (0..degree).map(|_| random(rng, 1 << variables)).collect()
}

fn slices(factors: &[Vec<Mersenne>]) -> Vec<&[Mersenne]> {
    factors.iter().map(|factor| &factor[..]).collect()
}

/// A multilinear polynomial on the grid of this degree, by the definition.
fn on_grid(values: &[Mersenne], degree: usize) -> Vec<Mersenne> {
    if values.len() == 1 {
        return values.into();
    }
    let (low, high) = values.split_at(values.len() / 2);
    let (low, high) = (on_grid(low, degree), on_grid(high, degree));
    let slice = |u: usize| {
        low.iter()
            .zip(&high)
            .map(move |(&low, &high)| match u == degree {
                true => high - low,
                false => low + Mersenne::from(u as u64) * (high - low),
            })
    };
    (0..=degree).flat_map(slice).collect()
}

/// The product on the grid of degree `target`, and the multiplications between its factors.
fn pointwise(factors: &[Vec<Mersenne>], target: usize) -> (Vec<Mersenne>, u64) {
    let grids = Vec::from_iter(factors.iter().map(|factor| on_grid(factor, target)));
    let times = |a: Vec<Mersenne>, b| a.into_iter().zip(b).map(|(a, b)| a * b).collect();
    count_multiplications(|| grids.into_iter().reduce(times).unwrap())
}

#[test]
fn a_counting_field_reproduces_table_2() {
    for (degree, row) in TABLE_2 {
        for (variables, &counts) in (1..).zip(row) {
            let factors = factors(degree, variables);
            let (expected, baseline) = pointwise(&factors, degree);
            let (grid, ours) = count_multiplications(|| multiply(&slices(&factors)).unwrap());
            assert_eq!((baseline, ours), counts, "d = {degree}, v = {variables}");
            assert!(grid == expected, "d = {degree}, v = {variables}");
        }
    }
}

#[test]
fn products_and_extrapolations_of_any_degree_are_right() {
    for degree in 1..=64 {
        for variables in 0..=if degree < 6 { 3 } else { 1 } {
            let (factors, target) = (factors(degree, variables), 64.min(degree + degree % 7));
            let grid = multiply(&slices(&factors)).unwrap();
            assert_eq!(grid, pointwise(&factors, degree).0);
            let extend = || extrapolate(&grid, variables, degree, target).unwrap();
            assert_eq!(
                count_multiplications(extend),
                (pointwise(&factors, target).0, 0)
            );
        }
    }
}

/// §4.1: 992 against 190 for each pair of rows, and 32 to bind them.
#[test]
fn the_provers_multiply_as_often_as_section_4_says() {
    let count = |strategy, variables| {
        let instance = Instance::<Mersenne>::product(0, variables, &[0; 32]);
        let (claim, prover) = (instance.claim(), Prover::new().strategy(strategy));
        let prove = || prover.prove(&claim, instance.witness(), &mut transcript());
        count_multiplications(|| prove().unwrap()).1
    };
    // These sizes stay on one thread. A second difference removes the fixed cost of each round, and
    // leaves 32 pairs in the first round and 32 in later ones. The first computes one more point.
    let per_pair =
        |strategy| (count(strategy, 8) + count(strategy, 6) - 2 * count(strategy, 7)) / 32;
    assert_eq!(per_pair(Strategy::Textbook), 1023 + 992 + 2 * 32);
    assert_eq!(per_pair(Strategy::Linear), 191 + 190 + 2 * 32);
}

#[test]
fn wrong_sizes_are_refused() {
    let values = [Mersenne::ONE; 64];
    let refused = multiply::<Mersenne>(&[]);
    assert_refused(
        refused,
        "the number of factors is 0, and must be at least 1",
    );
    assert_refused(
        multiply(&[&values[..3]]),
        "expected 4 values in a factor, got 3",
    );
    assert_refused(
        multiply(&[&values[..0]]),
        "expected 1 values in a factor, got 0",
    );
    let refused = multiply(&[&values[..]; 15]);
    assert_refused(
        refused,
        "the grid's size is 16777216, and the limit is 4194304",
    );
    assert_refused(extrapolate(&values, 2, 2, 3), "expected 9 values, got 64");
    let refused = extrapolate(&values, 3, 3, 2);
    assert_refused(refused, "the target degree is 2, and must be at least 3");
    assert!(extrapolate(&values, usize::MAX, 3, 3).is_err());
}
