//! The arithmetic inside the group law: x as x·R mod p, with R = 2^256, in variable time.
//!
//! The fields' own types guard their timing at a price, and `k256`'s is not in this form.

#![allow(
    unreachable_pub,
    reason = "public types have these as bounds, which Rust 1.94 does not see"
)]

use std::marker::PhantomData;
use std::ops::{Add, Mul, Neg, Sub};

use k256::elliptic_curve::scalar::FromUintUnchecked;
use primefield::bigint::U256;

use super::words::{self, Words};
use super::{Field256, Secp256k1Scalar};

/// A field of coordinates. Other crates cannot name this trait.
pub trait Coordinate: Field256 {
    #[doc(hidden)]
    fn to_residue(self) -> Residue<Self>;

    #[doc(hidden)]
    fn from_residue(residue: Residue<Self>) -> Self;
}

/// An element of `F` in Montgomery form. Every operation needs and gives words below p < 2^256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Residue<F>(pub(super) Words, PhantomData<F>);

impl<F: Coordinate> Residue<F> {
    const P: Words = words::from_hex(F::MODULUS);
    const MINUS_ONE_OVER_P: u64 = words::negated_inverse(Self::P[0]);

    pub(crate) const ZERO: Self = Self([0; 4], PhantomData);

    #[inline(always)]
    pub(super) fn new(words: Words) -> Self {
        debug_assert!(words::is_less(words, Self::P), "not below the modulus");
        Self(words, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub(crate) fn double(self) -> Self {
        self + self
    }

    #[inline(always)]
    pub(crate) fn square(self) -> Self {
        self * self
    }

    pub(crate) fn inverse_vartime(self) -> Option<Self> {
        F::from_residue(self).inverse_vartime().map(F::to_residue)
    }
}

impl<F: Coordinate> Add for Residue<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(words::add_modulo(Self::P, self.0, other.0))
    }
}

impl<F: Coordinate> Sub for Residue<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(words::subtract_modulo(Self::P, self.0, other.0))
    }
}

impl<F: Coordinate> Neg for Residue<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<F: Coordinate> Mul for Residue<F> {
    type Output = Self;

    /// a·b/R.
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(words::montgomery_product(
            Self::P,
            Self::MINUS_ONE_OVER_P,
            self.0,
            other.0,
        ))
    }
}

/// `k256` stores the integer itself, so each conversion is a product.
impl Coordinate for Secp256k1Scalar {
    #[inline]
    fn to_residue(self) -> Residue<Self> {
        const R_SQUARED: Words =
            words::from_hex("9d671cd581c69bc5e697f5e45bcd07c6741496c20e7cf878896cf21467d7d140");
        Residue::new(words::from_le_bytes(self.to_le_bytes())) * Residue::new(R_SQUARED)
    }

    #[inline]
    fn from_residue(residue: Residue<Self>) -> Self {
        let integer = residue * Residue::new([1, 0, 0, 0]);
        Self::from_uint_unchecked(U256::from_le_slice(&words::to_le_bytes(integer.0)))
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::fields::{Field25519, Secp256k1Base, SeleneBase};

    /// Those whose stored words are each 0, 1 or all ones, their negatives, and random ones.
    fn residues<F: Coordinate>() -> Vec<Residue<F>> {
        let patterns = (0..81).map(|n| [1, 3, 9, 27].map(|place| [0, 1, u64::MAX][n / place % 3]));
        let edges = patterns.filter(|&words| words::is_less(words, Residue::<F>::P));
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        edges
            .map(Residue::new)
            .flat_map(|edge| [edge, -edge])
            .chain((0..16).map(|_| F::random(&mut rng).to_residue()))
            .collect()
    }

    fn check<F: Coordinate>() {
        let residues = residues::<F>();
        for &a in &residues {
            let plain_a = F::from_residue(a);
            assert_eq!(plain_a.to_residue(), a);
            assert_eq!(a.is_zero(), plain_a == F::ZERO);
            assert_eq!(a.square(), plain_a.square().to_residue());
            for &b in &residues {
                let plain_b = F::from_residue(b);
                assert_eq!(a + b, (plain_a + plain_b).to_residue());
                assert_eq!(a - b, (plain_a - plain_b).to_residue());
                assert_eq!(a * b, (plain_a * plain_b).to_residue());
            }
        }
    }

    #[test]
    fn the_arithmetic_is_that_of_the_fields() {
        check::<Secp256k1Base>();
        check::<Secp256k1Scalar>();
        check::<Field25519>();
        check::<SeleneBase>();
    }
}
