//! The paper's L3 shape at 128 proven bits.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use fri::{Hash, Parameters, Prover, oracle};

fn l3(criterion: &mut Criterion) {
    for hash in [Hash::Blake3, Hash::Sha3] {
        let parameters = Parameters::l3().hash(hash).build().expect("it is a preset");
        let (prover, transcript) = (Prover::new(&parameters), || parameters.transcript(b""));
        let polynomial = oracle::mask(&parameters, &mut rand::rng()).expect("it is small");
        let commit = || {
            prover
                .commit(&[&polynomial], &mut rand::rng())
                .expect("it fits")
        };
        let committed = commit();
        let prove = || {
            prover
                .prove(&committed, &mut transcript(), &mut rand::rng())
                .expect("it fits")
        };
        let proof = prove();

        let mut group = criterion.benchmark_group(format!("L3/{hash:?}"));
        group.bench_function("commit", |b| b.iter(commit));
        group.bench_function("prove", |b| b.iter(prove));
        group.bench_function("verify", |b| {
            b.iter(|| committed.commitment().verify(&mut transcript(), &proof))
        });
    }
}

criterion_group!(benches, l3);
criterion_main!(benches);
