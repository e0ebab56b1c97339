//! Reading a stream on the caller's thread, while others work on what it has read.

use std::sync::Mutex;
use std::sync::mpsc::{self, TrySendError};
use std::thread;

use ff::PrimeField;

use super::{Chunks, Column, Fill, Visit};
use crate::Error;
use crate::parallel::lock;

/// Where a stream writes a range of one column.
///
/// Call the method for the column's type, and set every entry of the slice. The type may change
/// from one range to the next.
#[derive(Debug)]
pub struct Buffer<F> {
    rows: usize,
    values: Values<F>,
    is_filled: bool,
}

#[derive(Debug)]
enum Values<F> {
    Field(Vec<F>),
    U64(Vec<u64>),
    I64(Vec<i64>),
    I128(Vec<i128>),
}

macro_rules! slice_of {
    ($buffer:ident, $kind:ident, $zero:expr) => {{
        $buffer.is_filled = true;
        if !matches!($buffer.values, Values::$kind(_)) {
            $buffer.values = Values::$kind(Vec::new());
        }
        let Values::$kind(values) = &mut $buffer.values else {
            unreachable!("the kind was just set")
        };
        values.resize($buffer.rows, $zero);
        values
    }};
}

impl<F: PrimeField> Buffer<F> {
    /// The range, as field elements.
    pub fn field(&mut self) -> &mut [F] {
        slice_of!(self, Field, F::ZERO)
    }

    /// The range, as unsigned 64-bit integers.
    pub fn u64(&mut self) -> &mut [u64] {
        slice_of!(self, U64, 0)
    }

    /// The range, as signed 64-bit integers.
    pub fn i64(&mut self) -> &mut [i64] {
        slice_of!(self, I64, 0)
    }

    /// The range, as signed 128-bit integers.
    pub fn i128(&mut self) -> &mut [i128] {
        slice_of!(self, I128, 0)
    }

    fn new(rows: usize) -> Self {
        Self {
            rows,
            values: Values::U64(Vec::new()),
            is_filled: false,
        }
    }

    fn column(&self) -> Column<'_, F> {
        match &self.values {
            Values::Field(values) => Column::Field(values),
            Values::U64(values) => Column::U64(values),
            Values::I64(values) => Column::I64(values),
            Values::I128(values) => Column::I128(values),
        }
    }
}

/// Holds fewer than `2·workers` chunks at a time.
///
/// The helpers wait for chunks, so they are threads of their own: on a pool's threads they could
/// starve a stream that uses the pool itself.
pub(super) fn pump<F: PrimeField>(
    fill: &mut Fill<'_, F>,
    chunks: Chunks,
    visit: &Visit<'_, F>,
) -> Result<(), Error> {
    let helpers = chunks.count.min(chunks.workers as u64) as usize - 1;
    let (sender, receiver) = mpsc::sync_channel(helpers);
    let (receiver, spare) = (Mutex::new(receiver), Mutex::new(Vec::new()));
    let work = |(index, buffers): (u64, Vec<Buffer<F>>)| {
        visit(index, &Vec::from_iter(buffers.iter().map(Buffer::column)));
        lock(&spare).push(buffers);
    };
    let help = || std::iter::from_fn(|| lock(&receiver).recv().ok()).for_each(work);
    let fresh = || Vec::from_iter((0..chunks.columns).map(|_| Buffer::new(chunks.rows)));
    thread::scope(|scope| {
        // Owned here, so that an early return lets the helpers go.
        let sender = sender;
        for _ in 0..helpers {
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        for index in 0..chunks.count {
            let mut buffers = lock(&spare).pop().unwrap_or_else(fresh);
            read(fill, index * chunks.rows as u64, &mut buffers)?;
            if let Err(TrySendError::Full(chunk)) = sender.try_send((index, buffers)) {
                work(chunk);
            }
        }
        drop(sender);
        help();
        Ok(())
    })
}

fn read<F>(fill: &mut Fill<'_, F>, row: u64, buffers: &mut [Buffer<F>]) -> Result<(), Error> {
    buffers
        .iter_mut()
        .for_each(|buffer| buffer.is_filled = false);
    let rows = row..row + buffers[0].rows as u64;
    fill(rows, buffers).map_err(|cause| Error::Stream { row, cause })?;
    match buffers.iter().position(|buffer| !buffer.is_filled) {
        Some(column) => Err(Error::Unfilled { column, row }),
        None => Ok(()),
    }
}
