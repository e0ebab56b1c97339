//! Domains, vanishing polynomials and products.

use additive_fft::binary_fields::{BinaryField, Gf128};
use additive_fft::{Domain, multiply};

use crate::{domains, horner, random};

fn long_product(a: &[Gf128], b: &[Gf128]) -> Vec<Gf128> {
    let mut product = vec![Gf128::ZERO; a.len() + b.len() - 1];
    for (i, &a) in a.iter().enumerate() {
        for (j, &b) in b.iter().enumerate() {
            product[i + j] += a * b;
        }
    }
    product
}

#[test]
fn products_match_long_multiplication() {
    for (a, b) in [(1, 1), (48, 100), (49, 49), (64, 65), (65, 65), (300, 77)] {
        let (a, b) = (random(a, 1), random(b, 2));
        assert_eq!(multiply(&a, &b), Ok(long_product(&a, &b)));
    }
    assert_eq!(multiply(&[], &[Gf128::ONE]), Ok(vec![]));
}

#[test]
fn a_vanishing_polynomial_is_the_product_of_its_roots_factors() {
    for (domain, _) in (0..6).flat_map(domains::<Gf128>) {
        let points = domain.points().unwrap().into_iter();
        let expected = points.fold(vec![Gf128::ONE], |z, p| long_product(&z, &[p, Gf128::ONE]));
        let z = domain.vanishing();
        assert_eq!(z.degree(), domain.size());
        assert_eq!(z.multiply(&[Gf128::ONE]).unwrap(), expected);
        let x = random(1, 3)[0];
        assert_eq!(z.evaluate(x), horner(&expected, x));
    }
}

#[test]
fn division_leaves_the_remainder_and_the_quotient() {
    for (domain, _) in [0, 1, 4].into_iter().flat_map(domains::<Gf128>) {
        for length in [0, 1, 16, 17, 100] {
            let (z, dividend, x) = (domain.vanishing(), random(length, 4), random(1, 5)[0]);
            let mut divided = dividend.clone();
            let (remainder, quotient) = z.divide(&mut divided);
            assert_eq!(remainder.len(), length.min(domain.size()));
            let rebuilt = horner(quotient, x) * z.evaluate(x) + horner(remainder, x);
            assert_eq!(rebuilt, horner(&dividend, x));
        }
    }
}

#[test]
fn halving_sends_neighbours_to_one_point() {
    for (domain, algorithms) in domains::<Gf128>(4) {
        assert_eq!(domain.has_cantor_basis(), algorithms.len() > 4);
        let halved = domain.halved().unwrap();
        assert_eq!(Domain::new(halved.basis(), halved.shift()).unwrap(), halved);
        for (i, x) in domain.points().unwrap().into_iter().enumerate() {
            let y = x * domain.basis()[0].invert().unwrap();
            assert_eq!(y.square() + y, halved.point(i / 2));
        }
    }
    assert_eq!(Domain::<Gf128>::cantor(0).unwrap().halved(), None);
}
