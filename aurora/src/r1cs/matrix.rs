//! A sparse matrix, stored by rows.

use std::ops::Range;

use binary_fields::{BinaryField, Kernels};
use fri::{HashTranscript, Transcript};

use crate::Error;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Matrix<F> {
    /// Where each row's entries start, and then where the last ends.
    starts: Vec<usize>,
    columns: Vec<usize>,
    coefficients: Vec<F>,
}

impl<F: BinaryField> Matrix<F> {
    pub(super) fn new() -> Self {
        Self {
            starts: vec![0],
            columns: Vec::new(),
            coefficients: Vec::new(),
        }
    }

    pub(super) fn push_row(
        &mut self,
        entries: impl Iterator<Item = Result<(usize, F), Error>>,
    ) -> Result<(), Error> {
        for entry in entries {
            let (column, coefficient) = entry?;
            self.columns.push(column);
            self.coefficients.push(coefficient);
        }
        self.starts.push(self.columns.len());
        Ok(())
    }

    pub(super) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0]..ends[1])
    }

    pub(super) fn times(&self, vector: &[F]) -> Vec<F> {
        let mut terms: Vec<F> = self.columns.iter().map(|&column| vector[column]).collect();
        Kernels::best().mul(&mut terms, &self.coefficients);
        self.spans()
            .map(|row| terms[row].iter().copied().sum())
            .collect()
    }

    /// Adds each row, times its weight, to `sum`.
    pub(crate) fn add_rows(&self, weights: &[F], sum: &mut [F]) {
        let mut terms = Vec::with_capacity(self.columns.len());
        for (row, &weight) in self.spans().zip(weights) {
            terms.resize(row.end, weight);
        }
        Kernels::best().mul(&mut terms, &self.coefficients);
        for (&column, term) in self.columns.iter().zip(terms) {
            sum[column] += term;
        }
    }

    pub(super) fn absorb_into(&self, transcript: &mut HashTranscript) {
        let numbers = |numbers: &[usize]| {
            numbers
                .iter()
                .flat_map(|&n| (n as u64).to_le_bytes())
                .collect::<Vec<_>>()
        };
        transcript.absorb("rows", &numbers(&self.starts));
        transcript.absorb("columns", &numbers(&self.columns));
        transcript.absorb_elements("coefficients", &self.coefficients);
    }
}
