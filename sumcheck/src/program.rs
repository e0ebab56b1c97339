//! Straight-line code that turns one group of adjacent rows into its share of several sums.
//!
//! A window of rounds is compiled once, knowing nothing of the field. The kernels then run each
//! instruction on many groups at a time, in the field or on machine integers.

mod builder;

pub(crate) use builder::{Builder, Node};

/// `to`, `a` and `b` are registers.
#[derive(Clone, Copy)]
pub(crate) enum Instruction {
    Load {
        to: u32,
        column: u32,
        row: u32,
    },
    Add {
        to: u32,
        a: u32,
        b: u32,
    },
    Sub {
        to: u32,
        a: u32,
        b: u32,
    },
    Mul {
        to: u32,
        a: u32,
        b: u32,
    },
    /// Takes this entry of [`Program::combinations`].
    Combine {
        to: u32,
        combination: u32,
    },
    /// Adds a to a sum, times the group's weight if there are weights.
    Sum {
        slot: u32,
        a: u32,
    },
    /// Adds `a·b` to a sum, unreduced. Only for programs without weights.
    SumProduct {
        slot: u32,
        a: u32,
        b: u32,
    },
}

/// Registers times small numbers, which add up to at most the arithmetic's bound.
#[derive(Default)]
pub(crate) struct Combination {
    pub added: Vec<(u64, u32)>,
    pub subtracted: Vec<(u64, u32)>,
}

impl Combination {
    pub(crate) fn len(&self) -> usize {
        self.added.len() + self.subtracted.len()
    }
}

pub(crate) struct Program {
    /// At most one of them adds to each slot, which the kernels' bounds rely on.
    pub instructions: Vec<Instruction>,
    pub combinations: Vec<Combination>,
    pub registers: usize,
    pub slots: usize,
    /// Rows in a group.
    pub stride: usize,
}

impl Program {
    /// Instructions and the terms of their combinations.
    pub(crate) fn len(&self) -> usize {
        self.instructions.len()
            + self
                .combinations
                .iter()
                .map(Combination::len)
                .sum::<usize>()
    }
}
