//! The linear-time prover as it is usually written (Figure 4), with none of the paper's techniques.
//!
//! eq is one more table, and each product is multiplied out at each point. It shares no arithmetic
//! with the other provers, so it is what their tests compare them with.

mod round;

use std::borrow::Cow;
use std::sync::Mutex;

use ff::PrimeField;

use crate::parallel::{self, lock};
use crate::prover::Rounds;
use crate::univariate::{self, Interpolator};
use crate::witness::Chunks;
use crate::{Column, Error, Polynomial, Witness, eq};

/// A thread binds a block of this many variables in place.
const BLOCK_BITS: usize = 10;

/// A part of every column, and then of any eq.
type Block<F> = Vec<Vec<F>>;

pub(crate) struct Textbook<'a, F> {
    polynomial: &'a Polynomial<F>,
    witness: Witness<'a, F>,
    chunks: Chunks,
    /// Until a variable is bound the columns stay in the witness, and these hold only eq.
    blocks: Vec<Mutex<Block<F>>>,
    interpolator: Interpolator<F>,
    challenges: Vec<F>,
    round: Vec<F>,
}

impl<'a, F: PrimeField> Textbook<'a, F> {
    pub(crate) fn new(
        polynomial: &'a Polynomial<F>,
        witness: Witness<'a, F>,
        budget: u64,
    ) -> Result<Self, Error> {
        let (variables, workers) = (polynomial.variables, parallel::threads());
        let bits = BLOCK_BITS.min(variables);
        let rows = (1u64 << variables) + ((4 * workers as u64) << BLOCK_BITS);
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
        if let Some(w) = &polynomial.eq {
            let outer = eq::table(&w[bits..], F::ONE);
            parallel::for_each(chunks.count, workers, &|index| {
                let table = eq::table(&w[..bits], outer[index as usize]);
                lock(&blocks[index as usize]).push(table);
            });
        }
        Ok(Self {
            polynomial,
            witness,
            chunks,
            blocks,
            interpolator: Interpolator::new(polynomial.degree()),
            challenges: Vec::new(),
            round: Vec::new(),
        })
    }

    /// Binds the last challenge, and shows each block's tables to `inspect`.
    fn advance(&mut self, inspect: &(dyn Fn(&[&[F]]) + Sync)) -> Result<(), Error> {
        let blocks = &self.blocks;
        let Some(&challenge) = self.challenges.last() else {
            return self.witness.visit(self.chunks, &|index, columns| {
                let columns = Vec::from_iter(columns.iter().map(elements));
                let eq = lock(&blocks[index as usize]);
                let columns = columns.iter().map(|column| &column[..]);
                inspect(&Vec::from_iter(columns.chain(eq.iter().map(Vec::as_slice))));
            });
        };
        let on_line = |pair: &[F]| pair[0] + (pair[1] - pair[0]) * challenge;
        self.for_each_block(&|block| {
            for table in block {
                let half = table.len() / 2;
                (0..half).for_each(|i| table[i] = on_line(&table[2 * i..]));
                table.truncate(half);
            }
        });
        if self.challenges.len() == 1 {
            self.witness.visit(self.chunks, &|index, columns| {
                let bind = |column| elements(column).chunks(2).map(on_line).collect();
                lock(&blocks[index as usize]).splice(..0, columns.iter().map(bind));
            })?;
        }
        if lock(&blocks[0])[0].len() == 1 {
            self.blocks = blocks.chunks(1 << BLOCK_BITS).map(join_rows).collect();
        }
        self.for_each_block(&|block| inspect(&Vec::from_iter(block.iter().map(Vec::as_slice))));
        Ok(())
    }

    fn for_each_block(&self, visit: &(dyn Fn(&mut Block<F>) + Sync)) {
        let blocks = &self.blocks;
        let visit = |index| visit(&mut lock(&blocks[index as usize]));
        parallel::for_each(blocks.len() as u64, self.chunks.workers, &visit);
    }
}

fn elements<'a, F: PrimeField>(column: &Column<'a, F>) -> Cow<'a, [F]> {
    match *column {
        Column::Field(values) => values.into(),
        _ => (0..column.len()).map(|row| column.get(row)).collect(),
    }
}

/// Makes one block of blocks that are down to one row.
fn join_rows<F: Copy>(blocks: &[Mutex<Block<F>>]) -> Mutex<Block<F>> {
    let rows = Vec::from_iter(blocks.iter().map(|block| parallel::take(block).concat()));
    let column = |k| rows.iter().map(|row: &Vec<F>| row[k]).collect();
    Mutex::new((0..rows[0].len()).map(column).collect())
}

impl<F: PrimeField> Rounds<F> for Textbook<'_, F> {
    fn polynomial(&mut self) -> Result<Vec<F>, Error> {
        let polynomial = self.polynomial;
        let last = self.challenges.last();
        let claim = last.map(|&challenge| univariate::evaluate(&self.round, challenge));
        let totals = Mutex::new(vec![F::ZERO; polynomial.degree() + 1]);
        self.advance(&|tables| {
            let values = round::values(polynomial, tables, claim.is_none());
            univariate::add_scaled(&mut lock(&totals), F::ONE, &values);
        })?;
        self.round = parallel::take(&totals);
        if let Some(claim) = claim {
            self.round[0] = claim - self.round[1];
        }
        self.interpolator.finite(0, &mut self.round);
        Ok(self.round.clone())
    }

    fn bind(&mut self, challenge: F) {
        self.challenges.push(challenge);
    }

    fn evaluations(&mut self) -> Result<Vec<F>, Error> {
        let (row, columns) = (Mutex::default(), self.polynomial.columns);
        self.advance(&|tables| *lock(&row) = tables[..columns].concat())?;
        Ok(parallel::take(&row))
    }
}
