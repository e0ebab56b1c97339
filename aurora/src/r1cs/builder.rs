//! Writing a circuit and its assignment together.

use binary_fields::{BinaryField, Kernels};

use super::{Assignment, LinearCombination, R1cs, Variable};
use crate::Error;

/// Collects variables with their values, and constraints on them.
///
/// The constraints must not depend on the values. A verifier then gets the same system by running
/// the same code on any values, such as zeros.
#[derive(Clone, Debug)]
pub struct Builder<F> {
    assignment: Assignment<F>,
    constraints: Vec<[LinearCombination<F>; 3]>,
}

impl<F: BinaryField> Default for Builder<F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: BinaryField> Builder<F> {
    /// No variables but [`Variable::One`], and no constraints.
    pub fn new() -> Self {
        Self {
            assignment: Assignment {
                public: Vec::new(),
                private: Vec::new(),
            },
            constraints: Vec::new(),
        }
    }

    /// A new variable whose value the verifier is told.
    pub fn public(&mut self, value: F) -> Variable {
        self.assignment.public.push(value);
        Variable::Public(self.assignment.public.len() - 1)
    }

    /// A new variable of the witness.
    pub fn private(&mut self, value: F) -> Variable {
        self.assignment.private.push(value);
        Variable::Private(self.assignment.private.len() - 1)
    }

    /// A new private variable that must be 0 or 1. It costs one constraint.
    pub fn bit(&mut self, value: bool) -> Variable {
        let bit = self.private(F::from_u64(value.into()));
        self.enforce(bit, bit, bit);
        bit
    }

    /// A new private variable that must be a·b. It costs one constraint.
    pub fn product(
        &mut self,
        a: impl Into<LinearCombination<F>>,
        b: impl Into<LinearCombination<F>>,
    ) -> Variable {
        let (a, b) = (a.into(), b.into());
        let product = self.private(self.value(&a) * self.value(&b));
        self.enforce(a, b, product);
        product
    }

    /// Requires that a·b = c, and returns the constraint's number.
    pub fn enforce(
        &mut self,
        a: impl Into<LinearCombination<F>>,
        b: impl Into<LinearCombination<F>>,
        c: impl Into<LinearCombination<F>>,
    ) -> usize {
        self.constraints.push([a.into(), b.into(), c.into()]);
        self.constraints.len() - 1
    }

    /// The value of a combination. A variable that does not exist counts as zero here, and
    /// [`finish`](Self::finish) refuses a constraint that uses one.
    pub fn value(&self, combination: &LinearCombination<F>) -> F {
        let value = |variable| match variable {
            Variable::One => Some(F::ONE),
            Variable::Public(i) => self.assignment.public.get(i).copied(),
            Variable::Private(i) => self.assignment.private.get(i).copied(),
        };
        let terms = combination.terms().iter();
        let (values, coefficients): (Vec<F>, Vec<F>) = terms
            .filter_map(|&(variable, coefficient)| Some((value(variable)?, coefficient)))
            .unzip();
        Kernels::best().dot(&values, &coefficients)
    }

    /// The system and the values. They are not checked against each other.
    pub fn finish(self) -> Result<(R1cs<F>, Assignment<F>), Error> {
        let Self {
            assignment,
            constraints,
        } = self;
        Ok((
            R1cs::new(
                assignment.public.len(),
                assignment.private.len(),
                constraints,
            )?,
            assignment,
        ))
    }
}
