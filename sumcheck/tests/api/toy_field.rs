//! Prime fields of one word, which count their multiplications.

use std::borrow::Borrow;
use std::cell::Cell;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use ff::{Field, PrimeField};
use rand_core::TryRng;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};

pub(crate) type Mersenne = Toy<{ (1 << 61) - 1 }>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Toy<const P: u64>(u64);

thread_local!(static MULTIPLICATIONS: Cell<u64> = const { Cell::new(0) });

/// Only those on this thread are counted.
pub(crate) fn count_multiplications<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = MULTIPLICATIONS.get();
    (work(), MULTIPLICATIONS.get() - before)
}

macro_rules! operator {
    ($trait:ident $method:ident $assign_trait:ident $assign:ident, |$a:ident, $b:ident| $body:expr) => {
        impl<const P: u64, T: Borrow<Toy<P>>> $trait<T> for Toy<P> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                let ($a, $b) = (self.0, other.borrow().0);
                Self($body)
            }
        }

        impl<const P: u64, T: Borrow<Toy<P>>> $assign_trait<T> for Toy<P> {
            fn $assign(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    };
}
operator!(Add add AddAssign add_assign, |a, b| (a + b) % P);
operator!(Sub sub SubAssign sub_assign, |a, b| (a + P - b) % P);
operator!(Mul mul MulAssign mul_assign, |a, b| counted_product(a, b, P));

fn counted_product(a: u64, b: u64, modulus: u64) -> u64 {
    MULTIPLICATIONS.set(MULTIPLICATIONS.get() + 1);
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

impl<const P: u64> Neg for Toy<P> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<const P: u64, T: Borrow<Self>> Sum<T> for Toy<P> {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl<const P: u64, T: Borrow<Self>> Product<T> for Toy<P> {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(Self::ONE, Mul::mul)
    }
}

impl<const P: u64> From<u64> for Toy<P> {
    fn from(value: u64) -> Self {
        Self(value % P)
    }
}

impl<const P: u64> ConditionallySelectable for Toy<P> {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self(u64::conditional_select(&a.0, &b.0, choice))
    }
}

impl<const P: u64> ConstantTimeEq for Toy<P> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.0.ct_eq(&other.0)
    }
}

impl<const P: u64> Field for Toy<P> {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);

    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        rng.try_next_u64().map(Self::from)
    }

    fn square(&self) -> Self {
        *self * self
    }

    fn double(&self) -> Self {
        *self + self
    }

    fn invert(&self) -> CtOption<Self> {
        CtOption::new(self.pow_vartime([P - 2]), !self.is_zero())
    }

    fn sqrt_ratio(_: &Self, _: &Self) -> (Choice, Self) {
        unreachable!("sum-check takes no roots")
    }
}

/// The constants about roots of unity are placeholders, which sum-check does not read.
impl<const P: u64> PrimeField for Toy<P> {
    type Repr = [u8; 8];
    const MODULUS: &str = "";
    const NUM_BITS: u32 = P.ilog2() + 1;
    const CAPACITY: u32 = P.ilog2();
    const TWO_INV: Self = Self(P.div_ceil(2));
    const MULTIPLICATIVE_GENERATOR: Self = Self::ZERO;
    const S: u32 = 0;
    const ROOT_OF_UNITY: Self = Self::ZERO;
    const ROOT_OF_UNITY_INV: Self = Self::ZERO;
    const DELTA: Self = Self::ZERO;

    fn from_repr(repr: [u8; 8]) -> CtOption<Self> {
        // Some real fields ignore a spare bit too.
        let value = u64::from_be_bytes(repr) & (u64::MAX >> 1);
        CtOption::new(Self(value), u8::from(value < P).into())
    }

    fn to_repr(&self) -> [u8; 8] {
        self.0.to_be_bytes()
    }

    fn is_odd(&self) -> Choice {
        (self.0 as u8 & 1).into()
    }
}
