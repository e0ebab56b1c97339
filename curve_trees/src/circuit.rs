//! The circuit for one level: a child of the committed parent, blinded, is the public point.
//!
//! It works on x-coordinates alone, in three advice columns.
//!
//! ```text
//! chain       S₃(x_j, t_j, x_(j+1)) = 0 for j < 254, with t_j = x(2^j·H);  x_254 is public
//! selection   c_0 = x_0;  (c_(i+1) − c_i)·(c_i − v_i) = 0 for i < arity;  c_arity = 0
//! ```
//!
//! `S₃(a, t, z) = (a − t)²z² − 2((a + t)·a·t + 10)·z + (a·t)² − 20(a + t)` is the summation
//! polynomial of `y² = x³ + 5`. If `a = x(P)` and `t = x(T)`, its roots in z are `x(P ± T)`; if `a`
//! is no point's x, it has none. So the chain adds `Σ ±2^j·H` to a point whose x is `x_0`, and
//! `x_0` is not 0, the empty slot. The carry `c` can leave `x_0` only on a row where `v_i = x_0`,
//! and it must leave it to reach 0.

use std::marker::PhantomData;

use ff::{Field, PrimeField};
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::committed::CommittedColumn;
use halo2_proofs::plonk::{
    self, Advice, Circuit, Column, ConstraintSystem, Expression, Fixed, Selector,
};
use halo2_proofs::poly::Rotation;

use crate::Curve;
use crate::curve::{BLIND_BITS, Bases, NODE_LABEL, x};

/// A level whose parent is on `C`, and whose child is on the other curve.
#[derive(Clone)]
pub(crate) struct Level<C: Curve> {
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

impl<C: Curve> Level<C> {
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
        arity.max(BLIND_BITS) + 1
    }

    /// The least k whose usable rows hold the circuit.
    pub(crate) fn k(arity: usize) -> u32 {
        let mut meta = ConstraintSystem::default();
        Self::configure(&mut meta);
        let rows = Self::rows(arity) + meta.blinding_factors() + 1;
        rows.next_power_of_two().ilog2()
    }

    /// The instance column for a blinded child with this slot.
    pub(crate) fn instance(slot: C::Scalar) -> Vec<C::Scalar> {
        let mut column = vec![C::Scalar::ZERO; BLIND_BITS];
        column.push(slot);
        column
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
        for j in 0..=BLIND_BITS {
            region.assign_advice(|| "chain", config.chain, j, || cells.map(|c| c.chain[j]))?;
        }

        config.first_row.enable(region, 0)?;
        (0..self.arity).try_for_each(|i| config.carry_step.enable(region, i))?;
        config.carry_end.enable(region, self.arity)?;
        for (j, &doubling) in Bases::<C::Other>::get().doublings.iter().enumerate() {
            config.chain_step.enable(region, j)?;
            region.assign_fixed(
                || "x(2^j·H)",
                config.doublings,
                j,
                || Value::known(x(doubling)),
            )?;
        }
        config.chain_end.enable(region, BLIND_BITS)
    }
}

impl<C: Curve> Circuit<C::Scalar> for Level<C> {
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
        let (here, next) = (Rotation::cur(), Rotation::next());

        meta.create_gate("the chain adds or subtracts 2^j·H", |cells| {
            let [a, z] = [here, next].map(|row| cells.query_advice(config.chain, row));
            let t = cells.query_fixed(config.doublings);
            [cells.query_selector(config.chain_step) * summation_polynomial(a, t, z)]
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

/// `S₃(a, t, z)`.
fn summation_polynomial<F: PrimeField>(
    a: Expression<F>,
    t: Expression<F>,
    z: Expression<F>,
) -> Expression<F> {
    let (sum, difference, product) = (a.clone() + t.clone(), a.clone() - t.clone(), a * t);
    let linear = (sum.clone() * product.clone() + Expression::Constant(F::from(10))) * F::from(2);
    (difference.square() * z.clone() - linear) * z + product.square() - sum * F::from(20)
}

#[cfg(test)]
mod tests;
