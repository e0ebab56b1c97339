//! A cell with a proved bound, and the limit on all such bounds.

use ff::PrimeField;
use halo2_proofs::circuit::AssignedCell;
use halo2_proofs::{committed, plonk};

use crate::integer::bit_length_vartime;

/// A cell that is proved to be below 2^[`bits`](Self::bits).
///
/// Only [`range`](crate::Gadgets::range), [`constant`](crate::Gadgets::constant) and
/// [`sum`](crate::Gadgets::sum) make one, so a comparison or a sum never gets an unchecked cell.
#[derive(Clone, Debug)]
pub struct Bounded<F: PrimeField> {
    cell: AssignedCell<F, F>,
    bound: Bound<F>,
}

impl<F: PrimeField> Bounded<F> {
    /// The caller must have constrained `cell` to be at most `bound`.
    pub(crate) fn new(cell: AssignedCell<F, F>, bound: Bound<F>) -> Self {
        Self { cell, bound }
    }

    /// The cell, for other gadgets and chips to copy.
    pub fn cell(&self) -> &AssignedCell<F, F> {
        &self.cell
    }

    /// The bits of the largest value that the cell may hold. It does not depend on the witness.
    pub fn bits(&self) -> usize {
        bit_length_vartime(self.bound.0)
    }

    pub(crate) fn bound(&self) -> Bound<F> {
        self.bound
    }
}

/// The largest value that a cell may hold.
///
/// It is below 2^(CAPACITY − 1), and p is above 2^CAPACITY. So two bounded values and 1 add up to
/// less than p, which is what sums and comparisons rest on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound<F>(F);

impl<F: PrimeField> Bound<F> {
    /// `2^bits − 1`.
    pub(crate) fn of_range(bits: usize) -> Result<Self, plonk::Error> {
        check_bits::<F>("the number of bits in a range", bits)?;
        Ok(Self(F::from(2).pow_vartime([bits as u64]) - F::ONE))
    }

    pub(crate) fn of_constant(value: u128) -> Result<Self, plonk::Error> {
        let bits = u128::BITS - value.leading_zeros();
        check_bits::<F>("the number of bits in a constant", bits as usize)?;
        Ok(Self(F::from_u128(value)))
    }

    pub(crate) fn plus(self, other: Self) -> Result<Self, plonk::Error> {
        let total = self.0 + other.0;
        check_bits::<F>("the number of bits in a sum", bit_length_vartime(total))?;
        Ok(Self(total))
    }
}

fn check_bits<F: PrimeField>(what: &'static str, bits: usize) -> Result<(), plonk::Error> {
    let actual = bits as u64;
    let limit = u64::from(F::CAPACITY.saturating_sub(1));
    if actual > limit {
        return Err(committed::Error::TooLarge {
            what,
            actual,
            limit,
        }
        .into());
    }
    Ok(())
}
