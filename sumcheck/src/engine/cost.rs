//! Rough processor cycles for the steps of a plan. Only their ratios matter.

use ff::PrimeField;

use crate::Arithmetic;
use crate::kernels::INTEGER_WIDTH;
use crate::program::Instruction;
use crate::window::Window;

/// To write a field element to memory that the process has not used yet, and read it back.
pub(super) const STORE: f64 = 20.0;

/// For one row.
#[derive(Clone, Copy)]
struct Prices {
    load: f64,
    add: f64,
    mul: f64,
    sum: f64,
}

pub(super) struct Costs {
    pub arithmetic: Arithmetic,
    /// For each column, the size of its first values if they are integers.
    pub bits: Vec<Option<u32>>,
    pub is_stream: bool,
}

impl Costs {
    /// To fetch one row of the witness.
    pub(super) fn read(&self) -> f64 {
        let column = |bits: &Option<u32>| bits.map_or(4.0, |_| 1.0);
        self.bits.iter().map(column).sum::<f64>() * if self.is_stream { 3.0 } else { 1.0 }
    }

    /// To bind one row of the witness.
    pub(super) fn bind(&self) -> f64 {
        let [big, small] = self.bind_prices();
        let column = |bits: &Option<u32>| bits.map_or(big, |_| small);
        self.bits.iter().map(column).sum()
    }

    /// To produce one bound row.
    pub(super) fn reduce(&self) -> f64 {
        self.bits.len() as f64 * self.bind_prices()[0]
    }

    /// To run a window over one row, of the witness itself or with variables bound.
    pub(super) fn window<F: PrimeField>(&self, window: &Window<F>, is_bound: bool) -> f64 {
        let bits: Option<Vec<_>> = self.bits.iter().copied().collect();
        let width = bits.filter(|_| !is_bound).map(|bits| window.width(&bits));
        let prices = self.prices(width.filter(|&width| width <= INTEGER_WIDTH));
        let price = |instruction: &Instruction| match instruction {
            Instruction::Load { .. } => prices.load,
            Instruction::Add { .. } | Instruction::Sub { .. } => prices.add,
            &Instruction::Combine { combination, .. } => {
                let terms = window.program.combinations[combination as usize].len();
                prices.add * (2.0 + 0.6 * terms as f64)
            }
            Instruction::Mul { .. } => prices.mul,
            Instruction::Sum { .. } | Instruction::SumProduct { .. } => prices.sum,
        };
        let total: f64 = window.program.instructions.iter().map(price).sum();
        total / window.program.stride as f64
    }

    fn bind_prices(&self) -> [f64; 2] {
        match self.arithmetic {
            Arithmetic::Fastest => [5.0, 2.0],
            Arithmetic::Avx2 => [12.0, 5.0],
            Arithmetic::Scalar => [18.0, 6.0],
            Arithmetic::Plain => [45.0, 80.0],
        }
    }

    fn prices(&self, integer_width: Option<u32>) -> Prices {
        let words = |bits| integer_width.map(|width| f64::from(width.div_ceil(bits)));
        let [load, add, mul, sum] = match self.arithmetic {
            Arithmetic::Fastest => words(52).map_or([1.5, 1.2, 9.0, 4.5], |n| {
                [1.0, 0.2 * n, 0.1 * n * (n + 2.0), n]
            }),
            Arithmetic::Avx2 => words(29).map_or([3.0, 4.5, 24.0, 12.0], |n| {
                [1.5, 0.4 * n, 0.1 * n * (n + 2.0), 1.4 * n]
            }),
            Arithmetic::Scalar => {
                words(64).map_or([2.0, 5.0, 35.0, 20.0], |n| [2.0, n, n * n, 5.0 * n])
            }
            Arithmetic::Plain => [2.0, 5.0, 35.0, 40.0],
        };
        Prices {
            load,
            add,
            mul,
            sum,
        }
    }
}
