//! Variables and their linear combinations.

use std::iter::Sum;
use std::ops::{Add, Mul};

use binary_fields::{BinaryField, Kernels};

/// An entry of the assignment. Each kind counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    /// The constant 1.
    One,
    /// A value that the verifier is told.
    Public(usize),
    /// A part of the witness.
    Private(usize),
}

/// A sum of variables times constants. Build one with `+` and `*`, or collect it from pairs.
/// Subtraction is addition, because the characteristic is two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinearCombination<F>(Vec<(Variable, F)>);

impl<F: BinaryField> LinearCombination<F> {
    /// A constant, which may be zero.
    pub fn constant(value: F) -> Self {
        [(Variable::One, value)].into_iter().collect()
    }

    /// The variables in order, each once, with coefficients that are not zero.
    pub fn terms(&self) -> &[(Variable, F)] {
        &self.0
    }
}

impl<F: BinaryField> FromIterator<(Variable, F)> for LinearCombination<F> {
    fn from_iter<I: IntoIterator<Item = (Variable, F)>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += later.1;
            }
            same
        });
        terms.retain(|term| term.1 != F::ZERO);
        Self(terms)
    }
}

impl<F: BinaryField> From<Variable> for LinearCombination<F> {
    fn from(variable: Variable) -> Self {
        Self(vec![(variable, F::ONE)])
    }
}

impl<F: BinaryField> From<&Self> for LinearCombination<F> {
    fn from(combination: &Self) -> Self {
        combination.clone()
    }
}

impl<F: BinaryField, Term: Into<Self>> Add<Term> for LinearCombination<F> {
    type Output = Self;

    fn add(self, term: Term) -> Self {
        [self, term.into()].into_iter().sum()
    }
}

impl<F: BinaryField, Term: Into<Self>> Sum<Term> for LinearCombination<F> {
    fn sum<I: Iterator<Item = Term>>(terms: I) -> Self {
        terms.flat_map(|term| term.into().0).collect()
    }
}

impl<F: BinaryField> Mul<F> for LinearCombination<F> {
    type Output = Self;

    fn mul(self, factor: F) -> Self {
        let (variables, mut coefficients): (Vec<_>, Vec<_>) = self.0.into_iter().unzip();
        Kernels::best().scale(&mut coefficients, factor);
        variables.into_iter().zip(coefficients).collect()
    }
}

impl<F: BinaryField> Mul<F> for Variable {
    type Output = LinearCombination<F>;

    fn mul(self, factor: F) -> LinearCombination<F> {
        [(self, factor)].into_iter().collect()
    }
}
