//! Times commitments, and proofs of one FFT, on Vesta at a few lengths.
//!
//! Run it with `cargo bench -p halo2_zkfft`.

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use ff::Field;
use halo2_zkfft::pasta::{EqAffine, Fp};
use halo2_zkfft::{
    Batch, Blake2bTranscript, CoefficientGenerators, Generators, Opening, Pair, Relation,
};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

const BATCH: u64 = 16;

fn transcript() -> Blake2bTranscript<EqAffine> {
    Blake2bTranscript::new(b"bench")
}

fn fft(c: &mut Criterion, k: u32) {
    let n = 1 << k;
    let g = CoefficientGenerators::<EqAffine>::new(k).unwrap();
    let u = Generators::new("bench", n).unwrap();
    let relation = Relation::fft(&g, &u).unwrap();

    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let a: Vec<_> = (0..n).map(|_| Fp::random(&mut rng)).collect();
    let openings = Pair {
        coefficients: Opening::new(&a, &mut rng),
        values: Opening::new(&relation.apply(&a).unwrap(), &mut rng),
    };
    let statement = [Pair {
        coefficients: g.commit(&openings.coefficients).unwrap(),
        values: u.commit(&openings.values).unwrap(),
    }];
    let prove = |seed| {
        let (witness, rng) = ([openings.as_ref()], ChaCha8Rng::seed_from_u64(seed));
        let proof = relation.prove(&mut transcript(), &statement, &witness, rng);
        proof.unwrap()
    };
    // Lazy, so that a run which filters the verifiers out does not wait for them.
    let proofs = LazyCell::new(|| Vec::from_iter((1..=BATCH).map(prove)));

    let mut group = c.benchmark_group("zkfft");
    group.sample_size(20);
    group.bench_function(BenchmarkId::new("commit", n), |b| {
        b.iter(|| u.commit(black_box(&openings.values)).unwrap())
    });
    group.bench_function(BenchmarkId::new("commit_vartime", n), |b| {
        b.iter(|| u.commit_vartime(black_box(&openings.values)).unwrap())
    });
    group.bench_function(BenchmarkId::new("prove", n), |b| {
        b.iter(|| prove(black_box(1)))
    });
    group.bench_function(BenchmarkId::new("verify", n), |b| {
        let proof = &proofs[0];
        b.iter(|| {
            relation
                .verify(&mut transcript(), &statement, proof)
                .unwrap()
        })
    });
    group.bench_function(BenchmarkId::new(format!("batch_of_{BATCH}"), n), |b| {
        let proofs = &*proofs;
        b.iter(|| {
            let mut batch = Batch::new();
            for proof in proofs {
                batch.push(&relation, &mut transcript(), &statement, proof);
            }
            batch.verify().unwrap()
        })
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for k in [4, 8, 12] {
        fft(&mut criterion, k);
    }
    criterion.final_summary();
}
