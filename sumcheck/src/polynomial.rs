//! What is summed: `g(x) = eq(w, x) · Σ_t c_t · Π_k p_k(x)`, where the eq factor is optional.

use ff::PrimeField;

use crate::error::{check_length, check_range};
use crate::{Error, Transcript, eq, limits, univariate};

/// A sum of products of multilinear polynomials, perhaps times `eq(w, x)`.
///
/// The multilinear polynomials are called columns, and are named by their positions in the
/// [`Witness`](crate::Witness). Variable i is bit i of a row's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial<F> {
    pub(crate) variables: usize,
    pub(crate) columns: usize,
    /// Those with at least one factor.
    pub(crate) terms: Vec<Term<F>>,
    pub(crate) constant: F,
    pub(crate) eq: Option<Vec<F>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Term<F> {
    pub coefficient: F,
    pub factors: Vec<usize>,
}

/// The statement that a polynomial's values on `{0, 1}^variables` add up to `sum`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim<F> {
    /// What is summed.
    pub polynomial: Polynomial<F>,
    /// What it is said to add up to.
    pub sum: F,
}

impl<F: PrimeField> Polynomial<F> {
    /// Each term is a coefficient and the columns that it multiplies.
    ///
    /// A column may be repeated. A term with no column is a constant, but some term must have one.
    pub fn new(variables: usize, terms: &[(F, &[usize])]) -> Result<Self, Error> {
        check_range(
            "the number of variables",
            variables,
            0,
            limits::MAX_VARIABLES,
        )?;
        check_range("the number of terms", terms.len(), 1, limits::MAX_TERMS)?;
        let lengths = || terms.iter().map(|term| term.1.len());
        let degree = lengths().max().unwrap_or(0);
        check_range(
            "the longest product's length",
            degree,
            1,
            limits::MAX_DEGREE,
        )?;
        check_range(
            "the number of factors",
            lengths().sum(),
            1,
            limits::MAX_FACTORS,
        )?;
        let last_column = terms.iter().flat_map(|term| term.1).max();
        let columns = last_column.map_or(0, |last| last.saturating_add(1));
        check_range("the number of columns", columns, 1, limits::MAX_COLUMNS)?;
        univariate::check_characteristic::<F>(degree + 1)?;

        let constants = terms.iter().filter(|term| term.1.is_empty());
        let products = terms.iter().filter(|term| !term.1.is_empty());
        let products = products.map(|&(coefficient, factors)| Term {
            coefficient,
            factors: factors.into(),
        });
        Ok(Self {
            variables,
            columns,
            terms: products.collect(),
            constant: constants.map(|term| term.0).sum(),
            eq: None,
        })
    }

    /// The product of columns `0..factors`.
    pub fn product(variables: usize, factors: usize) -> Result<Self, Error> {
        check_range(
            "the longest product's length",
            factors,
            1,
            limits::MAX_DEGREE,
        )?;
        Self::new(variables, &[(F::ONE, &Vec::from_iter(0..factors))])
    }

    /// Sets the factor `eq(point, x)`, in place of any earlier one.
    pub fn with_eq(mut self, point: &[F]) -> Result<Self, Error> {
        check_length("coordinates for eq", self.variables, point.len())?;
        self.eq = Some(point.into());
        Ok(self)
    }

    /// The claim that this polynomial adds up to `sum`.
    pub fn sums_to(self, sum: F) -> Claim<F> {
        Claim {
            polynomial: self,
            sum,
        }
    }

    /// The sum has `2^variables` terms.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// One more than the last column that a term names.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The degree in each variable, counting eq.
    pub fn degree(&self) -> usize {
        self.product_degree() + usize::from(self.eq.is_some())
    }

    pub(crate) fn product_degree(&self) -> usize {
        let lengths = self.terms.iter().map(|term| term.factors.len());
        lengths.max().unwrap_or(0)
    }

    /// What the constant adds up to over this many variables. eq's values add up to 1.
    pub(crate) fn constant_sum(&self, variables: usize) -> F {
        match self.eq {
            Some(_) => self.constant,
            None => self.constant * F::from(1 << variables),
        }
    }

    /// Its value at `point`, where the columns have these `evaluations`.
    pub(crate) fn evaluate(&self, point: &[F], evaluations: &[F]) -> F {
        let product = |term: &Term<F>| {
            let factors = term.factors.iter().map(|&column| evaluations[column]);
            term.coefficient * factors.product::<F>()
        };
        let weight = self.eq.as_ref().map_or(F::ONE, |w| eq::evaluate(w, point));
        weight * (self.constant + self.terms.iter().map(product).sum::<F>())
    }
}

impl<F: PrimeField> Claim<F> {
    /// Every list has its length in front, so different claims absorb different sequences.
    pub(crate) fn absorb_into(&self, transcript: &mut dyn Transcript<F>) {
        let number = |number: usize| F::from(number as u64);
        let polynomial = &self.polynomial;
        transcript.absorb(number(polynomial.variables));
        transcript.absorb(number(polynomial.degree()));
        transcript.absorb(self.sum);
        transcript.absorb(polynomial.constant);
        transcript.absorb(number(polynomial.terms.len()));
        for term in &polynomial.terms {
            transcript.absorb(term.coefficient);
            transcript.absorb(number(term.factors.len()));
            for &column in &term.factors {
                transcript.absorb(number(column));
            }
        }
        transcript.absorb(number(polynomial.eq.is_some().into()));
        for &coordinate in polynomial.eq.iter().flatten() {
            transcript.absorb(coordinate);
        }
    }
}
