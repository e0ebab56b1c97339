//! Products, one at a time and in slices.
#![allow(missing_docs)]

use std::hint::black_box;

use binary_fields::*;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

const LENGTH: usize = 512;

fn field<F: BinaryField>(criterion: &mut Criterion) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let factors: Vec<F> = (0..LENGTH).map(|_| F::random(&mut rng)).collect();
    let mut values = factors.clone();
    let mut group = criterion.benchmark_group(F::NAME);
    group.bench_function("invert", |b| b.iter(|| black_box(factors[0]).invert()));
    group.throughput(Throughput::Elements(LENGTH as u64));
    group.bench_function("mul/one at a time", |b| {
        b.iter(|| Kernels::plain().mul(&mut values, &factors));
    });
    for backend in Backend::available() {
        let kernels = F::kernels(backend);
        group.bench_function(format!("mul/{backend:?}"), |b| {
            b.iter(|| kernels.mul(&mut values, &factors));
        });
        group.bench_function(format!("dot/{backend:?}"), |b| {
            b.iter(|| kernels.dot(&values, &factors));
        });
    }
}

criterion_group!(
    benches,
    field::<Gf64>,
    field::<Gf128>,
    field::<Gf192>,
    field::<Gf256>,
    field::<Preon192>,
    field::<Preon256>,
    field::<Preon320>
);
criterion_main!(benches);
