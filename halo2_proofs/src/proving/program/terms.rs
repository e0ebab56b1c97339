//! Sums of products, computed with fewer multiplications than they are written with.
//!
//! Two of Poseidon's constraints, under a weight y, are `y·(m·a⁵ + n·b⁵ − c) + (p·a⁵ + q·b⁵ − d)`.
//! That is `(y·m + p)·a⁵ + (y·n + q)·b⁵ − y·c − d`, whose coefficients are the same on every row, and
//! so cost nothing. In general:
//!
//! 1. coefficients are multiplied into sums, and terms with the same factors are merged;
//! 2. a factor that several terms have is taken out of them, the most common first, so that
//!    `a + b·x + c·x²` becomes `a + x·(b + c·x)`, and selectors of one column share their products.
//!
//! Products of sums are never expanded: each such sum is one factor.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use ff::PrimeField;
use halo2_arith::program::{Builder, Value};

/// Longer sums and products are computed in parts, which bounds the time and the stack that
/// compiling takes.
const MAX_TERMS: usize = 128;
const MAX_FACTORS: usize = 32;

/// The number of a value and of its negative, in order of first use.
type Id = usize;
const ONE: Id = 0;

pub(super) struct Term {
    /// The same on every row.
    coefficient: Value,
    /// In order, with repeats.
    factors: Vec<Id>,
}

/// A sum that has not been computed yet.
pub(super) type Terms = Vec<Term>;

/// What can be taken out of a term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Divisor {
    Factor(Id),
    Coefficient(Id),
}

/// Arithmetic on [`Terms`], and the program that computes them.
pub(super) struct Algebra<F> {
    pub(super) builder: Builder<F>,
    zero: Value,
    values: Vec<Value>,
    ids: HashMap<Value, Id>,
    settled: HashSet<Id>,
}

impl<F: PrimeField> Algebra<F> {
    pub(super) fn new() -> Self {
        let mut builder = Builder::default();
        let zero = builder.constant(F::ZERO);
        let one = builder.constant(F::ONE);
        Self {
            builder,
            zero,
            values: vec![one],
            ids: HashMap::from([(one, ONE), (-one, ONE)]),
            settled: HashSet::new(),
        }
    }

    /// A value that is the same on every row.
    pub(super) fn scalar(&self, value: Value) -> Terms {
        vec![Term {
            coefficient: value,
            factors: Vec::new(),
        }]
    }

    /// Any other value.
    pub(super) fn variable(&mut self, value: Value) -> Terms {
        vec![self.term_of(value)]
    }

    /// Computes the sum now, so that it is computed once however often it comes.
    pub(super) fn settle(&mut self, terms: Terms) -> Terms {
        let value = self.compute(terms);
        let id = self.id(value);
        self.settled.insert(id);
        self.variable(value)
    }

    pub(super) fn negate(&mut self, terms: Terms) -> Terms {
        self.scale(terms, -self.values[ONE])
    }

    /// Multiplies by a value that is the same on every row.
    pub(super) fn scale(&mut self, mut terms: Terms, scalar: Value) -> Terms {
        for term in &mut terms {
            term.coefficient = self.builder.multiply(term.coefficient, scalar);
        }
        terms
    }

    pub(super) fn add(&mut self, mut a: Terms, b: Terms) -> Terms {
        a.extend(b);
        match a.len() > MAX_TERMS {
            true => self.settle(a),
            false => a,
        }
    }

    pub(super) fn multiply(&mut self, a: Terms, b: Terms) -> Terms {
        let is_scalar = |terms: &Terms| terms.iter().all(|term| term.factors.is_empty());
        let (a, b) = if is_scalar(&a) { (b, a) } else { (a, b) };
        if is_scalar(&b) {
            let scalar = self.compute(b);
            return self.scale(a, scalar);
        }
        let [a, b] = [a, b].map(|terms| self.one_term(terms));
        let mut factors = [a.factors, b.factors].concat();
        factors.sort_unstable();
        let is_long = factors.len() > MAX_FACTORS;
        let product = vec![Term {
            coefficient: self.builder.multiply(a.coefficient, b.coefficient),
            factors,
        }];
        match is_long {
            true => self.settle(product),
            false => product,
        }
    }

    /// Adds the sum to the program.
    pub(super) fn compute(&mut self, terms: Terms) -> Value {
        let mut terms = self.merge(terms);
        let mut sum = self.zero;
        while let Some(divisor) = self.most_common_divisor(&terms) {
            let mut quotient = Vec::new();
            for term in std::mem::take(&mut terms) {
                match self.divide(term, divisor) {
                    Ok(divided) => quotient.push(divided),
                    Err(whole) => terms.push(whole),
                }
            }
            let quotient = self.compute(quotient);
            let (Divisor::Factor(id) | Divisor::Coefficient(id)) = divisor;
            sum = self.multiply_add(self.values[id], quotient, sum);
        }
        let mut rest = self.zero;
        for term in terms {
            let product = self.product(&term.factors);
            rest = self.multiply_add(term.coefficient, product, rest);
        }
        self.builder.add(sum, rest)
    }

    /// Adds up the coefficients of terms with the same factors.
    fn merge(&mut self, terms: Terms) -> Terms {
        let mut merged = BTreeMap::new();
        for term in terms {
            let sum = merged.entry(term.factors).or_insert(self.zero);
            *sum = self.builder.add(*sum, term.coefficient);
        }
        let term = |(factors, coefficient)| Term {
            coefficient,
            factors,
        };
        merged.into_iter().map(term).collect()
    }

    /// The divisor that saves most multiplications, if any saves one.
    fn most_common_divisor(&mut self, terms: &[Term]) -> Option<Divisor> {
        let mut counts = BTreeMap::new();
        let mut count = |divisor| *counts.entry(divisor).or_insert(0) += 1;
        for term in terms {
            let coefficient = self.id(term.coefficient);
            if coefficient != ONE && !term.factors.is_empty() {
                count(Divisor::Coefficient(coefficient));
            }
            if term.factors.len() > 1 {
                for repeats in term.factors.chunk_by(Id::eq) {
                    count(Divisor::Factor(repeats[0]));
                }
            }
        }
        let shared = counts.into_iter().filter(|&(_, count)| count > 1);
        let best = shared.min_by_key(|&(divisor, count)| (Reverse(count), divisor));
        best.map(|(divisor, _)| divisor)
    }

    /// Gives the term back if it lacks the divisor.
    fn divide(&mut self, mut term: Term, divisor: Divisor) -> Result<Term, Term> {
        match divisor {
            Divisor::Factor(id) => match term.factors.binary_search(&id) {
                Ok(position) => _ = term.factors.remove(position),
                Err(_) => return Err(term),
            },
            Divisor::Coefficient(id) => match self.id(term.coefficient) == id {
                true => term.coefficient = self.sign(term.coefficient),
                false => return Err(term),
            },
        }
        Ok(term)
    }

    /// The order lets products share their beginnings. Divisors are taken from the first factors, so
    /// this starts with the last. A settled sum is in few products, so it waits until the end.
    fn product(&mut self, factors: &[Id]) -> Value {
        let is_settled = |repeats: &&[Id]| self.settled.contains(&repeats[0]);
        let (settled, others): (Vec<_>, Vec<_>) =
            factors.chunk_by(Id::eq).rev().partition(is_settled);
        let mut product = self.values[ONE];
        for repeats in others.into_iter().chain(settled) {
            let power = self.power(self.values[repeats[0]], repeats.len());
            product = self.builder.multiply(product, power);
        }
        product
    }

    pub(super) fn power(&mut self, base: Value, exponent: usize) -> Value {
        if exponent == 0 {
            return self.values[ONE];
        }
        let root = self.power(base, exponent / 2);
        let square = self.builder.multiply(root, root);
        match exponent % 2 {
            0 => square,
            _ => self.builder.multiply(square, base),
        }
    }

    fn multiply_add(&mut self, a: Value, b: Value, addend: Value) -> Value {
        let product = self.builder.multiply(a, b);
        self.builder.add(product, addend)
    }

    fn one_term(&mut self, terms: Terms) -> Term {
        match <[Term; 1]>::try_from(terms) {
            Ok([term]) => term,
            Err(terms) => {
                let value = self.compute(terms);
                self.term_of(value)
            }
        }
    }

    fn term_of(&mut self, value: Value) -> Term {
        Term {
            coefficient: self.sign(value),
            factors: vec![self.id(value)],
        }
    }

    /// The ±1 with `value = ±values[id(value)]`.
    fn sign(&mut self, value: Value) -> Value {
        let id = self.id(value);
        match self.values[id] == value {
            true => self.values[ONE],
            false => -self.values[ONE],
        }
    }

    fn id(&mut self, value: Value) -> Id {
        self.ids.get(&value).copied().unwrap_or_else(|| {
            let id = self.values.len();
            self.values.push(value);
            self.ids.extend([(value, id), (-value, id)]);
            id
        })
    }
}
