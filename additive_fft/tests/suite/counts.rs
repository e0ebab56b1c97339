//! With their twiddles precomputed, the plain forms do just the operations that the paper counts
//! in Table 1 and in sections 3.4, 4.3 and 4.4.

use std::cell::Cell;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign};

use additive_fft::binary_fields::{BinaryField, Gf64};
use additive_fft::{Algorithm, CantorTables, Domain, GaoMateerTables, Plan};
use bytemuck::{Pod, Zeroable};

use crate::random;

thread_local! {
    static ADDITIONS: Cell<usize> = const { Cell::new(0) };
    static PRODUCTS: Cell<usize> = const { Cell::new(0) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
struct Counted(Gf64);

impl BinaryField for Counted {
    const NAME: &'static str = "Counted";
    const BITS: usize = 64;
    const ZERO: Self = Self(Gf64::ZERO);
    const ONE: Self = Self(Gf64::ONE);
}

macro_rules! counted {
    ($counter:ident, $operator:ident::$method:ident, $assigning:ident::$assign:ident) => {
        impl $operator for Counted {
            type Output = Self;

            #[allow(clippy::suspicious_arithmetic_impl, reason = "it counts")]
            fn $method(self, other: Self) -> Self {
                $counter.set($counter.get() + 1);
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Counted {
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

counted!(ADDITIONS, Add::add, AddAssign::add_assign);
counted!(PRODUCTS, Mul::mul, MulAssign::mul_assign);

impl Sum for Counted {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

/// The additions and the products.
fn count(job: impl FnOnce()) -> [usize; 2] {
    ADDITIONS.set(0);
    PRODUCTS.set(0);
    job();
    [ADDITIONS.get(), PRODUCTS.get()]
}

fn forward(domain: &Domain<Counted>, algorithm: Algorithm) -> [usize; 2] {
    let plan = Plan::with_algorithm(domain, algorithm).unwrap();
    let mut values = random(domain.size(), 1);
    count(|| plan.forward(&mut values).unwrap())
}

/// Checks an affine subspace, and the linear one, which saves n − 1 of each operation.
fn expect(basis: &[Counted], algorithm: Algorithm, counts: [usize; 2]) {
    let affine = Domain::new(basis, random(1, 2)[0]).unwrap();
    assert_eq!(forward(&affine, algorithm), counts);
    let fewer = counts.map(|count| count + 1 - affine.size());
    assert_eq!(forward(&affine.with_shift(Counted::ZERO), algorithm), fewer);
}

#[test]
fn cantor() {
    let (basis, algorithm) = (
        Counted::cantor_basis(),
        Algorithm::Cantor(CantorTables::General),
    );
    expect(&basis[..4], algorithm, [104, 32]);
    for m in 1..=10 {
        let (half, terms) = (1 << (m - 1), (0..m).map(|r: usize| 1 << r.count_ones()));
        expect(
            &basis[..m],
            algorithm,
            [half * (m + terms.sum::<usize>()), half * m],
        );
    }
}

#[test]
fn gao_mateer() {
    let algorithm = Algorithm::GaoMateer(GaoMateerTables::Level2);
    for m in 1..=10 {
        let n = 1 << m;
        let additions = n * m * (m + 3) / 4;
        expect(&random(m, 3), algorithm, [additions, 3 * n * m / 2 - n + 1]);
        expect(
            &Counted::cantor_basis()[..m],
            algorithm,
            [additions, n * m / 2],
        );
    }
}

#[test]
fn lch() {
    let (m, n) = (8, 256);
    let plan = Plan::new(&Domain::<Counted>::cantor(m).unwrap());
    let mut values = random(n, 4);
    // ½·n · ½·log n · log log n
    assert_eq!(
        count(|| plan.monomial_to_lch(&mut values).unwrap()),
        [n / 2 * 4 * 3, 0]
    );
    // It keeps no table, so it also sums a basis vector for each set bit of each block's number.
    let summed: usize = (0..m).map(|bits| (bits << bits) / 2).sum();
    assert_eq!(
        count(|| plan.forward_lch(&mut values).unwrap()),
        [n * m + summed, n * m / 2]
    );
    // The zero padding of 16 coefficients costs nothing.
    assert_eq!(count(|| drop(plan.evaluate(&values[..16])))[1], n * 4 / 2);
}
