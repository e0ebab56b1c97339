//! The operators that `group` asks for, by value and by reference.

use std::borrow::Borrow;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign, Sub, SubAssign};

use group::{CurveAffine, Group};

use crate::fields::Field256;
use crate::{Affine, Parameters, Projective};

/// Implements an operator of `Projective` and its assigning form, for `$Right` and `&$Right`.
macro_rules! operator {
    ($Op:ident::$op:ident, $OpAssign:ident::$op_assign:ident,
     |$left:ident, $right:ident: &$Right:ty| $result:expr) => {
        impl<P: Parameters> $Op<&$Right> for Projective<P> {
            type Output = Self;

            fn $op(self, $right: &$Right) -> Self {
                let $left = self;
                $result
            }
        }

        impl<P: Parameters> $Op<$Right> for Projective<P> {
            type Output = Self;

            fn $op(self, right: $Right) -> Self {
                self.$op(&right)
            }
        }

        impl<P: Parameters> $OpAssign<&$Right> for Projective<P> {
            fn $op_assign(&mut self, right: &$Right) {
                *self = self.$op(right);
            }
        }

        impl<P: Parameters> $OpAssign<$Right> for Projective<P> {
            fn $op_assign(&mut self, right: $Right) {
                *self = self.$op(&right);
            }
        }
    };
}

operator! { Add::add, AddAssign::add_assign, |left, right: &Projective<P>| left.add_projective(right) }
operator! { Add::add, AddAssign::add_assign, |left, right: &Affine<P>| left.add_affine(right) }
operator! { Sub::sub, SubAssign::sub_assign, |left, right: &Projective<P>| left.add_projective(&-*right) }
operator! { Sub::sub, SubAssign::sub_assign, |left, right: &Affine<P>| left.add_affine(&-*right) }

// Coherence cannot tell `P::Scalar` from `&P::Scalar`, so one implementation covers both.
impl<P: Parameters, S: Borrow<P::Scalar>> Mul<S> for Projective<P> {
    type Output = Self;

    fn mul(self, scalar: S) -> Self {
        self.mul_vartime(scalar.borrow().to_le_bytes())
    }
}

impl<P: Parameters, S: Borrow<P::Scalar>> MulAssign<S> for Projective<P> {
    fn mul_assign(&mut self, scalar: S) {
        *self = *self * scalar;
    }
}

impl<P: Parameters, S: Borrow<P::Scalar>> Mul<S> for Affine<P> {
    type Output = Projective<P>;

    fn mul(self, scalar: S) -> Projective<P> {
        self.to_curve() * scalar
    }
}

impl<P: Parameters> Sum for Projective<P> {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::identity(), Add::add)
    }
}

impl<'a, P: Parameters> Sum<&'a Self> for Projective<P> {
    fn sum<I: Iterator<Item = &'a Self>>(points: I) -> Self {
        points.copied().sum()
    }
}
