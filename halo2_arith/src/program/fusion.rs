//! Turns a program's steps into sums of products, since a field reduces each such sum only once.
//!
//! A step that only one other uses is absorbed into that one's sum. A scalar factor is pushed into a
//! sum where that adds no product, which turns Horner's rule in a challenge y into `Σ y^i·term_i`.

use ff::Field;
use prime_lanes::program::{self as lanes, Node, Program, Quadratic};

use super::{Operand, Operation, Scalar, Step};

/// `±value`, or `±value·factor`.
#[derive(Clone, Copy)]
struct Term {
    is_negated: bool,
    value: Operand,
    factor: Option<Operand>,
}

/// The program for `±result`. It may need more scalars, which are appended.
pub(super) fn fuse<F: Field>(
    steps: &[Step],
    scalars: &mut Vec<Scalar<F>>,
    result: Operand,
    is_negated: bool,
) -> Program {
    let zero = Operand::Scalar(scalars.len());
    scalars.push(Scalar::Constant(F::ZERO));
    let mut fuser = Fuser {
        steps,
        uses: count_uses(steps, result),
        scalars,
        zero,
    };
    let last = fuser.terms(result, is_negated);

    // From the result back, each step that a term still names becomes a sum of its own.
    let mut is_needed = vec![false; steps.len()];
    mark_operands(&last, &mut is_needed);
    let mut sums = vec![Vec::new(); steps.len()];
    for i in (0..steps.len()).rev() {
        if is_needed[i] && matches!(steps[i], Step::Compute(..)) {
            fuser.uses[i] = 1;
            sums[i] = fuser.terms(Operand::Step(i), false);
            mark_operands(&sums[i], &mut is_needed);
        }
    }

    let mut builder = lanes::Builder::new(1, false, 0);
    let mut nodes = vec![None; steps.len()];
    for i in (0..steps.len()).filter(|&i| is_needed[i]) {
        nodes[i] = Some(match steps[i] {
            Step::Read(column) => builder.load(column)[0],
            Step::Compute(..) => emit(&mut builder, &nodes, &sums[i]),
        });
    }
    let result = emit(&mut builder, &nodes, &last);
    builder.finish(Some(result))
}

/// How often the result, or a step that it needs, names each step.
fn count_uses(steps: &[Step], result: Operand) -> Vec<u32> {
    let mut uses = vec![0; steps.len()];
    let count = |uses: &mut [u32], operand| {
        if let Operand::Step(i) = operand {
            uses[i] += 1;
        }
    };
    count(&mut uses, result);
    for (i, &step) in steps.iter().enumerate().rev() {
        if let (Step::Compute(_, operands), 1..) = (step, uses[i]) {
            operands
                .into_iter()
                .for_each(|operand| count(&mut uses, operand));
        }
    }
    uses
}

fn mark_operands(terms: &[Term], is_needed: &mut [bool]) {
    for operand in terms
        .iter()
        .flat_map(|term| [Some(term.value), term.factor])
    {
        if let Some(Operand::Step(i)) = operand {
            is_needed[i] = true;
        }
    }
}

struct Fuser<'a, F> {
    steps: &'a [Step],
    uses: Vec<u32>,
    scalars: &'a mut Vec<Scalar<F>>,
    zero: Operand,
}

impl<F: Field> Fuser<'_, F> {
    /// Terms that add up to `±value`, the earliest first.
    fn terms(&mut self, value: Operand, is_negated: bool) -> Vec<Term> {
        let mut terms = Vec::new();
        // The factors here are scalars.
        let mut pending = vec![Term {
            is_negated,
            value,
            factor: None,
        }];
        while let Some(term) = pending.pop() {
            match self.absorbed(term.value) {
                // Scalars come first among the operands.
                Some((Operation::Multiply, [scalar @ Operand::Scalar(_), value])) => {
                    let factor = Some(self.scaled(scalar, term.factor));
                    pending.push(Term {
                        value,
                        factor,
                        ..term
                    });
                }
                Some((Operation::Multiply, [a, b])) if term.factor.is_none() => {
                    terms.push(Term {
                        value: a,
                        factor: Some(b),
                        ..term
                    });
                }
                Some((operation @ (Operation::Add | Operation::Subtract), [a, b]))
                    if term.factor.is_none() || self.scales_freely(a) || self.scales_freely(b) =>
                {
                    let is_negated = term.is_negated != (operation == Operation::Subtract);
                    pending.push(Term {
                        is_negated,
                        value: b,
                        ..term
                    });
                    pending.push(Term { value: a, ..term });
                }
                _ => terms.push(term),
            }
        }
        // Each side's products are reduced apart, so those that can change sides join the others.
        let is_fixed = |term: &&Term| matches!(term.factor, Some(Operand::Step(_)));
        let side = terms
            .iter()
            .find(is_fixed)
            .is_some_and(|term| term.is_negated);
        terms
            .into_iter()
            .map(|term| self.simplified(term, side))
            .collect()
    }

    /// How a value is computed, if nothing else uses it.
    fn absorbed(&self, value: Operand) -> Option<(Operation, [Operand; 2])> {
        match value {
            Operand::Step(i) if self.uses[i] == 1 => match self.steps[i] {
                Step::Compute(operation, operands) => Some((operation, operands)),
                Step::Read(_) => None,
            },
            _ => None,
        }
    }

    /// Whether a scalar factor would cost this value no further product on each row.
    fn scales_freely(&self, value: Operand) -> bool {
        matches!(value, Operand::Scalar(_))
            || matches!(
                self.absorbed(value),
                Some((Operation::Multiply, [Operand::Scalar(_), _]))
            )
    }

    /// Multiplies two scalars, or gives a product with one scalar the sign `is_negated`.
    fn simplified(&mut self, term: Term, is_negated: bool) -> Term {
        match (term.value, term.factor) {
            (Operand::Scalar(_), factor) => Term {
                value: self.scaled(term.value, factor),
                factor: None,
                ..term
            },
            (_, Some(factor @ Operand::Scalar(_))) if term.is_negated != is_negated => {
                let factor = Some(self.compute(Operation::Subtract, [self.zero, factor]));
                Term {
                    is_negated,
                    factor,
                    ..term
                }
            }
            _ => term,
        }
    }

    fn scaled(&mut self, scalar: Operand, factor: Option<Operand>) -> Operand {
        factor.map_or(scalar, |factor| {
            self.compute(Operation::Multiply, [scalar, factor])
        })
    }

    fn compute(&mut self, operation: Operation, scalars: [Operand; 2]) -> Operand {
        let [Operand::Scalar(a), Operand::Scalar(b)] = scalars else {
            unreachable!("only scalars are pushed into sums")
        };
        self.scalars.push(Scalar::Compute(operation, [a, b]));
        Operand::Scalar(self.scalars.len() - 1)
    }
}

/// The sum of the terms. If they do not fit one instruction, each adds the one before.
fn emit(builder: &mut lanes::Builder, nodes: &[Option<Node>], terms: &[Term]) -> Node {
    let operand = |operand| match operand {
        Operand::Scalar(i) => lanes::Operand::Scalar(i as u32),
        Operand::Step(i) => lanes::Operand::Register(nodes[i].expect("operands come first")),
    };
    let mut sum = Quadratic::default();
    for term in terms {
        if sum.side(term.is_negated).is_full(term.factor.is_some()) {
            let earlier = builder.quadratic(std::mem::take(&mut sum));
            sum.added.values.push(lanes::Operand::Register(earlier));
        }
        let side = sum.side(term.is_negated);
        match term.factor {
            Some(factor) => side.products.push([operand(term.value), operand(factor)]),
            None => side.values.push(operand(term.value)),
        }
    }
    builder.quadratic(sum)
}
