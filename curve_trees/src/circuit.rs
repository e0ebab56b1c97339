//! The circuit for one level: a child of the committed parent, blinded, is the public point.
//!
//! It works on x-coordinates alone, in three advice columns.
//!
//! ```text
//! chain       S₃(x_j, t_j, x_(j+1)) = 0 for j < n, with t_j = x(2^j·H);  x_n is public
//! selection   c_0 = x_0;  (c_(i+1) − c_i)·(c_i − v_i) = 0 for i < arity;  c_arity = 0
//! ```
//!
//! n is the number of bits of a blind. The roots of `S₃(x(P), x(T), z)` are `x(P ± T)`, so the chain adds
//! `Σ ±2^j·H` to a point whose x is `x_0`. The verifier sees to it that `x_n` is that of a point in the group.
//! So `x_0` is too, and it is not 0, the empty slot. The carry `c` can leave `x_0` only on a row where
//! `v_i = x_0`, and it must leave it to reach 0.

mod bounded;
mod conditions;
mod step;
mod weighted;

use std::marker::PhantomData;

use ff::Field;
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::committed::CommittedColumn;
use halo2_proofs::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Fixed, Selector};
use halo2_proofs::poly::Rotation;

use crate::curve::{Bases, NODE_LABEL, NodeCurve, TreeCurve, x};
pub(crate) use bounded::Bounded;
pub(crate) use conditions::Conditions;
use step::ChildCurve;
pub(crate) use weighted::{WeightedLevel, known};

/// A level whose parent is on `C`, and whose child has coordinates among its scalars.
#[derive(Clone)]
pub(crate) struct Level<C: NodeCurve> {
    arity: usize,
    pub(crate) cells: Option<Cells<C::Scalar>>,
    curve: PhantomData<C>,
}

/// The advice columns, each from row 0.
#[derive(Clone)]
pub(crate) struct Cells<F> {
    pub(crate) slots: Vec<F>,
    pub(crate) carry: Vec<F>,
    pub(crate) chain: Vec<F>,
}

#[derive(Clone, Copy)]
pub(crate) struct Config {
    pub(crate) slots: CommittedColumn,
    pub(crate) carry: Column<Advice>,
    chain: Column<Advice>,
    doublings: Column<Fixed>,
    first_row: Selector,
    chain_step: Selector,
    chain_end: Selector,
    carry_step: Selector,
    carry_end: Selector,
}

impl<C: NodeCurve> Level<C> {
    /// n.
    const STEPS: usize = C::Partner::BLIND_BITS;

    pub(crate) fn blank(arity: usize) -> Self {
        Self {
            arity,
            cells: None,
            curve: PhantomData,
        }
    }

    /// `slots` has one entry for each of the arity, and `chain` starts at one of them.
    pub(crate) fn new(slots: &[C::Scalar], chain: &[C::Scalar]) -> Self {
        let held = slots.iter().position(|slot| *slot == chain[0]);
        let mut carry = vec![chain[0]; held.map_or(slots.len(), |row| row + 1)];
        carry.resize(slots.len() + 1, C::Scalar::ZERO);
        let (slots, chain) = (slots.to_vec(), chain.to_vec());
        Self {
            arity: slots.len(),
            cells: Some(Cells {
                slots,
                carry,
                chain,
            }),
            curve: PhantomData,
        }
    }

    /// The rows that it assigns.
    pub(crate) fn rows(arity: usize) -> usize {
        arity.max(Self::STEPS) + 1
    }

    /// The least k whose usable rows hold the circuit.
    pub(crate) fn k(arity: usize) -> u32 {
        let mut meta = ConstraintSystem::default();
        Self::configure(&mut meta);
        let rows = Self::rows(arity) + meta.blinding_factors() + 1;
        rows.next_power_of_two().ilog2()
    }

    /// The instance columns for a blinded child with this slot.
    pub(crate) fn instances(slot: C::Scalar, is_leaf: bool) -> Vec<Vec<C::Scalar>> {
        let mut public = vec![C::Scalar::ZERO; Self::STEPS];
        public.push(slot);
        [vec![public], ChildCurve::<C>::instances(is_leaf)].concat()
    }

    pub(crate) fn assign(
        &self,
        config: &Config,
        region: &mut Region<'_, C::Scalar>,
    ) -> Result<(), plonk::Error> {
        let cells = self.cells.as_ref().map_or(Value::unknown(), Value::known);
        let slots: Vec<_> = (0..self.arity).map(|i| cells.map(|c| c.slots[i])).collect();
        config.slots.load(region, 0, NODE_LABEL, &slots)?;
        for i in 0..=self.arity {
            region.assign_advice(|| "carry", config.carry, i, || cells.map(|c| c.carry[i]))?;
        }
        for j in 0..=Self::STEPS {
            region.assign_advice(|| "chain", config.chain, j, || cells.map(|c| c.chain[j]))?;
        }

        config.first_row.enable(region, 0)?;
        (0..self.arity).try_for_each(|i| config.carry_step.enable(region, i))?;
        config.carry_end.enable(region, self.arity)?;
        for (j, &doubling) in Bases::<C::Partner>::get().doublings.iter().enumerate() {
            config.chain_step.enable(region, j)?;
            region.assign_fixed(
                || "x(2^j·H)",
                config.doublings,
                j,
                || Value::known(x(doubling)),
            )?;
        }
        config.chain_end.enable(region, Self::STEPS)
    }
}

impl<C: NodeCurve> Circuit<C::Scalar> for Level<C> {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::blank(self.arity)
    }

    fn configure(meta: &mut ConstraintSystem<C::Scalar>) -> Config {
        let slots = meta.advice_column();
        let config = Config {
            slots: CommittedColumn::configure(meta, slots),
            carry: meta.advice_column(),
            chain: meta.advice_column(),
            doublings: meta.fixed_column(),
            first_row: meta.selector(),
            chain_step: meta.selector(),
            chain_end: meta.selector(),
            carry_step: meta.selector(),
            carry_end: meta.selector(),
        };
        let public = meta.instance_column();
        let child = ChildCurve::<C>::configure(meta);
        let (here, next) = (Rotation::cur(), Rotation::next());

        meta.create_gate("the chain adds or subtracts 2^j·H", |cells| {
            let [x, z] = [here, next].map(|row| cells.query_advice(config.chain, row));
            let t = cells.query_fixed(config.doublings);
            let step = child.summation_polynomial(cells, x, t, z);
            [cells.query_selector(config.chain_step) * step]
        });
        meta.create_gate("the chain ends at the public point", |cells| {
            let gap = cells.query_advice(config.chain, here) - cells.query_instance(public, here);
            [cells.query_selector(config.chain_end) * gap]
        });
        meta.create_gate("the carry starts where the chain does", |cells| {
            let [c, x] =
                [config.carry, config.chain].map(|column| cells.query_advice(column, here));
            [cells.query_selector(config.first_row) * (c - x)]
        });
        meta.create_gate("the carry changes only at an equal slot", |cells| {
            let [c, c_next] = [here, next].map(|row| cells.query_advice(config.carry, row));
            let v = cells.query_advice(slots, here);
            [cells.query_selector(config.carry_step) * (c_next - c.clone()) * (c - v)]
        });
        meta.create_gate("the carry ends at zero", |cells| {
            [cells.query_selector(config.carry_end) * cells.query_advice(config.carry, here)]
        });
        config
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<C::Scalar>,
    ) -> Result<(), plonk::Error> {
        // The only region starts at row 0, where the instance column does.
        layouter.assign_region(|| "level", |mut region| self.assign(&config, &mut region))
    }
}

#[cfg(test)]
mod tests;
