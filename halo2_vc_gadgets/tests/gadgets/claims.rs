//! One circuit type for all the tests' statements, so that each prover is compiled once.

use ff::PrimeField;
use halo2_proofs::circuit::{AssignedCell, Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, Opening};
use halo2_proofs::plonk::{Circuit, ConstraintSystem, Error};
use halo2_proofs::sumcheck;
use halo2_vc_gadgets::{Bounded, Gadgets};

use crate::forgery::{Forger, Forgery};

pub(crate) const LABEL: &str = "leaf";

/// A statement about x, y, …, which are the entries of all the leaves in order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Claim {
    /// x has this many bits.
    Range(usize),
    /// x < y, and they have these bits.
    LessThan(usize, usize),
    /// x ≤ y, and they have these bits.
    AtMost(usize, usize),
    /// x is the public input on this row.
    EqualsPublic(usize),
    /// The public input on this row, read into a cell, is the one on row 0.
    Public(usize),
    /// This constant is public input 0.
    Constant(u128),
    /// x is one of the other entries.
    OneOfTheRest,
    /// x is 3, public input 0, or y.
    OneOfMixed,
    /// The entries have `bits` each. Their sum has `sum_bits`, and is public input 0.
    Sum { bits: usize, sum_bits: usize },
    /// x and y have 7 bits, `x < y`, `x + y ≤ public input 0`, z is 44 or 49, and w is public input 1.
    EveryGadget,
}

/// A claim with a witness, which may be false or forged.
#[derive(Clone, Debug)]
pub(crate) struct Attempt<F> {
    pub(crate) claim: Claim,
    pub(crate) leaves: Vec<Vec<F>>,
    pub(crate) public: Vec<F>,
    forgeries: Vec<Forgery<F>>,
}

pub(crate) fn elements<F: PrimeField>(integers: &[i64]) -> Vec<F> {
    let element = |integer: &i64| {
        let magnitude = F::from(integer.unsigned_abs());
        if *integer < 0 { -magnitude } else { magnitude }
    };
    integers.iter().map(element).collect()
}

pub(crate) fn power_of_two<F: PrimeField>(exponent: usize) -> F {
    F::from(2).pow_vartime([exponent as u64])
}

impl Claim {
    /// An attempt with one leaf.
    pub(crate) fn about<F: PrimeField>(self, leaf: &[i64]) -> Attempt<F> {
        self.about_leaves(vec![elements(leaf)])
    }

    pub(crate) fn about_leaves<F>(self, leaves: Vec<Vec<F>>) -> Attempt<F> {
        Attempt {
            claim: self,
            leaves,
            public: Vec::new(),
            forgeries: Vec::new(),
        }
    }
}

impl<F: PrimeField> Attempt<F> {
    pub(crate) fn public(mut self, inputs: &[i64]) -> Self {
        self.public = elements(inputs);
        self
    }

    pub(crate) fn forge(mut self, region: &'static str, rows: &[i64]) -> Self {
        let rows = elements(rows);
        self.forgeries.push(Forgery { region, rows });
        self
    }

    pub(crate) fn openings(&self) -> Vec<Opening<F>> {
        let open = |leaf: &Vec<F>| Opening::with_blind(leaf, F::from(77));
        self.leaves.iter().map(open).collect()
    }

    pub(crate) fn mock_check(&self) -> Result<(), committed::Error> {
        sumcheck::mock_check(self, &[&self.public], &self.openings())
    }
}

impl<F: PrimeField> Circuit<F> for Attempt<F> {
    type Config = Gadgets;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        self.clone()
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> Gadgets {
        Gadgets::configure(meta)
    }

    fn synthesize(&self, gadgets: Gadgets, honest: impl Layouter<F>) -> Result<(), Error> {
        let forgeries = &self.forgeries;
        let layouter = &mut Forger { honest, forgeries };
        let mut entries = Vec::new();
        for leaf in &self.leaves {
            let values: Vec<_> = leaf.iter().copied().map(Value::known).collect();
            entries.extend(gadgets.load(layouter, LABEL, &values)?);
        }
        require(self.claim, gadgets, layouter, &entries)
    }
}

fn require<F: PrimeField>(
    claim: Claim,
    gadgets: Gadgets,
    layouter: &mut impl Layouter<F>,
    entries: &[AssignedCell<F, F>],
) -> Result<(), Error> {
    match claim {
        Claim::Range(bits) => {
            assert_eq!(gadgets.range(layouter, &entries[0], bits)?.bits(), bits);
            Ok(())
        }
        Claim::LessThan(x_bits, y_bits) => {
            let x = gadgets.range(layouter, &entries[0], x_bits)?;
            let y = gadgets.range(layouter, &entries[1], y_bits)?;
            gadgets.less_than(layouter, &x, &y)
        }
        Claim::AtMost(x_bits, y_bits) => {
            let x = gadgets.range(layouter, &entries[0], x_bits)?;
            let y = gadgets.range(layouter, &entries[1], y_bits)?;
            gadgets.at_most(layouter, &x, &y)
        }
        Claim::EqualsPublic(row) => gadgets.equals_public(layouter, &entries[0], row),
        Claim::Public(row) => {
            let input = gadgets.public(layouter, row)?;
            gadgets.equals_public(layouter, &input, 0)
        }
        Claim::Constant(value) => {
            let constant = gadgets.constant(layouter, value)?;
            assert_eq!(constant.bits() as u32, u128::BITS - value.leading_zeros());
            gadgets.equals_public(layouter, constant.cell(), 0)
        }
        Claim::OneOfTheRest => gadgets.one_of(layouter, &entries[0], &entries[1..]),
        Claim::OneOfMixed => {
            let set = [
                gadgets.constant(layouter, 3)?.cell().clone(),
                gadgets.public(layouter, 0)?,
                entries[1].clone(),
            ];
            gadgets.one_of(layouter, &entries[0], &set)
        }
        Claim::Sum { bits, sum_bits } => {
            let terms = entries
                .iter()
                .map(|entry| gadgets.range(layouter, entry, bits));
            let terms: Vec<Bounded<F>> = terms.collect::<Result<_, _>>()?;
            let total = gadgets.sum(layouter, &terms)?;
            assert_eq!(total.bits(), sum_bits);
            gadgets.equals_public(layouter, total.cell(), 0)
        }
        Claim::EveryGadget => {
            let x = gadgets.range(layouter, &entries[0], 7)?;
            let y = gadgets.range(layouter, &entries[1], 7)?;
            gadgets.less_than(layouter, &x, &y)?;
            let total = gadgets.sum(layouter, &[x, y])?;
            let limit = gadgets.public(layouter, 0)?;
            let limit = gadgets.range(layouter, &limit, 8)?;
            gadgets.at_most(layouter, &total, &limit)?;
            let set = [
                gadgets.constant(layouter, 44)?.cell().clone(),
                gadgets.constant(layouter, 49)?.cell().clone(),
            ];
            gadgets.one_of(layouter, &entries[2], &set)?;
            gadgets.equals_public(layouter, &entries[3], 1)
        }
    }
}

/// [`Claim::EveryGadget`] on two leaves, with inputs that make it true of `[100, 127, 49, 9]`.
pub(crate) fn every_gadget<F: PrimeField>(entries: [i64; 4]) -> Attempt<F> {
    let leaves = entries.chunks(2).map(elements).collect();
    Claim::EveryGadget.about_leaves(leaves).public(&[227, 9])
}
