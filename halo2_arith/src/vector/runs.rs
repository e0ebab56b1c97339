//! A sum-check's round on several *runs* at once, one in each lane. A run is a polynomial's first values.
//!
//! Only a run's own values and the final sums are converted, and all that lies between stays in words. So
//! this pays in any field, and not only in Pasta's.

use ff::PrimeField;
use prime_lanes::program::on_lanes;
use prime_lanes::stored::{SCALE_BITS, is_pasta};
use prime_lanes::{AnyField, Backend, MAX_WIDTH, Representation, Words, dispatch};

use super::kernels::runs as kernels;
use crate::per_type;
use crate::program::Bound;

/// One back end's kernels for runs in the field F.
#[derive(Debug)]
pub struct Runs<F> {
    words: OnWords,
    representation: Representation,
    /// `2^256/S`, where an element a is cheapest to get as the words of `a·S`.
    into_batch: F,
    out_of_batch: F,
}

/// Without a type parameter, the kernels are compiled once and here.
#[derive(Debug)]
struct OnWords {
    backend: Backend,
    lanes: AnyField,
    /// `R·2^256/S`.
    into_batch: Words,
    /// `R²/S`.
    into_lanes: Words,
}

/// For each point, `a·2^256` for the value a in each lane.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "the values may be secret")]
pub struct Batch(Vec<Words>);

impl<F: PrimeField> Runs<F> {
    /// The most values that a run may have.
    pub const MAX_LEN: usize = kernels::MAX_KNOWN;

    /// WebAssembly would have to download the kernels. A caller that tests this first links none of them.
    pub const ARE_WANTED: bool = !cfg!(target_arch = "wasm32");

    /// `None` where the field's own operations are at least as fast.
    pub fn best() -> Option<&'static Self> {
        let best = Some(Backend::best()).filter(|&backend| backend != Backend::Plain)?;
        Self::all().find(|runs| runs.words.backend == best)
    }

    fn all() -> impl Iterator<Item = &'static Self> {
        per_type::get_or_init(|| Vec::from_iter(Backend::available().filter_map(Self::new))).iter()
    }

    fn new(backend: Backend) -> Option<Self> {
        let representation = Representation::of::<F>()?;
        let modulus = representation.modulus();
        let lanes = AnyField::new(*modulus, backend)?;
        let (radix_bits, scale_bits) = (lanes.radix_bits(), Representation::scale_bits::<F>());
        let missing_bits = [(SCALE_BITS - scale_bits) as u64];
        Some(Self {
            words: OnWords {
                backend,
                lanes,
                into_batch: modulus.power_of_two(radix_bits + SCALE_BITS - scale_bits),
                into_lanes: modulus.power_of_two(2 * radix_bits - scale_bits),
            },
            representation,
            into_batch: F::from(2).pow_vartime(missing_bits),
            out_of_batch: F::TWO_INV.pow_vartime(missing_bits),
        })
    }

    /// The runs in a full batch.
    pub fn width(&self) -> usize {
        self.words.lanes.width()
    }

    /// With fewer runs, taking them one by one is quicker. Pasta's have vector kernels that way too.
    pub fn fewest(&self) -> usize {
        match is_pasta::<F>() {
            true => self.width() - self.width() / 4,
            false => (self.width() / 3).max(2),
        }
    }

    /// Each run's polynomial at `points` points. `runs` has them one after another, `len` values each.
    pub fn extend(&self, runs: &[F], len: usize, points: usize) -> Batch {
        let width = self.width();
        let mut words = vec![[0; 4]; points * width];
        for (lane, run) in runs.chunks(len).enumerate() {
            let mut last: Option<(F, Words)> = None;
            for (point, value) in run.iter().enumerate() {
                words[point * width + lane] = match last {
                    Some((same, words)) if (*value - same).is_zero_vartime() => words,
                    _ => last.insert((*value, self.representation.words(value))).1,
                };
            }
        }
        // A selector is the same all along most runs.
        let is_constant = words[width..len * width] == words[..(len - 1) * width];
        self.words
            .extend(&mut words, if is_constant { 1 } else { len });
        Batch(words)
    }

    /// Adds the program's value at `points` points to `sum`, times `weight` and each run's own weight.
    pub fn add(
        &self,
        sum: &mut Batch,
        (program, weight): (&Bound<'_, F>, F),
        columns: &[&Batch],
        points: usize,
        run_weights: &[F],
    ) {
        let words = |value: &F| self.representation.words(value);
        let scalars = program
            .scalars
            .iter()
            .map(|&scalar| words(&(scalar * self.into_batch)));
        let columns: Vec<_> = columns.iter().map(|column| (&column.0[..], 0)).collect();
        let mut results = vec![[0; 4]; points * self.width()];
        let scalars = Vec::from_iter(scalars);
        on_lanes::results(
            &self.words.lanes,
            program.code,
            &scalars,
            &columns,
            0,
            &mut results,
        );

        let mut own = [[0; 4]; MAX_WIDTH];
        for (own, weight) in own.iter_mut().zip(run_weights) {
            *own = words(weight);
        }
        sum.0.resize(results.len(), [0; 4]);
        self.words
            .add_weighted(&mut sum.0, &results, (&own, words(&weight)));
    }

    /// The sum over the lanes, at each point.
    pub fn total(&self, sum: &Batch) -> Vec<F> {
        let modulus = self.representation.modulus();
        let at_point = |lanes: &[Words]| {
            let total = lanes
                .iter()
                .fold([0; 4], |total, &lane| modulus.add(total, lane));
            self.representation.element::<F>(total) * self.out_of_batch
        };
        sum.0.chunks(self.width()).map(at_point).collect()
    }
}

impl OnWords {
    fn extend(&self, values: &mut [Words], known: usize) {
        dispatch!(&self.lanes, f => kernels::extend(f, values, known, self.into_batch));
    }

    fn add_weighted(&self, sum: &mut [Words], addend: &[Words], weights: (&[Words], Words)) {
        dispatch!(&self.lanes, f => kernels::add_weighted(f, sum, addend, weights, self.into_lanes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::evaluate;
    use crate::program::Builder;
    use crate::testing::awkward_scalars;

    /// `Σ_runs weight·own·(a·b − 3·a)`, where b is constant in every run.
    fn check<F: PrimeField>() {
        let mut builder = Builder::default();
        let (a, b, three) = (builder.column(0), builder.column(1), builder.parameter(0));
        let gap = builder.add(b, -three);
        let result = builder.multiply(a, gap);
        let program = builder.finish(result);
        let program = program.bind(&[F::from(3)]);
        let awkward = awkward_scalars::<F>();
        let scalars = |first: usize, len| {
            Vec::from_iter(awkward.iter().copied().cycle().skip(first).take(len))
        };

        for runs in Runs::<F>::all() {
            for (count, len, points) in [
                (1, 2, 2),
                (runs.width(), 17, 81),
                (runs.width().div_ceil(2), 30, 40),
            ] {
                let coefficients: Vec<_> = (0..count).map(|run| scalars(3 * run, len)).collect();
                let value =
                    |run: usize, point: usize| evaluate(&coefficients[run], F::from(point as u64));
                let (constants, own, weight) = (scalars(24, count), scalars(1, count), awkward[31]);
                let given = |of: &dyn Fn(usize, usize) -> F| {
                    let values = (0..count * len).map(|i| of(i / len, i % len));
                    runs.extend(&Vec::from_iter(values), len, points)
                };
                let (a, b) = (given(&value), given(&|run, _| constants[run]));

                let mut sum = Batch::default();
                for _ in 0..2 {
                    runs.add(&mut sum, (&program, weight), &[&a, &b], points, &own);
                }
                let plain = |point| {
                    let term =
                        |run: usize| own[run] * value(run, point) * (constants[run] - F::from(3));
                    (0..count).map(term).sum::<F>() * weight.double()
                };
                assert_eq!(runs.total(&sum), Vec::from_iter((0..points).map(plain)));
            }
        }
    }

    #[test]
    fn every_back_end_matches_plain_arithmetic() {
        check::<pasta_curves::Fp>();
        // Its modulus fills all 256 bits, and its elements go through their bytes.
        check::<k256::Scalar>();
    }
}
