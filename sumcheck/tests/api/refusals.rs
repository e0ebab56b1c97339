//! Bad statements, witnesses and settings get an error that names the cause.

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Column, Polynomial, Prover, Strategy, Witness};

use crate::fixtures::*;
use crate::toy_field::Toy;

#[test]
fn polynomials_past_the_limits() {
    let term = |factors: &'static [usize]| (Fp::ONE, factors);
    for (variables, terms, message) in [
        (
            49,
            vec![term(&[0])],
            "the number of variables is 49, and the limit is 48",
        ),
        (
            1,
            vec![],
            "the number of terms is 0, and must be at least 1",
        ),
        (
            1,
            vec![term(&[0]); 1025],
            "the number of terms is 1025, and the limit is 1024",
        ),
        (
            1,
            vec![term(&[])],
            "the longest product's length is 0, and must be at least 1",
        ),
        (
            1,
            vec![term(&[0; 65])],
            "the longest product's length is 65, and the limit is 64",
        ),
        (
            1,
            vec![term(&[0; 64]); 65],
            "the number of factors is 4160, and the limit is 4096",
        ),
        (
            1,
            vec![term(&[1024])],
            "the number of columns is 1025, and the limit is 1024",
        ),
    ] {
        assert_refused(Polynomial::new(variables, &terms), message);
    }
    assert!(Polynomial::new(1, &[term(&[usize::MAX])]).is_err());
    assert!(Polynomial::<Fp>::product(1, usize::MAX).is_err());
    let refused = Polynomial::product(2, 2).unwrap().with_eq(&[Fp::ONE]);
    assert_refused(refused, "expected 2 coordinates for eq, got 1");
}

#[test]
fn a_degree_that_the_field_cannot_interpolate() {
    Polynomial::<Toy<5>>::product(1, 3).unwrap();
    let message = "a polynomial of degree 5 needs a field of larger characteristic";
    assert_refused(Polynomial::<Toy<5>>::product(1, 4), message);
}

#[test]
fn witnesses_of_the_wrong_shape() {
    let claim = Polynomial::product(2, 2).unwrap().sums_to(Fp::ZERO);
    let prove = |columns| Prover::new().prove(&claim, Witness::tables(columns), &mut transcript());
    let (right, short) = (Column::U64(&[0; 4]), Column::I64(&[0; 3]));
    let columns = [right, right, right, short];
    assert_refused(prove(&[]), "expected 2 columns, got 0");
    assert_refused(prove(&columns[..3]), "expected 2 columns, got 3");
    assert_refused(
        prove(&columns[2..]),
        "column 1 has 3 rows, and the claim needs 4",
    );
    assert_refused(short.evaluate(&[Fp::ONE; 2]), "expected 4 rows, got 3");
    let refused = right.evaluate(&[Fp::ONE; 64]);
    assert_refused(
        refused,
        "the number of variables is 64, and the limit is 48",
    );
}

#[test]
fn a_window_with_too_much_work() {
    let mut instance = Instance::<Fp>::product(0, 12, &[8]);
    instance.terms = vec![(Fp::from(1), vec![0]); 129];
    let prover = Prover::new().strategy(Strategy::SmallValue { rounds: 12 });
    let refused = prover.prove(&instance.claim(), instance.witness(), &mut transcript());
    assert_refused(
        refused,
        "a window's work is 528384, and the limit is 524288",
    );
}

#[test]
fn strategies_out_of_range() {
    let instance = Instance::<Fp>::product(0, 4, &[8; 13]);
    for (strategy, message) in [
        (
            Strategy::Streaming { k: 1 },
            "k is 1, and must be at least 2",
        ),
        (
            Strategy::CrossProduct { k: 0 },
            "k is 0, and must be at least 2",
        ),
        (
            Strategy::CrossProduct { k: 2 },
            "a window's size is 8192, and the limit is 4096",
        ),
        (
            Strategy::SmallValue { rounds: 4 },
            "a window's size is 38416, and the limit is 4096",
        ),
        (
            Strategy::SmallValue { rounds: 0 },
            "the number of batched rounds is 0, and must be at least 1",
        ),
    ] {
        let prover = Prover::new().strategy(strategy);
        let refused = prover.prove(&instance.claim(), instance.witness(), &mut transcript());
        assert_refused(refused, message);
    }
}

#[test]
#[ignore = "slow"]
fn but_not_a_polynomial_at_the_limits() {
    let mut instance = Instance::<Fp>::product(0, 1, &[1; 1024]);
    let term = |i: usize| {
        (
            Fp::from(i as u64),
            (0..4).map(|k| (i + 300 * k) % 1024).collect(),
        )
    };
    instance.terms = (0..1024).map(term).collect();
    instance.with_eq().assert_agree(&[Strategy::Auto]);
}
