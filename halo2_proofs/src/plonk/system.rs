//! A circuit's constraint system, in a form whose fields we can read.

mod pinned;
mod selectors;

use std::collections::{HashMap, HashSet};

use ff::PrimeField;

use super::expression::{Expr, Leaf, Node, Poly, Query};
use crate::error::Error;

pub(crate) use pinned::Gate;

/// Everything that upstream's `ConstraintSystem` pins into a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct System<F> {
    pub(crate) fixed_columns: usize,
    pub(crate) advice_columns: usize,
    pub(crate) instance_columns: usize,
    pub(crate) selectors: usize,
    pub(crate) gates: Vec<Expr<F>>,
    pub(crate) advice_queries: Vec<Query>,
    pub(crate) instance_queries: Vec<Query>,
    pub(crate) fixed_queries: Vec<Query>,
    /// The columns that copy constraints may touch.
    pub(crate) permutation: Vec<Poly>,
    pub(crate) lookups: Vec<Lookup<F>>,
    /// The fixed columns that the floor planner may put constants in.
    pub(crate) constants: Vec<Poly>,
    pub(crate) minimum_degree: Option<usize>,
}

/// On every usable row, the tuple of inputs is the tuple of tables on some usable row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lookup<F> {
    pub(crate) inputs: Vec<Expr<F>>,
    pub(crate) tables: Vec<Expr<F>>,
}

impl<F: PrimeField> System<F> {
    /// Reads the only view of its fields that upstream gives.
    pub(crate) fn new(meta: &upstream::plonk::ConstraintSystem<F>) -> Result<Self, Error> {
        Self::from_pinned(&format!("{:?}", meta.pinned()))
    }

    /// The highest degree of a constraint, counting those of the permutation and the lookups.
    pub(crate) fn degree(&self) -> usize {
        let highest = |tuple: &[Expr<F>]| tuple.iter().map(Expr::degree).fold(1, usize::max);
        let lookups = self
            .lookups
            .iter()
            .map(|l| 2 + highest(&l.inputs) + highest(&l.tables));
        lookups
            .chain(self.minimum_degree)
            .fold(highest(&self.gates).max(3), usize::max)
    }

    /// The last rows, which a circuit cannot use: a blind for each evaluation that a proof reveals
    /// of a column, a spare one, and the row where running products end.
    pub(crate) fn reserved_rows(&self) -> usize {
        let mut queries = HashMap::new();
        for query in &self.advice_queries {
            *queries.entry(query.poly).or_insert(0) += 1;
        }
        // A running product is opened at three points, and the multi-point opening adds one.
        queries.into_values().fold(3, usize::max) + 3
    }

    pub(crate) fn minimum_rows(&self) -> usize {
        self.reserved_rows() + 2
    }

    pub(crate) fn check_fits(&self, k: u32) -> Result<(), Error> {
        if 1 << k < self.minimum_rows() {
            return Err(upstream::plonk::Error::NotEnoughRowsAvailable { current_k: k }.into());
        }
        let degree = self.degree();
        if degree as u64 - 1 > 1 << (F::S - k).min(31) {
            let cause = format!("degree {degree} is too high for the field at k = {k}");
            return Err(Error::UnsupportedSystem(cause));
        }
        Ok(())
    }

    pub(crate) fn has_selectors(&self) -> bool {
        self.nodes()
            .any(|node| matches!(node, Node::Leaf(Leaf::Selector { .. })))
    }

    /// Whether this agrees with `configured` in all that replacing its selectors leaves alone.
    pub(crate) fn could_come_from(&self, configured: &Self) -> bool {
        let sizes = |s: &Self| {
            [
                s.advice_columns,
                s.instance_columns,
                s.selectors,
                s.gates.len(),
                s.lookups.len(),
                s.degree(),
            ]
        };
        let added = self.fixed_columns.checked_sub(configured.fixed_columns);
        sizes(self) == sizes(configured)
            && added.is_some_and(|added| added <= self.selectors)
            && self.advice_queries == configured.advice_queries
            && self.instance_queries == configured.instance_queries
            && self.fixed_queries.starts_with(&configured.fixed_queries)
            && self.permutation == configured.permutation
            && self.constants == configured.constants
    }

    /// Whether two queries of a column read the same row of n, which no proof can open.
    pub(crate) fn has_colliding_queries(&self, n: usize) -> bool {
        let mut seen = HashSet::new();
        !self
            .queries()
            .all(|query| seen.insert((query.poly, query.offset(n))))
    }

    pub(crate) fn queries(&self) -> impl Iterator<Item = &Query> {
        let lists = [
            &self.advice_queries,
            &self.instance_queries,
            &self.fixed_queries,
        ];
        lists.into_iter().flatten()
    }
}

impl<F> System<F> {
    /// Of every gate and lookup.
    fn nodes(&self) -> impl Iterator<Item = &Node<F>> {
        let lookups = self
            .lookups
            .iter()
            .flat_map(|l| l.inputs.iter().chain(&l.tables));
        self.gates.iter().chain(lookups).flat_map(|expr| &expr.0)
    }
}
