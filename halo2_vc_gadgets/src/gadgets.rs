//! The gadgets' columns, and the calls that a circuit makes. Each call lays out at most one region.

use ff::PrimeField;
use halo2_proofs::circuit::{AssignedCell, Layouter, Value};
use halo2_proofs::committed::{self, CommittedColumn};
use halo2_proofs::plonk::{Advice, Column, ConstraintSystem, Error, Instance};

use crate::bounded::{Bound, Bounded};
use crate::comparison::Comparison;
use crate::range::Range;
use crate::set::Set;
use crate::sum::Sum;

/// The columns and gates of all the gadgets. It can be a circuit's whole `Config`.
///
/// A call fails on bad arguments, and does not judge the witness. A false witness is refused by
/// `create_proof` and `mock_check`, which name the gate and the region.
///
/// Cells from other chips must be in columns with equality enabled.
#[derive(Clone, Copy, Debug)]
pub struct Gadgets {
    /// Holds nothing but vectors, so that it adds nothing to a sum-check proof.
    vectors: Option<CommittedColumn>,
    /// Every gate works down this one column.
    work: Column<Advice>,
    instance: Column<Instance>,
    range: Range,
    less_than: Comparison,
    at_most: Comparison,
    set: Set,
    sum: Sum,
}

impl Gadgets {
    /// Allocates one committed, one ordinary advice, one instance and one fixed column, and gates
    /// of degree up to 5.
    ///
    /// Key generation fails with [`NothingLoaded`](committed::Error::NothingLoaded) unless the circuit
    /// calls [`load`](Self::load). One that does not needs
    /// [`configure_without_vectors`](Self::configure_without_vectors).
    pub fn configure<F: PrimeField>(meta: &mut ConstraintSystem<F>) -> Self {
        let gadgets = Self::configure_without_vectors(meta);
        let column = meta.advice_column();
        meta.enable_equality(column);
        Self {
            vectors: Some(CommittedColumn::configure(meta, column)),
            ..gadgets
        }
    }

    /// As [`configure`](Self::configure) with no committed column, for a circuit whose hidden cells
    /// all come from its own chips. [`load`](Self::load) then fails.
    pub fn configure_without_vectors<F: PrimeField>(meta: &mut ConstraintSystem<F>) -> Self {
        let work = meta.advice_column();
        let instance = meta.instance_column();
        let constants = meta.fixed_column();
        meta.enable_equality(work);
        meta.enable_equality(instance);
        meta.enable_constant(constants);
        let range = Range::configure(meta, work);
        Self {
            vectors: None,
            work,
            instance,
            range,
            less_than: Comparison::less_than(meta, work, range),
            at_most: Comparison::at_most(meta, work, range),
            set: Set::configure(meta, work),
            sum: Sum::configure(meta, work),
        }
    }

    /// The cells of a vector that was committed to under `label`. An empty one is an error.
    ///
    /// Call it once for each vector. The prover's openings and the verifier's commitments come in the
    /// order of the calls.
    pub fn load<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        label: &str,
        values: &[Value<F>],
    ) -> Result<Vec<AssignedCell<F, F>>, Error> {
        let column = self.vectors.ok_or_else(|| {
            let cause = "the gadgets were configured without vectors, so they cannot load one";
            committed::Error::UnsupportedSystem(cause.into())
        })?;
        layouter.assign_region(
            || "committed vector",
            |mut region| column.load(&mut region, 0, label, values),
        )
    }

    /// A cell that holds the public input on `row` of the gadgets' instance column.
    ///
    /// A row past the end of the verifier's list reads as 0.
    pub fn public<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        row: usize,
    ) -> Result<AssignedCell<F, F>, Error> {
        layouter.assign_region(
            || "public input",
            |mut region| {
                region.assign_advice_from_instance(|| "input", self.instance, row, self.work, 0)
            },
        )
    }

    /// A cell that holds `value`, which becomes part of the key. It is its own bound, so it needs no
    /// range check. More bits than a [`range`](Self::range) may have are an error.
    pub fn constant<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        value: u128,
    ) -> Result<Bounded<F>, Error> {
        let bound = Bound::of_constant(value)?;
        let value = F::from_u128(value);
        let cell = layouter.assign_region(
            || "constant",
            |mut region| region.assign_advice_from_constant(|| "constant", self.work, 0, value),
        )?;
        Ok(Bounded::new(cell, bound))
    }

    /// Requires `cell < 2^bits`, in `⌈bits / 2⌉ + 1` rows.
    ///
    /// More than `F::CAPACITY − 1` bits are an error. That is 253 on Pasta.
    pub fn range<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        cell: &AssignedCell<F, F>,
        bits: usize,
    ) -> Result<Bounded<F>, Error> {
        let bound = Bound::of_range(bits)?;
        layouter.assign_region(
            || "range",
            |mut region| self.range.assign(&mut region, cell, bits),
        )?;
        Ok(Bounded::new(cell.clone(), bound))
    }

    /// Requires `a < b`, in `⌈b.bits() / 2⌉ + 3` rows.
    pub fn less_than<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        a: &Bounded<F>,
        b: &Bounded<F>,
    ) -> Result<(), Error> {
        layouter.assign_region(
            || "less than",
            |mut region| self.less_than.assign(&mut region, a, b),
        )
    }

    /// Requires `a ≤ b`, in `⌈b.bits() / 2⌉ + 3` rows.
    pub fn at_most<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        a: &Bounded<F>,
        b: &Bounded<F>,
    ) -> Result<(), Error> {
        layouter.assign_region(
            || "at most",
            |mut region| self.at_most.assign(&mut region, a, b),
        )
    }

    /// Requires `cell` to be the public input on `row`, as [`public`](Self::public) reads it.
    /// This is one copy, and takes no rows.
    pub fn equals_public<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        cell: &AssignedCell<F, F>,
        row: usize,
    ) -> Result<(), Error> {
        layouter.constrain_instance(cell.cell(), self.instance, row)
    }

    /// Requires `cell` to equal some member of `set`, and hides which. It takes `5·set.len() − 2` rows.
    ///
    /// Members may be constant, public or hidden, and may repeat. The empty set is an error.
    pub fn one_of<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        cell: &AssignedCell<F, F>,
        set: &[AssignedCell<F, F>],
    ) -> Result<(), Error> {
        let (first, others) = set.split_first().ok_or(committed::Error::WrongLength {
            what: "or more members in a set",
            expected: 1,
            actual: 0,
        })?;
        layouter.assign_region(
            || "one of",
            |mut region| self.set.assign(&mut region, cell, first, others),
        )
    }

    /// The sum of `terms` as integers, in `2·terms.len() − 1` rows. No terms give the constant 0.
    ///
    /// Its bound is the sum of theirs, so it needs no range check. A bound with more bits than a
    /// [`range`](Self::range) may have is an error, whatever the values are.
    pub fn sum<F: PrimeField>(
        &self,
        layouter: &mut impl Layouter<F>,
        terms: &[Bounded<F>],
    ) -> Result<Bounded<F>, Error> {
        let Some((first, others)) = terms.split_first() else {
            return self.constant(layouter, 0);
        };
        layouter.assign_region(
            || "sum",
            |mut region| self.sum.assign(&mut region, first, others),
        )
    }
}
