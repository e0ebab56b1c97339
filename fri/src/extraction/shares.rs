//! A dealer shares a secret with a threshold of four, and fewer parties pool all that they were sent.

use binary_fields::{BinaryField, Kernels};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use super::{F, column, interpolate};
use crate::cheating::{horner, random};
use crate::hiding::{Commitment, Scheme};
use crate::spying::{Queried, Spy, Stuck};
use crate::{Builder, Parameters, Proof, Prover};

const THRESHOLD: usize = 4;
const OPENINGS: usize = 3;

fn builder() -> Builder<F> {
    // A long domain makes it rare for queries to repeat, so that the proofs show all that they can.
    let builder = Parameters::builder(THRESHOLD).security_bits(0);
    builder.queries(3).blowup(64)
}

fn scheme() -> Scheme<F> {
    builder().build_hiding(OPENINGS).unwrap()
}

/// The coefficients of B: the secret's, one for the sample, and two for each query.
const BLINDED: usize = THRESHOLD + 1 + OPENINGS * 3 * 2;

fn secret() -> Vec<F> {
    random(THRESHOLD, 1)
}

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(2)
}

fn parties(first: u64) -> Vec<F> {
    (first..).take(OPENINGS).map(F::from_u64).collect()
}

struct Seen {
    /// B, U, the mask and H.
    queried: Queried<F>,
    challenge: F,
}

fn watch(commitment: &Commitment<F>, point: F, value: F, proof: &Proof) -> Seen {
    let mut spy = Spy::new(commitment.transcript(b""));
    commitment
        .verify_in(&[point], &[value], &mut spy, proof)
        .unwrap();
    Seen {
        queried: spy.queried(scheme().parameters(), proof),
        challenge: spy.elements("pad challenge")[0],
    }
}

fn sample(commitment: &Commitment<F>) -> (F, F) {
    (
        commitment.blinded.sample_point(),
        commitment.blinded.samples[0],
    )
}

/// Every value of B that a dealing under a stuck generator shows.
fn dealt(secret: &[F], parties: &[F]) -> Vec<(F, F)> {
    let (commitment, shares) = scheme().deal(secret, parties, b"", &mut Stuck(7)).unwrap();
    let mut shown = vec![sample(&commitment)];
    for (&party, (value, proof)) in parties.iter().zip(&shares) {
        shown.extend(column(&watch(&commitment, party, *value, proof).queried, 0));
    }
    shown
}

/// Whether the values give the secret, taken as its own or as those of its blinded form.
fn give_away(shown: &[(F, F)], secret: &[F]) -> bool {
    let constant_term = |count| interpolate(shown.iter().copied(), count)[0];
    constant_term(THRESHOLD) == secret[0] || constant_term(BLINDED) == secret[0]
}

#[test]
fn one_plain_opening_gives_away_the_secret_even_when_salted_and_masked() {
    for zero_knowledge in [false, true] {
        let parameters = builder().zero_knowledge(zero_knowledge).build().unwrap();
        let prover = Prover::new(&parameters);
        let committed = prover.commit(&[&secret()], &mut rng()).unwrap();
        let transcript = parameters.transcript(b"");
        let opened = prover.open(&committed, &[F::ONE], &mut transcript.clone(), &mut rng());
        let (values, proof) = opened.unwrap();

        let mut spy = Spy::new(transcript);
        let commitment = committed.commitment();
        commitment
            .verify_opening(&[F::ONE], &values, &mut spy, &proof)
            .unwrap();
        let shown: Vec<_> = column(&spy.queried(&parameters, &proof), 0).collect();
        assert!(give_away(&shown, &secret()));
    }
}

#[test]
fn hiding_openings_give_it_away_only_past_the_budget() {
    let mut committed = scheme().commit(&secret(), &mut rng()).unwrap();
    committed.openings_left += 1;
    let mut shown = vec![sample(committed.commitment())];
    for opening in 1..=OPENINGS + 1 {
        let point = F::from_u64(opening as u64);
        let (values, proof) = committed.open(&[point], b"", &mut rng()).unwrap();
        let seen = watch(committed.commitment(), point, values[0], &proof);
        shown.extend(column(&seen.queried, 0));
        assert_eq!(give_away(&shown, &secret()), opening > OPENINGS);
    }
}

#[test]
fn what_a_dealing_shows_fits_any_other_secret() {
    let shown = dealt(&secret(), &parties(1));
    let other = random(THRESHOLD, 3);
    // R = (B − f)/xⁿ
    let blinding_at = |&(x, y): &(F, F)| {
        let shift = x.pow_vartime(THRESHOLD as u64);
        (x, (y + horner(&other, x)) * shift.invert().unwrap())
    };
    let blinding = interpolate(shown.iter().map(blinding_at), BLINDED - THRESHOLD);
    let blinded = [&other[..], &blinding].concat();
    assert!(shown.iter().all(|&(x, y)| horner(&blinded, x) == y));
}

#[test]
fn a_stuck_generator_does_not_let_two_dealings_be_pooled() {
    let shown = [
        dealt(&secret(), &parties(1)),
        dealt(&secret(), &parties(10)),
    ];
    assert!(!give_away(&shown.concat(), &secret()));
}

/// With one R for two secrets, the parties of the one that is known would learn R.
#[test]
fn a_stuck_generator_does_not_blind_two_secrets_alike() {
    let blinding = |secret: &[F]| {
        let mut committed = scheme().commit(secret, &mut Stuck(7)).unwrap();
        committed.openings_left = 2 * OPENINGS;
        let mut shown = Vec::new();
        for point in [parties(1), parties(10)].concat() {
            let (values, proof) = committed.open(&[point], b"", &mut Stuck(7)).unwrap();
            let seen = watch(committed.commitment(), point, values[0], &proof);
            shown.extend(column(&seen.queried, 0));
        }
        let mut blinded = interpolate(shown, BLINDED);
        assert_eq!(blinded[..THRESHOLD], *secret);
        blinded.split_off(THRESHOLD)
    };
    let [first, second] = [secret(), random(THRESHOLD, 3)].map(|secret| blinding(&secret));
    assert!(first.iter().zip(&second).all(|(a, b)| a != b));
}

/// Each proof shows all of low(G) = low(U) + c·f, so two with one pad would give f.
#[test]
fn a_stuck_generator_does_not_repeat_the_pad() {
    let mut committed = scheme().commit(&secret(), &mut Stuck(7)).unwrap();
    let [(mut difference, c1), (second, c2)] = [1, 2].map(F::from_u64).map(|point| {
        let (values, proof) = committed.open(&[point], b"", &mut Stuck(7)).unwrap();
        let Seen { queried, challenge } = watch(committed.commitment(), point, values[0], &proof);
        let low_at = |(i, &x): (usize, &F)| {
            let [blinded, pad, _, high] = [0, 1, 2, 3].map(|j| queried.columns[j][i]);
            (
                x,
                pad + challenge * blinded + x.pow_vartime(THRESHOLD as u64) * high,
            )
        };
        let shown: Vec<_> = queried.xs.iter().enumerate().map(low_at).collect();
        let low = interpolate(shown.iter().copied(), THRESHOLD);
        assert!(shown.len() > THRESHOLD && shown.iter().all(|&(x, y)| horner(&low, x) == y));
        (low, challenge)
    });
    Kernels::best().add(&mut difference, &second);
    assert_ne!(difference[0] * (c1 + c2).invert().unwrap(), secret()[0]);
}
