//! Lays a circuit out in `2^k` rows, with its selectors sharing columns where the degree allows.
//!
//! The grouping of selectors is part of the key's digest, so it must be upstream's: greedy, in order
//! of creation, after the selectors that cannot share.

use ff::PrimeField;

use super::Circuit;
use crate::error::Error;
use crate::frontend::expression::{Expr, Leaf, Node};
use crate::frontend::synthesis::{Grid, Layout, Recording};
use crate::frontend::system::System;

pub(crate) fn lay_out<F: PrimeField, C: Circuit<F>>(
    k: u32,
    circuit: &C,
) -> Result<Layout<F>, Error> {
    let rows = 1 << k;
    let (system, config) = System::configure::<C>()?;
    system.check_fits(k)?;
    let grid = Grid::new(&system, k, rows - system.reserved_rows());
    let recording = Recording::new(system, grid, rows, circuit, config)?;
    let degrees = selector_degrees(recording.system())?;
    let groups = group(&degrees, recording.selectors(), recording.system().degree());
    Ok(recording.into_layout(&groups))
}

impl<F: PrimeField> System<F> {
    /// Whether this agrees with `configured` in all that replacing its selectors leaves alone.
    pub(super) fn could_come_from(&self, configured: &Self) -> bool {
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
}

/// The highest degree of a gate that each simple selector switches, and 0 for the others.
fn selector_degrees<F: PrimeField>(system: &System<F>) -> Result<Vec<usize>, Error> {
    let mut degrees = vec![0; system.selectors];
    for gate in &system.gates {
        if let Some(selector) = simple_selector(gate)? {
            degrees[selector] = degrees[selector].max(gate.degree());
        }
    }
    Ok(degrees)
}

/// A shared selector is only known to be zero or not, so it must be a factor of the whole gate.
/// Upstream's operators see to that, but its `Expression` can also be built by hand.
fn simple_selector<F: PrimeField>(gate: &Expr<F>) -> Result<Option<usize>, Error> {
    let found = gate.fold(|node| match node {
        Node::Leaf(Leaf::Selector { index, simple }) => Ok(simple.then_some(index)),
        Node::Leaf(_) | Node::Sum(Ok(None), Ok(None)) => Ok(None),
        Node::Negated(a) | Node::Scaled(a, _) => a,
        Node::Product(a, Ok(None)) | Node::Product(Ok(None), a) => a,
        Node::Sum(..) | Node::Product(..) => Err(()),
    });
    let cause = "a simple selector is in a sum, or multiplies another";
    found.map_err(|()| Error::UnsupportedSystem(cause.into()))
}

fn group(degrees: &[usize], enabled: &[Vec<bool>], max_degree: usize) -> Vec<Vec<usize>> {
    let (alone, mut waiting): (Vec<_>, Vec<_>) = (0..degrees.len()).partition(|&s| degrees[s] == 0);
    let mut groups: Vec<_> = alone.into_iter().map(|selector| vec![selector]).collect();
    let clash = |a: usize, b: usize| enabled[a].iter().zip(&enabled[b]).any(|(a, b)| a & b);
    while !waiting.is_empty() {
        let mut members = Vec::new();
        let mut degree = 0;
        waiting.retain(|&selector| {
            // Each further member raises every member's degree by one.
            let fits = degree.max(degrees[selector]) + members.len() <= max_degree;
            let joins = members.is_empty() || fits && !members.iter().any(|&m| clash(m, selector));
            if joins {
                members.push(selector);
                degree = degree.max(degrees[selector]);
            }
            !joins
        });
        groups.push(members);
    }
    groups
}
