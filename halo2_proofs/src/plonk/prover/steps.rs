//! Commitments to the permutation's running products, which change only after a row with a copy.
//!
//! With `S_i = Σ_{j ≥ i} g_j`, a column's commitment has one term for each of its steps:
//!
//! ```text
//! Σ_i z_i·g_i = Σ_i (z_i − z_{i−1})·S_i,    where z_{−1} = 0
//! ```

use std::sync::OnceLock;

use ff::Field;
use group::Group;
use halo2_arith::{FixedBases, to_affine_vartime};

use crate::arithmetic::CurveAffine;
use crate::frontend::synthesis::Cell;
use crate::poly::commitment::Params;

/// The multiples of an `S_i` take as much memory as a generator's, so only a few are worth keeping.
const MIN_ROWS_PER_STEP: usize = 4;
const MAX_STEPS: usize = 1024;

/// The rows at which a key's products may step.
#[derive(Clone, Debug)]
pub(crate) struct Steps<C> {
    /// In order, or none if they are too many.
    rows: Vec<usize>,
    /// Their `S_i` and a cache for them, from the first proof on.
    sums: OnceLock<(Vec<C>, FixedBases<C>)>,
}

impl<C: CurveAffine> Steps<C> {
    pub(crate) fn new(copies: &[(Cell, Cell)], usable_rows: usize, n: usize) -> Self {
        let mut may_step = vec![false; n];
        may_step[0] = true;
        may_step[usable_rows + 1..].fill(true);
        for &((_, row), _) in copies {
            may_step[row.min(usable_rows) + 1] = true;
        }
        let rows: Vec<_> = (0..n).filter(|&row| may_step[row]).collect();
        let are_few = rows.len() <= MAX_STEPS.min(n / MIN_ROWS_PER_STEP);
        Self {
            rows: if are_few { rows } else { Vec::new() },
            sums: OnceLock::new(),
        }
    }

    /// What [`Params::commit_values`] gives, if the column steps only at these rows. The parameters
    /// must be the same in every call.
    pub(super) fn commit(
        &self,
        params: &Params<C>,
        values: &[C::Scalar],
        blind: C::Scalar,
    ) -> Option<C::Curve> {
        let mut heights = vec![C::Scalar::ZERO; self.rows.len()];
        let mut previous = C::Scalar::ZERO;
        for (row, &value) in values.iter().enumerate() {
            if value != previous {
                heights[self.rows.binary_search(&row).ok()?] = value - previous;
                previous = value;
            }
        }
        let (sums, cache) = self.sums(params);
        let terms = heights.into_iter().zip(sums.iter().copied());
        Some(cache.msm_vartime(terms.chain([(blind, params.generators().blinding_base())])))
    }

    fn sums(&self, params: &Params<C>) -> &(Vec<C>, FixedBases<C>) {
        if let Some(sums) = self.sums.get() {
            return sums;
        }
        // Outside `get_or_init`: a worker waiting inside it could steal a job that calls it again.
        let generators = params.generators();
        let mut bases = generators.lagrange_points();
        let mut sum = C::Curve::identity();
        let mut sums = vec![sum; self.rows.len()];
        for (suffix_sum, &row) in sums.iter_mut().zip(&self.rows).rev() {
            sum = bases[row..].iter().fold(sum, |sum, base| sum + base);
            bases = &bases[..row];
            *suffix_sum = sum;
        }
        let sums = to_affine_vartime(&sums);
        let cache = FixedBases::new(sums.iter().copied().chain([generators.blinding_base()]));
        self.sums.get_or_init(|| (sums, cache))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pasta::{EqAffine, Fp};

    /// Of 64 rows, 58 are usable.
    fn steps(copied_rows: impl IntoIterator<Item = usize>) -> Steps<EqAffine> {
        let copy = |row| ((0, row), (1, row));
        Steps::new(
            &copied_rows.into_iter().map(copy).collect::<Vec<_>>(),
            58,
            64,
        )
    }

    fn column(step_rows: &[u64]) -> Vec<Fp> {
        let level = |row| step_rows.iter().filter(|&&step| step <= row).sum::<u64>();
        (0..64)
            .map(|row| -Fp::from(1 + level(row)).square())
            .collect()
    }

    #[test]
    fn steps_sum_to_the_plain_commitment() {
        let (params, steps, blind) = (Params::new(6), steps([0, 9, 10, 57]), Fp::from(5));
        let all = [1, 10, 11, 58, 59, 60, 61, 62, 63];
        for count in 0..=all.len() {
            let values = column(&all[..count]);
            let plain = params.commit_values(&values, blind);
            assert_eq!(steps.commit(&params, &values, blind), Some(plain));
        }
    }

    #[test]
    fn other_steps_and_too_many_are_declined() {
        let params = Params::new(6);
        assert_eq!(steps([9]).commit(&params, &column(&[9]), Fp::ONE), None);
        assert_eq!(steps(0..20).commit(&params, &column(&[9]), Fp::ONE), None);
    }
}
