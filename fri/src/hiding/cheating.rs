//! Provers that break one check of a hiding opening each, and follow the protocol in everything else.

use std::collections::HashSet;

use binary_fields::{BinaryField, Gf192};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use super::{Commitment, Committed, Scheme};
use crate::cheating::{horner, random};
use crate::spying::Spy;
use crate::{Error, Parameters, Proof};

type F = Gf192;

const COEFFICIENTS: usize = 3;

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

fn scheme() -> Scheme<F> {
    let builder = Parameters::builder(COEFFICIENTS).security_bits(30);
    builder.build_hiding(1).unwrap()
}

fn committed() -> Committed<F> {
    let secret = random(COEFFICIENTS, 1);
    scheme().commit(&secret, &mut rng()).unwrap()
}

fn points() -> [F; 2] {
    [1, 2].map(F::from_u64)
}

/// The values of B's first so many coefficients.
fn values(committed: &Committed<F>, coefficients: usize) -> [F; 2] {
    points().map(|z| horner(&committed.blinded.polynomials[0][..coefficients], z))
}

fn honest_split(sum: &[F]) -> [Vec<F>; 2] {
    [sum[..COEFFICIENTS].to_vec(), sum[COEFFICIENTS..].to_vec()]
}

/// Claims the `values`, and has `split` say what low(G) and high(G) are.
fn attempt(
    committed: &Committed<F>,
    values: [F; 2],
    split: impl Fn(&[F]) -> [Vec<F>; 2],
) -> Result<(), Error> {
    let commitment = committed.commitment();
    let transcript = &mut commitment.transcript(b"");
    let rng = &mut rng();
    (commitment.blinded).absorb_opening(&points(), &values, transcript);
    let padded = committed.pad(&points(), transcript, rng).unwrap();
    let [low, high] = split(&padded.sum);
    let proof = committed.argue(&padded, &low, &high, &points(), transcript, rng);
    commitment.verify_opening(&points(), &values, b"", &proof.unwrap())
}

/// The paths and the transcript were in order, and the combined claim was not of low degree.
const CAUGHT: Result<(), Error> = Err(Error::WrongLastPolynomial);

#[test]
fn a_false_value_at_any_point_is_refused() {
    let committed = committed();
    let honest = values(&committed, COEFFICIENTS);
    assert_eq!(attempt(&committed, honest, honest_split), Ok(()));
    for index in 0..2 {
        let mut values = honest;
        values[index] += F::ONE;
        assert_eq!(attempt(&committed, values, honest_split), CAUGHT);
    }
}

/// B's next coefficient is random, so a dealer could hand out shares of a higher degree with it.
#[test]
fn shares_of_one_coefficient_too_many_are_refused() {
    let mut committed = committed();
    let values = values(&committed, COEFFICIENTS + 1);

    // An honest prover for n + 1 coefficients, but with H = x·high(G), so that G − xⁿ·H is its low(G).
    let commitment = committed.commitment.clone();
    let transcript = &mut commitment.transcript(b"");
    (commitment.blinded).absorb_opening(&points(), &values, transcript);
    committed.commitment.scheme.sizes.secret += 1;
    committed.commitment.scheme.sizes.blinding -= 1;
    let padded = committed.pad(&points(), transcript, &mut rng()).unwrap();
    committed.commitment = commitment;
    let (low, high) = padded.sum.split_at(COEFFICIENTS + 1);
    let high = [&[F::ZERO], high].concat();
    let proof = committed.argue(&padded, low, &high, &points(), transcript, &mut rng());

    let verdict = (committed.commitment).verify_opening(&points(), &values, b"", &proof.unwrap());
    assert_eq!(verdict, CAUGHT);
}

/// G − xⁿ·H gains xⁿ·(x − z₀)(x − z₁), which keeps its values at the points and only raises its degree.
#[test]
fn a_false_high_part_is_refused() {
    let committed = committed();
    let [z0, z1] = points();
    let split = |sum: &[F]| {
        let [mut low, mut high] = honest_split(sum);
        for (coefficient, term) in high.iter_mut().zip([z0 * z1, z0 + z1, F::ONE]) {
            *coefficient += term;
            low.push(term);
        }
        [low, high]
    };
    let values = values(&committed, COEFFICIENTS);
    assert_eq!(attempt(&committed, values, split), CAUGHT);
}

#[test]
fn a_false_sample_is_refused() {
    let mut committed = committed();
    committed.commitment.blinded.samples[0] += F::ONE;
    let values = values(&committed, COEFFICIENTS);
    assert_eq!(attempt(&committed, values, honest_split), CAUGHT);
}

/// Whoever knows c first can pay for any v with u.
#[test]
fn the_pad_challenge_depends_on_the_whole_statement_and_the_pad() {
    struct Opening {
        commitment: Vec<u8>,
        points: [F; 2],
        values: Vec<F>,
        context: &'static [u8],
        proof: Vec<u8>,
    }

    let mut committed = committed();
    let (values, proof) = committed.open(&points(), b"", &mut rng()).unwrap();
    let changes: [fn(&mut Opening); 8] = [
        |_| (),
        |o| o.points[1] += F::ONE,
        |o| o.values[1] += F::ONE,
        |o| o.context = b"other",
        // The cap and the sample, after two headers.
        |o| o.commitment[26] ^= 1,
        |o| o.commitment[26 + 256] ^= 1,
        // The pad's cap and its last value.
        |o| o.proof[13] ^= 1,
        |o| o.proof[13 + 256 + F::BYTES] ^= 1,
    ];
    let challenges = changes.map(|change| {
        let mut o = Opening {
            commitment: committed.commitment.to_bytes(),
            points: points(),
            values: values.clone(),
            context: b"",
            proof: proof.to_bytes(),
        };
        change(&mut o);
        let commitment =
            Commitment::from_bytes(&committed.commitment.scheme, &o.commitment).unwrap();
        let mut spy = Spy::new(commitment.transcript(o.context));
        let _ = commitment.verify_in(&o.points, &o.values, &mut spy, &Proof(o.proof));
        spy.elements::<F>("pad challenge")[0]
    });
    assert_eq!(HashSet::from(challenges).len(), changes.len());
}

#[test]
fn the_blinding_covers_every_point_that_the_budget_reveals() {
    for (coefficients, openings, fold) in [(1, 1, 2), (3, 5, 2), (3, 1, 16), (5000, 40, 4)] {
        let builder = Parameters::<F>::builder(coefficients).folding(fold, 8);
        let scheme = builder.build_hiding(openings).unwrap();
        assert!(scheme.sizes.blinding > openings * scheme.parameters().queries() * fold);
    }
}
