//! The kernels for the Pasta fields on AVX-512 IFMA: eight rows at a time, in limbs of 52 bits.
#![allow(unsafe_code, reason = "the processor's vector instructions")]

/// A loop over `0..count`, for a count up to 10, written out so that vectors stay in registers.
macro_rules! unrolled {
    ($i:ident < $count:expr, $body:expr) => {
        unrolled!($i, $count, $body, 0 1 2 3 4 5 6 7 8 9)
    };
    ($i:ident, $count:expr, $body:expr, $($value:literal)*) => {{
        $(if const { $value < $count } {
            let $i = const { if $value < $count { $value } else { 0 } };
            $body;
        })*
    }};
}

mod bind;
mod field;
mod integer;
mod limbs;
mod vector;

use super::machine;
use crate::pasta::{Pasta, Words};
use crate::program::Program;
use crate::witness::Integers;
pub(super) use bind::Binder;
use limbs::Wide;
pub(super) use vector::{Ifma, LANES};

impl Ifma {
    pub(super) fn binder(self, field: Pasta, weights: &[Words]) -> Binder {
        Binder::new(self, field, weights)
    }

    /// The residues of each sum times `2^520`.
    pub(super) fn field_sums(
        self,
        field: Pasta,
        program: &Program,
        groups: usize,
        columns: &[&[Words]],
        weights: Option<&[Words]>,
    ) -> Vec<Words> {
        // SAFETY: `self` proves the features.
        unsafe { field_sums(self, field, program, groups, columns, weights) }
    }

    /// The residues of `Σ weight·(value + 2^bias_bit)`, with any weights times `2^260`, and
    /// `bias_bit`. The values must fit `width` bits, which is at most 260.
    pub(super) fn integer_sums(
        self,
        field: Pasta,
        program: &Program,
        groups: usize,
        columns: &[Integers<'_>],
        weights: Option<&[Words]>,
        width: u32,
    ) -> (Vec<Words>, u32) {
        let limbs = width.div_ceil(52);
        let run = match limbs {
            1 => integer_sums::<1>,
            2 => integer_sums::<2>,
            3 => integer_sums::<3>,
            4 => integer_sums::<4>,
            5 => integer_sums::<5>,
            _ => unreachable!("wider sums are taken in the field"),
        };
        // SAFETY: `self` proves the features.
        let sums = unsafe { run(self, field, program, groups, columns, weights) };
        (sums, 52 * limbs - 1)
    }
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn field_sums(
    ifma: Ifma,
    field: Pasta,
    program: &Program,
    groups: usize,
    columns: &[&[Words]],
    weights: Option<&[Words]>,
) -> Vec<Words> {
    let machine = field::Montgomery::new(ifma, field.modulus(), columns, weights);
    totals(field, &machine::run(&machine, program, groups))
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
fn integer_sums<const N: usize>(
    ifma: Ifma,
    field: Pasta,
    program: &Program,
    groups: usize,
    columns: &[Integers<'_>],
    weights: Option<&[Words]>,
) -> Vec<Words> {
    let machine = integer::Wrapping::<N> {
        ifma,
        columns,
        weights,
    };
    totals(field, &machine::run(&machine, program, groups))
}

#[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
#[inline(never)]
fn totals(field: Pasta, sums: &[Wide]) -> Vec<Words> {
    let mut totals = Vec::with_capacity(sums.len());
    for sum in sums {
        totals.push(field.modulus().reduce(&limbs::add_lanes(sum)));
    }
    totals
}
