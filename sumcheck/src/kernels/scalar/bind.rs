//! Binding as a sum of small-by-big products (§3.3).
//!
//! Every input is a few words, and word i of row j has its own multiplier `weights[j]·2^(64·i)`. So
//! even for field elements the sum has six words, and needs no Montgomery reduction.

use crate::Column;
use crate::pasta::{self, Modulus, Pasta, Words};

pub(in crate::kernels) struct Binder {
    modulus: Modulus,
    rows: usize,
    /// For each row and each of its four words. As plain integers: the rows bring the `2^256`.
    for_field: Vec<Words>,
    /// For each row and each of its two words, in Montgomery form.
    for_integers: Vec<[Words; 2]>,
    /// `−2^63` and `−2^127`, which undo what makes signed values unsigned.
    unbias: [Words; 2],
}

impl Binder {
    pub(in crate::kernels) fn new(field: Pasta, weights: &[Words]) -> Self {
        let modulus = field.modulus();
        let next = |&[a, b, c, d]: &Words| Some(modulus.fold([0, a, b, c, d, 0]));
        let shifts = |first: Words| std::iter::successors(Some(first), next);
        let plain = weights.iter().map(|&weight| field.to_integer(weight));
        let pair = |&weight: &Words| [weight, modulus.shift(weight, 64)];
        Self {
            modulus,
            rows: weights.len(),
            for_field: plain.flat_map(|weight| shifts(weight).take(4)).collect(),
            for_integers: weights.iter().map(pair).collect(),
            unbias: [63, 127].map(|bit| modulus.negative_power_of_two(256 + bit)),
        }
    }

    pub(in crate::kernels) fn bind(&self, column: Column<'_, Words>, out: &mut [Words]) {
        match column {
            Column::Field(values) if self.rows == 2 => self.bind_pairs(values, out),
            Column::Field(values) => {
                let multipliers = self.for_field.as_chunks::<4>().0;
                self.bind_rows(values, multipliers, [0; 4], |&value| value, out);
            }
            Column::U64(values) => {
                self.bind_rows(values, &self.for_integers, [0; 4], |&value| [value], out);
            }
            Column::I64(values) => {
                let biased = |&value: &i64| [(value ^ i64::MIN) as u64];
                self.bind_rows(values, &self.for_integers, self.unbias[0], biased, out);
            }
            Column::I128(values) => {
                let biased = |&value: &i128| [value as u64, ((value ^ i128::MIN) >> 64) as u64];
                self.bind_rows(values, &self.for_integers, self.unbias[1], biased, out);
            }
        }
    }

    /// `low + r·(high − low)`.
    fn bind_pairs(&self, values: &[Words], out: &mut [Words]) {
        let multipliers = self.for_field.as_chunks::<4>().0[1];
        for (out, &[low, high]) in out.iter_mut().zip(values.as_chunks().0) {
            let slope = self.modulus.subtract(high, low);
            let sum = add_products(widen(low), &multipliers, slope);
            *out = self.modulus.fold(sum);
        }
    }

    /// At most 2^8 products below 2^319, so the sum is far below the bound of `fold`.
    #[inline(always)]
    fn bind_rows<T, const N: usize, const M: usize>(
        &self,
        values: &[T],
        multipliers: &[[Words; M]],
        start: Words,
        words: impl Fn(&T) -> [u64; N],
        out: &mut [Words],
    ) {
        for (out, rows) in out.iter_mut().zip(values.chunks_exact(self.rows)) {
            let mut sum = widen(start);
            for (row, multipliers) in rows.iter().zip(multipliers) {
                sum = add_products(sum, multipliers, words(row));
            }
            *out = self.modulus.fold(sum);
        }
    }
}

#[inline(always)]
fn widen([a, b, c, d]: Words) -> [u64; 6] {
    [a, b, c, d, 0, 0]
}

#[inline(always)]
fn add_products<const N: usize, const M: usize>(
    mut sum: [u64; 6],
    multipliers: &[Words; M],
    words: [u64; N],
) -> [u64; 6] {
    for i in 0..N {
        sum = pasta::add(sum, pasta::multiply(&multipliers[i], &[words[i]]));
    }
    sum
}
