//! The radix-2 FFT: `values[i] = Σ_j coefficients[j]·ω^(i·j)`.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use ff::PrimeField;
use group::Group;

use crate::poly::{add_scaled, powers};
use crate::vector::{Arrays, Engine, FFT_SIZES};
use crate::{CurveAffine, parallel, to_affine_vartime};

/// Below these many elements, forking costs more than it saves.
const FIELD_GRAIN: usize = 1 << 10;
const POINT_GRAIN: usize = 8;
/// With fewer points, too few additions share each inversion.
const MIN_VECTOR_POINTS: usize = 64;

/// The `n = 2^k` powers of a root of unity ω, with the twiddle factors of their FFT. Clones share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain<F> {
    k: u32,
    omega: F,
    size_inverse: F,
    /// `ω^i` for `i < n/2`.
    twiddles: Arc<[F]>,
}

impl<F: PrimeField> Domain<F> {
    /// The domain of size `2^k`, with Halo2's choice of ω. `None` if the field has none.
    pub fn new(k: u32) -> Option<Self> {
        let omega = F::ROOT_OF_UNITY.pow_vartime([1u64.checked_shl(F::S.checked_sub(k)?)?]);
        Some(Self {
            k,
            omega,
            size_inverse: F::TWO_INV.pow_vartime([u64::from(k)]),
            twiddles: powers(omega).take(1usize.checked_shl(k)? / 2).collect(),
        })
    }

    /// The number of points, n.
    pub fn size(&self) -> usize {
        1 << self.k
    }

    /// The generator ω.
    pub fn omega(&self) -> F {
        self.omega
    }

    /// The domain of this one's squares. It is half the size, unless that is already 1.
    pub fn squares(&self) -> Self {
        if self.k == 0 {
            return self.clone();
        }
        let twiddles = self.twiddles.iter().step_by(2).take(self.size() / 4);
        Self {
            k: self.k - 1,
            omega: self.omega.square(),
            size_inverse: self.size_inverse.double(),
            twiddles: twiddles.copied().collect(),
        }
    }

    /// The values of a polynomial, of any degree, at `ω^0, …, ω^(n−1)`.
    pub fn evaluate(&self, coefficients: &[F]) -> Vec<F> {
        self.evaluate_scaled(coefficients, F::ONE, None)
    }

    /// The values of a polynomial, of any degree, at `shift·ω^0, …, shift·ω^(n−1)`.
    pub fn evaluate_on_coset(&self, coefficients: &[F], shift: F) -> Vec<F> {
        self.evaluate_scaled(coefficients, shift, None)
    }

    /// The n coefficients of `Σ_i values[i]·L_i`, where `L_i` is 1 at `ω^i` and 0 on the rest
    /// of the domain. So omitted values are zero.
    pub fn interpolate(&self, values: &[F]) -> Vec<F> {
        let mut coefficients = self.evaluate_scaled(values, F::ONE, Some(self.size_inverse));
        coefficients[1..].reverse();
        coefficients
    }

    /// The bases that commit to a polynomial's values as `bases` do to its coefficients.
    ///
    /// # Panics
    ///
    /// If there are not n bases.
    pub fn lagrange_bases<C: CurveAffine<ScalarExt = F>>(&self, bases: &[C]) -> Vec<C> {
        assert_eq!(bases.len(), self.size(), "one base per point of the domain");
        let mut points = match Engine::best::<C>().filter(|_| bases.len() >= MIN_VECTOR_POINTS) {
            Some(engine) => engine.transform(self, bases, self.size_inverse),
            None => self.transform_any_curve(bases),
        };
        points[1..].reverse();
        points
    }

    pub(crate) fn twiddles(&self) -> &[F] {
        &self.twiddles
    }

    /// `ω^exponent`, for an exponent below n.
    pub(crate) fn power(&self, exponent: usize) -> F {
        match exponent.checked_sub(self.twiddles.len()) {
            _ if exponent == 0 => F::ONE,
            Some(rest) => -self.twiddles[rest],
            None => self.twiddles[exponent],
        }
    }

    fn transform_any_curve<C: CurveAffine<ScalarExt = F>>(&self, bases: &[C]) -> Vec<C> {
        let mut points = vec![C::Curve::identity(); bases.len()];
        parallel::for_each_chunk(&mut points, POINT_GRAIN, |start, chunk| {
            for (point, base) in chunk.iter_mut().zip(&bases[start..]) {
                *point = *base * self.size_inverse;
            }
        });
        self.transform(&mut points, POINT_GRAIN);
        to_affine_vartime(&points)
    }

    /// Reduces modulo `X^n − shift^n`, which changes no value on the coset, and transforms.
    fn evaluate_scaled(&self, coefficients: &[F], shift: F, scale: Option<F>) -> Vec<F> {
        let n = self.size();
        if coefficients.len() > n {
            let (mut remainder, node) = (Vec::new(), shift.pow_vartime([n as u64]));
            for (part, power) in coefficients.chunks(n).zip(powers(node)) {
                add_scaled(&mut remainder, power, part);
            }
            return self.evaluate_scaled(&remainder, shift, scale);
        }
        match Arrays::best::<F>().filter(|_| FFT_SIZES.contains(&n)) {
            Some(arrays) => arrays.transform(self, coefficients, shift, scale),
            None => self.transform_any_field(coefficients, shift, scale),
        }
    }

    pub(crate) fn transform_any_field(
        &self,
        coefficients: &[F],
        shift: F,
        scale: Option<F>,
    ) -> Vec<F> {
        let mut values = Vec::with_capacity(self.size());
        values.extend(coefficients);
        if shift != F::ONE {
            (values.iter_mut().zip(powers(shift))).for_each(|(value, power)| *value *= power);
        }
        if let Some(scale) = scale {
            values.iter_mut().for_each(|value| *value *= scale);
        }
        values.resize(self.size(), F::ZERO);
        self.transform(&mut values, FIELD_GRAIN);
        values
    }

    fn transform<T: Element<F>>(&self, items: &mut [T], grain: usize) {
        bit_reverse(items);
        self.combine(items, grain);
    }

    /// Decimation in time on bit-reversed input. Recursing keeps each half in cache.
    fn combine<T: Element<F>>(&self, items: &mut [T], grain: usize) {
        let len = items.len();
        if len <= grain {
            for half in (0..len.ilog2()).map(|level| 1 << level) {
                for block in items.chunks_exact_mut(2 * half) {
                    let (even, odd) = block.split_at_mut(half);
                    self.butterflies(even, odd, 0, self.size() / (2 * half));
                }
            }
        } else {
            let (even, odd) = items.split_at_mut(len / 2);
            parallel::join(|| self.combine(even, grain), || self.combine(odd, grain));
            self.fork_butterflies(even, odd, 0, self.size() / len, grain);
        }
    }

    fn fork_butterflies<T: Element<F>>(
        &self,
        even: &mut [T],
        odd: &mut [T],
        first: usize,
        stride: usize,
        grain: usize,
    ) {
        if even.len() <= grain {
            return self.butterflies(even, odd, first, stride);
        }
        let half = even.len() / 2;
        let ((even_lo, even_hi), (odd_lo, odd_hi)) =
            (even.split_at_mut(half), odd.split_at_mut(half));
        parallel::join(
            || self.fork_butterflies(even_lo, odd_lo, first, stride, grain),
            || self.fork_butterflies(even_hi, odd_hi, first + half, stride, grain),
        );
    }

    #[inline]
    fn butterflies<T: Element<F>>(
        &self,
        even: &mut [T],
        odd: &mut [T],
        first: usize,
        stride: usize,
    ) {
        for (i, (even, odd)) in (first..).zip(even.iter_mut().zip(odd)) {
            let twisted = match i {
                0 => *odd,
                _ => *odd * self.twiddles[i * stride],
            };
            (*even, *odd) = (*even + twisted, *even - twisted);
        }
    }
}

/// Reverses the bits of an index below `len`, a power of two from 2.
#[inline(always)]
pub(crate) fn reverse_index(index: usize, len: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - len.ilog2())
}

pub(crate) fn bit_reverse<T>(items: &mut [T]) {
    for i in 1..items.len() {
        let mirrored = reverse_index(i, items.len());
        if i < mirrored {
            items.swap(i, mirrored);
        }
    }
}

/// What the FFT can transform: field elements and curve points.
trait Element<F>:
    Copy + Send + Add<Output = Self> + Sub<Output = Self> + Mul<F, Output = Self>
{
}

impl<F, T> Element<F> for T where
    T: Copy + Send + Add<Output = T> + Sub<Output = T> + Mul<F, Output = T>
{
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::poly::evaluate;
    use crate::testing::{awkward_points, plain_sum, points, scalars};

    fn plain_values(domain: &Domain<Fp>, coefficients: &[Fp], shift: Fp) -> Vec<Fp> {
        let at = powers(domain.omega()).take(domain.size());
        at.map(|x| evaluate(coefficients, shift * x)).collect()
    }

    #[test]
    fn transforms_match_plain_evaluation() {
        // 2^12 is large enough to fork both the recursion and the butterflies.
        for k in [0, 1, 2, 3, 7, 12] {
            let domain = Domain::new(k).unwrap();
            let coefficients = scalars(1 << k, k.into());
            let values = domain.evaluate(&coefficients);
            assert_eq!(values, plain_values(&domain, &coefficients, Fp::ONE));
            assert_eq!(domain.interpolate(&values), coefficients);
        }
    }

    #[test]
    fn cosets_take_polynomials_of_any_degree() {
        let (domain, shift) = (Domain::new(3).unwrap(), scalars(1, 9)[0]);
        for len in [0, 3, 8, 21] {
            let coefficients = scalars(len, 1);
            assert_eq!(
                domain.evaluate_on_coset(&coefficients, shift),
                plain_values(&domain, &coefficients, shift)
            );
        }
    }

    #[test]
    fn the_squares_are_the_next_smaller_domain() {
        for k in 0..6u32 {
            let squares = Domain::<Fp>::new(k).unwrap().squares();
            assert_eq!(Some(squares), Domain::new(k.saturating_sub(1)));
        }
    }

    #[test]
    fn lagrange_bases_commit_to_values() {
        for k in [0, 1, 6] {
            let domain = Domain::new(k).unwrap();
            let (bases, coefficients) = (points(1 << k, 1), scalars(1 << k, 2));
            assert_eq!(
                plain_sum(
                    &domain.evaluate(&coefficients),
                    &domain.lagrange_bases(&bases)
                ),
                plain_sum(&coefficients, &bases)
            );
        }
    }

    #[test]
    fn both_transforms_of_points_agree() {
        for k in [0, 1, 2, 4, 7] {
            let domain = Domain::new(k).unwrap();
            let awkward = awkward_points().into_iter().cycle();
            for bases in [
                points(1 << k, 1),
                vec![points(1, 1)[0]; 1 << k],
                awkward.take(1 << k).collect(),
            ] {
                let plain = domain.transform_any_curve(&bases);
                for engine in Engine::variants::<EqAffine>() {
                    assert_eq!(
                        engine.transform(&domain, &bases, domain.size_inverse),
                        plain
                    );
                }
            }
        }
    }

    #[test]
    fn a_domain_beyond_the_fields_two_adicity_is_refused() {
        assert!(Domain::<Fp>::new(33).is_none());
    }
}
