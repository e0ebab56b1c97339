//! Inverses are unique, so a schoolbook product of 1 shows that one is right.

use rand::RngExt;

use super::*;
use crate::field::{FQ, Field, HALF_Q};
use crate::simd::{Backend, LANES, Lanes, dispatch};
use crate::testing::{random, rng, schoolbook};

fn monomial(degree: usize) -> Element {
    Element::from_fn(|i| (i == degree).into())
}

/// Sparse inputs make δ wander far, and across the ends of jumps.
fn small_inputs() -> Vec<Element> {
    let mut rng = rng();
    let mut inputs = Vec::from([0, 1, 254, 255, 256, 505, 506, 760].map(monomial));
    inputs.push(Element::from_fn(|_| -1));
    for odds in [1, 1, 3, 30, 100, 300] {
        inputs.push(Element::from_fn(|_| {
            rng.random_range(-1..=1) * i16::from(rng.random_ratio(1, odds))
        }));
    }
    inputs
}

#[test]
fn inverses_modulo_q_multiply_to_one() {
    for a in small_inputs()
        .into_iter()
        .chain([random(&mut rng(), HALF_Q)])
    {
        let triple = Element::from_fn(|i| FQ.mul(3, a.coefficients()[i].into()) as i16);
        for backend in Backend::available() {
            let inverse = invert_triple(backend, &a);
            assert_eq!(*schoolbook(&inverse, &triple), *monomial(0), "{backend}");
            assert!(inverse.as_flattened().iter().all(|c| c.abs() <= HALF_Q));
            assert_eq!(inverse.as_flattened()[P..], [0; 7]);
        }
    }
    assert_eq!(
        *invert_triple(Backend::best(), &Element::ZERO),
        *Element::ZERO
    );
}

#[test]
fn run_time_quotients_are_close_for_every_lane_value() {
    for a in i16::MIN..=i16::MAX {
        let [mut value, mut quotient] = [[0; LANES]; 2];
        dispatch!(Backend::best(), |s| {
            let factor = modulo_q::factor(s, s.splat(a));
            s.store(&mut value, factor.value);
            s.store(&mut quotient, factor.quotient);
        });
        let (value, quotient) = (i64::from(value[0]), i64::from(quotient[0]));
        assert!(FQ.centre(value) == FQ.centre(a.into()) && value.abs() < FQ.0);
        assert!(((value << 15) - quotient * FQ.0).abs() * 100 <= 53 * FQ.0);
    }
}

fn product_modulo_3(a: &Element, b: &Element) -> Element {
    let product = schoolbook(a, b);
    Element::from_fn(|i| Field(3).centre(product.coefficients()[i].into()) as i16)
}

#[test]
fn inverses_modulo_3_multiply_to_one() {
    for a in small_inputs() {
        for backend in Backend::available() {
            let (inverse, exists) = invert_modulo_3(backend, &a);
            assert!(bool::from(exists), "{backend}");
            assert_eq!(*product_modulo_3(&inverse, &a), *monomial(0), "{backend}");
            assert!(inverse.as_flattened().iter().all(|c| c.abs() <= 1));
        }
    }
}

#[test]
fn zero_divisors_modulo_3_have_no_inverse() {
    let factor = crate::testing::zero_divisor_modulo_3();
    let multiple = product_modulo_3(&factor, &random(&mut rng(), 1));
    for backend in Backend::available() {
        for a in [&Element::ZERO, &factor, &multiple] {
            assert!(!bool::from(invert_modulo_3(backend, a).1), "{backend}");
        }
    }
}
