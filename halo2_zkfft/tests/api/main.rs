//! The crate as its users see it.

mod batch;
mod commitments;
mod encoding;
mod generators;
mod hedging;
mod maps;
mod mipa;
mod openings;
mod relation;
mod serde;
mod transcript;

use ff::{Field, FromUniformBytes};
use halo2_zkfft::pasta::arithmetic::CurveAffine;
use halo2_zkfft::{
    Blake2bTranscript, CoefficientGenerators, Commitment, Error, Generators, Opening, Pair, Proof,
    Relation,
};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

const INVALID: &str = "the proof is invalid";
const SHIFT: u64 = 5;

trait Curve: CurveAffine<ScalarExt: FromUniformBytes<64>> {}
impl<C: CurveAffine<ScalarExt: FromUniformBytes<64>>> Curve for C {}

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn random_vector<F: Field>(len: usize, rng: &mut ChaCha8Rng) -> Vec<F> {
    (0..len).map(|_| F::random(rng)).collect()
}

fn transcript<C: Curve>() -> Blake2bTranscript<C> {
    Blake2bTranscript::new(b"tests")
}

#[track_caller]
fn assert_error<T>(result: Result<T, Error>, message: &str) {
    assert_eq!(
        result.err().map(|e| e.to_string()).as_deref(),
        Some(message)
    );
}

#[track_caller]
fn assert_no_shared_element<C: Curve>(first: &Proof<C>, second: &Proof<C>) {
    let (first, second) = (first.to_bytes(), second.to_bytes());
    for element in first.rchunks_exact(32) {
        assert!(second.rchunks_exact(32).all(|other| other != element));
    }
}

fn edit<F: Field>(opening: &mut Opening<F>, change: impl FnOnce(&mut Vec<F>)) {
    let mut values = opening.values().to_vec();
    change(&mut values);
    *opening = Opening::with_blind(&values, opening.blind());
}

/// A relation with its generators.
struct Setup<C: Curve> {
    g: CoefficientGenerators<C>,
    u: Generators<C>,
    relation: Relation<C>,
    /// The number of coefficients.
    n: usize,
}

/// True statements, with their witnesses.
struct Instance<C: Curve> {
    statement: Vec<Pair<Commitment<C>>>,
    openings: Vec<Pair<Opening<C::Scalar>>>,
}

impl<C: Curve> Setup<C> {
    fn new(
        n: usize,
        m: usize,
        relation: impl FnOnce(&CoefficientGenerators<C>, &Generators<C>) -> Result<Relation<C>, Error>,
    ) -> Self {
        let g = CoefficientGenerators::new(n.next_power_of_two().ilog2()).unwrap();
        let u = Generators::new("tests", m).unwrap();
        let relation = relation(&g, &u).unwrap();
        Self { g, u, relation, n }
    }

    fn fft(k: u32) -> Self {
        Self::new(1 << k, 1 << k, Relation::fft)
    }

    fn coset(k: u32, coset_k: u32) -> Self {
        Self::new(1 << k, 1 << coset_k, |g, u| {
            Relation::coset(g, u, SHIFT.into(), coset_k)
        })
    }

    fn matrix(m: usize, n: usize) -> Self {
        let entries = random_vector(m * n, &mut rng(99));
        let rows: Vec<_> = entries.chunks(n).collect();
        Self::new(n, m, |g, u| Relation::matrix(g, u, &rows))
    }

    /// The FFT relation, with other generators for the values.
    fn with_values(self, values: impl FnOnce(&Self) -> Generators<C>) -> Self {
        let u = values(&self);
        let relation = Relation::fft(&self.g, &u).unwrap();
        Self {
            u,
            relation,
            ..self
        }
    }

    fn own_blinding_base(&self) -> Generators<C> {
        let h = Generators::new("elsewhere", 1).unwrap().points()[0];
        Generators::import(self.u.points(), h, &self.g).unwrap()
    }

    /// Proves and verifies true statements, and checks the number of elements in the proof.
    #[track_caller]
    fn round_trip(&self, pairs: usize, elements: usize) {
        let instance = self.instance(pairs, 1);
        let proof = self.prove(&instance).unwrap();
        self.verify(&instance.statement, &proof).unwrap();
        assert_eq!(proof.to_bytes().len() / 32, elements);
    }

    fn instance(&self, pairs: usize, seed: u64) -> Instance<C> {
        let mut rng = rng(seed);
        let pair = |_| {
            let a = random_vector(self.n, &mut rng);
            let values = Opening::new(&self.relation.apply(&a).unwrap(), &mut rng);
            let coefficients = Opening::new(&a, &mut rng);
            let commitments = Pair {
                coefficients: self.g.commit_vartime(&coefficients).unwrap(),
                values: self.u.commit_vartime(&values).unwrap(),
            };
            (
                commitments,
                Pair {
                    coefficients,
                    values,
                },
            )
        };
        let (statement, openings) = (0..pairs).map(pair).unzip();
        Instance {
            statement,
            openings,
        }
    }

    fn prove(&self, instance: &Instance<C>) -> Result<Proof<C>, Error> {
        let (statement, witness) = (&instance.statement, instance.witness());
        (self.relation).prove(&mut transcript(), statement, &witness, rng(0))
    }

    fn verify(&self, statement: &[Pair<Commitment<C>>], proof: &Proof<C>) -> Result<(), Error> {
        self.relation.verify(&mut transcript(), statement, proof)
    }
}

impl<C: Curve> Instance<C> {
    fn witness(&self) -> Vec<Pair<&Opening<C::Scalar>>> {
        self.openings.iter().map(Pair::as_ref).collect()
    }
}
