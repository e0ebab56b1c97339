//! A circuit's table, in which the rows that a prover would fill at random are marked as such.

use ff::PrimeField;

use crate::frontend::expression::{Expr, Leaf, Node, Poly, Query};

/// A cell, or what an expression makes of cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content<F> {
    Known(F),
    Random,
}

use Content::{Known, Random};

/// What a rotation past either end of the table reads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rotations {
    Wrap,
    ReadZero,
}

pub(super) struct Cells<'a, F> {
    pub(super) rows: usize,
    pub(super) rotations: Rotations,
    pub(super) usable_rows: usize,
    /// The usable rows only.
    pub(super) advice: &'a [Vec<F>],
    /// With the columns that replace the selectors.
    pub(super) fixed: &'a [Vec<F>],
    /// Without the zeros that pad them.
    pub(super) instances: &'a [&'a [F]],
}

impl<F: PrimeField> Cells<'_, F> {
    /// The row that `query` reads from `row`, if rotations wrap around.
    pub(super) fn row_of(&self, query: Query, row: usize) -> usize {
        (row + query.offset(self.rows)) % self.rows
    }

    /// Whether `query` reads no cell at all from `row`.
    pub(super) fn is_outside(&self, query: Query, row: usize) -> bool {
        let reached = row.checked_add_signed(query.rotation as isize);
        self.rotations == Rotations::ReadZero && reached.is_none_or(|row| row >= self.rows)
    }

    pub(super) fn get(&self, query: Query, row: usize) -> Content<F> {
        if self.is_outside(query, row) {
            return Known(F::ZERO);
        }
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

impl<F: PrimeField> Content<F> {
    /// Orders Pasta's elements by size, as `MockProver` does. Not every field has an order of its own.
    pub(super) fn sort_key(self) -> Option<Vec<u8>> {
        match self {
            Known(value) => Some(value.to_repr().as_ref().iter().rev().copied().collect()),
            Random => None,
        }
    }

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
                let mut bytes = value.to_repr();
                let is_little_endian = F::ONE.to_repr().as_ref()[0] == 1;
                if is_little_endian {
                    bytes.as_mut().reverse();
                }
                format!("0x{}", hex::encode(bytes).trim_start_matches('0'))
            }
        }
    }
}
