//! Polynomials in the field `Z_4591[x]/(x^761 − x − 1)`.

use std::fmt;
use std::ops::Mul;

use subtle::ConstantTimeEq;
use zeroize::Zeroize;

use crate::element::{Element, P};
use crate::error::{Error, exactly};
use crate::field::HALF_Q;
use crate::{Engine, Multiplier};

/// An element of `Z_4591[x]/(x^761 − x − 1)`, with coefficients from −2295 to 2295.
///
/// Products and `==` take constant time. Unlike the KEMs, products leave their working values on
/// the stack, and a polynomial is cleared only by [`Zeroize::zeroize`].
#[derive(Clone)]
pub struct Poly(pub(crate) Element);

/// A [`Poly`] whose coefficients are −1, 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SmallPoly(pub(crate) Poly);

impl Poly {
    /// Takes exactly 761 coefficients, lowest first.
    pub fn new(coefficients: &[i16]) -> Result<Self, Error> {
        Self::bounded(coefficients, HALF_Q)
    }

    /// Lowest first.
    pub fn coefficients(&self) -> &[i16; P] {
        self.0.coefficients()
    }

    fn bounded(coefficients: &[i16], limit: i16) -> Result<Self, Error> {
        let coefficients: &[i16; P] = exactly("a list of coefficients", coefficients)?;
        // One comparison each, which does not tell the sign.
        let is_outside = |c: &i16| c.wrapping_add(limit) as u16 > 2 * limit as u16;
        match coefficients.iter().position(is_outside) {
            Some(index) => Err(Error::CoefficientOutOfRange { index, limit }),
            None => Ok(Self(Element::from_fn(|i| coefficients[i]))),
        }
    }
}

impl SmallPoly {
    /// Takes exactly 761 coefficients, lowest first.
    pub fn new(coefficients: &[i16]) -> Result<Self, Error> {
        Poly::bounded(coefficients, 1).map(Self)
    }

    /// The same element, without the promise that it is small.
    pub fn as_poly(&self) -> &Poly {
        &self.0
    }
}

impl Engine {
    /// `a·b`. It fails only with [`Multiplier::GoodThomas`].
    pub fn mul(self, a: &Poly, b: &Poly) -> Result<Poly, Error> {
        match self.multiplier {
            Multiplier::GoodThomas => Err(Error::NeedsSmallFactor),
            _ => Ok(self.mul_unchecked(a, b)),
        }
    }

    /// `a·b`, with any multiplier.
    pub fn mul_small(self, a: &Poly, b: &SmallPoly) -> Poly {
        self.mul_unchecked(a, &b.0)
    }

    fn mul_unchecked(self, a: &Poly, b: &Poly) -> Poly {
        let mut product = a.clone();
        self.multiply_by(&mut product.0, &b.0);
        product
    }
}

impl Mul for &Poly {
    type Output = Poly;

    fn mul(self, other: &Poly) -> Poly {
        Engine::default().mul_unchecked(self, other)
    }
}

impl Mul<&SmallPoly> for &Poly {
    type Output = Poly;

    fn mul(self, other: &SmallPoly) -> Poly {
        Engine::default().mul_small(self, other)
    }
}

impl PartialEq for Poly {
    fn eq(&self, other: &Self) -> bool {
        self.coefficients().ct_eq(other.coefficients()).into()
    }
}

impl Eq for Poly {}

impl fmt::Debug for Poly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Poly").field(self.coefficients()).finish()
    }
}

impl Zeroize for Poly {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

impl Zeroize for SmallPoly {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}
