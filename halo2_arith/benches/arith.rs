//! Times the FFTs and the MSM on Vesta, each at a few lengths.
//!
//! Run it with `cargo bench -p halo2_arith`.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use ff::{Field, PrimeField};
use group::Group;
use halo2_arith::{Domain, msm_vartime, to_affine_vartime};
use pasta_curves::{Eq, EqAffine, Fp};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

fn scalars(len: usize) -> Vec<Fp> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    (0..len).map(|_| Fp::random(&mut rng)).collect()
}

fn points(len: usize) -> Vec<EqAffine> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let points: Vec<_> = (0..len).map(|_| Eq::random(&mut rng)).collect();
    to_affine_vartime(&points)
}

fn field_fft(c: &mut Criterion) {
    let mut group = c.benchmark_group("field");
    for k in [8, 12, 16] {
        let domain = Domain::new(k).unwrap();
        let coefficients = scalars(domain.size());
        group.bench_function(BenchmarkId::new("fft", domain.size()), |b| {
            b.iter(|| domain.evaluate(black_box(&coefficients)))
        });
        group.bench_function(BenchmarkId::new("coset_fft", domain.size()), |b| {
            let shift = Fp::MULTIPLICATIVE_GENERATOR;
            b.iter(|| domain.evaluate_on_coset(black_box(&coefficients), shift))
        });
    }
}

fn msm(c: &mut Criterion) {
    let mut group = c.benchmark_group("curve");
    for len in [1 << 6, 1 << 10, 1 << 14] {
        let terms: Vec<_> = scalars(len).into_iter().zip(points(len)).collect();
        group.bench_function(BenchmarkId::new("msm", len), |b| {
            b.iter(|| msm_vartime(black_box(&terms).iter().copied()))
        });
    }
}

fn point_fft(c: &mut Criterion) {
    let mut group = c.benchmark_group("curve");
    group.sample_size(10);
    for k in [6, 9, 12] {
        let domain = Domain::new(k).unwrap();
        let bases = points(domain.size());
        group.bench_function(BenchmarkId::new("fft", domain.size()), |b| {
            b.iter(|| domain.lagrange_bases(black_box(&bases)))
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    field_fft(&mut criterion);
    msm(&mut criterion);
    point_fft(&mut criterion);
    criterion.final_summary();
}
