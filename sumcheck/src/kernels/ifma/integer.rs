//! Programs on integers modulo `2^(52·N)` (§5.1). Bits of the last limb above the 52nd mean nothing.

use super::field;
use super::limbs::{self, Limbs, Wide};
use super::vector::{Ifma, LANES, Vector};
use crate::kernels::machine::{Machine, Terms};
use crate::pasta::Words;
use crate::witness::Integers;

pub(super) struct Wrapping<'a, const N: usize> {
    pub ifma: Ifma,
    pub columns: &'a [Integers<'a>],
    pub weights: Option<&'a [Words]>,
}

/// The low and high words of eight integers, in two's complement.
#[inline(always)]
fn gather(ifma: Ifma, column: Integers<'_>, row: usize, stride: usize) -> [Vector; 2] {
    match column {
        Integers::U64(values) => [ifma.gather(&values[row..], stride, 0), ifma.splat(0)],
        Integers::I64(values) => {
            let low = ifma.gather(&values[row..], stride, 0);
            [low, low.right_signed(63)]
        }
        Integers::I128(values) => [
            ifma.gather(&values[row..], stride, 0),
            ifma.gather(&values[row..], stride, 1),
        ],
    }
}

#[inline(always)]
fn biased<const N: usize>(mut value: [Vector; N]) -> [Vector; N] {
    value[N - 1] = value[N - 1] ^ value[0].splat(1 << 51);
    value
}

impl<const N: usize> Machine for Wrapping<'_, N> {
    const LANES: usize = LANES;
    type Value = [Vector; N];
    type Weight = Limbs;
    type Sum = Wide;

    #[inline(always)]
    fn zeros(&self) -> ([Vector; N], Limbs, Wide) {
        let zero = self.ifma.splat(0);
        ([zero; N], [zero; 5], [zero; 10])
    }

    #[inline(always)]
    fn load(&self, column: usize, row: usize, stride: usize, out: &mut [[Vector; N]]) {
        let column = self.columns[column];
        for (i, out) in out.iter_mut().enumerate() {
            let [low, high] = gather(self.ifma, column, row + i * LANES * stride, stride);
            let sign = high.right_signed(63);
            let all = [
                low,
                low.right(52) | high.left(12),
                high.right_signed(40),
                sign,
                sign,
            ];
            let mut value = [low; N];
            unrolled!(k < N, value[k] = all[k].low_bits(52));
            *out = value;
        }
    }

    #[inline(always)]
    fn weight(&self, group: usize) -> Option<Limbs> {
        Some(field::load(self.ifma, &self.weights?[group..], 1))
    }

    #[inline(always)]
    fn add(&self, &a: &[Vector; N], &b: &[Vector; N]) -> [Vector; N] {
        limbs::carry(limbs::add(a, b))
    }

    #[inline(always)]
    fn sub(&self, &a: &[Vector; N], &b: &[Vector; N]) -> [Vector; N] {
        limbs::carry(limbs::sub(a, b))
    }

    #[inline(always)]
    fn mul(&self, &a: &[Vector; N], &b: &[Vector; N]) -> [Vector; N] {
        let mut product = [self.ifma.splat(0); N];
        unrolled!(
            i < N,
            for j in 0..N - i {
                product[i + j] = product[i + j].add_low(a[i], b[j]);
                if i + j + 1 < N {
                    product[i + j + 1] = product[i + j + 1].add_high(a[i], b[j]);
                }
            }
        );
        limbs::carry(product)
    }

    #[inline(always)]
    fn combine(
        &self,
        added: Terms<'_, [Vector; N]>,
        subtracted: Terms<'_, [Vector; N]>,
    ) -> [Vector; N] {
        let [mut sum, high] = limbs::combine(self.ifma, added, subtracted);
        for i in 1..N {
            sum[i] = sum[i] + high[i - 1];
        }
        limbs::carry(sum)
    }

    #[inline(always)]
    fn sum(&self, sum: &mut Wide, a: &[[Vector; N]]) {
        for &a in a {
            let a = biased(a);
            unrolled!(i < N, sum[i] = sum[i] + a[i].low_bits(52));
        }
    }

    #[inline(always)]
    fn sum_weighted(&self, sum: &mut Wide, a: &[[Vector; N]], weights: &[Limbs]) {
        let mut total = *sum;
        for (&a, weight) in a.iter().zip(weights) {
            limbs::add_product(&mut total, &biased(a), weight);
        }
        *sum = total;
    }
}
