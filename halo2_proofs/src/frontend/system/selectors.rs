//! Turns selectors into fixed columns, one for each group of them.
//!
//! Member j (from 1) of a group of m is on where the column q holds j, and becomes
//! `q·Π_{i ≠ j} (i − q)`. So a selector that is alone in its group becomes a column of zeros and ones.

use ff::PrimeField;

use super::System;
use crate::frontend::expression::{Expr, Leaf, Node, Poly};

impl<F: PrimeField> System<F> {
    /// Takes the rows on which each selector is on, and returns the new columns' values.
    pub(crate) fn replace_selectors(
        &mut self,
        enabled: &[Vec<bool>],
        groups: &[Vec<usize>],
    ) -> Vec<Vec<F>> {
        let mut replacements = vec![Expr::constant(F::ZERO); self.selectors];
        let mut columns = Vec::new();
        for members in groups {
            let q = Poly::Fixed(self.fixed_columns);
            self.fixed_columns += 1;
            self.fixed_queries.push(q.at(0));

            let labels = (1..=members.len() as u64).map(F::from);
            let mut column = vec![F::ZERO; enabled[members[0]].len()];
            for (&selector, label) in members.iter().zip(labels.clone()) {
                let cells = column.iter_mut().zip(&enabled[selector]);
                cells
                    .filter(|(_, on)| **on)
                    .for_each(|(cell, _)| *cell = label);
                let others = labels.clone().filter(|&other| other != label);
                replacements[selector] = others.fold(q.cur(), |product, i| {
                    product * (Expr::constant(i) - q.cur())
                });
            }
            columns.push(column);
        }

        let lookups = self
            .lookups
            .iter_mut()
            .flat_map(|lookup| &mut lookup.inputs);
        for expr in self.gates.iter_mut().chain(lookups) {
            let replaced = expr.0.iter().flat_map(|node| match node {
                Node::Leaf(Leaf::Selector { index, .. }) => &replacements[*index].0,
                other => std::slice::from_ref(other),
            });
            expr.0 = replaced.copied().collect();
        }
        columns
    }
}
