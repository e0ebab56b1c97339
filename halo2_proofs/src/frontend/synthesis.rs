//! Runs a circuit's `synthesize` and records what it assigns.

mod cycles;
mod extent;
mod layout;
mod outline;
mod placement;
mod witness;

use std::collections::HashMap;

use ff::{Field, PrimeField};
use halo2_arith::poly::invert_all_vartime;
use upstream::circuit::Value;
use upstream::plonk::{
    self, Any, Assigned, Circuit, Column, ConstraintSystem, FloorPlanner, Selector,
};

use super::expression::Poly;
use super::system::System;
use crate::codec::{Hash, hash};
use placement::Placement;

pub(crate) use cycles::Cell;
pub(crate) use extent::rows_used;
pub(crate) use layout::{Fixtures, Layout, Recording};
pub(crate) use outline::{Outline, Place};
pub(crate) use witness::{Observer, advice_columns};

/// The part of the table that a circuit may touch, and the numbers of its handles.
///
/// Upstream keeps a column's index private, but a fresh system hands out equal columns in order.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// A hash of the system as configured.
    pub(crate) configuration: Hash,
    /// Only for upstream's error, which names a k, when a circuit runs out of rows.
    k: u32,
    pub(crate) usable_rows: usize,
    columns: HashMap<Column<Any>, Poly>,
    selectors: HashMap<Selector, usize>,
    constants: Vec<Column<plonk::Fixed>>,
    /// Known once the circuit has been laid out. A key file does not hold it.
    placement: Option<Placement>,
}

impl Grid {
    /// Takes the system as configured, before its selectors become columns.
    pub(crate) fn new<F: PrimeField>(system: &System<F>, k: u32, usable_rows: usize) -> Self {
        let mut fresh = ConstraintSystem::<F>::default();
        let mut complex = ConstraintSystem::<F>::default();
        let mut columns = HashMap::new();
        for i in 0..system.advice_columns {
            columns.insert(fresh.advice_column().into(), Poly::Advice(i));
        }
        for i in 0..system.instance_columns {
            columns.insert(fresh.instance_column().into(), Poly::Instance(i));
        }
        let fixed: Vec<_> = (0..system.fixed_columns)
            .map(|_| fresh.fixed_column())
            .collect();
        columns.extend((0..).zip(&fixed).map(|(i, &c)| (c.into(), Poly::Fixed(i))));
        let handle = |poly: &Poly| fixed.iter().find(|&&c| columns[&c.into()] == *poly);
        let constants = system
            .constants
            .iter()
            .filter_map(handle)
            .copied()
            .collect();

        let both_kinds = |i| [(fresh.selector(), i), (complex.complex_selector(), i)];
        Self {
            configuration: configuration(system),
            k,
            usable_rows,
            selectors: (0..system.selectors).flat_map(both_kinds).collect(),
            columns,
            constants,
            placement: None,
        }
    }

    fn synthesize<F: Field, C: Circuit<F>>(
        &self,
        recorder: &mut impl plonk::Assignment<F>,
        circuit: &C,
        config: C::Config,
    ) -> Result<(), plonk::Error> {
        C::FloorPlanner::synthesize(recorder, circuit, config, self.constants.clone())
    }

    fn row(&self, row: usize) -> Result<usize, plonk::Error> {
        match row < self.usable_rows {
            true => Ok(row),
            false => Err(plonk::Error::NotEnoughRowsAvailable { current_k: self.k }),
        }
    }

    fn column(&self, column: impl Into<Column<Any>>) -> Result<Poly, plonk::Error> {
        let poly = self.columns.get(&column.into());
        poly.copied().ok_or(plonk::Error::BoundsFailure)
    }

    /// The inverse of [`column`](Self::column), for a column that the circuit made.
    pub(crate) fn handle(&self, poly: Poly) -> Column<Any> {
        let found = self.columns.iter().find(|&(_, &own)| own == poly);
        *found
            .expect("the system declares every column that it has")
            .0
    }

    fn instance<F: Field>(
        &self,
        instances: &[&[F]],
        column: Column<plonk::Instance>,
        row: usize,
    ) -> Result<Value<F>, plonk::Error> {
        let row = self.row(row)?;
        let value = instances[self.index(column)?].get(row);
        value
            .map(|&value| Value::known(value))
            .ok_or(plonk::Error::BoundsFailure)
    }

    fn selector(&self, selector: &Selector) -> Result<usize, plonk::Error> {
        let index = self.selectors.get(selector);
        index.copied().ok_or(plonk::Error::BoundsFailure)
    }

    /// The column's number among those of its type.
    fn index(&self, column: impl Into<Column<Any>>) -> Result<usize, plonk::Error> {
        match self.column(column)? {
            Poly::Advice(index) | Poly::Fixed(index) | Poly::Instance(index) => Ok(index),
            _ => Err(plonk::Error::BoundsFailure),
        }
    }
}

fn configuration<F: PrimeField>(system: &System<F>) -> Hash {
    hash("configuration", [format!("{:?}", system.pinned())])
}

fn known<V>(value: Value<V>) -> Result<V, plonk::Error> {
    let mut inner = None;
    value.map(|value| inner = Some(value));
    inner.ok_or(plonk::Error::Synthesis)
}

/// Divides out a column's fractions with one inversion. As upstream has it, `x/0 = 0`.
pub(crate) fn resolve<F: Field>(column: &[Assigned<F>]) -> Vec<F> {
    let mut inverses: Vec<_> = column.iter().filter_map(Assigned::denominator).collect();
    invert_all_vartime(&mut inverses);
    let mut values: Vec<_> = column.iter().map(Assigned::numerator).collect();
    let fractions = values
        .iter_mut()
        .zip(column)
        .filter(|(_, cell)| cell.denominator().is_some());
    for ((value, _), inverse) in fractions.zip(inverses) {
        *value *= inverse;
    }
    values
}
