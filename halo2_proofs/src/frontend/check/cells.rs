//! A circuit's table, in which the rows that a prover would fill at random are marked as such.

use ff::{Field, PrimeField};

use crate::frontend::expression::{Expr, Leaf, Node, Poly, Query};

/// A cell, or what an expression makes of cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content<F> {
    Known(F),
    Random,
}

use Content::{Known, Random};

pub(super) struct Cells<'a, F> {
    pub(super) rows: usize,
    pub(super) usable_rows: usize,
    /// The usable rows only.
    pub(super) advice: &'a [Vec<F>],
    /// With the columns that replace the selectors.
    pub(super) fixed: &'a [Vec<F>],
    /// Without the zeros that pad them.
    pub(super) instances: &'a [&'a [F]],
}

impl<F: PrimeField> Cells<'_, F> {
    /// The row that `query` reads from `row`. Rotations wrap around.
    pub(super) fn row_of(&self, query: Query, row: usize) -> usize {
        (row + query.offset(self.rows)) % self.rows
    }

    pub(super) fn get(&self, query: Query, row: usize) -> Content<F> {
        let row = self.row_of(query, row);
        match query.poly {
            Poly::Advice(i) => self.advice[i].get(row).copied().map_or(Random, Known),
            Poly::Fixed(i) => Known(self.fixed[i][row]),
            Poly::Instance(i) => Known(self.instances[i].get(row).copied().unwrap_or(F::ZERO)),
            other => unreachable!("a circuit cannot query {other}"),
        }
    }

    pub(super) fn evaluate(&self, expression: &Expr<F>, row: usize) -> Content<F> {
        expression.fold(|node: Node<F, Content<F>>| match node {
            Node::Leaf(Leaf::Constant(value)) => Known(value),
            Node::Leaf(Leaf::Query(query)) => self.get(query, row),
            Node::Leaf(_) => unreachable!("a layout has no selectors and no challenges"),
            Node::Sum(Known(a), Known(b)) => Known(a + b),
            Node::Sum(..) => Random,
            Node::Negated(a) => a.times(Known(-F::ONE)),
            Node::Scaled(a, factor) => a.times(Known(factor)),
            Node::Product(a, b) => a.times(b),
        })
    }
}

impl<F: Field> Content<F> {
    pub(super) fn is_zero(self) -> bool {
        matches!(self, Known(value) if value.is_zero_vartime())
    }

    pub(super) fn times(self, other: Self) -> Self {
        match (self, other) {
            (Known(a), Known(b)) => Known(a * b),
            _ if self.is_zero() || other.is_zero() => Known(F::ZERO),
            _ => Random,
        }
    }

    /// As `MockProver` prints a value.
    pub(super) fn describe(self) -> String {
        match self {
            Random => "random".into(),
            Known(value) if value == F::ZERO => "0".into(),
            Known(value) if value == F::ONE => "1".into(),
            Known(value) if value == -F::ONE => "-1".into(),
            Known(value) => {
                let text = format!("{value:?}");
                format!(
                    "0x{}",
                    text.trim_start_matches("0x").trim_start_matches('0')
                )
            }
        }
    }
}
