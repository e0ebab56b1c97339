//! Binding eight results at a time, each with one reduction.

use super::limbs::{self, Limbs, Reducer};
use super::vector::{Ifma, LANES, Vector, store_words};
use crate::Column;
use crate::pasta::{Modulus, Words};

pub(in crate::kernels) struct Binder {
    ifma: Ifma,
    modulus: Modulus,
    /// Times `2^260`, which the reduction divides by.
    for_field: Vec<[u64; 5]>,
    /// Times a further `2^256`, which integers lack.
    for_integers: Vec<[u64; 5]>,
    /// `−2^63` and `−2^127`, which undo what makes signed values unsigned.
    unbias: [[u64; 5]; 2],
}

impl Binder {
    pub(super) fn new(ifma: Ifma, modulus: Modulus, weights: &[Words]) -> Self {
        let shifted = |bits| {
            let shifted = weights.iter().map(|&weight| modulus.shift(weight, bits));
            shifted.map(limbs::split).collect()
        };
        Self {
            ifma,
            modulus,
            for_field: shifted(4),
            for_integers: shifted(260),
            unbias: [63, 127].map(|bit| limbs::split(modulus.negative_power_of_two(256 + bit))),
        }
    }

    /// `out` has a multiple of eight entries.
    pub(in crate::kernels) fn bind(&self, column: Column<'_, Words>, out: &mut [Words]) {
        let out = out.as_chunks_mut().0;
        // SAFETY: `self.ifma` proves the features.
        unsafe {
            match column {
                Column::Field(values) if self.for_field.len() == 2 => self.bind_pairs(values, out),
                Column::Field(values) => self.bind_rows(values, &self.for_field, [0; 5], out),
                Column::U64(values) => self.bind_rows(values, &self.for_integers, [0; 5], out),
                Column::I64(values) => {
                    self.bind_rows(values, &self.for_integers, self.unbias[0], out)
                }
                Column::I128(values) => {
                    self.bind_rows(values, &self.for_integers, self.unbias[1], out)
                }
            }
        }
    }

    /// `low + r·(high − low)`.
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn bind_pairs(&self, values: &[Words], out: &mut [[Words; LANES]]) {
        let (ifma, reducer) = (self.ifma, Reducer::new(self.ifma, self.modulus));
        let challenge = limbs::splat(ifma, &self.for_field[1]);
        let modulus = limbs::splat(ifma, &limbs::split(self.modulus.words()));
        for (out, values) in out.iter_mut().zip(values.chunks_exact(2 * LANES)) {
            let (low, high) = (
                Words::load(ifma, values, 2),
                Words::load(ifma, &values[1..], 2),
            );
            let slope = limbs::carry(limbs::sub(limbs::add(high, modulus), low));
            let mut sum = [ifma.splat(0); 10];
            unrolled!(i < 5, sum[5 + i] = low[i]);
            limbs::add_product(&mut sum, &slope, &challenge);
            store(&reducer, reducer.montgomery(sum), out);
        }
    }

    /// At most 64 products below `p²`, so the reduction leaves less than 4p.
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn bind_rows<T: Unsigned<N>, const N: usize>(
        &self,
        values: &[T],
        weights: &[[u64; 5]],
        start: [u64; 5],
        out: &mut [[Words; LANES]],
    ) {
        let (ifma, reducer) = (self.ifma, Reducer::new(self.ifma, self.modulus));
        let rows = weights.len();
        for (out, values) in out.iter_mut().zip(values.chunks_exact(rows * LANES)) {
            let mut sum = [ifma.splat(0); 10];
            unrolled!(i < 5, sum[5 + i] = ifma.splat(start[i]));
            for (row, weight) in weights.iter().enumerate() {
                let value = T::load(ifma, &values[row..], rows);
                limbs::add_product(&mut sum, &value, &limbs::splat(ifma, weight));
            }
            store(&reducer, reducer.montgomery(sum), out);
        }
    }
}

#[inline(always)]
fn store(reducer: &Reducer, value: Limbs, out: &mut [Words; LANES]) {
    store_words(limbs::to_words(reducer.canonical(value)), out);
}

/// A type whose values, raised to be unsigned, are the low 52 bits of N limbs.
trait Unsigned<const N: usize>: Sized {
    fn load(ifma: Ifma, values: &[Self], stride: usize) -> [Vector; N];
}

impl Unsigned<5> for Words {
    #[inline(always)]
    fn load(ifma: Ifma, values: &[Self], stride: usize) -> Limbs {
        limbs::from_words(ifma.gather_words(values, stride), 0)
    }
}

impl Unsigned<2> for u64 {
    #[inline(always)]
    fn load(ifma: Ifma, values: &[Self], stride: usize) -> [Vector; 2] {
        let value = ifma.gather(values, stride, 0);
        [value, value.right(52)]
    }
}

impl Unsigned<2> for i64 {
    #[inline(always)]
    fn load(ifma: Ifma, values: &[Self], stride: usize) -> [Vector; 2] {
        let value = ifma.gather(values, stride, 0) ^ ifma.splat(1 << 63);
        [value, value.right(52)]
    }
}

impl Unsigned<3> for i128 {
    #[inline(always)]
    fn load(ifma: Ifma, values: &[Self], stride: usize) -> [Vector; 3] {
        let low = ifma.gather(values, stride, 0);
        let high = ifma.gather(values, stride, 1) ^ ifma.splat(1 << 63);
        [low, low.right(52) | high.left(12), high.right(40)]
    }
}
