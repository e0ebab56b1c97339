//! The constraints and the lookups, compiled.

use ff::PrimeField;

use crate::frontend::expression::{Expr, Selected};
use crate::frontend::system::Lookup;
use crate::proving::program::Program;
use crate::sumcheck::constraints::{Constraints, compressed};
use crate::sumcheck::guards::{always_holds, guard};

#[derive(Clone)]
pub(in crate::sumcheck) struct Programs<F> {
    pub(super) gates: Vec<Gate<F>>,
    /// Each lookup's f and t.
    pub(super) lookups: Vec<[Program<F>; 2]>,
}

/// Consecutive constraints that one fixed column switches off, or one constraint that none does.
#[derive(Clone)]
pub(super) struct Gate<F> {
    /// Combines them by powers of α that descend to 1.
    pub(super) program: Program<F>,
    /// The positions of the program's queries.
    pub(super) queries: Vec<usize>,
    /// The position of that column's query.
    pub(super) guard: Option<usize>,
    pub(super) degree: usize,
    /// In G, the program has the weight α to this power.
    pub(super) later_constraints: usize,
}

impl<F: PrimeField> Programs<F> {
    pub(in crate::sumcheck) fn new(constraints: &Constraints<F>, lookups: &[Lookup<F>]) -> Self {
        let compile = |expressions: &[Expr<F>]| Program::new(&Selected::group(expressions));
        let guards: Vec<_> = constraints.all.iter().map(guard).collect();
        let mut rest = &constraints.all[..];
        let mut gates = Vec::new();
        for alike in guards.chunk_by(|a, b| a.is_some() && a == b) {
            let own;
            (own, rest) = rest.split_at(alike.len());
            if own.iter().all(always_holds) {
                continue;
            }
            let program = compile(own);
            gates.push(Gate {
                queries: program
                    .queries()
                    .iter()
                    .map(|&query| constraints.position(query))
                    .collect(),
                guard: alike[0].map(|query| constraints.position(query)),
                degree: own.iter().map(Expr::degree).fold(1, usize::max),
                later_constraints: rest.len(),
                program,
            });
        }
        let sides = |lookup| compressed(lookup).map(|side| compile(&[side]));
        Self {
            gates,
            lookups: lookups.iter().map(sides).collect(),
        }
    }
}
