//! Collects the terms of a program. A term that comes twice is computed once, and one that reads no column is
//! computed before the rows.

use std::collections::HashMap;
use std::ops::Neg;

use ff::PrimeField;

use super::fusion::fuse;
use super::{Operand, Operation, Program, Scalar, Step};

/// A term, which only the [`Builder`] that returned it understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    operand: Operand,
    /// Negation is free: it is carried along until a sum absorbs it.
    is_negated: bool,
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        self.negated_if(true)
    }
}

impl Value {
    fn negated_if(self, condition: bool) -> Self {
        Self {
            is_negated: self.is_negated != condition,
            ..self
        }
    }
}

/// Builds a [`Program`] from its terms.
#[derive(Debug, Default)]
pub struct Builder<F> {
    scalars: Vec<Scalar<F>>,
    steps: Vec<Step>,
    known: HashMap<Term, Operand>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Term {
    Constant(Vec<u8>),
    Parameter(usize),
    Step(Step),
}

impl<F: PrimeField> Builder<F> {
    /// A value that is known now.
    pub fn constant(&mut self, value: F) -> Value {
        let term = Term::Constant(value.to_repr().as_ref().to_vec());
        self.intern(term, |builder| builder.push_scalar(Scalar::Constant(value)))
    }

    /// One of the parameters that [`Program::evaluate`] is given.
    pub fn parameter(&mut self, index: usize) -> Value {
        let push = |builder: &mut Self| builder.push_scalar(Scalar::Parameter(index));
        self.intern(Term::Parameter(index), push)
    }

    /// One of the columns that [`Program::evaluate`] is given.
    pub fn column(&mut self, index: usize) -> Value {
        self.step(Step::Read(index))
    }

    /// `a + b`.
    pub fn add(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = if a.operand <= b.operand {
            (a, b)
        } else {
            (b, a)
        };
        if self.is(a, F::ZERO) || self.is(b, F::ZERO) {
            return if self.is(a, F::ZERO) { b } else { a };
        }
        let operation = match a.is_negated == b.is_negated {
            true => Operation::Add,
            false => Operation::Subtract,
        };
        let sum = self.step(Step::Compute(operation, [a.operand, b.operand]));
        sum.negated_if(a.is_negated)
    }

    /// `a·b`.
    pub fn multiply(&mut self, a: Value, b: Value) -> Value {
        for (factor, other) in [(a, b), (b, a)] {
            if self.is(factor, F::ZERO) {
                return factor;
            } else if self.is(factor, F::ONE) {
                return other.negated_if(factor.is_negated);
            } else if self.is(factor, F::ONE.double()) {
                return self.add(other, other).negated_if(factor.is_negated);
            }
        }
        let operands = [a.operand.min(b.operand), a.operand.max(b.operand)];
        let product = self.step(Step::Compute(Operation::Multiply, operands));
        product.negated_if(a.is_negated != b.is_negated)
    }

    /// The program that computes `result`, and nothing else.
    pub fn finish(mut self, result: Value) -> Program<F> {
        Program {
            code: fuse(
                &self.steps,
                &mut self.scalars,
                result.operand,
                result.is_negated,
            ),
            scalars: self.scalars,
        }
    }

    /// Whether the value is this constant, up to its sign.
    fn is(&self, value: Value, constant: F) -> bool {
        matches!(value.operand, Operand::Scalar(i)
            if matches!(self.scalars[i], Scalar::Constant(own) if own == constant))
    }

    fn step(&mut self, step: Step) -> Value {
        self.intern(Term::Step(step), |builder| match step {
            Step::Compute(operation, [Operand::Scalar(a), Operand::Scalar(b)]) => {
                builder.push_scalar(Scalar::Compute(operation, [a, b]))
            }
            _ => {
                builder.steps.push(step);
                Operand::Step(builder.steps.len() - 1)
            }
        })
    }

    fn push_scalar(&mut self, scalar: Scalar<F>) -> Operand {
        self.scalars.push(scalar);
        Operand::Scalar(self.scalars.len() - 1)
    }

    fn intern(&mut self, term: Term, push: impl FnOnce(&mut Self) -> Operand) -> Value {
        let operand = self.known.get(&term).copied().unwrap_or_else(|| push(self));
        self.known.insert(term, operand);
        Value {
            operand,
            is_negated: false,
        }
    }
}
