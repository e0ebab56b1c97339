//! The group law in Jacobian coordinates, where (X, Y, Z) stands for (X/Z², Y/Z³).
//!
//! It branches on its special cases, and so holds for all points of a curve, of even order too.
//! Costs count multiplications (M) and squarings (S).

use std::fmt;
use std::ops::Neg;

use ff::Field;
use group::prime::{PrimeCurve, PrimeGroup};
use group::{Curve, CurveAffine, Group};
use rand_core::TryRng;
use subtle::Choice;

use crate::fields::{Coordinate, Residue};
use crate::parameters::internal::ShapeOfA;
use crate::{Affine, Parameters};

/// A point of the prime-order group of `P`, in a form that adds without inversions.
///
/// Its operations take variable time: do not multiply by a long-term secret.
#[derive(Clone, Copy)]
pub struct Projective<P: Parameters> {
    x: Residue<P::Base>,
    y: Residue<P::Base>,
    /// Zero for the identity, whatever x and y are.
    z: Residue<P::Base>,
}

impl<P: Parameters> Projective<P> {
    /// 12M + 4S.
    pub(super) fn add_projective(&self, other: &Self) -> Self {
        if self.z.is_zero() {
            return *other;
        }
        if other.z.is_zero() {
            return *self;
        }
        let (x, y) = rescale(self.x, self.y, other.z);
        let (other_x, other_y) = rescale(other.x, other.y, self.z);
        let z = self.z * other.z;
        Self { x, y, z }.add_with_same_z(other_x, other_y)
    }

    /// 8M + 3S.
    pub(super) fn add_affine(&self, other: &Affine<P>) -> Self {
        let Some((other_x, other_y)) = other.coordinates() else {
            return *self;
        };
        if self.z.is_zero() {
            return other.to_curve();
        }
        let (other_x, other_y) = rescale(other_x.to_residue(), other_y.to_residue(), self.z);
        self.add_with_same_z(other_x, other_y)
    }

    /// Adds (`other_x`, `other_y`, Z), for Z ≠ 0.
    fn add_with_same_z(&self, other_x: Residue<P::Base>, other_y: Residue<P::Base>) -> Self {
        // The chord's slope is rise / (Z·run), so the sum's denominator is Z·run.
        let run = other_x - self.x;
        let rise = other_y - self.y;
        if run.is_zero() {
            return if rise.is_zero() {
                self.double()
            } else {
                Self::identity()
            };
        }
        let run_squared = run.square();
        let run_cubed = run_squared * run;
        let x1 = self.x * run_squared;
        let y1 = self.y * run_cubed;

        // x₃ = slope² − x₁ − x₂ and y₃ = slope·(x₁ − x₃) − y₁, where x₂ = x₁ + run³.
        let x = rise.square() - x1.double() - run_cubed;
        let y = rise * (x1 - x) - y1;
        let z = self.z * run;
        Self { x, y, z }
    }

    /// 3X² + a·Z⁴, the numerator of the tangent's slope.
    fn tangent_rise(&self) -> Residue<P::Base> {
        let triple = |value: Residue<P::Base>| value.double() + value;
        match P::SHAPE_OF_A {
            ShapeOfA::Zero => triple(self.x.square()),
            ShapeOfA::MinusThree => {
                let z_squared = self.z.square();
                triple((self.x - z_squared) * (self.x + z_squared))
            }
            ShapeOfA::General => {
                triple(self.x.square()) + P::a().to_residue() * self.z.square().square()
            }
        }
    }

    /// Multiplies by a little-endian integer, four bits at a time.
    pub(crate) fn mul_vartime(&self, integer: [u8; 32]) -> Self {
        let mut multiples = [Self::identity(); 16];
        for digit in 1..16 {
            multiples[digit] = multiples[digit - 1] + self;
        }
        let digits = integer.iter().rev().flat_map(|byte| [byte >> 4, byte & 15]);
        digits
            .skip_while(|&digit| digit == 0)
            .fold(Self::identity(), |high, digit| {
                high.double().double().double().double() + multiples[usize::from(digit)]
            })
    }

    fn to_affine_given(self, z_inverse: Residue<P::Base>) -> Affine<P> {
        let (x, y) = rescale(self.x, self.y, z_inverse);
        Affine::from_xy_unchecked(P::Base::from_residue(x), P::Base::from_residue(y))
    }
}

/// What X and Y become when Z is multiplied by `factor`.
#[inline]
fn rescale<F: Coordinate>(
    x: Residue<F>,
    y: Residue<F>,
    factor: Residue<F>,
) -> (Residue<F>, Residue<F>) {
    let square = factor.square();
    (x * square, y * square * factor)
}

impl<P: Parameters> Group for Projective<P> {
    type Scalar = P::Scalar;

    /// Draws an x and not a scalar, so the point's discrete logarithm is unknown.
    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        loop {
            let x = P::Base::try_random(rng)?;
            let y_is_odd = rng.try_next_u32()? & 1 == 1;
            let Some(on_curve) = Affine::from_x(x, y_is_odd) else {
                continue;
            };
            let point = (0..P::COFACTOR.ilog2()).fold(Self::from(on_curve), |sum, _| sum.double());
            if !point.z.is_zero() {
                return Ok(point);
            }
        }
    }

    fn identity() -> Self {
        Self {
            x: Residue::ZERO,
            y: Residue::ZERO,
            z: Residue::ZERO,
        }
    }

    fn generator() -> Self {
        P::generator().to_curve()
    }

    fn is_identity(&self) -> Choice {
        Choice::from(u8::from(self.z.is_zero()))
    }

    /// 3M + 4S for a = 0, 4M + 4S for a = −3, and otherwise 4M + 6S.
    fn double(&self) -> Self {
        // The tangent's slope is rise / (2YZ), so the double's denominator is 2YZ. That is zero
        // for the identity and for a point of order 2.
        let rise = self.tangent_rise();
        let twice_y_squared = self.y.square().double();
        let x1 = (self.x * twice_y_squared).double();
        let y1 = twice_y_squared.square().double();

        // x₃ = slope² − 2x₁ and y₃ = slope·(x₁ − x₃) − y₁.
        let x = rise.square() - x1.double();
        let y = rise * (x1 - x) - y1;
        let z = (self.y * self.z).double();
        Self { x, y, z }
    }
}

impl<P: Parameters> Curve for Projective<P> {
    type Affine = Affine<P>;

    /// One inversion, and 6M + 1S for each point.
    fn batch_normalize(points: &[Self], affine: &mut [Affine<P>]) {
        assert_eq!(points.len(), affine.len());

        let mut products_before = Vec::with_capacity(points.len());
        let mut product = P::Base::ONE.to_residue();
        for point in points {
            products_before.push(product);
            if !point.z.is_zero() {
                product = product * point.z;
            }
        }

        let mut inverse = product.inverse_vartime().expect("no factor is zero");
        for ((point, output), before) in points.iter().zip(affine).zip(products_before).rev() {
            if point.z.is_zero() {
                *output = Affine::identity();
            } else {
                *output = point.to_affine_given(inverse * before);
                inverse = inverse * point.z;
            }
        }
    }

    fn to_affine(&self) -> Affine<P> {
        match self.z.inverse_vartime() {
            Some(z_inverse) => self.to_affine_given(z_inverse),
            None => Affine::identity(),
        }
    }
}

impl<P: Parameters> PrimeGroup for Projective<P> {}
impl<P: Parameters> PrimeCurve for Projective<P> {}

impl<P: Parameters> From<Affine<P>> for Projective<P> {
    fn from(point: Affine<P>) -> Self {
        match point.coordinates() {
            Some((x, y)) => Self {
                x: x.to_residue(),
                y: y.to_residue(),
                z: P::Base::ONE.to_residue(),
            },
            None => Self::identity(),
        }
    }
}

impl<P: Parameters> From<Projective<P>> for Affine<P> {
    fn from(point: Projective<P>) -> Self {
        point.to_affine()
    }
}

/// The identity.
impl<P: Parameters> Default for Projective<P> {
    fn default() -> Self {
        Self::identity()
    }
}

impl<P: Parameters> Neg for Projective<P> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { y: -self.y, ..self }
    }
}

impl<P: Parameters> PartialEq for Projective<P> {
    fn eq(&self, other: &Self) -> bool {
        if self.z.is_zero() || other.z.is_zero() {
            return self.z == other.z;
        }
        rescale(self.x, self.y, other.z) == rescale(other.x, other.y, self.z)
    }
}

impl<P: Parameters> Eq for Projective<P> {}

impl<P: Parameters> fmt::Debug for Projective<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_affine().fmt(formatter)
    }
}
