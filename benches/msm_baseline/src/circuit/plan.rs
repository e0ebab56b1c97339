//! Which scalar has which rows, and which gates are on there. None of it depends on the curve.
//!
//! A scalar takes a block of 86 rows: one for each window, and a closing row. The blocks make these
//! sums, each from `Q`:
//!
//! ```text
//! δ·H + child    once or twice
//! t·H + S·V      the tie
//! Σ S_i·u[i] + r·H
//! ```
//!
//! The blocks follow one another in one tall *trace*. The trace is then cut between slots into
//! *lanes*, which stand side by side in columns of their own. A lane's last row hands the sum and the
//! carry to the top of the next lane by a rotation, so more lanes need no permutation argument.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use super::table::WINDOWS;
use crate::Error;

pub const BLOCK: usize = WINDOWS + 1;

/// After the first block, this row holds the children's committed slots. Side by side, they share
/// one link.
pub const TIES_ROW: usize = BLOCK;

/// Covers Halo2's blinding rows, the ties' row, and a public point below a lane's last row.
const SPARE_ROWS: usize = 12;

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

/// Its rows are those of the trace.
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

/// Where the block after this one is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Next {
    Below,
    AtopNextLane,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Window,
    FirstWindow,
    SumStart,
    SumGoesOn(Next),
    SumEnd,
    Child,
    FirstTie,
    SecondTie,
    CarryStart,
    CarryStep(Next),
    CarryEnd,
}

/// The gates that are on in exactly these rows, each with its lane. They share a selector.
pub struct Switch {
    pub rows: Vec<usize>,
    pub gates: Vec<(usize, Gate)>,
}

pub struct Plan {
    /// How many children the circuit blinds: 1 or 2. With none, it only recomputes a parent.
    pub children: usize,
    pub blocks: Vec<Block>,
    /// How many rows of the trace lie between one lane's start and the next one's.
    pub stride: usize,
    pub switches: Vec<Switch>,
}

impl Plan {
    /// The plan has at most `lanes`, since no lane is shorter than the first one must be.
    pub fn new(arity: usize, children: usize, lanes: usize) -> Result<Self, Error> {
        if lanes == 0 {
            return Err("a circuit needs at least one lane".into());
        }
        let roles = roles(arity, children);
        let blocks_in_lane = roles.len().div_ceil(lanes).max(shortest_lane(children));
        let blocks = roles.into_iter().enumerate().map(|(i, role)| Block {
            role,
            first_row: i * BLOCK + usize::from(children > 0 && i > 0),
        });
        let mut plan = Self {
            children,
            blocks: blocks.collect(),
            stride: blocks_in_lane * BLOCK,
            switches: Vec::new(),
        };
        plan.switches = plan.group_gates();
        Ok(plan)
    }

    /// For each k, the fewest lanes that fit in 2^k rows. More would add columns and save no rows.
    pub fn lane_counts(arity: usize, children: usize) -> Vec<usize> {
        let blocks = roles(arity, children).len();
        let tallest = (blocks * BLOCK + SPARE_ROWS).next_power_of_two().ilog2();
        (0..=tallest)
            .rev()
            .map(|k| (1usize << k).saturating_sub(SPARE_ROWS) / BLOCK)
            .take_while(|&blocks_in_lane| blocks_in_lane >= shortest_lane(children))
            .map(|blocks_in_lane| blocks.div_ceil(blocks_in_lane))
            .collect()
    }

    pub fn trace_rows(&self) -> usize {
        self.blocks[self.blocks.len() - 1].closing_row() + 1
    }

    pub fn lanes(&self) -> usize {
        self.place(self.trace_rows() - 1).0 + 1
    }

    /// The lane and the circuit's row for a row of the trace. The ties' row pushes the first lane's
    /// blocks down by one, and the other lanes start one row down to stay level with them.
    pub fn place(&self, row: usize) -> (usize, usize) {
        let lane = row.saturating_sub(usize::from(self.children > 0)) / self.stride;
        (lane, row - lane * self.stride)
    }

    /// Where the instance column holds the x of a sum that ends on this row of the trace. Its y is below.
    pub fn public_row(&self, closing_row: usize) -> usize {
        let (lane, row) = self.place(closing_row);
        row + public_offset(lane)
    }

    fn group_gates(&self) -> Vec<Switch> {
        let mut rows_of = BTreeMap::<_, Vec<_>>::new();
        for (gate, row) in self.enabled_gates() {
            let (lane, row) = self.place(row);
            rows_of.entry((lane, gate)).or_default().push(row);
        }
        let mut gates_in = BTreeMap::<_, Vec<_>>::new();
        for (gate, rows) in rows_of {
            gates_in.entry(rows).or_default().push(gate);
        }
        let switch = |(rows, gates)| Switch { rows, gates };
        gates_in.into_iter().map(switch).collect()
    }

    /// Each with its row of the trace.
    fn enabled_gates(&self) -> Vec<(Gate, usize)> {
        let ties = [(Gate::FirstTie, TIES_ROW - 1), (Gate::SecondTie, TIES_ROW)];
        let mut gates = ties[..self.children].to_vec();
        for block in &self.blocks {
            let (first, closing) = (block.first_row, block.closing_row());
            gates.extend((first..closing).map(|row| (Gate::Window, row)));
            gates.push((Gate::FirstWindow, first));
            if block.role.starts_a_sum() {
                gates.push((Gate::SumStart, first));
            }
            let next = match self.place(closing).0 == self.place(closing + 1).0 {
                true => Next::Below,
                false => Next::AtopNextLane,
            };
            let (sum, carry) = closing_gates(block.role, next);
            gates.push((sum, closing));
            if self.children > 0 {
                gates.extend(carry.map(|gate| (gate, closing)));
            }
        }
        gates
    }
}

/// How far below a sum's end its public point starts. The last lane's keeps clear of the first lane's.
pub fn public_offset(lane: usize) -> usize {
    if lane == 0 { 0 } else { 2 }
}

fn roles(arity: usize, children: usize) -> Vec<Role> {
    let mut roles: Vec<_> = repeat_n(Role::ChildBlind, children).collect();
    if children > 0 {
        roles.extend([Role::TieBlind, Role::SelectedSlot]);
    }
    roles.extend((0..arity).map(Role::Slot).chain([Role::ParentBlind]));
    roles
}

/// In blocks. The first lane reaches the first slot, so every cut follows a slot.
fn shortest_lane(children: usize) -> usize {
    roles(0, children).len()
}

/// The gates of a closing row: the sum's, and the selection's.
fn closing_gates(role: Role, next: Next) -> (Gate, Option<Gate>) {
    match role {
        Role::ChildBlind => (Gate::Child, None),
        Role::TieBlind => (Gate::SumGoesOn(next), None),
        Role::SelectedSlot => (Gate::SumEnd, Some(Gate::CarryStart)),
        Role::Slot(_) => (Gate::SumGoesOn(next), Some(Gate::CarryStep(next))),
        Role::ParentBlind => (Gate::SumEnd, Some(Gate::CarryEnd)),
    }
}
