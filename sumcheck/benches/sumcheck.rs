//! Times the main provers and the verifier at 16 variables.
//!
//! Run it with `cargo bench -p sumcheck`.

use criterion::Criterion;
use ff::Field;
use pasta_curves::Fp;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use sumcheck::{Blake2bTranscript, Column, Polynomial, Prover, Strategy, Witness, reduce};

const VARIABLES: usize = 16;

fn time(c: &mut Criterion, name: &str, polynomial: Polynomial<Fp>, columns: &[Column<'_, Fp>]) {
    let transcript = || Blake2bTranscript::new(b"bench");
    let sum = Prover::new().sum(&polynomial, Witness::tables(columns));
    let claim = polynomial.sums_to(sum.unwrap());
    let prove = |strategy| {
        let prover = Prover::new().strategy(strategy);
        let proved = prover.prove(&claim, Witness::tables(columns), &mut transcript());
        proved.unwrap()
    };
    let mut group = c.benchmark_group(name);
    for (name, strategy) in [
        ("auto", Strategy::Auto),
        ("streaming", Strategy::Streaming { k: 2 }),
        ("textbook", Strategy::Textbook),
    ] {
        group.bench_function(name, |b| b.iter(|| prove(strategy)));
    }
    let proved = prove(Strategy::Auto);
    group.bench_function("verify", |b| {
        b.iter(|| reduce(&claim, &proved.proof, &mut transcript())?.verify(&proved.evaluations))
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut elements = |count| Vec::from_iter((0..count).map(|_| Fp::random(&mut rng)));
    let (big, w) = (
        [(); 8].map(|()| elements(1 << VARIABLES)),
        elements(VARIABLES),
    );
    let big = big.each_ref().map(|values| Column::Field(values));
    for degree in [2, 8] {
        let (name, product) = (
            format!("product_of_{degree}"),
            Polynomial::product(VARIABLES, degree),
        );
        time(&mut criterion, &name, product.unwrap(), &big[..degree]);
    }

    let small = [(); 3].map(|()| Vec::from_iter((0..1 << VARIABLES).map(|_| rng.next_u64())));
    let small = small.each_ref().map(|values| Column::U64(values));
    let r1cs = Polynomial::new(VARIABLES, &[(Fp::ONE, &[0, 1]), (-Fp::ONE, &[2])]);
    let r1cs = r1cs.unwrap().with_eq(&w).unwrap();
    time(&mut criterion, "r1cs_u64", r1cs, &small);
    criterion.final_summary();
}
