//! A fixed column as runs of equal cells. Selectors and the ends of tables are a few runs each.

use std::ops::Range;

use ff::Field;
use halo2_arith::poly::inner_product;

/// Rows that no run has are zero.
#[derive(Clone, PartialEq)]
pub(super) struct FixedColumn<F> {
    /// In order, and apart.
    pub(super) runs: Vec<(Range<usize>, F)>,
}

impl<F: Field> FixedColumn<F> {
    pub(super) fn new(cells: &[F]) -> Self {
        let mut runs = Vec::new();
        let mut start = 0;
        for run in cells.chunk_by(|a, b| (*a - b).is_zero_vartime()) {
            if !run[0].is_zero_vartime() {
                runs.push((start..start + run.len(), run[0]));
            }
            start += run.len();
        }
        Self { runs }
    }

    /// The cells, as far as the last that is not zero.
    pub(super) fn cells(&self) -> Vec<F> {
        let mut cells = vec![F::ZERO; self.runs.last().map_or(0, |(rows, _)| rows.end)];
        for (rows, value) in &self.runs {
            cells[rows.clone()].fill(*value);
        }
        cells
    }

    pub(super) fn cell(&self, row: usize) -> F {
        let next = self.runs.partition_point(|(rows, _)| rows.end <= row);
        match self.runs.get(next) {
            Some((rows, value)) if rows.contains(&row) => *value,
            _ => F::ZERO,
        }
    }

    /// `Σ_row weight[row]·cell[row + rotation]`, where `sums[i]` adds up the first i weights.
    pub(super) fn weighted_sum(&self, sums: &[F], rotation: i32) -> F {
        let last = sums.len() as i64 - 1;
        let before =
            |cell: usize| sums[(cell as i64 - i64::from(rotation)).clamp(0, last) as usize];
        let (weights, values): (Vec<_>, Vec<_>) = self
            .runs
            .iter()
            .map(|(rows, value)| (before(rows.end) - before(rows.start), *value))
            .unzip();
        inner_product(&weights, &values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pasta::Fp;

    #[test]
    fn runs_stand_for_their_cells() {
        let cells = [0, 1, 1, 5, 0, 0, 7, 7, 7, 2, 0].map(Fp::from);
        let column = FixedColumn::new(&cells);
        assert_eq!((column.runs.len(), &column.cells()[..]), (4, &cells[..10]));
        assert!((0..cells.len()).map(|row| column.cell(row)).eq(cells));

        // Weight i is 2·i + 1.
        let sums: Vec<_> = (0..=11).map(|i| Fp::from(i * i)).collect();
        for rotation in -12..=12 {
            let term = |row: i32| {
                Some(
                    *cells.get(usize::try_from(row + rotation).ok()?)?
                        * Fp::from(2 * row as u64 + 1),
                )
            };
            let plain: Fp = (0..11).filter_map(term).sum();
            assert_eq!(column.weighted_sum(&sums, rotation), plain);
        }
    }
}
