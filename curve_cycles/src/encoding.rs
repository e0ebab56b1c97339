//! Compressed points: x and the parity of y, with one byte string for each point.
//!
//! All zeros is the identity. No point of a group has x = 0, so none competes for that string.

use ff::PrimeField;
use group::{Curve, CurveAffine, GroupEncoding};
use subtle::{Choice, CtOption};

use crate::fields::Field256;
use crate::parameters::internal::Format;
use crate::{Affine, Parameters, Projective};

const SEC1_EVEN: u8 = 2;
const SEC1_ODD: u8 = 3;
const TOP_BIT: u8 = 0x80;

/// What an encoding says before any square root is taken.
pub(crate) enum Compressed<P: Parameters> {
    Identity,
    /// Valid if [`Affine::from_root`] finds a point and [`Parameters::is_in_group`] accepts it.
    Point {
        x: P::Base,
        y_is_odd: bool,
    },
}

impl<P: Parameters> Compressed<P> {
    /// `None` for an unknown first byte, or an x that is not below the modulus.
    pub(crate) fn parse(repr: &P::Repr) -> Option<Self> {
        let bytes = repr.as_ref();
        if bytes.iter().all(|&byte| byte == 0) {
            return Some(Self::Identity);
        }
        let mut x_bytes = [0; 32];
        let y_is_odd = match P::FORMAT {
            Format::Sec1 => {
                x_bytes.copy_from_slice(&bytes[1..]);
                x_bytes.reverse();
                match bytes[0] {
                    SEC1_EVEN => false,
                    SEC1_ODD => true,
                    _ => return None,
                }
            }
            Format::ParityInTopBit => {
                x_bytes.copy_from_slice(bytes);
                x_bytes[31] &= !TOP_BIT;
                bytes[31] & TOP_BIT != 0
            }
        };
        let x = P::Base::from_le_bytes(x_bytes)?;
        Some(Self::Point { x, y_is_odd })
    }

    fn decompress(self) -> Option<Affine<P>> {
        match self {
            Self::Identity => Some(Affine::identity()),
            Self::Point { x, y_is_odd } => Affine::from_x(x, y_is_odd).filter(P::is_in_group),
        }
    }
}

impl<P: Parameters> GroupEncoding for Affine<P> {
    type Repr = P::Repr;

    fn from_bytes(repr: &P::Repr) -> CtOption<Self> {
        let point = Compressed::parse(repr).and_then(Compressed::decompress);
        let is_valid = Choice::from(u8::from(point.is_some()));
        CtOption::new(point.unwrap_or_default(), is_valid)
    }

    /// Checks as much as `from_bytes` does, so that no caller holds a point outside the group.
    fn from_bytes_unchecked(repr: &P::Repr) -> CtOption<Self> {
        Self::from_bytes(repr)
    }

    fn to_bytes(&self) -> P::Repr {
        let mut repr = P::Repr::default();
        let Some((x, y)) = self.coordinates() else {
            return repr;
        };
        let y_is_odd = bool::from(y.is_odd());
        let bytes = repr.as_mut();
        match P::FORMAT {
            Format::Sec1 => {
                bytes[0] = if y_is_odd { SEC1_ODD } else { SEC1_EVEN };
                bytes[1..].copy_from_slice(&x.to_le_bytes());
                bytes[1..].reverse();
            }
            Format::ParityInTopBit => {
                bytes.copy_from_slice(&x.to_le_bytes());
                bytes[31] |= if y_is_odd { TOP_BIT } else { 0 };
            }
        }
        repr
    }
}

impl<P: Parameters> GroupEncoding for Projective<P> {
    type Repr = P::Repr;

    fn from_bytes(repr: &P::Repr) -> CtOption<Self> {
        let point = Affine::from_bytes(repr);
        let is_valid = point.is_some();
        CtOption::new(point.into_option().unwrap_or_default().to_curve(), is_valid)
    }

    /// Checks as much as `from_bytes` does.
    fn from_bytes_unchecked(repr: &P::Repr) -> CtOption<Self> {
        Self::from_bytes(repr)
    }

    fn to_bytes(&self) -> P::Repr {
        self.to_affine().to_bytes()
    }
}
