//! What the sums of points need to know of a curve.

use std::any::TypeId;

use ff::{PrimeField, WithSmallOrderMulGroup};
use pasta_curves::arithmetic::{CurveExt, VartimeField};
use pasta_curves::glv::GlvConstants;
use pasta_curves::{Ep, EpAffine, Eq, EqAffine};

use crate::{CurveAffine, decode};

/// A group of prime order on a curve `y² = x³ + a·x + b`.
///
/// Every [`CurveAffine`] is one, and so are the curves of the crate `curve_cycles`. Use it as a bound.
/// Its items are hidden and may change, so it is not for other crates to implement.
pub trait Weierstrass: group::CurveAffine + Default {
    #[doc(hidden)]
    type Coordinate: PrimeField;

    /// How stored formats name the curve.
    #[doc(hidden)]
    fn curve_name() -> &'static str;

    /// Hashes messages to the group. `domain` is a short constant, and no user's text.
    #[doc(hidden)]
    fn hasher(domain: &str) -> Hasher<'_, Self::Curve>;

    /// a and b.
    #[doc(hidden)]
    fn coefficients() -> [Self::Coordinate; 2];

    /// With one, scalars are half as long.
    #[doc(hidden)]
    fn known_endomorphism() -> Option<Endomorphism<Self::Coordinate>>;

    /// `None` for the identity.
    #[doc(hidden)]
    fn to_xy(&self) -> Option<[Self::Coordinate; 2]>;

    /// For coordinates that the group law made of points of the group.
    #[doc(hidden)]
    fn from_computed_xy(xy: [Self::Coordinate; 2]) -> Self;

    #[doc(hidden)]
    fn invert_coordinate_vartime(value: &Self::Coordinate) -> Option<Self::Coordinate>;

    /// Converts to affine form with one inversion.
    #[doc(hidden)]
    fn normalize_all_vartime(points: &[Self::Curve], out: &mut [Self]);

    /// What `from_bytes` gives for each encoding.
    #[doc(hidden)]
    fn decode_all_vartime(encodings: &[Self::Repr]) -> Vec<Option<Self>>;

    /// The curve's own sum of multiples, if it has one.
    #[doc(hidden)]
    fn own_msm_vartime(_scalars: &[Self::Scalar], _bases: &[Self]) -> Option<Self::Curve> {
        None
    }
}

/// Takes a message to a point.
pub type Hasher<'a, Point> = Box<dyn Fn(&[u8]) -> Point + 'a>;

/// The map `ω: (x, y) ↦ (ζ·x, y)` of a curve with `a = 0`. It satisfies `ω² + ω + 1 = 0`.
#[derive(Clone, Copy, Debug)]
pub struct Endomorphism<F> {
    /// A cube root of unity other than 1.
    pub zeta: F,
    /// A and B, where `A − B·ω` takes every point to the identity and `A² + A·B + B²` is the order.
    pub kernel: [u128; 2],
}

impl<C: CurveAffine> Weierstrass for C {
    type Coordinate = C::Base;

    fn curve_name() -> &'static str {
        C::Curve::CURVE_ID
    }

    fn hasher(domain: &str) -> Hasher<'_, C::Curve> {
        C::Curve::hash_to_curve(domain)
    }

    fn coefficients() -> [C::Base; 2] {
        [C::a(), C::b()]
    }

    fn known_endomorphism() -> Option<Endomorphism<C::Base>> {
        let kernel = match TypeId::of::<C>() {
            id if id == TypeId::of::<EpAffine>() => [Ep::BASIS_1_A, Ep::BASIS_1_B_ABS],
            id if id == TypeId::of::<EqAffine>() => [Eq::BASIS_1_A, Eq::BASIS_1_B_ABS],
            _ => return None,
        };
        Some(Endomorphism {
            zeta: C::Base::ZETA,
            kernel,
        })
    }

    #[inline]
    fn to_xy(&self) -> Option<[C::Base; 2]> {
        self.coordinates()
            .into_option()
            .map(|xy| [*xy.x(), *xy.y()])
    }

    fn from_computed_xy([x, y]: [C::Base; 2]) -> Self {
        C::from_xy(x, y).expect("sums stay on the curve")
    }

    fn invert_coordinate_vartime(value: &C::Base) -> Option<C::Base> {
        value.invert_vartime()
    }

    fn normalize_all_vartime(points: &[C::Curve], out: &mut [C]) {
        C::Curve::batch_normalize_vartime(points, out);
    }

    fn decode_all_vartime(encodings: &[C::Repr]) -> Vec<Option<C>> {
        decode::decode_like_halo2(encodings)
    }

    fn own_msm_vartime(scalars: &[C::Scalar], bases: &[C]) -> Option<C::Curve> {
        // WebAssembly has no use for a sum in words of 64 bits, and would have to download it.
        if cfg!(target_arch = "wasm32") {
            return None;
        }
        C::Curve::try_multiexp_vartime(scalars, bases)
    }
}

/// Whether C is Pallas or Vesta.
pub(crate) fn is_pasta<C: 'static>() -> bool {
    [TypeId::of::<EpAffine>(), TypeId::of::<EqAffine>()].contains(&TypeId::of::<C>())
}
