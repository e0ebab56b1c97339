//! Records ring operations, and schedules those that the sums need.

use super::{Combination, Instruction, Program};
use crate::product::recursion::Ring;

#[derive(Clone, Copy)]
pub(crate) struct Node(u32);

enum Operation {
    Load { column: u32, row: u32 },
    Add(Node, Node),
    Sub(Node, Node),
    Mul(Node, Node),
    Combine(Box<[(i64, Node)]>),
    Sum(u32, Node),
    SumProduct(u32, Node, Node),
}

impl Operation {
    fn operands(&self) -> impl Iterator<Item = usize> {
        let (pair, terms) = match *self {
            Self::Load { .. } => ([None, None], &[][..]),
            Self::Combine(ref terms) => ([None, None], &terms[..]),
            Self::Sum(_, a) => ([Some(a), None], &[][..]),
            Self::Add(a, b) | Self::Sub(a, b) | Self::Mul(a, b) | Self::SumProduct(_, a, b) => {
                ([Some(a), Some(b)], &[][..])
            }
        };
        let nodes = pair
            .into_iter()
            .flatten()
            .chain(terms.iter().map(|term| term.1));
        nodes.map(|node| node.0 as usize)
    }

    fn is_sum(&self) -> bool {
        matches!(self, Self::Sum(..) | Self::SumProduct(..))
    }
}

pub(crate) struct Builder {
    operations: Vec<Operation>,
    slots: u32,
    stride: usize,
    is_weighted: bool,
    combination_bound: u64,
}

impl Builder {
    pub(crate) fn new(stride: usize, is_weighted: bool, combination_bound: u64) -> Self {
        Self {
            operations: Vec::new(),
            slots: 0,
            stride,
            is_weighted,
            combination_bound,
        }
    }

    /// A column's values in the group.
    pub(crate) fn load(&mut self, column: usize) -> Vec<Node> {
        let (column, rows) = (column as u32, 0..self.stride as u32);
        rows.map(|row| self.push(Operation::Load { column, row }))
            .collect()
    }

    /// Takes the next slot. With no value, it stays zero.
    pub(crate) fn sum(&mut self, value: Option<Node>) {
        if let Some(value) = value {
            self.push(match self.operations[value.0 as usize] {
                Operation::Mul(a, b) if !self.is_weighted => {
                    Operation::SumProduct(self.slots, a, b)
                }
                _ => Operation::Sum(self.slots, value),
            });
        }
        self.slots += 1;
    }

    pub(crate) fn finish(self) -> Program {
        let order = self.schedule();
        let mut uses = vec![0u32; self.operations.len()];
        for &node in &order {
            self.operations[node].operands().for_each(|a| uses[a] += 1);
        }
        let mut homes = vec![0; self.operations.len()];
        let (mut free, mut registers) = (Vec::new(), 0);
        let mut instructions = Vec::with_capacity(order.len());
        let mut combinations = Vec::new();
        for node in order {
            let operation = &self.operations[node];
            for operand in operation.operands() {
                uses[operand] -= 1;
                if uses[operand] == 0 {
                    free.push(homes[operand]);
                }
            }
            if !operation.is_sum() {
                homes[node] = free.pop().unwrap_or(registers);
                registers = registers.max(homes[node] + 1);
            }
            instructions.push(lower(operation, homes[node], &homes, &mut combinations));
        }
        Program {
            instructions,
            combinations,
            registers: registers as usize,
            slots: self.slots as usize,
            stride: self.stride,
        }
    }

    /// Depth first from each sum, which drops unused values and keeps few alive at once.
    fn schedule(&self) -> Vec<usize> {
        let mut is_done = vec![false; self.operations.len()];
        let is_sum = |&node: &usize| self.operations[node].is_sum();
        let mut stack = Vec::from_iter((0..is_done.len()).rev().filter(is_sum));
        let mut order = Vec::new();
        while let Some(&node) = stack.last() {
            match self.operations[node].operands().find(|&a| !is_done[a]) {
                Some(operand) => stack.push(operand),
                None => {
                    is_done[node] = true;
                    order.extend(stack.pop());
                }
            }
        }
        order
    }

    fn push(&mut self, operation: Operation) -> Node {
        self.operations.push(operation);
        Node(self.operations.len() as u32 - 1)
    }
}

fn lower(
    operation: &Operation,
    to: u32,
    homes: &[u32],
    combinations: &mut Vec<Combination>,
) -> Instruction {
    let mut operands = operation.operands().map(|node| homes[node]);
    let [a, b] = [(); 2].map(|()| operands.next().unwrap_or(0));
    match *operation {
        Operation::Combine(ref terms) => {
            let mut sides = Combination::default();
            for &(coefficient, node) in terms {
                let side = if coefficient < 0 {
                    &mut sides.subtracted
                } else {
                    &mut sides.added
                };
                side.push((coefficient.unsigned_abs(), homes[node.0 as usize]));
            }
            let combination = combinations.len() as u32;
            combinations.push(sides);
            Instruction::Combine { to, combination }
        }
        Operation::Load { column, row } => Instruction::Load { to, column, row },
        Operation::Add(..) => Instruction::Add { to, a, b },
        Operation::Sub(..) => Instruction::Sub { to, a, b },
        Operation::Mul(..) => Instruction::Mul { to, a, b },
        Operation::Sum(slot, _) => Instruction::Sum { slot, a },
        Operation::SumProduct(slot, ..) => Instruction::SumProduct { slot, a, b },
    }
}

impl Ring for Builder {
    type Value = Node;

    fn add(&mut self, a: Node, b: Node) -> Node {
        self.push(Operation::Add(a, b))
    }

    fn sub(&mut self, a: Node, b: Node) -> Node {
        self.push(Operation::Sub(a, b))
    }

    fn mul(&mut self, a: Node, b: Node) -> Node {
        self.push(Operation::Mul(a, b))
    }

    fn combination_bound(&self) -> u64 {
        self.combination_bound
    }

    fn combine(&mut self, terms: &[(i64, Node)]) -> Node {
        let size: u64 = terms.iter().map(|term| term.0.unsigned_abs()).sum();
        assert!(size <= self.combination_bound);
        self.push(Operation::Combine(terms.into()))
    }
}
