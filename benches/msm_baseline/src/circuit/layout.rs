//! A plan, and the fixed points that go with it on one curve.

use std::sync::Arc;

use curve_trees::Curve;
use halo2_arith::parallel;

use super::plan::{Plan, Role};
use super::table::{Window, bias, table};
use crate::{Error, OFFSET_LABEL, START_LABEL, TIE_LABEL, generator, node_generators};

/// A circuit about points of `C`.
pub struct Layout<C: Curve> {
    pub plan: Arc<Plan>,
    /// `Q`.
    pub start: C,
    /// Those of `H`, `V` and each `u[i]`.
    tables: Vec<Vec<Window<C>>>,
    /// What a sum ends at, less its public point.
    child_shift: C::Curve,
    tie_shift: C::Curve,
    parent_shift: C::Curve,
}

impl<C: Curve> Layout<C> {
    pub fn new(arity: usize, children: usize, lanes: usize) -> Result<Self, Error> {
        let plan = Arc::new(Plan::new(arity, children, lanes)?);
        let node = node_generators::<C>(arity)?;
        let (blinding, tie) = (node.blinding_base(), generator(TIE_LABEL));
        let start: C = generator(START_LABEL);
        let bases = [&[blinding, tie], node.points()].concat();
        let shift = bias(&[blinding]) + start;
        Ok(Self {
            plan,
            start,
            tables: parallel::map(&bases, |&base| table(base)),
            child_shift: shift + generator::<C>(OFFSET_LABEL),
            tie_shift: shift + bias(&[tie]),
            parent_shift: shift + bias(node.points()),
        })
    }

    pub fn table(&self, role: Role) -> &[Window<C>] {
        match role {
            Role::SelectedSlot => &self.tables[1],
            Role::Slot(i) => &self.tables[2 + i],
            _ => &self.tables[0],
        }
    }

    /// The instance column, from each sum's public point.
    pub fn instance(&self, points: &[C]) -> Vec<C::Base> {
        let mut column = Vec::new();
        let blocks = self.plan.blocks.iter();
        for (block, &point) in blocks.filter(|block| block.role.ends_a_sum()).zip(points) {
            let shift = match block.role {
                Role::ChildBlind => self.child_shift,
                Role::SelectedSlot => self.tie_shift,
                _ => self.parent_shift,
            };
            let end = crate::coordinates::<C>((shift + point).into());
            let row = self.plan.public_row(block.closing_row());
            column.resize(column.len().max(row + 2), C::Base::default());
            column[row..][..2].copy_from_slice(&end);
        }
        column
    }
}
