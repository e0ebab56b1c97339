//! Times a tree in memory, with leaves on Vesta, and proofs of membership in it. Proving ends with
//! bytes, and verifying starts from them.
//!
//! Run it with `cargo bench -p curve_trees`.

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::Criterion;
use curve_trees::{Context, Proof, Prover, SecretKey, Shape, Tree, Vesta};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

const MEMBERS: usize = 1 << 12;
const BATCH: usize = 16;
const MESSAGE: &[u8] = b"bench";

fn membership(c: &mut Criterion, keys: &[SecretKey<Vesta>], shape: Shape) {
    let members: Vec<_> = keys.iter().map(SecretKey::public_key).collect();
    let tree = Tree::new(shape, &members).unwrap();
    let prover = Prover::new(shape).unwrap();
    let (root, verifier) = (tree.root(), prover.verifier());
    let paths = Vec::from_iter(members[..BATCH].iter().map(|key| tree.path(key).unwrap()));
    let prove = |i: usize| {
        let rng = ChaCha8Rng::seed_from_u64(1 + i as u64);
        let proof = prover.prove(&paths[i], &keys[i], MESSAGE, rng);
        proof.unwrap().to_bytes()
    };
    // Lazy, so that a run which filters the verifiers out does not wait for them.
    let encoded = LazyCell::new(|| Vec::from_iter((0..BATCH).map(prove)));
    let decode = |bytes: &[u8]| Proof::from_bytes(bytes).unwrap();

    let mut group = c.benchmark_group(format!("arity_{}_depth_{}", shape.arity(), shape.depth()));
    group.sample_size(10);
    group.bench_function(format!("build_of_{MEMBERS}"), |b| {
        b.iter(|| Tree::new(shape, black_box(&members)).unwrap())
    });
    group.bench_function("path", |b| {
        b.iter(|| tree.path(black_box(&members[0])).unwrap())
    });
    group.bench_function("prove", |b| b.iter(|| prove(black_box(0))));
    group.bench_function("verify", |b| {
        let bytes = &encoded[0];
        b.iter(|| verifier.verify(&root, MESSAGE, &decode(bytes)).unwrap())
    });
    group.bench_function(format!("batch_of_{BATCH}"), |b| {
        let encoded = &*encoded;
        b.iter(|| {
            let proofs: Vec<_> = encoded.iter().map(|bytes| decode(bytes)).collect();
            let batch = Vec::from_iter(proofs.iter().map(|p| (&root, Context::new(MESSAGE), p)));
            assert!(verifier.verify_batch(&batch).iter().all(Result::is_ok));
        })
    });
}

fn main() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let keys: Vec<_> = (0..MEMBERS)
        .map(|_| SecretKey::generate(&mut rng))
        .collect();
    let mut criterion = Criterion::default().configure_from_args();
    for depth in [2, 4] {
        membership(&mut criterion, &keys, Shape::new(256, depth).unwrap());
    }
    criterion.final_summary();
}
