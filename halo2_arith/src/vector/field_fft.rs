//! Prepares the twiddles of the field FFT, for the kernel that does it.

use ff::PrimeField;
use prime_lanes::stored::{words, words_mut};
use prime_lanes::{Words, dispatch};

use super::Arrays;
use super::arrays::LANES;
use super::kernels::fft::Transform;
use crate::Domain;
use crate::fft::reverse_index;

/// From a square of rows, up to what the kernel's bounds allow.
pub(crate) const FFT_SIZES: std::ops::RangeInclusive<usize> = LANES * LANES..=1 << 28;

impl Arrays {
    /// `scale` times the values at `shift·ω^i`, for at most n coefficients.
    pub(crate) fn transform<F: PrimeField>(
        &self,
        domain: &Domain<F>,
        coefficients: &[F],
        shift: F,
        scale: Option<F>,
    ) -> Vec<F> {
        let (n, width) = (domain.size(), self.lanes.width());
        let twiddles = self.twiddles(domain, shift, n / width);
        let root = |i| self.factor(domain.power(reverse_index(i, n / 2)));
        let transform = Transform {
            coefficients: words(coefficients),
            scale: scale.map(|scale| self.factor(scale)),
            twiddles: words(&twiddles),
            points: words(domain.twiddles()),
            shift: self.factor(shift),
            roots: &Vec::from_iter((0..width / 2).map(root)),
        };
        let mut values = vec![F::ZERO; n];
        self.run(&transform, words_mut(&mut values));
        values
    }

    fn run(&self, transform: &Transform<'_>, values: &mut [Words]) {
        dispatch!(&self.lanes, f => transform.run(f, values));
    }

    /// `√c` for each block, numbered as in a heap.
    fn twiddles<F: PrimeField>(&self, domain: &Domain<F>, shift: F, rows: usize) -> Vec<F> {
        let squares = std::iter::successors(Some(shift), |power| Some(power.square()));
        let squares: Vec<_> = squares.take(domain.size().ilog2() as usize).collect();
        let mut twiddles = vec![F::ZERO; rows];
        let roots = (0..rows / 2).map(|i| domain.power(reverse_index(i, domain.size() / 2)));
        let roots: Vec<_> = roots.collect();
        for (level, &square) in (0..rows.ilog2()).zip(squares.iter().rev()) {
            let (blocks, factor) = (1 << level, self.scaled(square));
            crate::poly::add_multiples(&mut twiddles[blocks..2 * blocks], factor, &roots[..blocks]);
        }
        twiddles
    }
}

#[cfg(test)]
mod tests {
    use pasta_curves::{Fp, Fq};

    use super::*;
    use crate::testing::awkward_scalars;

    fn check<F: PrimeField>(k: u32) {
        let (domain, awkward) = (Domain::<F>::new(k).unwrap(), awkward_scalars::<F>());
        let (n, shift) = (domain.size(), *awkward.last().unwrap());
        let mixed: Vec<_> = awkward.iter().copied().cycle().take(n).collect();
        let cases = [
            (&mixed[..], shift, None),
            (&mixed[..n - 3], F::ONE, Some(shift)),
            (&mixed[..5], F::ZERO, None),
            (&[], shift, None),
        ];
        for (coefficients, shift, scale) in cases {
            let plain = domain.transform_any_field(coefficients, shift, scale);
            for arrays in Arrays::all::<F>() {
                assert!(arrays.transform(&domain, coefficients, shift, scale) == plain);
            }
        }
    }

    #[test]
    fn every_kernel_matches_the_plain_transform() {
        (6..=13).for_each(check::<Fp>);
        check::<Fq>(7);
    }
}
