//! Points as their two coordinates.

use std::fmt;
use std::ops::Neg;

use ff::{Field, PrimeField};
use group::CurveAffine;
use subtle::{Choice, ConditionallySelectable};

use crate::{Parameters, Projective};

/// A point of the prime-order group of `P`, as (x, y). Its operations take variable time.
///
/// Inside this crate it may briefly hold any point of the curve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Affine<P: Parameters> {
    // The identity is (0, 0), which is off the curve because b ≠ 0.
    x: P::Base,
    y: P::Base,
}

/// x³ + a·x + b.
pub(crate) fn y_squared<P: Parameters>(x: P::Base) -> P::Base {
    (x.square() + P::a()) * x + P::b()
}

impl<P: Parameters> Affine<P> {
    /// (x, y), or `None` for the identity.
    pub fn coordinates(&self) -> Option<(P::Base, P::Base)> {
        let is_identity = self.y.is_zero_vartime() && self.x.is_zero_vartime();
        (!is_identity).then_some((self.x, self.y))
    }

    /// For coordinates that are known to satisfy the curve's equation.
    pub(crate) const fn from_xy_unchecked(x: P::Base, y: P::Base) -> Self {
        Self { x, y }
    }

    /// Checks the curve's equation, but not [`Parameters::is_in_group`].
    pub(crate) fn from_xy_on_curve(x: P::Base, y: P::Base) -> Option<Self> {
        (y.square() == y_squared::<P>(x)).then_some(Self { x, y })
    }

    /// The point (x, ±root) whose y has the given parity, if it is on the curve.
    /// Does not check [`Parameters::is_in_group`].
    pub(crate) fn from_root(x: P::Base, root: P::Base, y_is_odd: bool) -> Option<Self> {
        if bool::from(root.is_odd()) == y_is_odd {
            Self::from_xy_on_curve(x, root)
        } else if root.is_zero_vartime() {
            // −0 is even too.
            None
        } else {
            Self::from_xy_on_curve(x, -root)
        }
    }

    /// [`Self::from_root`], taking the square root itself.
    pub(crate) fn from_x(x: P::Base, y_is_odd: bool) -> Option<Self> {
        let root = y_squared::<P>(x).sqrt().into_option()?;
        Self::from_root(x, root, y_is_odd)
    }
}

impl<P: Parameters> CurveAffine for Affine<P> {
    type Curve = Projective<P>;
    type Scalar = P::Scalar;

    fn identity() -> Self {
        Self::from_xy_unchecked(P::Base::ZERO, P::Base::ZERO)
    }

    fn generator() -> Self {
        P::generator()
    }

    fn is_identity(&self) -> Choice {
        self.x.is_zero() & self.y.is_zero()
    }

    fn to_curve(&self) -> Projective<P> {
        Projective::from(*self)
    }
}

/// The identity.
impl<P: Parameters> Default for Affine<P> {
    fn default() -> Self {
        Self::identity()
    }
}

impl<P: Parameters> ConditionallySelectable for Affine<P> {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self {
            x: P::Base::conditional_select(&a.x, &b.x, choice),
            y: P::Base::conditional_select(&a.y, &b.y, choice),
        }
    }
}

impl<P: Parameters> Neg for Affine<P> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from_xy_unchecked(self.x, -self.y)
    }
}

impl<P: Parameters> fmt::Debug for Affine<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.coordinates() {
            Some(coordinates) => coordinates.fmt(formatter),
            None => formatter.write_str("identity"),
        }
    }
}
