//! Which scalar has which rows, and the fixed points that go with them.
//!
//! A scalar takes a block of 86 rows: one for each window, and a closing row. The blocks make these
//! sums, each from `Q`:
//!
//! ```text
//! δ·H + child    once or twice
//! t·H + S·V      the tie
//! Σ S_i·u[i] + r·H
//! ```

use std::iter::repeat_n;

use curve_trees::Curve;
use halo2_arith::parallel;

use super::table::{WINDOWS, Window, bias, table};
use crate::{Error, OFFSET_LABEL, START_LABEL, TIE_LABEL, generator, node_generators};

pub const BLOCK: usize = WINDOWS + 1;

/// After the first block, this row holds the children's committed slots. Side by side, they share
/// one link.
pub const TIES_ROW: usize = BLOCK;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    ChildBlind,
    TieBlind,
    SelectedSlot,
    Slot(usize),
    ParentBlind,
}

impl Role {
    pub fn starts_a_sum(self) -> bool {
        matches!(self, Self::ChildBlind | Self::TieBlind | Self::Slot(0))
    }

    pub fn ends_a_sum(self) -> bool {
        !matches!(self, Self::TieBlind | Self::Slot(_))
    }
}

#[derive(Clone, Copy)]
pub struct Block {
    pub role: Role,
    pub first_row: usize,
}

impl Block {
    pub fn closing_row(self) -> usize {
        self.first_row + WINDOWS
    }
}

/// A circuit about points of `C`.
pub struct Layout<C: Curve> {
    /// How many children it blinds: 1 or 2. With none, it only recomputes a parent.
    pub children: usize,
    pub blocks: Vec<Block>,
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
    pub fn new(arity: usize, children: usize) -> Result<Self, Error> {
        let mut roles: Vec<_> = repeat_n(Role::ChildBlind, children).collect();
        if children > 0 {
            roles.extend([Role::TieBlind, Role::SelectedSlot]);
        }
        roles.extend((0..arity).map(Role::Slot).chain([Role::ParentBlind]));
        let blocks = roles.into_iter().enumerate().map(|(i, role)| Block {
            role,
            first_row: i * BLOCK + usize::from(children > 0 && i > 0),
        });

        let node = node_generators::<C>(arity)?;
        let (blinding, tie) = (node.blinding_base(), generator(TIE_LABEL));
        let start: C = generator(START_LABEL);
        let bases = [&[blinding, tie], node.points()].concat();
        let shift = bias(&[blinding]) + start;
        Ok(Self {
            children,
            blocks: blocks.collect(),
            start,
            tables: parallel::map(&bases, |&base| table(base)),
            child_shift: shift + generator::<C>(OFFSET_LABEL),
            tie_shift: shift + bias(&[tie]),
            parent_shift: shift + bias(node.points()),
        })
    }

    pub fn rows(&self) -> usize {
        self.blocks[self.blocks.len() - 1].closing_row() + 1
    }

    pub fn table(&self, role: Role) -> &[Window<C>] {
        match role {
            Role::SelectedSlot => &self.tables[1],
            Role::Slot(i) => &self.tables[2 + i],
            _ => &self.tables[0],
        }
    }

    /// The instance column, from each sum's public point: x on its closing row, and y below.
    pub fn instance(&self, points: &[C]) -> Vec<C::Base> {
        let mut column = vec![C::Base::default(); self.rows() + 1];
        let ends = self.blocks.iter().filter(|block| block.role.ends_a_sum());
        for (block, &point) in ends.zip(points) {
            let shift = match block.role {
                Role::ChildBlind => self.child_shift,
                Role::SelectedSlot => self.tie_shift,
                _ => self.parent_shift,
            };
            let end = crate::coordinates::<C>((shift + point).into());
            column[block.closing_row()..][..2].copy_from_slice(&end);
        }
        column
    }
}
