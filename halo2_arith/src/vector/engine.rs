//! A kernel for one curve, made complete: a batch that the kernel's formulas cannot do is done by
//! the curve's own.

use std::any::TypeId;
use std::sync::LazyLock;

use ff::{Field, PrimeField, WithSmallOrderMulGroup};
use pasta_curves::glv::GlvConstants;
use pasta_curves::{EpAffine, EqAffine};

use super::base_field::to_words;
use super::eisenstein::Lattice;
use super::simd::{Kernel, stored};
use super::{BaseField, Point, Signed, Sources, Words};
use crate::{CurveAffine, to_affine_vartime};

/// Enough additions to hide an inversion, and few enough that their slopes stay in cache.
const BATCH_LEN: usize = 1536;

pub(crate) struct Engine {
    pub(super) lattice: Lattice,
    curve: TypeId,
    kernel: Kernel,
    field: BaseField,
    /// ζ and ζ², in Montgomery form.
    zetas: [Words; 2],
    add_any: AddAny,
}

type AddAny = fn(&Engine, Sources<'_>, &[[Signed; 2]], &mut [Point]);

/// Fastest first.
static ENGINES: LazyLock<Vec<Engine>> = LazyLock::new(|| {
    let both = |kernel| {
        [
            Engine::new::<EpAffine>(kernel),
            Engine::new::<EqAffine>(kernel),
        ]
    };
    let all = Kernel::available().into_iter().flat_map(both);
    all.flatten().collect()
});

impl Engine {
    /// Those for this curve that the processor can run, fastest first.
    pub(crate) fn all<C: CurveAffine>() -> impl Iterator<Item = &'static Self> {
        ENGINES
            .iter()
            .filter(|engine| engine.curve == TypeId::of::<C>())
    }

    pub(crate) fn best<C: CurveAffine>() -> Option<&'static Self> {
        Self::all::<C>().next()
    }

    fn new<C: CurveAffine<CurveExt: GlvConstants>>(kernel: Kernel) -> Option<Self> {
        let radix = C::Base::from(2).pow_vartime([kernel.radix_bits() as u64]);
        Some(Self {
            lattice: Lattice::of::<C::CurveExt>(),
            curve: TypeId::of::<C>(),
            kernel,
            field: BaseField::new::<C::Base>(kernel)?,
            zetas: [C::Base::ZETA, C::Base::ZETA.square()].map(|zeta| to_words(&(radix * zeta))),
            add_any: Self::add_any::<C>,
        })
    }

    pub(super) fn import<C: CurveAffine>(&self, points: &[C]) -> Vec<Point> {
        let mut points: Vec<_> = points.iter().map(as_stored).collect();
        (self.kernel).scale(&self.field, &mut points, [self.field.from_stored; 2]);
        points
    }

    pub(super) fn export<C: CurveAffine>(&self, mut points: Vec<Point>) -> Vec<C> {
        // Neither curve has a point with a zero coordinate, so this reduces them fully.
        self.kernel
            .scale(&self.field, &mut points, [[1, 0, 0, 0]; 2]);
        let affine = |point: &Point| match point.y {
            [0, 0, 0, 0] => Some(C::identity()),
            y => C::from_xy(from_words(point.x)?, from_words(y)?).into(),
        };
        let points = points.iter().map(affine);
        points
            .map(|point| point.expect("sums stay on the curve"))
            .collect()
    }

    /// Multiplies each point by ω once or twice: `ω·(x, y) = (ζ·x, y)`.
    pub(super) fn rotate(&self, points: &mut [Point], times: usize) {
        self.kernel
            .scale_x(&self.field, points, self.zetas[times - 1]);
    }

    /// Writes each point, and then its multiples by ω and ω².
    pub(super) fn rotations(&self, points: &[Point], out: &mut [Point]) {
        let mut rotated = points.to_vec();
        for rotation in 0..3 {
            if rotation > 0 {
                self.rotate(&mut rotated, 1);
            }
            let places = out.iter_mut().skip(rotation).step_by(3);
            places
                .zip(&rotated)
                .for_each(|(place, point)| *place = *point);
        }
    }

    pub(super) fn pick(&self, points: Sources<'_>, signed: Signed) -> Point {
        let point = *signed.find(&points);
        if !signed.is_negative() || point.y == [0; 4] {
            return point;
        }
        let mut carry = 0;
        let y = std::array::from_fn(|i| {
            let word = 3 * i128::from(self.field.modulus[i]) - i128::from(point.y[i]) + carry;
            carry = word >> 64;
            word as u64
        });
        Point { y, ..point }
    }

    /// Writes the sum of each pair.
    pub(super) fn add(&self, points: &[Point], pairs: &[[Signed; 2]], out: &mut [Point]) {
        self.add_from([points, &[]], pairs, out);
    }

    pub(super) fn add_from(&self, points: Sources<'_>, pairs: &[[Signed; 2]], out: &mut [Point]) {
        let len = batch_len(pairs.len());
        for (pairs, out) in pairs.chunks(len).zip(out.chunks_mut(len)) {
            if self.kernel.add(&self.field, points, pairs, out).is_none() {
                (self.add_any)(self, points, pairs, out);
            }
        }
    }

    /// Writes the double of each chosen point.
    pub(super) fn double(&self, points: &[Point], chosen: &[Signed], out: &mut [Point]) {
        let len = batch_len(chosen.len());
        for (chosen, out) in chosen.chunks(len).zip(out.chunks_mut(len)) {
            if self
                .kernel
                .double(&self.field, points, chosen, out)
                .is_none()
            {
                let pairs: Vec<_> = chosen.iter().map(|&point| [point; 2]).collect();
                (self.add_any)(self, [points, &[]], &pairs, out);
            }
        }
    }

    fn add_any<C: CurveAffine>(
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

/// A point whose coordinates are not yet in the kernel's form.
pub(super) fn as_stored<C: CurveAffine>(point: &C) -> Point {
    let xy = point.coordinates().into_option();
    xy.map_or(Point::IDENTITY, |xy| Point {
        x: stored(&[*xy.x()])[0],
        y: stored(&[*xy.y()])[0],
    })
}

fn from_words<F: PrimeField>(words: Words) -> Option<F> {
    let mut bytes = F::Repr::default();
    bytes
        .as_mut()
        .copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
    F::from_repr(bytes).into()
}

#[cfg(test)]
mod tests {
    use group::{Curve, Group};
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;

    /// Points whose x, in Montgomery form, is near 0 or p, or has limbs of all ones or all zeros.
    fn extreme_points<C: CurveAffine>(engine: &Engine) -> Vec<C> {
        let radix_inverse = C::Base::TWO_INV.pow_vartime([engine.kernel.radix_bits() as u64]);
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
                let (kernel, mut out) = (engine.kernel, vec![Point::default(); len]);
                let firsts: Vec<_> = pairs.iter().map(|pair| pair[0]).collect();
                let done = match round % 3 {
                    0 => kernel.double(&engine.field, &points, &firsts, &mut out),
                    _ => kernel.add(&engine.field, [&points, &[]], &pairs, &mut out),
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
