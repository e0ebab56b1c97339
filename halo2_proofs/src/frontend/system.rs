//! A circuit's constraint system, in a form whose fields we can read.

mod pinned;
mod selectors;

use ff::PrimeField;
use upstream::plonk::{Circuit, ConstraintSystem};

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
    pub(crate) fn new(meta: &ConstraintSystem<F>) -> Result<Self, Error> {
        Self::from_pinned(&format!("{:?}", meta.pinned()))
    }

    /// A circuit's system, and the configuration that its `synthesize` takes.
    pub(crate) fn configure<C: Circuit<F>>() -> Result<(Self, C::Config), Error> {
        let mut meta = ConstraintSystem::default();
        let config = C::configure(&mut meta);
        Ok((Self::new(&meta)?, config))
    }

    pub(crate) fn has_selectors(&self) -> bool {
        self.nodes()
            .any(|node| matches!(node, Node::Leaf(Leaf::Selector { .. })))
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
