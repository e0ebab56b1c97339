//! The prover's input: columns that lie in memory, or that are streamed.

mod column;
mod stream;

use std::ops::Range;
use std::{fmt, io};

use ff::PrimeField;

use crate::error::check_length;
use crate::{Error, parallel};
pub use column::Column;
pub(crate) use column::Integers;
pub use stream::Buffer;

/// The values of a polynomial's columns on the Boolean cube.
pub struct Witness<'a, F>(Origin<'a, F>);

enum Origin<'a, F> {
    Tables(Vec<Column<'a, F>>),
    Stream(Box<Fill<'a, F>>),
}

type Fill<'a, F> = dyn FnMut(Range<u64>, &mut [Buffer<F>]) -> io::Result<()> + 'a;

/// Takes a chunk's number and its columns.
pub(crate) type Visit<'a, F> = dyn Fn(u64, &[Column<'_, F>]) + Sync + 'a;

/// How the first `count·rows` rows are cut up, and among how many threads.
#[derive(Clone, Copy)]
pub(crate) struct Chunks {
    pub count: u64,
    pub rows: usize,
    pub columns: usize,
    pub workers: usize,
}

impl<'a, F: PrimeField> Witness<'a, F> {
    /// Columns in memory. They are read and never changed.
    pub fn tables(columns: &[Column<'a, F>]) -> Self {
        Self(Origin::Tables(columns.into()))
    }

    /// Columns that `fill(rows, buffers)` produces piece by piece, into one buffer each.
    ///
    /// The prover makes several passes, and each must see the same values. A pass starts at row 0,
    /// asks for adjacent ranges in order, and may stop early. So a source that cannot seek only has
    /// to restart when `rows.start` is 0. All calls are on the caller's thread.
    pub fn stream(fill: impl FnMut(Range<u64>, &mut [Buffer<F>]) -> io::Result<()> + 'a) -> Self {
        Self(Origin::Stream(Box::new(fill)))
    }

    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.0, Origin::Stream(_))
    }

    pub(crate) fn check_shape(&self, columns: usize, rows: u64) -> Result<(), Error> {
        let Origin::Tables(tables) = &self.0 else {
            return Ok(());
        };
        check_length("columns", columns, tables.len())?;
        match tables.iter().position(|table| table.len() as u64 != rows) {
            None => Ok(()),
            Some(column) => Err(Error::WrongRows {
                column,
                expected: rows,
                actual: tables[column].len() as u64,
            }),
        }
    }

    /// Makes one pass.
    pub(crate) fn visit(&mut self, chunks: Chunks, visit: &Visit<'_, F>) -> Result<(), Error> {
        match &mut self.0 {
            Origin::Stream(fill) => stream::pump(fill, chunks, visit),
            Origin::Tables(tables) => {
                parallel::for_each(chunks.count, chunks.workers, &|index| {
                    let start = index as usize * chunks.rows;
                    let part = |table: &Column<'a, F>| table.rows(start..start + chunks.rows);
                    visit(index, &Vec::from_iter(tables.iter().map(part)));
                });
                Ok(())
            }
        }
    }
}

impl<F> fmt::Debug for Witness<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Witness").finish_non_exhaustive()
    }
}
