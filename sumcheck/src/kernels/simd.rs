//! The kernels for the Pasta fields on x86-64's vector instructions, chosen at run time.
//!
//! Each lane holds one row's number, in N limbs. Every function that touches a vector is inlined
//! into [`Lanes::enable`], so none is called from a closure that might not be.

#[macro_use]
mod unrolled;

mod avx2;
mod bind;
mod field;
mod ifma;
mod integer;
mod lanes;
mod limbs;
mod reducer;

use super::machine;
use crate::pasta::{Pasta, Words};
use crate::program::Program;
use crate::witness::Integers;
use crate::{Arithmetic, Column};
use avx2::Avx2;
use ifma::Ifma;
use lanes::Lanes;
use limbs::Wide;

#[derive(Clone, Copy)]
pub(super) enum Simd {
    Ifma(Ifma),
    Avx2(Avx2),
}

pub(super) enum Binder {
    Ifma(bind::Binder<Ifma, 5, 2, 3>),
    Avx2(bind::Binder<Avx2, 9, 3, 5>),
}

impl Binder {
    /// The length of `out` is a multiple of [`Simd::lanes`].
    pub(super) fn bind(&self, column: Column<'_, Words>, out: &mut [Words]) {
        match self {
            Self::Ifma(binder) => binder.bind(column, out),
            Self::Avx2(binder) => binder.bind(column, out),
        }
    }
}

impl Simd {
    /// The best that `arithmetic` allows and this processor has.
    pub(super) fn detect(arithmetic: Arithmetic) -> Option<Self> {
        let avx2 = Avx2::detect().map(Self::Avx2);
        match arithmetic {
            Arithmetic::Fastest => Ifma::detect().map(Self::Ifma).or(avx2),
            Arithmetic::Avx2 => avx2,
            _ => None,
        }
    }

    pub(super) fn arithmetic(self) -> Arithmetic {
        match self {
            Self::Ifma(_) => Arithmetic::Fastest,
            Self::Avx2(_) => Arithmetic::Avx2,
        }
    }

    pub(super) fn lanes(self) -> usize {
        match self {
            Self::Ifma(_) => Ifma::COUNT,
            Self::Avx2(_) => Avx2::COUNT,
        }
    }

    /// The Montgomery radix R is `2^256` times 2 to this power.
    pub(super) fn spare_bits(self) -> u64 {
        match self {
            Self::Ifma(_) => Ifma::SPARE_BITS,
            Self::Avx2(_) => Avx2::SPARE_BITS,
        }
    }

    pub(super) fn binder(self, field: Pasta, weights: &[Words]) -> Binder {
        match self {
            Self::Ifma(lanes) => Binder::Ifma(bind::Binder::new(lanes, field, weights)),
            Self::Avx2(lanes) => Binder::Avx2(bind::Binder::new(lanes, field, weights)),
        }
    }

    /// The residues of each sum times `R²`.
    pub(super) fn field_sums(
        self,
        field: Pasta,
        program: &Program,
        groups: usize,
        columns: &[&[Words]],
        weights: Option<&[Words]>,
    ) -> Vec<Words> {
        let job = Job {
            field,
            program,
            groups,
            weights,
        };
        match self {
            Self::Ifma(lanes) => job.in_field::<_, 5>(lanes, columns),
            Self::Avx2(lanes) => job.in_field::<_, 9>(lanes, columns),
        }
    }

    /// The residues of `Σ weight·(value + 2^bias_bit)`, with any weights times R, and `bias_bit`.
    /// The values must fit `width` bits, which is at most 256.
    pub(super) fn integer_sums(
        self,
        field: Pasta,
        program: &Program,
        groups: usize,
        columns: &[Integers<'_>],
        weights: Option<&[Words]>,
        width: u32,
    ) -> (Vec<Words>, u32) {
        let job = Job {
            field,
            program,
            groups,
            weights,
        };
        // Each size of integer is compiled apart, so the rarer ones are left out.
        match self {
            Self::Ifma(lanes) => match u64::from(width).div_ceil(Ifma::BITS) {
                1 => job.on_integers::<_, 5, 1>(lanes, columns),
                2 => job.on_integers::<_, 5, 2>(lanes, columns),
                3 => job.on_integers::<_, 5, 3>(lanes, columns),
                _ => job.on_integers::<_, 5, 5>(lanes, columns),
            },
            Self::Avx2(lanes) => match u64::from(width).div_ceil(Avx2::BITS) {
                1 => job.on_integers::<_, 9, 1>(lanes, columns),
                2 | 3 => job.on_integers::<_, 9, 3>(lanes, columns),
                4 | 5 => job.on_integers::<_, 9, 5>(lanes, columns),
                _ => job.on_integers::<_, 9, 9>(lanes, columns),
            },
        }
    }
}

struct Job<'a> {
    field: Pasta,
    program: &'a Program,
    groups: usize,
    weights: Option<&'a [Words]>,
}

impl Job<'_> {
    fn in_field<V: Lanes, const N: usize>(&self, lanes: V, columns: &[&[Words]]) -> Vec<Words> {
        let sums = lanes.enable(
            #[inline(always)]
            || {
                let modulus = self.field.modulus();
                let machine = field::Montgomery::<V, N>::new(lanes, modulus, columns, self.weights);
                machine::run(&machine, self.program, self.groups)
            },
        );
        self.totals(lanes, &sums)
    }

    fn on_integers<V: Lanes, const N: usize, const L: usize>(
        &self,
        lanes: V,
        columns: &[Integers<'_>],
    ) -> (Vec<Words>, u32) {
        let machine = integer::Wrapping::<V, N, L> {
            lanes,
            columns,
            weights: self.weights,
        };
        let sums = lanes.enable(
            #[inline(always)]
            || machine::run(&machine, self.program, self.groups),
        );
        (self.totals(lanes, &sums), V::BITS as u32 * L as u32 - 1)
    }

    fn totals<V: Lanes, const N: usize>(&self, lanes: V, sums: &[Wide<V, N>]) -> Vec<Words> {
        let mut totals = Vec::with_capacity(sums.len());
        lanes.enable(
            #[inline(always)]
            || {
                for sum in sums {
                    totals.push(self.field.modulus().reduce(&limbs::add_lanes(sum)));
                }
            },
        );
        totals
    }
}
