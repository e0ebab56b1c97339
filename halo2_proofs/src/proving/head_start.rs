//! Commits to advice cells on idle threads, while the circuit is still assigning others.
//!
//! Synthesis has one thread, and can be a third of a proof. A commitment is linear, so whatever has
//! been summed by the end leaves only the difference to commit to:
//!
//! ```text
//! ⟨column, g⟩ = ⟨summed, g⟩ + ⟨column − summed, g⟩
//! ```
//!
//! That holds for any `summed`, so neither the threads' timing nor a cell that is assigned twice can
//! change a proof.

use std::sync::{Mutex, MutexGuard};

use ff::Field;
use group::Group;
use halo2_arith::{FixedBases, Weierstrass, parallel, with_helpers};
use upstream::plonk::Assigned;

use crate::frontend::synthesis::{Observer, resolve};

/// A shorter sum would spend much of its time on its buckets.
const MIN_CELLS: usize = 256;
/// When synthesis ends, the prover waits for the sums that have begun.
const MAX_CELLS: usize = 768;

/// Beyond this a key keeps no multiples of its points, without which short sums gain too little.
const MAX_ROWS: usize = 1 << 12;

/// The part of one column's commitment that is done.
#[derive(Clone)]
pub(crate) struct HeadStart<C: Weierstrass> {
    /// Rows and values.
    summed: Vec<(usize, C::Scalar)>,
    point: C::Curve,
}

impl<C: Weierstrass> Default for HeadStart<C> {
    fn default() -> Self {
        Self {
            summed: Vec::new(),
            point: C::Curve::identity(),
        }
    }
}

impl<C: Weierstrass> HeadStart<C> {
    /// What `commit` gives for the whole column.
    pub(crate) fn finish(
        &self,
        values: &[C::Scalar],
        commit: impl FnOnce(&[C::Scalar]) -> C::Curve,
    ) -> C::Curve {
        if self.summed.is_empty() {
            return commit(values);
        }
        let mut rest = values.to_vec();
        for (row, value) in &self.summed {
            rest[*row] -= value;
        }
        self.point + commit(&rest)
    }
}

/// How many threads can usefully help with columns of this length.
pub(crate) fn helpers_for(rows: usize) -> usize {
    match (2 * MIN_CELLS..=MAX_ROWS).contains(&rows) {
        true => parallel::threads() - 1,
        false => 0,
    }
}

/// Runs `synthesize`, which reports the cells of these many columns, beside at most `helpers` threads.
/// `bases` has a point for each row.
pub(crate) fn during<C: Weierstrass, T>(
    bases: &[C],
    cache: &FixedBases<C>,
    columns: usize,
    helpers: usize,
    synthesize: impl FnOnce(Observer<'_, C::Scalar>) -> T,
) -> (T, Vec<HeadStart<C>>) {
    let board = Mutex::new(Board {
        waiting: vec![Vec::new(); columns],
        head_starts: vec![HeadStart::default(); columns],
        idle_helpers: helpers,
    });
    let result = match helpers {
        0 => synthesize(&|_, _, _| ()),
        _ => with_helpers(&|| help(bases, cache, &board), |start_helper| {
            let result = synthesize(&|column, row, cell| {
                let needs_helper = lock(&board).post(column, row, cell);
                if needs_helper {
                    start_helper();
                }
            });
            // All the threads together are faster at what is left.
            lock(&board).waiting.clear();
            result
        }),
    };
    (result, std::mem::take(&mut lock(&board).head_starts))
}

/// What the threads share.
struct Board<C: Weierstrass> {
    waiting: Vec<Cells<C::Scalar>>,
    head_starts: Vec<HeadStart<C>>,
    idle_helpers: usize,
}

type Cells<F> = Vec<(usize, Assigned<F>)>;

impl<C: Weierstrass> Board<C> {
    /// Returns whether the caller must start a helper.
    fn post(&mut self, column: usize, row: usize, cell: Assigned<C::Scalar>) -> bool {
        let waiting = &mut self.waiting[column];
        if !cell.numerator().is_zero_vartime() {
            waiting.push((row, cell));
        }
        let needs_helper = waiting.len() >= MIN_CELLS && self.idle_helpers > 0;
        self.idle_helpers -= usize::from(needs_helper);
        needs_helper
    }

    /// Cells of the column that has most waiting. If it has too few, the helper counts as idle.
    fn take(&mut self) -> Option<(usize, Cells<C::Scalar>)> {
        let columns = self.waiting.iter_mut().enumerate();
        match columns.max_by_key(|(_, cells)| cells.len()) {
            Some((column, cells)) if cells.len() >= MIN_CELLS => {
                let kept = cells.len().saturating_sub(MAX_CELLS);
                Some((column, cells.split_off(kept)))
            }
            _ => {
                self.idle_helpers += 1;
                None
            }
        }
    }
}

fn help<C: Weierstrass>(bases: &[C], cache: &FixedBases<C>, board: &Mutex<Board<C>>) {
    let take = || lock(board).take();
    while let Some((column, cells)) = take() {
        let (rows, cells): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        let summed: Vec<_> = rows.into_iter().zip(resolve(&cells)).collect();
        let terms = summed.iter().map(|&(row, value)| (value, bases[row]));
        let point = cache.msm_vartime(terms);

        let head_start = &mut lock(board).head_starts[column];
        head_start.summed.extend(summed);
        head_start.point += point;
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics with the lock")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pasta::{EqAffine, Fp};
    use crate::poly::commitment::Params;

    /// Rows are assigned again and again, with zeros, fractions and divisions by zero among the cells.
    fn assign(columns: &mut [Vec<Fp>; 2], observe: Observer<'_, Fp>) {
        for i in 0..3 * MAX_CELLS {
            let (column, row) = (usize::from(i % 5 == 0), i * 7 % 61);
            let numerator = Fp::from(i as u64 % 100);
            let cell = match i % 3 {
                0 => Assigned::Trivial(numerator),
                _ => Assigned::Rational(numerator, Fp::from(i as u64 % 11)),
            };
            columns[column][row] = cell.evaluate();
            observe(column, row, cell);
        }
    }

    fn check(params: &Params<EqAffine>, columns: &[Vec<Fp>], heads: &[HeadStart<EqAffine>]) {
        assert_eq!(heads.len(), columns.len());
        for (values, head) in columns.iter().zip(heads) {
            let commit = |values: &[Fp]| params.commit_values(values, Fp::from(9));
            assert_eq!(head.finish(values, commit), commit(values));
        }
    }

    #[test]
    fn any_number_of_helpers_gives_the_plain_commitments() {
        let params = Params::new(6);
        for helpers in 0..3 {
            let mut columns = [(); 2].map(|()| vec![Fp::ZERO; 64]);
            let bases = params.generators().lagrange_points();
            let ((), heads) = during(bases, &params.cache, 2, helpers, |observe| {
                assign(&mut columns, observe)
            });
            check(&params, &columns, &heads);
        }
    }

    #[test]
    fn so_does_a_helper_that_has_time_for_every_long_sum() {
        let params = Params::new(6);
        let board = Mutex::new(Board {
            waiting: vec![Vec::new(); 2],
            head_starts: vec![HeadStart::default(); 2],
            idle_helpers: 0,
        });
        let mut columns = [(); 2].map(|()| vec![Fp::ZERO; 64]);
        assign(&mut columns, &|column, row, cell| {
            assert!(!lock(&board).post(column, row, cell));
        });
        help(params.generators().lagrange_points(), &params.cache, &board);
        let board = board.into_inner().unwrap();
        assert!(board.waiting.iter().all(|cells| cells.len() < MIN_CELLS));
        assert_eq!(board.idle_helpers, 1);
        check(&params, &columns, &board.head_starts);
    }
}
