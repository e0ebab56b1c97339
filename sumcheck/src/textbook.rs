//! The linear-time prover as it is usually written (Figure 4), with none of the paper's techniques.
//!
//! eq is one more table, and each product is multiplied out at each point. It shares no arithmetic
//! with the other provers, so it is what their tests compare them with.

use std::sync::Mutex;

use ff::PrimeField;

use crate::parallel::{self, lock};
use crate::prover::Rounds;
use crate::univariate::{self, Interpolator};
use crate::witness::Chunks;
use crate::{Error, Polynomial, Witness, eq};

/// A thread binds a block of this many variables in place.
const BLOCK_BITS: usize = 10;

pub(crate) struct Textbook<'a, F> {
    polynomial: &'a Polynomial<F>,
    /// Each has a part of every column, and then of any eq.
    blocks: Vec<Mutex<Vec<Vec<F>>>>,
    interpolator: Interpolator<F>,
    free: usize,
    round: Vec<F>,
    claim: Option<F>,
}

impl<'a, F: PrimeField> Textbook<'a, F> {
    pub(crate) fn new(
        polynomial: &'a Polynomial<F>,
        mut witness: Witness<'_, F>,
        budget: u64,
    ) -> Result<Self, Error> {
        let (variables, workers) = (polynomial.variables, parallel::threads());
        let bits = BLOCK_BITS.min(variables);
        let rows = (1u64 << variables) + ((2 * workers as u64) << bits);
        let row = (polynomial.columns + 1) * (size_of::<F>() + 1);
        let needed = rows.saturating_mul(row as u64);
        if needed > budget {
            return Err(Error::BudgetTooSmall { needed, budget });
        }
        let chunks = Chunks {
            count: 1 << (variables - bits),
            rows: 1 << bits,
            columns: polynomial.columns,
            workers,
        };
        let blocks = Vec::from_iter((0..chunks.count).map(|_| Mutex::new(Vec::new())));
        let outer = (polynomial.eq.as_ref()).map(|w| (&w[..bits], eq::table(&w[bits..], F::ONE)));
        witness.visit(chunks, &|index, columns| {
            let mut block = lock(&blocks[index as usize]);
            for column in columns {
                block.push((0..chunks.rows).map(|row| column.get(row)).collect());
            }
            if let Some((inner, outer)) = &outer {
                block.push(eq::table(inner, outer[index as usize]));
            }
        })?;
        Ok(Self {
            polynomial,
            blocks,
            interpolator: Interpolator::new(polynomial.degree()),
            free: variables,
            round: Vec::new(),
            claim: None,
        })
    }

    /// The block's share of the round's values at `0, 1, …, degree`.
    fn block_values(&self, block: &[Vec<F>]) -> Vec<F> {
        let polynomial = self.polynomial;
        let signs = polynomial
            .terms
            .iter()
            .map(|term| Sign::of(term.coefficient));
        let signs = Vec::from_iter(signs);
        let mut totals = vec![F::ZERO; polynomial.degree() + 1];
        let [mut values, mut slopes] = [(); 2].map(|()| vec![F::ZERO; block.len()]);
        for pair in 0..block[0].len() / 2 {
            for (point, total) in totals.iter_mut().enumerate() {
                for ((value, slope), column) in values.iter_mut().zip(&mut slopes).zip(block) {
                    match point {
                        0 => *value = column[2 * pair],
                        1 => {
                            (*slope, *value) = (column[2 * pair + 1] - *value, column[2 * pair + 1])
                        }
                        _ => *value += *slope,
                    }
                }
                if point != 1 || self.claim.is_none() {
                    *total += self.summand(&values, &signs);
                }
            }
        }
        totals
    }

    #[inline]
    fn summand(&self, values: &[F], signs: &[Sign]) -> F {
        let mut sum = self.polynomial.constant;
        for (term, sign) in self.polynomial.terms.iter().zip(signs) {
            let rest = term.factors[1..].iter();
            let product = rest.fold(values[term.factors[0]], |product, &k| product * values[k]);
            match sign {
                Sign::Plus => sum += product,
                Sign::Minus => sum -= product,
                Sign::Neither => sum += product * term.coefficient,
            }
        }
        match values.get(self.polynomial.columns) {
            Some(eq) => sum * eq,
            None => sum,
        }
    }

    fn for_each_block(&self, visit: &(dyn Fn(&mut Vec<Vec<F>>) + Sync)) {
        let visit = |index| visit(&mut lock(&self.blocks[index as usize]));
        parallel::for_each(self.blocks.len() as u64, parallel::threads(), &visit);
    }

    /// Joins blocks that are down to one row.
    fn regroup(&mut self) {
        let join = |blocks: &[Mutex<Vec<Vec<F>>>]| {
            let rows = Vec::from_iter(blocks.iter().map(|block| parallel::take(block).concat()));
            let column = |k| rows.iter().map(|row: &Vec<F>| row[k]).collect();
            Mutex::new((0..rows[0].len()).map(column).collect())
        };
        self.blocks = self.blocks.chunks(1 << BLOCK_BITS).map(join).collect();
    }
}

/// Coefficients of ±1 cost no multiplication.
enum Sign {
    Plus,
    Minus,
    Neither,
}

impl Sign {
    fn of<F: PrimeField>(coefficient: F) -> Self {
        match coefficient {
            c if c == F::ONE => Self::Plus,
            c if c == -F::ONE => Self::Minus,
            _ => Self::Neither,
        }
    }
}

impl<F: PrimeField> Rounds<F> for Textbook<'_, F> {
    fn polynomial(&mut self) -> Result<Vec<F>, Error> {
        let totals = Mutex::new(vec![F::ZERO; self.polynomial.degree() + 1]);
        self.for_each_block(&|block| {
            let values = self.block_values(block);
            univariate::add_scaled(&mut lock(&totals), F::ONE, &values);
        });
        self.round = parallel::take(&totals);
        if let Some(claim) = self.claim {
            self.round[1] = claim - self.round[0];
        }
        self.interpolator.finite(0, &mut self.round);
        Ok(self.round.clone())
    }

    fn bind(&mut self, challenge: F) {
        self.claim = Some(univariate::evaluate(&self.round, challenge));
        self.for_each_block(&|block| {
            for column in block {
                let half = column.len() / 2;
                for i in 0..half {
                    column[i] = column[2 * i] + (column[2 * i + 1] - column[2 * i]) * challenge;
                }
                column.truncate(half);
            }
        });
        self.free -= 1;
        if self.blocks.len() as u64 == 1 << self.free {
            self.regroup();
        }
    }

    fn evaluations(&mut self) -> Result<Vec<F>, Error> {
        Ok(parallel::take(&self.blocks[0])[..self.polynomial.columns].concat())
    }
}
