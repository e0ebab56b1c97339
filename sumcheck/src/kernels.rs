//! The two inner loops of every prover, on each kind of arithmetic.
//!
//! - [`Kernels::sums`] runs a window's program over a block of rows.
//! - [`Kernels::bind`] fixes variables: `out[i] = Σ_j weights[j]·column[i·m + j]`.

#[cfg(target_arch = "x86_64")]
mod ifma;
#[cfg(not(target_arch = "x86_64"))]
#[path = "kernels/no_ifma.rs"]
mod ifma;
mod machine;
mod multipliers;
mod plain;
mod scalar;

use std::borrow::Cow;

use ff::PrimeField;

use crate::Column;
use crate::pasta::stored::{from_words, words, words_mut};
use crate::pasta::{Pasta, Words};
use crate::window::{Shape, Window};
use crate::witness::Integers;
use ifma::Ifma;
pub(crate) use machine::scratch_bytes;

/// The most groups in one call of [`Kernels::sums`], as a power of two.
pub(crate) const GROUP_BITS: usize = 10;
/// The most weights in a [`Binder`], as a power of two.
pub(crate) const BIND_BITS: usize = 6;
/// Sums that need wider integers than this are taken in the field.
pub(crate) const INTEGER_WIDTH: u32 = 256;

/// How much of §3 a prover uses. It changes the time and never the proof.
///
/// On fields other than Pasta's, all three are [`Plain`](Self::Plain).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arithmetic {
    /// As [`Scalar`](Self::Scalar), but eight rows at a time if the processor has AVX-512 IFMA.
    #[default]
    Fastest,
    /// Delayed reduction, and machine integers for small values.
    Scalar,
    /// The field's own operations.
    Plain,
}

pub(crate) struct Kernels<F> {
    field: Option<Pasta>,
    ifma: Option<Ifma>,
    /// Turns integers into field elements.
    identity: Binder<F>,
    /// These undo the Montgomery factors of raw sums.
    over_2_to_4: F,
    over_2_to_256: F,
    over_2_to_264: F,
    two_to_256: F,
}

/// Weights that add up to 1, in the forms that the kernels want.
pub(crate) struct Binder<F> {
    weights: Vec<F>,
    scalar: Option<scalar::Binder>,
    ifma: Option<ifma::Binder>,
}

impl<F> Binder<F> {
    pub(crate) fn len(&self) -> usize {
        self.weights.len()
    }
}

impl<F: PrimeField> Kernels<F> {
    pub(crate) fn new(arithmetic: Arithmetic) -> Self {
        let field = Pasta::of::<F>().filter(|_| arithmetic != Arithmetic::Plain);
        let ifma = Ifma::detect().filter(|_| field.is_some() && arithmetic == Arithmetic::Fastest);
        let half_to_2_to = |power| (0..power).fold(F::TWO_INV, |value, _| value.square());
        Self {
            field,
            ifma,
            identity: Self::prepare(field, ifma, vec![F::ONE]),
            over_2_to_4: half_to_2_to(2),
            over_2_to_256: half_to_2_to(8),
            over_2_to_264: half_to_2_to(8) * half_to_2_to(3),
            two_to_256: two_to(256),
        }
    }

    /// What is really in use.
    pub(crate) fn arithmetic(&self) -> Arithmetic {
        match (self.field, self.ifma) {
            (None, _) => Arithmetic::Plain,
            (_, None) => Arithmetic::Scalar,
            _ => Arithmetic::Fastest,
        }
    }

    pub(crate) fn binder(&self, weights: Vec<F>) -> Binder<F> {
        Self::prepare(self.field, self.ifma, weights)
    }

    fn prepare(field: Option<Pasta>, ifma: Option<Ifma>, weights: Vec<F>) -> Binder<F> {
        assert!(weights.len() <= 1 << BIND_BITS);
        Binder {
            scalar: field.map(|field| scalar::Binder::new(field, words(&weights))),
            ifma: (field.zip(ifma)).map(|(field, ifma)| ifma.binder(field, words(&weights))),
            weights,
        }
    }

    pub(crate) fn bind(&self, binder: &Binder<F>, column: Column<'_, F>, out: &mut [F]) {
        assert_eq!(column.len(), binder.len() * out.len());
        let Some(scalar) = &binder.scalar else {
            return plain::bind(&binder.weights, column, out);
        };
        let (column, out) = (column.stored(), words_mut(out));
        match &binder.ifma {
            Some(vector) if out.len().is_multiple_of(ifma::LANES) => vector.bind(column, out),
            _ => scalar.bind(column, out),
        }
    }

    /// Each slot's sum over the block, times `scale`. Any `weights`, one a group, add up to 1.
    pub(crate) fn sums(
        &self,
        window: &Window<F>,
        columns: &[Column<'_, F>],
        weights: Option<&[F]>,
        scale: F,
    ) -> Vec<F> {
        let groups = columns[0].len() / window.program.stride;
        assert!(groups.is_power_of_two() && groups <= 1 << GROUP_BITS);
        let block = Block {
            window,
            groups,
            weights,
            scale,
            ifma: self.ifma.filter(|_| groups >= ifma::LANES),
        };
        let integers = columns.iter().map(|column| column.integers());
        if let (Some(field), Some(integers)) = (self.field, integers.collect::<Option<Vec<_>>>()) {
            // Measured on the block itself, so that no value can exceed what was assumed.
            let width = window.width(&Vec::from_iter(integers.iter().map(|c| c.bits())));
            if width <= INTEGER_WIDTH {
                return self.integer_sums(field, &block, &integers, width);
            }
        }
        let columns = Vec::from_iter(columns.iter().map(|&column| self.to_field(column)));
        self.field_sums(&block, &Vec::from_iter(columns.iter().map(|c| &c[..])))
    }

    pub(crate) fn to_field<'a>(&self, column: Column<'a, F>) -> Cow<'a, [F]> {
        if let Column::Field(values) = column {
            return values.into();
        }
        let mut values = vec![F::ZERO; column.len()];
        self.bind(&self.identity, column, &mut values);
        values.into()
    }

    fn field_sums(&self, block: &Block<'_, F>, columns: &[&[F]]) -> Vec<F> {
        let (program, groups) = (&block.window.program, block.groups);
        let Some(field) = self.field else {
            let sums = plain::sums(program, groups, columns, block.weights);
            return sums.into_iter().map(|sum| sum * block.scale).collect();
        };
        let columns = Vec::from_iter(columns.iter().map(|column| words(column)));
        let weights = block.weights.map(words);
        match block.ifma {
            Some(ifma) => {
                let sums = ifma.field_sums(field, program, groups, &columns, weights);
                rescale(sums, block.scale * self.over_2_to_264, F::ZERO)
            }
            None => {
                let sums = scalar::field_sums(field, program, groups, &columns, weights);
                rescale(sums, block.scale * self.over_2_to_256, F::ZERO)
            }
        }
    }

    fn integer_sums(
        &self,
        field: Pasta,
        block: &Block<'_, F>,
        columns: &[Integers<'_>],
        width: u32,
    ) -> Vec<F> {
        let (program, groups) = (&block.window.program, block.groups);
        let weights = block.weights.map(words);
        let (sums, bias_bit) = match block.ifma {
            Some(ifma) => ifma.integer_sums(field, program, groups, columns, weights, width),
            None => scalar::integer_sums(field, program, groups, columns, weights, width),
        };
        // Every term was raised by 2^bias_bit, to make it unsigned.
        let (correction, bias_bit) = match (weights, block.ifma) {
            (None, _) => (self.two_to_256, bias_bit + groups.ilog2()),
            (Some(_), Some(_)) => (self.over_2_to_4, bias_bit),
            (Some(_), None) => (F::ONE, bias_bit),
        };
        let bias = block.scale * two_to::<F>(bias_bit);
        let mut sums = rescale(sums, block.scale * correction, bias);
        if block.window.shape == Shape::Derived {
            // Nothing was added to it, so it has no bias either.
            sums[0] = F::ZERO;
        }
        sums
    }
}

struct Block<'a, F> {
    window: &'a Window<F>,
    groups: usize,
    weights: Option<&'a [F]>,
    scale: F,
    ifma: Option<Ifma>,
}

fn rescale<F: PrimeField>(sums: Vec<Words>, scale: F, bias: F) -> Vec<F> {
    let rescale = |sum| from_words::<F>(sum) * scale - bias;
    sums.into_iter().map(rescale).collect()
}

fn two_to<F: PrimeField>(power: u32) -> F {
    let low = F::from(1 << (power % 63));
    (0..power / 63).fold(low, |value, _| crate::small::mul(value, 1u64 << 63))
}
