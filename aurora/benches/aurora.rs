//! A chain of 4,000 squarings, at the defaults.
#![allow(missing_docs)]

use aurora::binary_fields::{BinaryField, Preon256};
use aurora::{Aurora, Builder};
use criterion::{Criterion, criterion_group, criterion_main};

fn squarings(criterion: &mut Criterion) {
    let mut builder = Builder::new();
    let start = builder.private(Preon256::random(&mut rand::rng()));
    (0..4000).fold(start, |x, _| builder.product(x, x));
    let (r1cs, assignment) = builder.finish().expect("it is small");
    let aurora = Aurora::new(r1cs.clone()).expect("the defaults suit this field");
    let prove = || {
        aurora
            .prove(&assignment, b"", &mut rand::rng())
            .expect("it is satisfied")
    };
    let proof = prove();

    criterion.bench_function("set up", |b| b.iter(|| Aurora::new(r1cs.clone())));
    criterion.bench_function("prove", |b| b.iter(prove));
    criterion.bench_function("verify", |b| b.iter(|| aurora.verify(&[], b"", &proof)));
}

criterion_group!(benches, squarings);
criterion_main!(benches);
