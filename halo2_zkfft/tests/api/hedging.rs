//! What an onlooker gets from provers whose generator is stuck.

use std::convert::Infallible;
use std::io;

use ff::PrimeField;
use halo2_arith::poly::{evaluate, inner_product};
use halo2_zkfft::link::{Claim, ColumnWitness, FusedClaim, Link, ProverChannel};
use halo2_zkfft::pasta::{EqAffine, Fp};
use halo2_zkfft::{Mipa, Products, Transcript};
use rand_core::{TryCryptoRng, TryRng};

use super::*;

const K: usize = 2;
const N: usize = 1 << K;

struct Stuck;

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::MAX)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::MAX)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(u8::MAX);
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}

/// A transcript that keeps all that an onlooker would know.
struct Onlooker {
    transcript: Blake2bTranscript<EqAffine>,
    challenges: Vec<Fp>,
    points: Vec<EqAffine>,
    scalars: Vec<Fp>,
}

impl Onlooker {
    fn new(context: u64) -> Self {
        Self {
            transcript: Blake2bTranscript::new(&context.to_le_bytes()),
            challenges: Vec::new(),
            points: Vec::new(),
            scalars: Vec::new(),
        }
    }

    /// The last `count` challenges before x, and x.
    fn rounds(&self, count: usize) -> (&[Fp], Fp) {
        let (x, earlier) = self.challenges.split_last().unwrap();
        (&earlier[earlier.len() - count..], *x)
    }
}

impl Transcript<EqAffine> for Onlooker {
    fn absorb_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.points.push(point);
        self.transcript.absorb_point(point)
    }

    fn absorb_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.scalars.push(scalar);
        self.transcript.absorb_scalar(scalar)
    }

    fn challenge(&mut self) -> Fp {
        let challenge = self.transcript.challenge();
        self.challenges.push(challenge);
        challenge
    }
}

impl ProverChannel<EqAffine> for Onlooker {
    fn send_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.absorb_point(point)
    }

    fn send_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.absorb_scalar(scalar)
    }
}

/// What one proof says of a secret vector: `value = ⟨weights, a⟩ + mask`.
#[derive(Clone)]
struct Response {
    weights: Vec<Fp>,
    value: Fp,
}

impl Response {
    /// Entry i has the weight x, over `rounds[j]` for each set bit j of i.
    fn new(x: Fp, rounds: &[Fp], value: Fp) -> Self {
        let mut weights = vec![x];
        for y in rounds {
            let inverse = y.invert().unwrap();
            weights.extend(weights.clone().iter().map(|weight| weight * inverse));
        }
        Self { weights, value }
    }

    /// `a'` of zkFFT's last step, which comes before one response for the blind.
    fn of_zkfft(seen: &Onlooker) -> Self {
        let (rounds, x) = seen.rounds(K);
        Self::new(x, rounds, seen.scalars[seen.scalars.len() - 2])
    }

    fn mask(&self, secret: &[Fp]) -> Fp {
        self.value - inner_product(&self.weights, secret)
    }
}

/// Solves N + 1 responses for the vector, as if they had one mask.
fn extract(responses: &[Response]) -> Vec<Fp> {
    let row = |response: &Response| [&response.weights[..], &[Fp::ONE, response.value]].concat();
    let mut rows: Vec<_> = responses.iter().map(row).collect();
    for i in 0..=N {
        let inverse = rows[i][i].invert().unwrap();
        let pivot: Vec<_> = rows[i].iter().map(|entry| entry * inverse).collect();
        for row in &mut rows {
            let factor = row[i];
            (row.iter_mut().zip(&pivot)).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[i] = pivot;
    }
    rows[..N].iter().map(|row| row[N + 1]).collect()
}

#[track_caller]
fn assert_not_extracted(secret: &[Fp], prove: impl Fn(u64) -> Response) {
    let mut responses: Vec<_> = (0..=N as u64).map(prove).collect();
    assert_ne!(extract(&responses), secret);
    assert_distinct(responses.iter().map(|response| response.mask(secret)));

    // With one mask for all, the same extraction succeeds.
    for response in &mut responses {
        response.value += Fp::DELTA - response.mask(secret);
    }
    assert_eq!(extract(&responses), secret);
}

#[track_caller]
fn assert_distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) {
    let items: Vec<_> = items.into_iter().collect();
    for (i, item) in items.iter().enumerate() {
        assert!(!items[..i].contains(item), "item {i} repeats");
    }
}

fn secret() -> Vec<Fp> {
    random_vector(N, &mut rng(1))
}

fn watch_relation(setup: &Setup<EqAffine>, context: u64) -> Onlooker {
    let openings = Pair {
        coefficients: Opening::new(&secret(), Stuck),
        values: Opening::new(&setup.relation.apply(&secret()).unwrap(), Stuck),
    };
    let statement = [Pair {
        coefficients: setup.g.commit_vartime(&openings.coefficients).unwrap(),
        values: setup.u.commit_vartime(&openings.values).unwrap(),
    }];
    let mut seen = Onlooker::new(context);
    let proof = (setup.relation).prove(&mut seen, &statement, &[openings.as_ref()], Stuck);
    let transcript = &mut Onlooker::new(context);
    (setup
        .relation
        .verify(transcript, &statement, &proof.unwrap()))
    .unwrap();
    // The last one only weighs the proof in a batch.
    seen.challenges.pop();
    seen
}

#[test]
fn one_relation_in_many_contexts_keeps_its_witness() {
    for setup in [Setup::fft(K as u32), Setup::matrix(2, N)] {
        assert_not_extracted(&secret(), |context| {
            Response::of_zkfft(&watch_relation(&setup, context))
        });
    }
}

#[test]
fn one_witness_in_many_relations_is_kept() {
    assert_not_extracted(&secret(), |shift| {
        let coset = |g: &_, u: &_| Relation::coset(g, u, Fp::from(shift + 1), K as u32);
        Response::of_zkfft(&watch_relation(&Setup::new(N, N, coset), 0))
    });
}

#[test]
fn a_hidden_evaluation_has_a_blind_of_its_own() {
    let setup = Setup::matrix(2, N);
    assert_distinct((0..3).map(|context| {
        // The points start with A, C and E, and the challenges with s and z.
        let seen = watch_relation(&setup, context);
        seen.points[2] - setup.g.evaluation_base() * evaluate(&secret(), seen.challenges[1])
    }));
}

/// Multiplies the secret by a vector that is `other` in every entry.
fn watch_mipa(other: u64, context: u64) -> Response {
    let generators = Generators::<EqAffine>::new("tests", 2 * N + 1).unwrap();
    let mipa = Mipa::new(&generators, N, 1).unwrap();
    let opening = Opening::new(&[secret(), vec![other.into(); N]].concat(), Stuck);
    let commitment = generators.commit_vartime(&opening).unwrap();
    let products = mipa.products(opening.values()).unwrap();
    let products = Products::Public(&products);

    let mut seen = Onlooker::new(context);
    let proof = mipa.prove(&mut seen, &commitment, products, &opening, Stuck);
    let transcript = &mut Onlooker::new(context);
    (mipa.verify(transcript, &commitment, products, &proof.unwrap())).unwrap();

    // MIPA folds the top bit first, and ends with its responses for a, b and the blind.
    let (rounds, x) = seen.rounds(K);
    let rounds: Vec<_> = rounds.iter().rev().copied().collect();
    Response::new(x, &rounds, seen.scalars[seen.scalars.len() - 3])
}

#[test]
fn mipa_keeps_its_witness_across_contexts_and_statements() {
    assert_not_extracted(&secret(), |context| watch_mipa(1, context));
    assert_not_extracted(&secret(), |other| watch_mipa(other, 0));
}

/// A link does not check its witness, so any witness can go with the same claim.
fn watch_link(fused: bool, witness: &[Fp], z: u64, context: u64) -> Onlooker {
    let Setup { g, u, .. } = Setup::<EqAffine>::fft(K as u32);
    let link = Link::new(&g, &u, 0..1).unwrap();
    let commitment = Commitment::from_point(g.blinding_base());
    let columns = [ColumnWitness {
        coefficients: witness,
        column_blind: Fp::ONE,
        vector_blind: Fp::ONE,
    }];
    let mut seen = Onlooker::new(context);
    if fused {
        let claim = FusedClaim {
            point: z.into(),
            value: Fp::ZERO,
            columns: &[Pair {
                coefficients: commitment,
                values: commitment,
            }],
        };
        let host = (&[Fp::ZERO; N][..], Fp::ONE);
        (link.prove_fused(&mut seen, claim, host, &columns, Stuck)).unwrap();
    } else {
        let claims = [Claim {
            column: commitment,
            evaluation: Fp::ZERO,
            vector: commitment,
        }];
        (link.prove(&mut seen, z.into(), &claims, &columns, Stuck)).unwrap();
    }
    seen
}

fn link_response(fused: bool, witness: &[Fp], z: u64, context: u64) -> Response {
    let seen = watch_link(fused, witness, z, context);
    let mut response = Response::of_zkfft(&seen);
    if fused {
        // The host's polynomial is zero, so the folded one is ρ·a.
        let rho = seen.challenges[1];
        response
            .weights
            .iter_mut()
            .for_each(|weight| *weight *= rho);
    }
    response
}

#[test]
fn links_keep_their_witness_across_contexts_and_statements() {
    let a = secret();
    for fused in [false, true] {
        assert_not_extracted(&a, |context| link_response(fused, &a, 1, context));
        assert_not_extracted(&a, |z| link_response(fused, &a, z, 0));
    }
}

#[test]
fn a_mask_depends_on_every_entry_of_the_witness() {
    for fused in [false, true] {
        assert_distinct((0..=N).map(|changed| {
            let mut a = secret();
            a.iter_mut()
                .skip(changed)
                .take(1)
                .for_each(|a| *a += Fp::ONE);
            link_response(fused, &a, 1, 0).mask(&a)
        }));
    }
}

#[test]
fn a_fused_links_partner_has_a_blind_of_its_own() {
    // D follows A and C. It is all blind, since the host's polynomial is zero.
    assert_distinct((0..3).map(|context| watch_link(true, &secret(), 1, context).points[2]));
}
