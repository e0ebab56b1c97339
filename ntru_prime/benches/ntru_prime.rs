//! The multipliers and the KEMs, on the fastest back end.

use std::hint::black_box;

use criterion::Criterion;
use ntru_prime::{Backend, Engine, Multiplier, Poly, SmallPoly, ntrulpr761, sntrup761};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

fn multipliers(c: &mut Criterion) {
    let mut rng = ChaCha20Rng::seed_from_u64(1);
    let mut coefficients = |size: i16| [(); 761].map(|()| rng.random_range(-size..=size));
    let big = Poly::new(&coefficients(2295)).unwrap();
    let small = SmallPoly::new(&coefficients(1)).unwrap();
    for &multiplier in Multiplier::ALL {
        let engine = Engine::new(Backend::best(), multiplier);
        c.bench_function(&format!("multiply/{multiplier}"), |b| {
            b.iter(|| engine.mul_small(black_box(&big), black_box(&small)))
        });
    }
}

macro_rules! kem {
    ($c:expr, $kem:ident) => {{
        let mut rng = ChaCha20Rng::seed_from_u64(2);
        let key = $kem::SecretKey::generate(&mut rng);
        let (ciphertext, _) = key.public_key().encapsulate(&mut rng);
        let mut group = $c.benchmark_group(stringify!($kem));
        group.bench_function("generate", |b| {
            b.iter(|| $kem::SecretKey::generate(&mut rng))
        });
        group.bench_function("encapsulate", |b| {
            b.iter(|| key.public_key().encapsulate(&mut rng))
        });
        group.bench_function("decapsulate", |b| {
            b.iter(|| key.decapsulate(black_box(&ciphertext)))
        });
    }};
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    multipliers(&mut criterion);
    kem!(criterion, sntrup761);
    kem!(criterion, ntrulpr761);
    criterion.final_summary();
}
