//! Programs in the field. A register holds a tight residue of `x·R`, below `R/2`.

use super::lanes::Lanes;
use super::limbs::{self, Staggered, Wide};
use super::reducer::Reducer;
use crate::kernels::machine::{Machine, Terms};
use crate::pasta::{Modulus, Words};

pub(super) struct Montgomery<'a, V, const N: usize> {
    lanes: V,
    reducer: Reducer<V, N>,
    one: [u64; N],
    columns: &'a [&'a [Words]],
    weights: Option<&'a [Words]>,
}

impl<'a, V: Lanes, const N: usize> Montgomery<'a, V, N> {
    #[inline(always)]
    pub(super) fn new(
        lanes: V,
        modulus: Modulus,
        columns: &'a [&'a [Words]],
        weights: Option<&'a [Words]>,
    ) -> Self {
        Self {
            lanes,
            reducer: Reducer::new(lanes, modulus),
            one: limbs::split::<V, N>(modulus.fold([0, 0, 0, 0, 1 << V::SPARE_BITS, 0])),
            columns,
            weights,
        }
    }
}

/// Stored elements as a register holds them.
#[inline(always)]
pub(super) fn load<V: Lanes, const N: usize>(lanes: V, values: &[Words], stride: usize) -> [V; N] {
    limbs::from_words(&lanes.gather_words(values, stride), V::SPARE_BITS)
}

impl<V: Lanes, const N: usize> Machine for Montgomery<'_, V, N> {
    const LANES: usize = V::COUNT;
    type Value = [V; N];
    type Weight = [V; N];
    type Sum = Wide<V, N>;

    #[inline(always)]
    fn zeros(&self) -> ([V; N], [V; N], Wide<V, N>) {
        let zero = [self.lanes.splat(0); N];
        (zero, zero, [zero; 2])
    }

    #[inline(always)]
    fn load(&self, column: usize, row: usize, stride: usize, out: &mut [[V; N]]) {
        let values = &self.columns[column][row..];
        for (i, out) in out.iter_mut().enumerate() {
            *out = load(self.lanes, &values[i * V::COUNT * stride..], stride);
        }
    }

    #[inline(always)]
    fn weight(&self, group: usize) -> Option<[V; N]> {
        Some(load(self.lanes, &self.weights?[group..], 1))
    }

    #[inline(always)]
    fn add(&self, &a: &[V; N], &b: &[V; N]) -> [V; N] {
        self.reducer.fold(limbs::add(a, b))
    }

    #[inline(always)]
    fn sub(&self, &a: &[V; N], &b: &[V; N]) -> [V; N] {
        self.reducer.fold(limbs::sub(a, b))
    }

    #[inline(always)]
    fn mul(&self, a: &[V; N], b: &[V; N]) -> [V; N] {
        let mut product = self.zeros().2;
        limbs::add_product(&mut product, a, b);
        self.reducer.montgomery(product)
    }

    #[inline(always)]
    fn combine(&self, added: Terms<'_, [V; N]>, subtracted: Terms<'_, [V; N]>) -> [V; N] {
        let sum = Staggered::combine(self.lanes, added, subtracted);
        self.reducer.fold_long(sum.join())
    }

    #[inline(always)]
    fn sum(&self, sum: &mut Wide<V, N>, a: &[[V; N]]) {
        let mut total = self.zeros().0;
        for a in a {
            total = self.add(&total, a);
        }
        self.sum_products(sum, &[total], &[limbs::splat(self.lanes, &self.one)]);
    }

    #[inline(always)]
    fn sum_weighted(&self, sum: &mut Wide<V, N>, a: &[[V; N]], weights: &[[V; N]]) {
        self.sum_products(sum, a, weights);
    }

    #[inline(always)]
    fn sum_products(&self, sum: &mut Wide<V, N>, a: &[[V; N]], b: &[[V; N]]) {
        // One copy of this long code serves all three kinds of sum.
        add_products(self.lanes, sum, a, b);
    }
}

#[inline(never)]
fn add_products<V: Lanes, const N: usize>(
    lanes: V,
    sum: &mut Wide<V, N>,
    a: &[[V; N]],
    b: &[[V; N]],
) {
    lanes.enable(
        #[inline(always)]
        || limbs::add_products(sum, a, b, 0),
    );
}
