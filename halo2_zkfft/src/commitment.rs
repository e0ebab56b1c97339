//! Pedersen commitments to vectors.

use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use group::Curve;
use halo2_arith::Weierstrass;

use crate::Error;
use crate::encoding::{Decoder, Encoder, Kind};

/// A commitment to a vector: one curve point, which is safe to publish if its blind is random.
///
/// Commitments under the same generators add, subtract and scale as their
/// [`Opening`](crate::Opening)s do.
///
/// ```
/// # use halo2_zkfft::pasta::{EqAffine, Fp};
/// # use halo2_zkfft::{Generators, Opening};
/// let u = Generators::<EqAffine>::new("balances", 2)?;
/// let x = Opening::new(&[1, 2].map(Fp::from), rand::rng());
/// let y = Opening::new(&[10, 20].map(Fp::from), rand::rng());
/// let three = Fp::from(3);
/// assert_eq!(u.commit(&x)? * three + u.commit(&y)?, u.commit(&(&x * three + &y))?);
/// # Ok::<(), halo2_zkfft::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Commitment<C>(C);

impl<C: Weierstrass> Commitment<C> {
    /// Treats a point as a commitment.
    pub fn from_point(point: C) -> Self {
        Self(point)
    }

    /// The point.
    pub fn point(&self) -> C {
        self.0
    }

    /// The canonical encoding, which names its kind, version and curve.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::<C>::new(Kind::Commitment);
        encoder.points(&[self.0]);
        encoder.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new(Kind::Commitment, C::curve_name(), bytes)?;
        let point = decoder.points(1)?[0];
        decoder.finish()?;
        Ok(Self(point))
    }

    pub(crate) fn shifted(self, by: C::Curve) -> Self {
        Self((by + self.0).to_affine())
    }
}

impl<C: Weierstrass> Add for Commitment<C> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0.to_curve() + other.0).to_affine())
    }
}

impl<C: Weierstrass> Sub for Commitment<C> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0.to_curve() - other.0).to_affine())
    }
}

impl<C: Weierstrass> Neg for Commitment<C> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<C: Weierstrass> Mul<C::Scalar> for Commitment<C> {
    type Output = Self;

    fn mul(self, factor: C::Scalar) -> Self {
        Self((self.0 * factor).to_affine())
    }
}

impl<C: Weierstrass> Sum for Commitment<C> {
    fn sum<I: Iterator<Item = Self>>(commitments: I) -> Self {
        let points = commitments.map(|commitment| commitment.0.to_curve());
        Self(points.sum::<C::Curve>().to_affine())
    }
}

/// The two sides of a relation: [`Commitment`]s in a statement, [`Opening`](crate::Opening)s in a
/// witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pair<T> {
    /// The vector `a`, under [`CoefficientGenerators`](crate::CoefficientGenerators).
    pub coefficients: T,
    /// The vector `v`, under [`Generators`](crate::Generators).
    pub values: T,
}

impl<T> Pair<T> {
    /// Borrows both sides, as [`Relation::prove`](crate::Relation::prove) takes a witness.
    pub fn as_ref(&self) -> Pair<&T> {
        Pair {
            coefficients: &self.coefficients,
            values: &self.values,
        }
    }
}
