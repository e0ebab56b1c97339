//! The FFT of field elements, on a coset.
//!
//! A block is a polynomial modulo `X^len − c`, and splits into its remainders modulo
//! `X^(len/2) ∓ √c`. So each block has one twiddle, the same in every lane, and a coset only changes
//! the twiddles. Splitting stops at single rows, whose few coefficients are evaluated side by side.

use ff::PrimeField;

use super::arrays::LANES;
use super::simd::{stored, stored_mut};
use super::{Arrays, Row, Words};
use crate::fft::reverse_index;
use crate::{Domain, parallel};

/// From a square of rows, up to what the kernel's bounds allow.
pub(crate) const FFT_SIZES: std::ops::RangeInclusive<usize> = LANES * LANES..=1 << 28;
/// These many rows stay in cache, and are worth a task.
const ROWS_AT_ONCE: usize = 256;

impl Arrays {
    /// `scale` times the values at `shift·ω^i`, for at most n coefficients.
    pub(crate) fn transform<F: PrimeField>(
        &self,
        domain: &Domain<F>,
        coefficients: &[F],
        shift: F,
        scale: Option<F>,
    ) -> Vec<F> {
        let (n, width) = (domain.size(), self.kernel.width());
        let (whole, rest) = coefficients.split_at(coefficients.len() / width * width);
        let mut last = rest.to_vec();
        last.resize(rest.len().next_multiple_of(width), F::ZERO);
        let (mut rows, scale) = (Vec::with_capacity(n / width), scale.map(|s| self.factor(s)));
        for values in [whole, &last] {
            self.kernel
                .pack(&self.base, stored(values), scale, &mut rows);
        }
        rows.resize(n / width, Row::ZERO);
        let twiddles = self.twiddles(domain, shift, rows.len());
        self.split(&mut rows, stored(&twiddles), 1);

        let root = |i| self.factor(domain.power(reverse_index(i, n / 2)));
        let (roots, shift): (Vec<_>, _) = ((0..width / 2).map(root).collect(), self.factor(shift));
        let (mut values, len) = (vec![F::ZERO; n], rows.len().min(ROWS_AT_ONCE).min(n / 2));
        let mut tasks: Vec<_> = (0..rows.len() / len).map(|_| Vec::new()).collect();
        for (i, out) in stored_mut(&mut values).chunks_mut(len).enumerate() {
            tasks[i % (rows.len() / len)].push(out);
        }
        parallel::for_each_chunk(&mut tasks, 1, |task, outs| {
            let (first, outs) = (task * len, &mut outs[0]);
            // Only a kernel of one lane has more rows than twiddles, and it ignores the points.
            let points = stored(&domain.twiddles()[first % (n / 2)..][..len]);
            (self.kernel).finish(&self.base, &rows, first, points, shift, &roots, outs);
        });
        values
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

    fn split(&self, rows: &mut [Row], twiddles: &[Words], block: usize) {
        if rows.len() <= ROWS_AT_ONCE {
            return self.kernel.split_block(&self.base, rows, twiddles, block);
        }
        let (low, high) = rows.split_at_mut(rows.len() / 2);
        let pairs = low
            .chunks_mut(ROWS_AT_ONCE)
            .zip(high.chunks_mut(ROWS_AT_ONCE));
        parallel::for_each_chunk(&mut pairs.collect::<Vec<_>>(), 1, |_, pair| {
            let (low, high) = &mut pair[0];
            self.kernel
                .butterflies(&self.base, low, high, twiddles[block]);
        });
        parallel::join(
            || self.split(low, twiddles, 2 * block),
            || self.split(high, twiddles, 2 * block + 1),
        );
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
