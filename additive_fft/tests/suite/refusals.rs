//! Each error, with the input left as it was.

use additive_fft::binary_fields::{BinaryField, Gf64};
use additive_fft::{Algorithm, CantorTables, Domain, Error, Plan};

use crate::random;

#[test]
fn dependent_bases() {
    let [a, b, c] = random::<Gf64>(3, 1)[..] else {
        unreachable!()
    };
    for (basis, index) in [
        ([Gf64::ZERO, a, b, c], 0),
        ([a, a, b, c], 1),
        ([a, b, c, a + c], 3),
    ] {
        assert_eq!(Domain::new(&basis, a), Err(Error::DependentBasis { index }));
    }
}

#[test]
fn oversized_domains() {
    assert!(Domain::<Gf64>::cantor(30).is_ok());
    for log_size in [31, 65, usize::MAX] {
        assert_eq!(
            Domain::<Gf64>::cantor(log_size),
            Err(Error::TooLarge { log_size })
        );
    }
}

#[test]
fn domains_that_cantors_algorithm_cannot_take() {
    let plan = |domain, tables| Plan::with_algorithm(&domain, Algorithm::Cantor(tables)).err();
    // It starts as a Cantor basis does.
    let basis = [Gf64::ONE, Gf64::cantor_basis()[1], Gf64::from_u64(2)];
    let domain = Domain::new(&basis, Gf64::ZERO).unwrap();
    assert_eq!(
        plan(domain, CantorTables::None),
        Some(Error::NotACantorBasis)
    );
    let far = Domain::cantor(3)
        .unwrap()
        .with_shift(Gf64::cantor_basis()[32]);
    assert_eq!(
        plan(far, CantorTables::Special),
        Some(Error::ShiftOutsideTables)
    );
}

#[test]
fn wrong_lengths() {
    let (size, plan) = (8, Plan::<Gf64>::new(&Domain::cantor(3).unwrap()));
    for actual in [3, 9, 20] {
        let mut values = random(actual, 2);
        for transform in [
            Plan::forward,
            Plan::inverse,
            Plan::forward_lch,
            Plan::inverse_lch,
        ] {
            let error = Error::WrongLength {
                expected: size,
                actual,
            };
            assert_eq!(transform(&plan, &mut values), Err(error));
        }
        for transform in [Plan::forward_many, Plan::inverse_many] {
            let error = Error::PartialPolynomial { size, actual };
            assert_eq!(transform(&plan, &mut values), Err(error));
        }
        let error = Error::NotASubdomain { size, actual };
        assert_eq!(plan.monomial_to_lch(&mut values), Err(error.clone()));
        assert_eq!(plan.lch_to_monomial(&mut values), Err(error.clone()));
        assert_eq!(plan.extend(&values), Err(error));
        assert_eq!(values, random(actual, 2));
    }
    let (long, error) = (random(9, 3), Error::TooManyCoefficients { size, actual: 9 });
    assert_eq!(plan.evaluate(&long), Err(error.clone()));
    assert_eq!(plan.evaluate_lch(&long), Err(error.clone()));
    assert_eq!(plan.domain().evaluate_lch(&long, Gf64::ONE), Err(error));
    for (start, length) in [(0, 0), (0, 3), (2, 4), (8, 1), (0, 16)] {
        let error = Error::NoSuchBlock {
            size,
            start,
            length,
        };
        assert_eq!(plan.evaluate_lch_block(&[], start, length), Err(error));
    }
}
