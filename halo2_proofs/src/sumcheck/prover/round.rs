//! One round's polynomial, `p(X) = Σ_later Π τ^t · G(…, X, later)`, as its values at 0, 1, 2, …
//!
//! A *run* is the entries of a table that differ only in the lowest digit. On each run, only the gates
//! whose guards are not all zero are evaluated, each at as many points as its own degree needs. Runs with the
//! same gates, as those of a circuit's copies are, share the lanes of a vector.

use std::collections::BTreeMap;

use ff::PrimeField;
use halo2_arith::parallel;
use halo2_arith::poly::add_scaled;
use halo2_arith::program::{Batch, Bound, Runs, rows_to_run};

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
        let run = |index: usize| {
            let (circuit, number) = (index % circuit_weights.len(), index / circuit_weights.len());
            Run {
                tables,
                circuit,
                start: number * width,
                width,
                weight: circuit_weights[circuit] * run_weights[number],
                is_shared: runs < parallel::threads(),
            }
        };
        let kernels = match Runs::<F>::ARE_WANTED && width <= Runs::<F>::MAX_LEN {
            true => Runs::best().filter(|kernels| runs >= kernels.fewest()),
            false => None,
        };
        let (mut batches, mut alone) = (Vec::new(), Vec::from_iter(0..runs));
        if Runs::<F>::ARE_WANTED
            && let Some(kernels) = kernels
        {
            let gates_of = |number: usize| self.gates_on(&run(number * circuit_weights.len()));
            let gates = parallel::tabulate(run_weights.len(), gates_of);
            (batches, alone) = batched(kernels, alone, |index| {
                &gates[index / circuit_weights.len()]
            });
        }

        let tasks = (batches.len() + alone.len()).min(TASKS_PER_THREAD * parallel::threads());
        let shares = parallel::tabulate(tasks, |task| {
            let mut sums = Sums::new();
            if Runs::<F>::ARE_WANTED
                && let Some(kernels) = kernels
            {
                let own = batches.iter().skip(task).step_by(tasks);
                sums = self.sum_batches(
                    kernels,
                    own.map(|batch| batch.iter().map(|&i| run(i)).collect()),
                );
            }
            for &index in alone.iter().skip(tasks - 1 - task).step_by(tasks) {
                self.add_run(&run(index), &mut sums);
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

    /// The positions of the gates that are not off all along this run. Guards are the same in every circuit.
    fn gates_on(&self, run: &Run<'_, F>) -> Vec<usize> {
        let is_on =
            |&index: &usize| (self.gates[index].gate.guard).is_none_or(|guard| !run.is_zero(guard));
        (0..self.gates.len()).filter(is_on).collect()
    }

    /// The gates that are on, and for each query the highest degree of those that read it, or 0.
    fn work_of(&self, run: &Run<'_, F>) -> (Vec<&Weighted<'a, F>>, Vec<usize>) {
        let gates: Vec<_> = self
            .gates_on(run)
            .into_iter()
            .map(|i| &self.gates[i])
            .collect();
        let mut degrees = vec![0; self.queries];
        for Weighted { gate, .. } in &gates {
            for &query in &gate.queries {
                degrees[query] = degrees[query].max(gate.degree);
            }
        }
        (gates, degrees)
    }

    /// What [`add_run`](Self::add_run) would give, for batches of runs that have the same gates.
    fn sum_batches<'b>(
        &self,
        kernels: &Runs<F>,
        batches: impl Iterator<Item = Vec<Run<'b, F>>>,
    ) -> Sums<F> {
        let mut sums = BTreeMap::<usize, Batch>::new();
        for runs in batches {
            let (width, (gates, degrees)) = (runs[0].width, self.work_of(&runs[0]));
            let extend = |(query, degree): (usize, usize)| {
                if degree == 0 {
                    return Batch::default();
                }
                let (mut values, mut one) = (Vec::with_capacity(runs.len() * width), Vec::new());
                for run in &runs {
                    (run.tables.get(run.circuit, query)).read(run.start, width, &mut one);
                    values.append(&mut one);
                }
                kernels.extend(&values, width, points(degree, width))
            };
            let values: Vec<_> = degrees.into_iter().enumerate().map(extend).collect();
            let weights: Vec<_> = runs.iter().map(|run| run.weight).collect();
            for Weighted {
                gate,
                program,
                weight,
            } in gates
            {
                let columns: Vec<_> = gate.queries.iter().map(|&query| &values[query]).collect();
                let (sum, len) = (
                    sums.entry(gate.degree).or_default(),
                    points(gate.degree, width),
                );
                kernels.add(sum, (program, *weight), &columns, len, &weights);
            }
        }
        sums.iter()
            .map(|(&degree, sum)| (degree, kernels.total(sum)))
            .collect()
    }

    fn add_run(&self, run: &Run<'_, F>, sums: &mut Sums<F>) {
        let (gates, degrees) = self.work_of(run);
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
                run.weight * weighted.weight,
                &results,
            );
        }
    }
}

/// Cuts runs with the same gates into batches, and gives the others back.
fn batched<'a, F: PrimeField>(
    kernels: &Runs<F>,
    mut runs: Vec<usize>,
    gates: impl Fn(usize) -> &'a Vec<usize>,
) -> (Vec<Vec<usize>>, Vec<usize>) {
    runs.sort_by_key(|&run| gates(run));
    let alike = runs.chunk_by(|&a, &b| gates(a) == gates(b));
    let chunks = alike.flat_map(|alike| alike.chunks(kernels.width()).map(<[usize]>::to_vec));
    let (batches, rest): (Vec<_>, Vec<_>) =
        chunks.partition(|chunk| chunk.len() >= kernels.fewest());
    (batches, rest.concat())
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
    /// `Π τ^t` over its later digits.
    weight: F,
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
