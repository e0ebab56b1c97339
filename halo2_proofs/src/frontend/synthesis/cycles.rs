//! The permutation whose cycles are the sets of cells that must be equal.

use std::collections::HashMap;

/// A position in the permutation's list of columns, and a row.
pub(crate) type Cell = (usize, usize);

/// Only cells that some copy touches take space.
#[derive(Debug, Default)]
pub(super) struct Cycles {
    next: HashMap<Cell, Cell>,
    /// A union-find forest with one tree for each cycle.
    parent: HashMap<Cell, Cell>,
}

impl Cycles {
    /// Swapping two cells' successors splices their cycles together, in the order that upstream's
    /// keys have. Within one cycle the same swap would cut it in two.
    pub(super) fn join(&mut self, left: Cell, right: Cell) {
        let (left_root, right_root) = (self.root(left), self.root(right));
        if left_root == right_root {
            return;
        }
        self.parent.insert(right_root, left_root);
        let [after_left, after_right] = [left, right].map(|c| *self.next.get(&c).unwrap_or(&c));
        self.next.insert(left, after_right);
        self.next.insert(right, after_left);
    }

    /// Every cell that moves, in order, with its successor.
    pub(super) fn into_moves(self) -> Vec<(Cell, Cell)> {
        let mut moves: Vec<_> = self.next.into_iter().collect();
        moves.sort_unstable();
        moves
    }

    fn root(&mut self, mut cell: Cell) -> Cell {
        while let Some(&parent) = self.parent.get(&cell) {
            let grandparent = *self.parent.get(&parent).unwrap_or(&parent);
            self.parent.insert(cell, grandparent);
            cell = grandparent;
        }
        cell
    }
}
