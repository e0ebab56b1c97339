//! A polynomial in columns, compiled to straight-line code that runs on many rows at a time.
//!
//! ```
//! use halo2_arith::program::Builder;
//! use pasta_curves::Fp;
//!
//! let mut builder = Builder::default();
//! let (a, b, factor) = (builder.column(0), builder.column(1), builder.parameter(0));
//! let difference = builder.add(a, -b);
//! let result = builder.multiply(difference, factor);
//!
//! // The second column is the first, read one row ahead.
//! let cells = [5, 3].map(Fp::from);
//! let values = builder.finish(result).evaluate(2, &[Fp::from(10)], &[(&cells, 0), (&cells, 1)]);
//! assert_eq!(values, [Fp::from(20), -Fp::from(20)]);
//! ```

mod builder;
mod fusion;
#[cfg(test)]
mod tests;

use ff::{Field, PrimeField};
use prime_lanes::program::{on_elements, on_lanes};
use prime_lanes::stored::{words, words_mut};

use crate::parallel;
use crate::vector::{Arrays, LANES};

pub use crate::vector::{Batch, Runs};
pub use builder::{Builder, Value};

/// Enough rows to hide the cost of dispatch, and few enough that the registers stay in cache.
const ROWS_AT_ONCE: usize = 8 * LANES;
/// A kernel sets up its scalars and registers once for each task.
const MAX_ROWS_PER_TASK: usize = 128;

/// What a [`Builder`] made.
#[derive(Clone, Debug)]
pub struct Program<F> {
    scalars: Vec<Scalar<F>>,
    code: prime_lanes::program::Program,
}

/// A value that is the same on every row. It uses only those before it.
#[derive(Clone, Copy, Debug)]
enum Scalar<F> {
    Constant(F),
    Parameter(usize),
    Compute(Operation, [usize; 2]),
}

/// A value that depends on the row. It uses only those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Read(usize),
    Compute(Operation, [Operand; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Operand {
    Scalar(usize),
    Step(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operation {
    Add,
    Subtract,
    Multiply,
}

impl Operation {
    #[inline]
    fn apply<F: Field>(self, a: F, b: F) -> F {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
        }
    }
}

impl<F: PrimeField> Program<F> {
    /// The value on each of `rows` rows. Each column comes with how many rows ahead it is read,
    /// which wraps around.
    ///
    /// # Panics
    ///
    /// If a parameter or a column is missing, or a column has another length.
    pub fn evaluate(&self, rows: usize, parameters: &[F], columns: &[(&[F], usize)]) -> Vec<F> {
        let arrays = Arrays::best::<F>().filter(|_| rows.is_multiple_of(ROWS_AT_ONCE));
        self.evaluate_on(arrays, rows, parameters, columns)
    }

    /// Fixes the parameters, for many short runs on one thread each.
    ///
    /// # Panics
    ///
    /// If a parameter is missing.
    pub fn bind(&self, parameters: &[F]) -> Bound<'_, F> {
        self.bind_on(Arrays::best::<F>(), parameters)
    }

    fn bind_on(&self, arrays: Option<&'static Arrays>, parameters: &[F]) -> Bound<'_, F> {
        let mut scalars = Vec::with_capacity(self.scalars.len());
        for scalar in &self.scalars {
            scalars.push(match *scalar {
                Scalar::Constant(value) => value,
                Scalar::Parameter(i) => parameters[i],
                Scalar::Compute(operation, [a, b]) => operation.apply(scalars[a], scalars[b]),
            });
        }
        Bound {
            code: &self.code,
            scalars,
            arrays,
        }
    }

    fn evaluate_on(
        &self,
        arrays: Option<&'static Arrays>,
        rows: usize,
        parameters: &[F],
        columns: &[(&[F], usize)],
    ) -> Vec<F> {
        let is_whole = |(column, _): &(&[F], usize)| column.len() == rows;
        assert!(columns.iter().all(is_whole), "a column has another length");
        let bound = self.bind_on(arrays, parameters);
        let mut values = vec![F::ZERO; rows];
        let share = (rows / (2 * parallel::threads())).next_multiple_of(ROWS_AT_ONCE);
        let len = share.clamp(ROWS_AT_ONCE, MAX_ROWS_PER_TASK);
        parallel::for_each_chunk(&mut values, len, |start, out| {
            bound.run(columns, start, out)
        });
        values
    }
}

/// A [`Program`] with its parameters.
#[expect(missing_debug_implementations, reason = "the parameters may be secret")]
pub struct Bound<'a, F> {
    pub(crate) code: &'a prime_lanes::program::Program,
    pub(crate) scalars: Vec<F>,
    arrays: Option<&'static Arrays>,
}

impl<F: PrimeField> Bound<'_, F> {
    /// Writes the values on the rows from `start` on, whose number is one that [`rows_to_run`] gives.
    pub fn run(&self, columns: &[(&[F], usize)], start: usize, out: &mut [F]) {
        let Some(arrays) = self.arrays else {
            return on_elements::results(self.code, &self.scalars, columns, start, out);
        };
        let columns = columns
            .iter()
            .map(|&(column, rotation)| (words(column), rotation));
        let columns: Vec<_> = columns.collect();
        let scalars = words(&self.scalars);
        on_lanes::results(
            &arrays.lanes,
            self.code,
            scalars,
            &columns,
            start,
            words_mut(out),
        );
    }
}

/// The least number of rows, from `rows` up, that fills the lanes.
pub fn rows_to_run<F: Field>(rows: usize) -> usize {
    let width = Arrays::best::<F>().map_or(1, |arrays| arrays.lanes.width());
    rows.next_multiple_of(width)
}
