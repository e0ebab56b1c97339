//! Lets `halo2_arith` hash, sum, fold and decode many points of these curves at a time.

use group::{Curve, CurveAffine};
use halo2_arith::{Endomorphism, Hasher, Weierstrass, square_roots_vartime};

use crate::encoding::Compressed;
use crate::fields::Field256;
use crate::parameters::internal::Tag;
use crate::point::y_squared;
use crate::{Affine, Parameters, Projective};

impl<P: Parameters> Weierstrass for Affine<P> {
    type Coordinate = P::Base;

    /// The first part of the suite's ID.
    fn curve_name() -> &'static str {
        P::HASH_SUITE.split('_').next().unwrap_or_default()
    }

    /// The tag is the domain, a hyphen and the suite's ID, as Pasta's is.
    fn hasher(domain: &str) -> Hasher<'_, Projective<P>> {
        let tag = format!("{domain}-{}", P::HASH_SUITE);
        Box::new(move |message| P::hash(Tag(tag.as_bytes()), message))
    }

    fn coefficients() -> [P::Base; 2] {
        [P::a(), P::b()]
    }

    fn known_endomorphism() -> Option<Endomorphism<P::Base>> {
        P::endomorphism().map(|own| Endomorphism {
            zeta: own.zeta,
            kernel: own.kernel,
        })
    }

    #[inline]
    fn to_xy(&self) -> Option<[P::Base; 2]> {
        self.coordinates().map(Into::into)
    }

    #[inline]
    fn from_computed_xy([x, y]: [P::Base; 2]) -> Self {
        debug_assert!(Self::from_xy_on_curve(x, y).is_some());
        Self::from_xy_unchecked(x, y)
    }

    fn invert_coordinate_vartime(value: &P::Base) -> Option<P::Base> {
        value.inverse_vartime()
    }

    fn normalize_all_vartime(points: &[Projective<P>], out: &mut [Self]) {
        Projective::batch_normalize(points, out);
    }

    fn decode_all_vartime(encodings: &[P::Repr]) -> Vec<Option<Self>> {
        let parsed: Vec<_> = encodings.iter().map(Compressed::<P>::parse).collect();
        let square = |compressed: &Compressed<P>| match *compressed {
            Compressed::Identity => None,
            Compressed::Point { x, .. } => Some(y_squared::<P>(x)),
        };
        let squares: Vec<_> = parsed.iter().flatten().filter_map(square).collect();
        let mut roots = square_roots_vartime::<Self>(&squares).into_iter();
        let point = |compressed: Option<Compressed<P>>| match compressed? {
            Compressed::Identity => Some(Self::identity()),
            // This checks the root, so a wrong one cannot let a bad point in.
            Compressed::Point { x, y_is_odd } => Self::from_root(x, roots.next()?, y_is_odd),
        };
        let points: Vec<_> = parsed.into_iter().map(point).collect();

        let is_finite = |point: &Self| point.coordinates().is_some();
        let finite: Vec<_> = points.iter().flatten().copied().filter(is_finite).collect();
        let mut verdicts = P::are_in_group(&finite).into_iter();
        let mut is_in_group = |point: &Self| !is_finite(point) || verdicts.next() == Some(true);
        points
            .into_iter()
            .map(|point| point.filter(&mut is_in_group))
            .collect()
    }
}
