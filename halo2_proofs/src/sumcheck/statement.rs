//! What a proof is about, beside its key: each circuit's instances and pre-commitments.

use std::ops::Range;

use ff::{Field, PrimeField};
use halo2_zkfft::Commitment;

use super::sizes::{MAX_CIRCUITS, Schedule};
use super::transcript::{Transcript, as_scalars, draw};
use super::{Curve, VerifyingKey};
use crate::codec::hash;
use crate::error::{Error, check_count, check_limit};

/// Its lists fit its key.
pub(super) struct Statement<C: Curve> {
    pub(super) schedule: Schedule,
    /// For each circuit, its columns.
    pub(super) instances: Vec<Vec<Instance<C::Scalar>>>,
    /// For each circuit, its vectors'.
    pub(super) commitments: Vec<Vec<C>>,
}

pub(super) struct Instance<F> {
    len: usize,
    /// The rows that are not zero, in order, with their values.
    pub(super) cells: Vec<(usize, F)>,
    /// An earlier circuit that has the same in this column. What was worked out for it serves again.
    pub(super) repeats: Option<usize>,
}

impl<F: Field> Instance<F> {
    fn new(column: &[F]) -> Self {
        let cells = column.iter().copied().enumerate();
        Self {
            len: column.len(),
            cells: cells
                .filter(|(_, value)| !value.is_zero_vartime())
                .collect(),
            repeats: None,
        }
    }

    pub(super) fn cell(&self, row: usize) -> F {
        let found = self.cells.binary_search_by_key(&row, |&(row, _)| row);
        found.map_or(F::ZERO, |index| self.cells[index].1)
    }
}

/// A column with more cells than this is worth comparing with the last such one.
const FEW_CELLS: usize = 16;

fn read_instances<F: Field>(circuits: &[&[&[F]]]) -> Vec<Vec<Instance<F>>> {
    let mut read: Vec<Vec<Instance<F>>> = Vec::new();
    let mut last_long: Vec<Option<usize>> = vec![None; circuits[0].len()];
    for (circuit, columns) in circuits.iter().enumerate() {
        let mut columns: Vec<_> = columns.iter().map(|column| Instance::new(column)).collect();
        for (index, column) in columns.iter_mut().enumerate() {
            if column.cells.len() > FEW_CELLS {
                let is_same =
                    |&earlier: &usize| circuits[earlier][index] == circuits[circuit][index];
                column.repeats = last_long[index].filter(is_same);
                last_long[index] = column.repeats.or(Some(circuit));
            }
        }
        read.push(columns);
    }
    read
}

/// `vectors` has each circuit's commitments, or their openings.
pub(super) fn check_lists<C: Curve, T>(
    vk: &VerifyingKey<C>,
    instances: &[&[&[C::Scalar]]],
    vectors: &[&[T]],
) -> Result<(), Error> {
    if instances.is_empty() {
        return Err(Error::NoCircuits);
    }
    check_limit(
        "the number of circuits",
        instances.len() as u64,
        MAX_CIRCUITS as u64,
    )?;
    check_count(
        "lists of vectors, one for each circuit",
        instances.len(),
        vectors.len(),
    )?;
    for (columns, vectors) in instances.iter().zip(vectors) {
        check_count("committed vectors", vk.sizes.vectors, vectors.len())?;
        check_instance(vk.description.instance_columns, vk.rows(), columns)?;
    }
    Ok(())
}

/// No check would cover a cell past the table.
pub(super) fn check_instance<F>(count: usize, rows: usize, columns: &[&[F]]) -> Result<(), Error> {
    check_count("instance columns", count, columns.len())?;
    let longest = columns
        .iter()
        .map(|column| column.len())
        .fold(0, usize::max);
    check_limit(
        "the length of an instance column",
        longest as u64,
        rows as u64,
    )
}

impl<C: Curve> Statement<C> {
    pub(super) fn new(
        vk: &VerifyingKey<C>,
        instances: &[&[&[C::Scalar]]],
        commitments: &[&[Commitment<C>]],
    ) -> Result<Self, Error> {
        check_lists(vk, instances, commitments)?;
        let points = |list: &&[Commitment<C>]| list.iter().map(Commitment::point).collect();
        Ok(Self {
            schedule: vk.sizes.schedule(instances.len()),
            instances: read_instances(instances),
            commitments: commitments.iter().map(points).collect(),
        })
    }

    /// Step 1. The challenge that it returns checks nothing: it lets the prover's masks depend on all
    /// that the transcript held before.
    pub(super) fn absorb<Family>(
        &self,
        vk: &VerifyingKey<C>,
        transcript: &mut (impl Transcript<C, Family> + ?Sized),
    ) -> Result<C::Scalar, Error> {
        let number = |n: usize| (n as u32).to_le_bytes();
        let mut bytes = [&vk.digest[..], &number(self.schedule.circuits)].concat();
        let mut spans: Vec<Range<usize>> = Vec::new();
        for columns in &self.instances {
            for (index, column) in columns.iter().enumerate() {
                let start = bytes.len();
                if let Some(earlier) = column.repeats {
                    bytes.extend_from_within(spans[earlier * columns.len() + index].clone());
                } else {
                    bytes.extend(number(column.len));
                    bytes.extend(number(column.cells.len()));
                    for (row, value) in &column.cells {
                        bytes.extend(number(*row));
                        bytes.extend(value.to_repr().as_ref());
                    }
                }
                spans.push(start..bytes.len());
            }
        }
        for point in self.commitments.iter().flatten() {
            bytes.extend(point.to_bytes().as_ref());
        }
        for scalar in as_scalars(&hash("sum-check statement", [bytes])) {
            transcript.absorb(scalar)?;
        }
        draw(transcript)
    }
}
