//! Times one small circuit with and without a committed column. The difference is what the
//! commitment and its link cost.
//!
//! Run it with `cargo bench -p halo2_proofs_vc`.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use ff::Field;
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, CommittedColumn, Generators, Opening};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{
    Advice, Circuit, Column, ConstraintSystem, Error, Instance, Selector, SingleVerifier,
};
use halo2_proofs::poly::{Rotation, commitment::Params};
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

const LABEL: &str = "bench";

/// The squares of the entries add up to the public input.
struct SumOfSquares<const COMMITTED: bool>(Vec<Value<Fp>>);

#[derive(Clone)]
struct Config {
    entries: Column<Advice>,
    committed: Option<CommittedColumn>,
    /// Each row holds the sum of the squares above it.
    sums: Column<Advice>,
    total: Column<Instance>,
    step: Selector,
}

impl<const COMMITTED: bool> Circuit<Fp> for SumOfSquares<COMMITTED> {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(vec![Value::unknown(); self.0.len()])
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let (entries, sums) = (meta.advice_column(), meta.advice_column());
        let (total, constants) = (meta.instance_column(), meta.fixed_column());
        let step = meta.selector();
        meta.enable_equality(sums);
        meta.enable_equality(total);
        meta.enable_constant(constants);
        meta.create_gate("add a square", |cells| {
            let entry = cells.query_advice(entries, Rotation::cur());
            let [sum, next] = [0, 1].map(|row| cells.query_advice(sums, Rotation(row)));
            [cells.query_selector(step) * (sum + entry.square() - next)]
        });
        Config {
            entries,
            committed: COMMITTED.then(|| CommittedColumn::configure(meta, entries)),
            sums,
            total,
            step,
        }
    }

    fn synthesize(&self, config: Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        let total = layouter.assign_region(
            || "squares",
            |mut region| {
                if let Some(column) = &config.committed {
                    column.load(&mut region, 0, LABEL, &self.0)?;
                }
                let mut sum =
                    region.assign_advice_from_constant(|| "", config.sums, 0, Fp::ZERO)?;
                for (row, &entry) in self.0.iter().enumerate() {
                    if !COMMITTED {
                        region.assign_advice(|| "", config.entries, row, || entry)?;
                    }
                    config.step.enable(&mut region, row)?;
                    let next = entry * entry + sum.value();
                    sum = region.assign_advice(|| "", config.sums, row + 1, || next)?;
                }
                Ok(sum)
            },
        )?;
        layouter.constrain_instance(total.cell(), config.total, 0)
    }
}

fn sum_of_squares<const COMMITTED: bool>(c: &mut Criterion, params: &Params<EqAffine>) {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let (k, len) = (params.k(), 1 << (params.k() - 1));
    let entries: Vec<_> = (0..len).map(|_| Fp::random(&mut rng)).collect();
    let total: Fp = entries.iter().map(Fp::square).sum();
    let instances: &[&[&[Fp]]] = &[&[&[total]]];
    let circuits = [SumOfSquares::<COMMITTED>(
        entries.iter().copied().map(Value::known).collect(),
    )];
    let blank = circuits[0].without_witnesses();

    let generators = Generators::new(LABEL, len).unwrap();
    let openings = Vec::from_iter(COMMITTED.then(|| Opening::new(&entries, &mut rng)));
    let commitments = Vec::from_iter(openings.iter().map(|o| generators.commit(o).unwrap()));

    let keygen = || {
        let vk = committed::keygen_vk(params, black_box(&blank)).unwrap();
        committed::keygen_pk(params, vk, &blank).unwrap()
    };
    let pk = keygen();
    let prove = || {
        let (rng, mut writer) = (ChaCha8Rng::seed_from_u64(1), Blake2bWrite::init(Vec::new()));
        committed::create_proof(
            params,
            &pk,
            &circuits,
            instances,
            &[&openings],
            rng,
            &mut writer,
        )
        .unwrap();
        writer.finalize()
    };
    let proof = prove();
    let verify = || {
        let (strategy, mut reader) = (SingleVerifier::new(params), Blake2bRead::init(&proof[..]));
        committed::verify_proof(
            params,
            pk.get_vk(),
            strategy,
            instances,
            &[&commitments],
            &mut reader,
        )
        .unwrap()
    };

    let mut group = c.benchmark_group(if COMMITTED { "committed" } else { "plain" });
    group.sample_size(20);
    group.bench_function(BenchmarkId::new("keygen", k), |b| b.iter(keygen));
    group.bench_function(BenchmarkId::new("prove", k), |b| b.iter(prove));
    group.bench_function(BenchmarkId::new("verify", k), |b| b.iter(verify));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for k in [8, 11] {
        let params = Params::new(k);
        sum_of_squares::<false>(&mut criterion, &params);
        sum_of_squares::<true>(&mut criterion, &params);
    }
    criterion.final_summary();
}
