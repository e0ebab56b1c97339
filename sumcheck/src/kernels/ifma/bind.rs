//! Binding eight results at a time.
//!
//! Limb i of row j has its own multiplier `weights[j]·2^(52·i)`, so a result needs one step of
//! Montgomery's reduction and not five.

use super::limbs::{self, Limbs, Reducer};
use super::vector::{Ifma, LANES, Vector, store_words};
use crate::Column;
use crate::kernels::multipliers::Multipliers;
use crate::pasta::{Modulus, Pasta, Words};

type Multiplier = [u64; 5];

pub(in crate::kernels) struct Binder {
    ifma: Ifma,
    modulus: Modulus,
    multipliers: Multipliers<Multiplier, 5, 3>,
}

impl Binder {
    pub(super) fn new(ifma: Ifma, field: Pasta, weights: &[Words]) -> Self {
        Self {
            ifma,
            modulus: field.modulus(),
            multipliers: Multipliers::new(field, weights, 52, 52, limbs::split),
        }
    }

    /// `out` has a multiple of eight entries.
    pub(in crate::kernels) fn bind(&self, column: Column<'_, Words>, out: &mut [Words]) {
        let (out, integers) = (out.as_chunks_mut().0, || self.multipliers.for_integers());
        // SAFETY: `self.ifma` proves the features.
        unsafe {
            match column {
                Column::Field(values) => match self.multipliers.for_field() {
                    [_, challenge] => self.bind_pairs(values, challenge, out),
                    rows => self.bind_rows(values, rows, [0; 5], out),
                },
                Column::U64(values) => self.bind_rows(values, &integers().rows, [0; 5], out),
                Column::I64(values) => {
                    self.bind_rows(values, &integers().rows, integers().unbias[0], out)
                }
                Column::I128(values) => {
                    self.bind_rows(values, &integers().rows, integers().unbias[1], out)
                }
            }
        }
    }

    /// `low + r·(high − low)`.
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn bind_pairs(
        &self,
        values: &[Words],
        challenge: &[Multiplier; 5],
        out: &mut [[Words; LANES]],
    ) {
        let (ifma, reducer) = (self.ifma, Reducer::new(self.ifma, self.modulus));
        let modulus = limbs::splat(ifma, &limbs::split(self.modulus.words()));
        for (out, values) in out.iter_mut().zip(values.chunks_exact(2 * LANES)) {
            let (low, high) = (
                Words::load(ifma, values, 2),
                Words::load(ifma, &values[1..], 2),
            );
            let slope = limbs::carry(limbs::sub(limbs::add(high, modulus), low));
            let mut sum = Sum::new(low);
            sum.add(&slope, challenge);
            sum.store(&reducer, out);
        }
    }

    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn bind_rows<T: Unsigned<N>, const N: usize, const M: usize>(
        &self,
        values: &[T],
        multipliers: &[[Multiplier; M]],
        start: [u64; 5],
        out: &mut [[Words; LANES]],
    ) {
        let (ifma, reducer) = (self.ifma, Reducer::new(self.ifma, self.modulus));
        let rows = multipliers.len();
        for (out, values) in out.iter_mut().zip(values.chunks_exact(rows * LANES)) {
            let mut sum = Sum::new(limbs::splat(ifma, &start));
            for (row, multipliers) in multipliers.iter().enumerate() {
                sum.add(&T::load(ifma, &values[row..], rows), multipliers);
            }
            sum.store(&reducer, out);
        }
    }
}

/// `low + high·2^52`, kept apart so that the additions do not wait for each other.
///
/// Up to 64 rows of five limbs leave each limb below `2^62`, and the result below `322·p`.
struct Sum {
    low: Limbs,
    high: Limbs,
}

impl Sum {
    /// `start` is added to the result as it is.
    #[inline(always)]
    fn new(start: Limbs) -> Self {
        Self {
            low: [start[0].splat(0); 5],
            high: start,
        }
    }

    #[inline(always)]
    fn add<const N: usize, const M: usize>(
        &mut self,
        value: &[Vector; N],
        multipliers: &[Multiplier; M],
    ) {
        unrolled!(
            i < N,
            for (j, &limb) in multipliers[i].iter().enumerate() {
                let limb = value[i].splat(limb);
                self.low[j] = self.low[j].add_low(value[i], limb);
                self.high[j] = self.high[j].add_high(value[i], limb);
            }
        );
    }

    #[inline(always)]
    fn store(self, reducer: &Reducer, out: &mut [Words; LANES]) {
        let mut sum = limbs::join(self.low, self.high);
        reducer.clear_limb(&mut sum);
        let [_, result @ ..] = sum;
        store_words(limbs::to_words(reducer.canonical(result)), out);
    }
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
