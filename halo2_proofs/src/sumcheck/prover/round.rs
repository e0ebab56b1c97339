//! One round's polynomial, `p(X) = Σ_later Π τ^t · G(…, X, later)`, as its values at 0, 1, 2, …
//!
//! A *run* is the entries of a table that differ only in the lowest digit. On each run, only the gates
//! whose guards are not all zero are evaluated, each at as many points as its own degree needs.

use std::collections::BTreeMap;

use ff::PrimeField;
use halo2_arith::parallel;
use halo2_arith::poly::add_scaled;
use halo2_arith::program::{Bound, rows_to_run};

use super::programs::Gate;
use super::table::Tables;
use crate::frontend::expression::Challenges;
use crate::sumcheck::nodes::extrapolate;

/// Runs differ in cost, so a thread gets several shares.
const TASKS_PER_THREAD: usize = 8;

/// G, once its challenges are known.
pub(super) struct Combined<'a, F> {
    gates: Vec<Weighted<'a, F>>,
    degree: usize,
    queries: usize,
}

struct Weighted<'a, F> {
    gate: &'a Gate<F>,
    program: Bound<'a, F>,
    weight: F,
}

/// For each degree, the sum of the gates that have it, at as many points as that needs.
type Sums<F> = BTreeMap<usize, Vec<F>>;

impl<'a, F: PrimeField> Combined<'a, F> {
    pub(super) fn new(
        gates: &'a [Gate<F>],
        degree: usize,
        queries: usize,
        alpha: F,
        challenges: &Challenges<F>,
    ) -> Self {
        let weighted = |gate: &'a Gate<F>| Weighted {
            gate,
            program: gate.program.bind(alpha, challenges),
            weight: alpha.pow_vartime([gate.later_constraints as u64]),
        };
        Self {
            gates: gates.iter().map(weighted).collect(),
            degree,
            queries,
        }
    }

    /// The tables have a run for each of `run_weights`, and a circuit for each of `circuit_weights`.
    pub(super) fn polynomial(
        &self,
        tables: &Tables<'_, F>,
        run_weights: &[F],
        circuit_weights: &[F],
    ) -> Vec<F> {
        let width = tables.len / run_weights.len();
        let runs = run_weights.len() * circuit_weights.len();
        let tasks = runs.min(TASKS_PER_THREAD * parallel::threads());
        let shares = parallel::tabulate(tasks, |task| {
            let mut sums = Sums::new();
            for index in task * runs / tasks..(task + 1) * runs / tasks {
                let (circuit, number) = (index / run_weights.len(), index % run_weights.len());
                let run = Run {
                    tables,
                    circuit,
                    start: number * width,
                    width,
                    is_shared: runs < parallel::threads(),
                };
                self.add_run(
                    &run,
                    circuit_weights[circuit] * run_weights[number],
                    &mut sums,
                );
            }
            sums
        });

        let mut sums = Sums::new();
        for (degree, share) in shares.into_iter().flatten() {
            add_scaled(sums.entry(degree).or_default(), F::ONE, &share);
        }
        let mut polynomial = vec![F::ZERO];
        for sum in sums.into_values() {
            extrapolate(&mut polynomial, sum.len());
            add_scaled(&mut polynomial, F::ONE, &sum);
        }
        extrapolate(&mut polynomial, points(self.degree, width));
        polynomial
    }

    fn add_run(&self, run: &Run<'_, F>, weight: F, sums: &mut Sums<F>) {
        let is_on = |weighted: &&Weighted<'_, F>| {
            weighted.gate.guard.is_none_or(|guard| !run.is_zero(guard))
        };
        let gates: Vec<_> = self.gates.iter().filter(is_on).collect();
        let mut degrees = vec![0; self.queries];
        for Weighted { gate, .. } in &gates {
            for &query in &gate.queries {
                degrees[query] = degrees[query].max(gate.degree);
            }
        }
        let values = run.map(&|query| run.values(query, degrees[query]), self.queries);

        let evaluate = |index: usize| {
            let Weighted { gate, program, .. } = gates[index];
            let columns: Vec<_> = gate
                .queries
                .iter()
                .map(|&query| (&values[query][..], 0))
                .collect();
            let len = points(gate.degree, run.width);
            let mut results = vec![F::ZERO; rows_to_run::<F>(len)];
            program.run(&columns, 0, &mut results);
            results.truncate(len);
            results
        };
        for (weighted, results) in gates.iter().zip(run.map(&evaluate, gates.len())) {
            add_scaled(
                sums.entry(weighted.gate.degree).or_default(),
                weight * weighted.weight,
                &results,
            );
        }
    }
}

/// How many values determine a product of `degree` polynomials, each through `width` values.
fn points(degree: usize, width: usize) -> usize {
    degree * (width - 1) + 1
}

struct Run<'a, F: PrimeField> {
    tables: &'a Tables<'a, F>,
    circuit: usize,
    start: usize,
    width: usize,
    /// Whether the threads share this run, since there are too few runs to give each its own.
    is_shared: bool,
}

impl<F: PrimeField> Run<'_, F> {
    fn is_zero(&self, query: usize) -> bool {
        self.tables
            .get(self.circuit, query)
            .is_zero(self.start, self.width)
    }

    /// The query's polynomial at as many points as a gate of this degree needs, and then zeros to fill
    /// the lanes. A degree of 0 means that no gate reads it.
    fn values(&self, query: usize, degree: usize) -> Vec<F> {
        if degree == 0 {
            return Vec::new();
        }
        let len = points(degree, self.width);
        let mut values = Vec::with_capacity(rows_to_run::<F>(len));
        self.tables
            .get(self.circuit, query)
            .read(self.start, self.width, &mut values);
        extrapolate(&mut values, len);
        values.resize(rows_to_run::<F>(len), F::ZERO);
        values
    }

    fn map(&self, job: &(dyn Fn(usize) -> Vec<F> + Sync), count: usize) -> Vec<Vec<F>> {
        match self.is_shared {
            true => parallel::tabulate(count, job),
            false => (0..count).map(job).collect(),
        }
    }
}
