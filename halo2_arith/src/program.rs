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
#[cfg(test)]
mod tests;

use ff::Field;

use crate::parallel;
use crate::vector::{Arrays, LANES};

pub use builder::{Builder, Value};

/// Enough rows to hide the cost of dispatch, and few enough that the registers stay in cache.
const ROWS_AT_ONCE: usize = 8 * LANES;
/// A kernel sets up its scalars and registers once for each task.
const MAX_ROWS_PER_TASK: usize = 512;

/// What a [`Builder`] made.
#[derive(Clone, Debug)]
pub struct Program<F> {
    scalars: Vec<Scalar<F>>,
    code: Code,
}

/// A value that is the same on every row. It uses only those before it.
#[derive(Clone, Copy, Debug)]
enum Scalar<F> {
    Constant(F),
    Parameter(usize),
    Compute(Operation, [usize; 2]),
}

#[derive(Clone, Debug)]
pub(crate) struct Code {
    /// Each with the register that it writes, and that it does not read.
    pub(crate) steps: Vec<(Step, usize)>,
    pub(crate) registers: usize,
    pub(crate) result: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Read(usize),
    Compute(Operation, [Operand; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Operand {
    Scalar(usize),
    /// While building, every step has a register of its own.
    Register(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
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

impl<F: Field> Program<F> {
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

    fn evaluate_on(
        &self,
        arrays: Option<&Arrays>,
        rows: usize,
        parameters: &[F],
        columns: &[(&[F], usize)],
    ) -> Vec<F> {
        let is_whole = |(column, _): &(&[F], usize)| column.len() == rows;
        assert!(columns.iter().all(is_whole), "a column has another length");
        let mut scalars = Vec::with_capacity(self.scalars.len());
        for scalar in &self.scalars {
            scalars.push(match *scalar {
                Scalar::Constant(value) => value,
                Scalar::Parameter(i) => parameters[i],
                Scalar::Compute(operation, [a, b]) => operation.apply(scalars[a], scalars[b]),
            });
        }
        let mut values = vec![F::ZERO; rows];
        let share = (rows / (2 * parallel::threads())).next_multiple_of(ROWS_AT_ONCE);
        let len = share.clamp(ROWS_AT_ONCE, MAX_ROWS_PER_TASK);
        match arrays {
            Some(arrays) => {
                let machine = arrays.machine(&self.code, &scalars, columns);
                parallel::for_each_chunk(&mut values, len, machine);
            }
            None => parallel::for_each_chunk(&mut values, len, |start, out| {
                self.code.run(&scalars, columns, start, out);
            }),
        }
        values
    }
}

impl Code {
    /// The plain twin of the kernels' machine.
    fn run<F: Field>(&self, scalars: &[F], columns: &[(&[F], usize)], start: usize, out: &mut [F]) {
        fn read<'a, F>(scalars: &'a [F], registers: &'a [Vec<F>], at: Operand) -> (&'a [F], usize) {
            match at {
                Operand::Scalar(i) => (&scalars[i..], 0),
                Operand::Register(i) => (&registers[i], 1),
            }
        }
        let mut registers = vec![Vec::new(); self.registers];
        for (row, out) in (start..)
            .step_by(ROWS_AT_ONCE)
            .zip(out.chunks_mut(ROWS_AT_ONCE))
        {
            for &(step, register) in &self.steps {
                let mut result = std::mem::take(&mut registers[register]);
                result.clear();
                match step {
                    Step::Read(i) => {
                        let (column, rotation) = columns[i];
                        let (wrapped, rest) = column.split_at((row + rotation) % column.len());
                        result.extend(rest.iter().chain(wrapped).take(out.len()));
                    }
                    Step::Compute(operation, operands) => {
                        let [(a, j), (b, k)] = operands.map(|at| read(scalars, &registers, at));
                        result.extend((0..out.len()).map(|i| operation.apply(a[i * j], b[i * k])));
                    }
                }
                registers[register] = result;
            }
            let (result, stride) = read(scalars, &registers, self.result);
            (out.iter_mut().enumerate()).for_each(|(i, value)| *value = result[i * stride]);
        }
    }
}
