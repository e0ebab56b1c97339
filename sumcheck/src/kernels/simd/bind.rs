//! Binding, with one result in each lane.
//!
//! Limb i of row j has its own multiplier `weights[j]·2^(i·BITS)`, so a result needs one step of
//! Montgomery's reduction and not N. For 64 rows that leaves it below `600·p`.

use super::lanes::Lanes;
use super::limbs::{self, Staggered};
use super::reducer::Reducer;
use crate::Column;
use crate::kernels::multipliers::Multipliers;
use crate::pasta::{Modulus, Pasta, Words};

/// A field element has N limbs, 64 bits have `SHORT`, and 128 bits have `LONG`.
pub(in crate::kernels) struct Binder<V, const N: usize, const SHORT: usize, const LONG: usize> {
    lanes: V,
    modulus: Modulus,
    multipliers: Multipliers<[u64; N], N, LONG>,
}

impl<V: Lanes, const N: usize, const SHORT: usize, const LONG: usize> Binder<V, N, SHORT, LONG> {
    pub(super) fn new(lanes: V, field: Pasta, weights: &[Words]) -> Self {
        let bits = V::BITS as u32;
        Self {
            lanes,
            modulus: field.modulus(),
            multipliers: Multipliers::new(field, weights, bits, bits, limbs::split::<V, N>),
        }
    }

    pub(super) fn bind(&self, column: Column<'_, Words>, out: &mut [Words]) {
        let integers = || self.multipliers.for_integers();
        match column {
            Column::Field(values) => match self.multipliers.for_field() {
                [_, challenge] => self.bind_pairs(values, challenge, out),
                rows => self.bind_rows::<_, N, N>(values, rows, [0; N], out),
            },
            Column::U64(values) => {
                self.bind_rows::<_, SHORT, LONG>(values, &integers().rows, [0; N], out)
            }
            Column::I64(values) => {
                self.bind_rows::<_, SHORT, LONG>(
                    values,
                    &integers().rows,
                    integers().unbias[0],
                    out,
                );
            }
            Column::I128(values) => {
                self.bind_rows::<_, LONG, LONG>(
                    values,
                    &integers().rows,
                    integers().unbias[1],
                    out,
                );
            }
        }
    }

    /// `low + r·(high − low)`.
    fn bind_pairs(&self, values: &[Words], challenge: &[[u64; N]; N], out: &mut [Words]) {
        let (lanes, modulus) = (self.lanes, limbs::split::<V, N>(self.modulus.words()));
        let pieces = out
            .chunks_exact_mut(V::COUNT)
            .zip(values.chunks_exact(2 * V::COUNT));
        lanes.enable(
            #[inline(always)]
            || {
                let (reducer, modulus) = (
                    Reducer::new(lanes, self.modulus),
                    limbs::splat(lanes, &modulus),
                );
                for (out, values) in pieces {
                    let (low, high) = (
                        Words::load(lanes, values, 2),
                        Words::load(lanes, &values[1..], 2),
                    );
                    let slope = limbs::carry(limbs::sub(limbs::add(high, modulus), low));
                    let mut sum = starting_at(low);
                    add_row(&mut sum, &slope, challenge);
                    if V::PRODUCTS.is_some() {
                        sum.settle();
                    }
                    store(sum, &reducer, out);
                }
            },
        );
    }

    fn bind_rows<T: Unsigned, const L: usize, const M: usize>(
        &self,
        values: &[T],
        multipliers: &[[[u64; N]; M]],
        start: [u64; N],
        out: &mut [Words],
    ) {
        let (lanes, rows) = (self.lanes, multipliers.len());
        let batch = V::PRODUCTS.map_or(rows, |count| count * N / L);
        let pieces = out
            .chunks_exact_mut(V::COUNT)
            .zip(values.chunks_exact(rows * V::COUNT));
        lanes.enable(
            #[inline(always)]
            || {
                let reducer = Reducer::new(lanes, self.modulus);
                for (out, values) in pieces {
                    let (mut sum, mut row) = (starting_at(limbs::splat(lanes, &start)), 0);
                    for multipliers in multipliers.chunks(batch) {
                        for multipliers in multipliers {
                            add_row(
                                &mut sum,
                                &T::load::<V, L>(lanes, &values[row..], rows),
                                multipliers,
                            );
                            row += 1;
                        }
                        if V::PRODUCTS.is_some() {
                            sum.settle();
                        }
                    }
                    store(sum, &reducer, out);
                }
            },
        );
    }
}

/// A sum whose result has `start` added as it is.
#[inline(always)]
fn starting_at<V: Lanes, const N: usize>(start: [V; N]) -> Staggered<V, N> {
    Staggered {
        low: [start[0].splat(0); N],
        high: start,
    }
}

#[inline(always)]
fn add_row<V: Lanes, const N: usize, const L: usize>(
    sum: &mut Staggered<V, N>,
    value: &[V; L],
    multipliers: &[[u64; N]],
) {
    for (&limb, multiplier) in value.iter().zip(&multipliers[..L]) {
        sum.add(limb, &limbs::splat(limb, multiplier));
    }
}

#[inline(always)]
fn store<V: Lanes, const N: usize>(
    sum: Staggered<V, N>,
    reducer: &Reducer<V, N>,
    out: &mut [Words],
) {
    let mut wide = sum.join();
    reducer.clear_limb(wide.as_flattened_mut());
    let mut result = wide[0];
    result.copy_from_slice(&wide.as_flattened()[1..=N]);
    V::store_words(limbs::to_words(reducer.canonical(result)), out);
}

/// A type whose values, raised to be unsigned, can be read as limbs.
trait Unsigned: Sized {
    fn load<V: Lanes, const L: usize>(lanes: V, values: &[Self], stride: usize) -> [V; L];
}

impl Unsigned for Words {
    #[inline(always)]
    fn load<V: Lanes, const L: usize>(lanes: V, values: &[Self], stride: usize) -> [V; L] {
        limbs::from_words(&lanes.gather_words(values, stride), 0)
    }
}

impl Unsigned for u64 {
    #[inline(always)]
    fn load<V: Lanes, const L: usize>(lanes: V, values: &[Self], stride: usize) -> [V; L] {
        limbs::from_words(&[lanes.gather(values, stride, 0)], 0)
    }
}

impl Unsigned for i64 {
    #[inline(always)]
    fn load<V: Lanes, const L: usize>(lanes: V, values: &[Self], stride: usize) -> [V; L] {
        limbs::from_words(&[lanes.gather(values, stride, 0) ^ lanes.splat(1 << 63)], 0)
    }
}

impl Unsigned for i128 {
    #[inline(always)]
    fn load<V: Lanes, const L: usize>(lanes: V, values: &[Self], stride: usize) -> [V; L] {
        let high = lanes.gather(values, stride, 1) ^ lanes.splat(1 << 63);
        limbs::from_words(&[lanes.gather(values, stride, 0), high], 0)
    }
}
