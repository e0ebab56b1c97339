//! The default plan, from each basis.
#![allow(missing_docs)]

use additive_fft::binary_fields::*;
use additive_fft::{Domain, Plan};
use criterion::{Criterion, criterion_group, criterion_main};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

fn field<F: BinaryField>(criterion: &mut Criterion) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut group = criterion.benchmark_group(F::NAME);
    for log_size in [10, 16, 20] {
        let domain = Domain::cantor(log_size).expect("it is small");
        let plan = Plan::new(&domain.with_shift(F::cantor_basis()[31]));
        let mut values: Vec<F> = (0..domain.size()).map(|_| F::random(&mut rng)).collect();
        group.bench_function(format!("monomial/2^{log_size}"), |b| {
            b.iter(|| plan.forward(&mut values));
        });
        group.bench_function(format!("lch/2^{log_size}"), |b| {
            b.iter(|| plan.forward_lch(&mut values));
        });
        group.bench_function(format!("extend 32 times/2^{log_size}"), |b| {
            b.iter(|| plan.extend(&values[..values.len() / 32]));
        });
    }
}

criterion_group!(
    benches,
    field::<Gf64>,
    field::<Gf128>,
    field::<Gf256>,
    field::<Preon256>
);
criterion_main!(benches);
