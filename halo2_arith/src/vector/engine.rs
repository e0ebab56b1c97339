//! The kernels for one curve, made complete: a batch that their formulas cannot do is done by the
//! curve's own.

use std::marker::PhantomData;

use ff::Field;
use prime_lanes::{Backend, Representation, Words, dispatch};

use super::digits::Unit;
use super::kernels::curve::{self, Axis};
use super::recoding::Recoding;
use super::{BaseField, Point, Signed, Sources};
use crate::{Endomorphism, Weierstrass, per_type, to_affine_vartime};

/// Enough additions to hide an inversion, and few enough that their slopes stay in cache.
const BATCH_LEN: usize = 1536;

pub(crate) struct Engine {
    pub(super) recoding: Recoding,
    pub(super) field: BaseField,
    /// The curve's a, in the lanes' form.
    a: Words,
    /// ζ and ζ² in that form, if there is an endomorphism.
    zetas: Option<[Words; 2]>,
    add_any: AddAny,
}

type AddAny = fn(&Engine, Sources<'_>, &[[Signed; 2]], &mut [Point]);

/// Those of the curve C.
struct Engines<C>(Vec<Engine>, PhantomData<C>);

impl Engine {
    /// Those for this curve that the processor can run, fastest first. There are none if one of the
    /// curve's fields has more than 256 bits.
    pub(crate) fn all<C: Weierstrass>() -> impl Iterator<Item = &'static Self> {
        let new = |backend| Self::new::<C>(backend, C::known_endomorphism());
        let all = || Engines::<C>(Backend::available().filter_map(new).collect(), PhantomData);
        per_type::get_or_init(all).0.iter()
    }

    pub(crate) fn best<C: Weierstrass>() -> Option<&'static Self> {
        let best = Backend::best();
        Self::all::<C>().find(|engine| engine.backend() == best)
    }

    /// All of them, and one that does without the endomorphism.
    #[cfg(test)]
    pub(crate) fn variants<C: Weierstrass>() -> impl Iterator<Item = &'static Self> {
        let binary = Self::new::<C>(Backend::best(), None).map(|engine| &*Box::leak(engine.into()));
        Self::all::<C>().chain(binary)
    }

    fn new<C: Weierstrass>(
        backend: Backend,
        endomorphism: Option<Endomorphism<C::Coordinate>>,
    ) -> Option<Self> {
        let [a, b] = C::coefficients();
        let field = BaseField::of::<C>(backend).filter(|_| !b.is_zero_vartime())?;
        let zetas = endomorphism.map(|known| [known.zeta, known.zeta.square()]);
        Some(Self {
            recoding: Recoding::new(
                Representation::of::<C::Scalar>()?,
                endomorphism.map(|known| known.kernel),
            ),
            a: field.factor(&a),
            zetas: zetas.map(|zetas| zetas.map(|zeta| field.factor(&zeta))),
            field,
            add_any: Self::add_any::<C>,
        })
    }

    pub(crate) fn backend(&self) -> Backend {
        self.field.backend
    }

    /// A point whose coordinates are not yet in the lanes' form.
    #[inline]
    pub(super) fn as_words<C: Weierstrass>(&self, point: &C) -> Point {
        let words = |coordinate| self.field.representation.words(&coordinate);
        point.to_xy().map_or(Point::IDENTITY, |[x, y]| Point {
            x: words(x),
            y: words(y),
        })
    }

    pub(super) fn import<C: Weierstrass>(&self, points: &[C]) -> Vec<Point> {
        let mut points: Vec<_> = points.iter().map(|point| self.as_words(point)).collect();
        self.scale(&mut points, Axis::X, self.field.into_lanes);
        self.scale(&mut points, Axis::Y, self.field.into_lanes);
        points
    }

    pub(super) fn export<C: Weierstrass>(&self, mut points: Vec<Point>) -> Vec<C> {
        self.scale(&mut points, Axis::X, self.field.out_of_lanes);
        self.scale(&mut points, Axis::Y, self.field.out_of_lanes);
        let element = |words| self.field.representation.element(words);
        let affine = |point: &Point| match *point {
            Point::IDENTITY => C::identity(),
            Point { x, y } => C::from_computed_xy([element(x), element(y)]),
        };
        points.iter().map(affine).collect()
    }

    fn scale(&self, points: &mut [Point], axis: Axis, factor: Words) {
        dispatch!(&self.field.lanes, f => curve::scale(f, points, axis, factor));
    }

    /// Multiplies each point by ω once or twice: `ω·(x, y) = (ζ·x, y)`.
    pub(super) fn rotate(&self, points: &mut [Point], times: usize) {
        let zetas = self.zetas.expect("only Eisenstein digits have rotations");
        self.scale(points, Axis::X, zetas[times - 1]);
    }

    /// Each point, followed by its multiples by ω and ω² if there is an endomorphism.
    pub(super) fn rotations(&self, points: &[Point]) -> Vec<Point> {
        let mut out = vec![Point::IDENTITY; self.recoding.system.rotations() * points.len()];
        self.write_rotations(points, &mut out);
        out
    }

    pub(super) fn write_rotations(&self, points: &[Point], out: &mut [Point]) {
        if self.zetas.is_none() {
            return out.copy_from_slice(points);
        }
        let mut rotated = points.to_vec();
        self.rotate(&mut rotated, 1);
        let modulus = self.field.lanes.modulus();
        for ((&point, rotated), out) in points.iter().zip(rotated).zip(out.as_chunks_mut().0) {
            // ζ² = −1 − ζ.
            let x = modulus.subtract([0; 4], modulus.add(point.x, rotated.x));
            *out = [point, rotated, Point { x, ..point }];
        }
    }

    /// `unit·points[position]`, in the list that [`rotations`](Self::rotations) makes of `points`.
    #[inline(always)]
    pub(super) fn multiple(&self, unit: Unit, position: usize) -> Signed {
        let first = self.recoding.system.rotations() * position;
        Signed::plus(first + unit.rotation()).negated_if(unit.is_negative())
    }

    pub(super) fn pick(&self, points: Sources<'_>, signed: Signed) -> Point {
        let mut point = *signed.find(&points);
        if signed.is_negative() {
            point.y = self
                .field
                .representation
                .modulus()
                .subtract([0; 4], point.y);
        }
        point
    }

    /// Writes the sum of each pair.
    pub(super) fn add(&self, points: &[Point], pairs: &[[Signed; 2]], out: &mut [Point]) {
        self.add_from([points, &[]], pairs, out);
    }

    pub(super) fn add_from(&self, points: Sources<'_>, pairs: &[[Signed; 2]], out: &mut [Point]) {
        let len = batch_len(pairs.len());
        for (pairs, out) in pairs.chunks(len).zip(out.chunks_mut(len)) {
            if self.try_add(points, pairs, out).is_none() {
                (self.add_any)(self, points, pairs, out);
            }
        }
    }

    /// Writes the double of each chosen point.
    pub(super) fn double(&self, points: &[Point], chosen: &[Signed], out: &mut [Point]) {
        let len = batch_len(chosen.len());
        for (chosen, out) in chosen.chunks(len).zip(out.chunks_mut(len)) {
            if self.try_double(points, chosen, out).is_none() {
                let pairs: Vec<_> = chosen.iter().map(|&point| [point; 2]).collect();
                (self.add_any)(self, [points, &[]], &pairs, out);
            }
        }
    }

    fn try_add(&self, points: Sources<'_>, pairs: &[[Signed; 2]], out: &mut [Point]) -> Option<()> {
        dispatch!(&self.field.lanes, f => curve::add(f, &self.field, points, pairs, out))
    }

    fn try_double(&self, points: &[Point], chosen: &[Signed], out: &mut [Point]) -> Option<()> {
        dispatch!(&self.field.lanes, f => curve::double(f, &self.field, self.a, points, chosen, out))
    }

    fn add_any<C: Weierstrass>(
        &self,
        points: Sources<'_>,
        pairs: &[[Signed; 2]],
        out: &mut [Point],
    ) {
        let operands = pairs
            .as_flattened()
            .iter()
            .map(|&signed| self.pick(points, signed));
        let operands: Vec<C> = self.export(operands.collect());
        let sums: Vec<_> = operands
            .chunks(2)
            .map(|pair| pair[0].to_curve() + pair[1])
            .collect();
        out.copy_from_slice(&self.import::<C>(&to_affine_vartime(&sums)));
    }
}

/// Equal batches, so that the last is not a short one.
fn batch_len(total: usize) -> usize {
    let batches = total.div_ceil(BATCH_LEN).max(1);
    total.div_ceil(batches).max(1).next_multiple_of(8)
}

#[cfg(test)]
mod tests {
    use ff::PrimeField;
    use group::{Curve, Group};
    use pasta_curves::{EpAffine, EqAffine};
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::CurveAffine;

    /// Points whose x, in Montgomery form, is near 0 or p, or has limbs of all ones or all zeros.
    fn extreme_points<C: CurveAffine>(engine: &Engine) -> Vec<C> {
        let radix_inverse = C::Base::TWO_INV.pow_vartime([engine.field.lanes.radix_bits() as u64]);
        let powers = (0..=254).step_by(13).chain([29, 116, 232, 254]);
        let centres = powers.map(|bits| C::Base::from(2).pow_vartime([bits]));
        let near =
            |centre: C::Base| (0..8).map(move |i| centre + C::Base::from(i) - C::Base::from(5));
        let lift =
            |x: C::Base| C::from_xy(x, (x.square() * x + C::b()).sqrt().into_option()?).into();
        let mut xs: Vec<_> = centres.flat_map(near).collect();
        xs.sort();
        xs.dedup();
        xs.into_iter()
            .filter_map(|x| lift(x * radix_inverse))
            .collect()
    }

    /// Feeds results back in, so that the kernel sees every bound that it can itself produce.
    fn check_kernels<C: CurveAffine>() {
        for engine in Engine::all::<C>() {
            let rng = &mut ChaCha8Rng::seed_from_u64(0);
            let mut plain = extreme_points::<C>(engine);
            plain.extend((0..41).map(|_| C::Curve::random(rng).to_affine()));
            let (mut points, len) = (engine.import(&plain), plain.len());
            let signed =
                |i: usize, bit: usize| [Signed::plus, Signed::minus][i >> bit & 1](i % len);
            for round in 1..40 {
                let pick = |s: Signed| {
                    [plain[s.position()], -plain[s.position()]][usize::from(s.is_negative())]
                };
                let pairs: Vec<_> = (0..len)
                    .map(|i| match round % 3 {
                        0 => [signed(i, 0); 2],
                        _ => [signed(i, 0), signed(i + round, 1)],
                    })
                    .collect();
                let (kernel, mut out) = (engine.backend(), vec![Point::default(); len]);
                let firsts: Vec<_> = pairs.iter().map(|pair| pair[0]).collect();
                let done = match round % 3 {
                    0 => engine.try_double(&points, &firsts, &mut out),
                    _ => engine.try_add([&points, &[]], &pairs, &mut out),
                };
                assert!(done.is_some(), "{kernel:?} refused round {round}");
                let sums: Vec<_> = pairs.iter().map(|&[a, b]| pick(a) + pick(b)).collect();
                let sums: Vec<C> = to_affine_vartime(&sums);
                points = (0..len)
                    .map(|i| engine.pick([&out, &[]], signed(i, 2)))
                    .collect();
                plain = (0..len).map(|i| [sums[i], -sums[i]][i >> 2 & 1]).collect();
                assert_eq!(engine.export::<C>(points.clone()), plain, "{kernel:?}");
            }
        }
    }

    #[test]
    fn every_kernel_matches_the_curves_own_arithmetic() {
        check_kernels::<EpAffine>();
        check_kernels::<EqAffine>();
    }

    #[test]
    fn equal_opposite_and_identity_points_are_added_in_any_lane() {
        let mut plain = crate::testing::points(12, 1);
        plain.push(EqAffine::default());
        let (p, minus_p, zero) = (Signed::plus(0), Signed::minus(0), Signed::minus(12));
        for engine in Engine::all::<EqAffine>() {
            let (points, mut out) = (engine.import(&plain), [Point::default(); 11]);
            let value = |s| engine.export::<EqAffine>(vec![engine.pick([&points, &[]], s)])[0];
            for awkward in [
                [p, p],
                [p, minus_p],
                [zero, p],
                [minus_p, zero],
                [zero, zero],
            ] {
                for lane in 0..out.len() {
                    let mut pairs: Vec<_> = (1..12).map(|i| [p, Signed::plus(i)]).collect();
                    pairs[lane] = awkward;
                    engine.add(&points, &pairs, &mut out);
                    let sums = pairs
                        .iter()
                        .map(|&[a, b]| (value(a) + value(b)).to_affine());
                    assert_eq!(
                        engine.export::<EqAffine>(out.into()),
                        sums.collect::<Vec<_>>()
                    );
                }
            }
            engine.double(&points, &[minus_p, zero], &mut out[..2]);
            let doubles = [(-plain[0] - plain[0]).to_affine(), plain[12]];
            assert_eq!(engine.export::<EqAffine>(out[..2].into()), doubles);
        }
    }
}
