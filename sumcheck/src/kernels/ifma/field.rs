//! Programs in the field. A register holds a tight residue of `x·2^260`, below `2^259`.

use super::limbs::{self, Limbs, Reducer, Wide};
use super::vector::{Ifma, LANES};
use crate::kernels::machine::{Machine, Terms};
use crate::pasta::{self, Modulus, Words};

pub(super) struct Montgomery<'a> {
    ifma: Ifma,
    reducer: Reducer,
    one: [u64; 5],
    /// For [`Reducer::fold_long`].
    offset: [u64; 5],
    columns: &'a [&'a [Words]],
    weights: Option<&'a [Words]>,
}

impl<'a> Montgomery<'a> {
    #[inline(always)]
    pub(super) fn new(
        ifma: Ifma,
        modulus: Modulus,
        columns: &'a [&'a [Words]],
        weights: Option<&'a [Words]>,
    ) -> Self {
        let [c0, c1, ..] = modulus.words();
        Self {
            ifma,
            reducer: Reducer::new(ifma, modulus),
            one: limbs::split(modulus.fold([0, 0, 0, 0, 1 << 4, 0])),
            offset: limbs::split(pasta::add(
                modulus.words(),
                modulus.shift([c0, c1, 0, 0], 50),
            )),
            columns,
            weights,
        }
    }
}

/// Eight stored elements as a register holds them.
#[inline(always)]
pub(super) fn load(ifma: Ifma, values: &[Words], stride: usize) -> Limbs {
    limbs::from_words(ifma.gather_words(values, stride), 4)
}

impl Machine for Montgomery<'_> {
    const LANES: usize = LANES;
    type Value = Limbs;
    type Weight = Limbs;
    type Sum = Wide;

    #[inline(always)]
    fn zeros(&self) -> (Limbs, Limbs, Wide) {
        let zero = self.ifma.splat(0);
        ([zero; 5], [zero; 5], [zero; 10])
    }

    #[inline(always)]
    fn load(&self, column: usize, row: usize, stride: usize, out: &mut [Limbs]) {
        let values = &self.columns[column][row..];
        for (i, out) in out.iter_mut().enumerate() {
            *out = load(self.ifma, &values[i * LANES * stride..], stride);
        }
    }

    #[inline(always)]
    fn weight(&self, group: usize) -> Option<Limbs> {
        Some(load(self.ifma, &self.weights?[group..], 1))
    }

    #[inline(always)]
    fn add(&self, &a: &Limbs, &b: &Limbs) -> Limbs {
        self.reducer.fold(limbs::add(a, b))
    }

    #[inline(always)]
    fn sub(&self, &a: &Limbs, &b: &Limbs) -> Limbs {
        self.reducer.fold(limbs::sub(a, b))
    }

    #[inline(always)]
    fn mul(&self, &a: &Limbs, &b: &Limbs) -> Limbs {
        let mut product = [self.ifma.splat(0); 10];
        limbs::add_product(&mut product, &a, &b);
        limbs::carry(self.reducer.montgomery(product))
    }

    #[inline(always)]
    fn combine(&self, added: Terms<'_, Limbs>, subtracted: Terms<'_, Limbs>) -> Limbs {
        let [low, high] = limbs::combine(self.ifma, added, subtracted);
        let offset = limbs::splat(self.ifma, &self.offset);
        self.reducer.fold_long(limbs::join(low, high), offset)
    }

    #[inline(always)]
    fn sum(&self, sum: &mut Wide, a: &[Limbs]) {
        let one = limbs::splat(self.ifma, &self.one);
        for a in a {
            limbs::add_product(sum, a, &one);
        }
    }

    #[inline(always)]
    fn sum_weighted(&self, sum: &mut Wide, a: &[Limbs], weights: &[Limbs]) {
        self.sum_products(sum, a, weights);
    }

    #[inline(always)]
    fn sum_products(&self, sum: &mut Wide, a: &[Limbs], b: &[Limbs]) {
        let mut total = *sum;
        for (a, b) in a.iter().zip(b) {
            limbs::add_product(&mut total, a, b);
        }
        *sum = total;
    }
}
