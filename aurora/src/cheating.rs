//! Provers that break one check each, and follow the protocol in everything else.

use std::collections::HashSet;

use binary_fields::{BinaryField, Preon256};
use fri::oracle::Cap;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::prover::Encoded;
use crate::r1cs::expect_satisfied;
use crate::{Assignment, Aurora, Builder, Error, R1cs, Settings, Variable};

type F = Preon256;

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

/// A chain of products, with a public start and a public end.
fn chain(length: usize, settings: &Settings) -> (Aurora<F>, Assignment<F>) {
    let (mut builder, mut rng) = (Builder::new(), rng());
    let mut last = builder.public(F::random(&mut rng));
    for _ in 1..length {
        let factor = builder.private(F::random(&mut rng));
        last = builder.product(last * F::from_u64(3) + factor, factor);
    }
    let end = builder.public(builder.value(&last.into()));
    builder.enforce(last, Variable::One, end);
    let (r1cs, assignment) = builder.finish().unwrap();
    (Aurora::with_settings(r1cs, settings).unwrap(), assignment)
}

fn both_kinds() -> [(Aurora<F>, Assignment<F>); 2] {
    [true, false].map(|hiding| chain(20, &Settings::default().zero_knowledge(hiding)))
}

fn attempt(aurora: &Aurora<F>, public: &[F], encoded: &Encoded<F>) -> Result<(), Error> {
    let proof = aurora
        .argue(encoded, aurora.statement(public, b""), &mut rng())
        .unwrap();
    aurora.verify(public, b"", &proof)
}

/// The paths and the transcript were in order, and the combined claim was not of low degree.
#[track_caller]
fn expect_caught(verdict: Result<(), Error>) {
    use fri::Error::{WrongLastPolynomial, WrongLayer};
    assert!(
        matches!(
            verdict,
            Err(Error::InvalidProof(
                WrongLayer { layer: 1 } | WrongLastPolynomial
            ))
        ),
        "{verdict:?}"
    );
}

/// A verifier that allowed the sum-check's remainder one more coefficient.
fn lenient(aurora: &Aurora<F>) -> Aurora<F> {
    let mut lenient = aurora.clone();
    *lenient.degree_bounds.last_mut().unwrap() += 1;
    lenient
}

/// z and its true products, for a false end of the chain. Only the last constraint fails.
fn false_end(aurora: &Aurora<F>, assignment: &mut Assignment<F>) -> (Vec<F>, [Vec<F>; 3]) {
    assignment.public[1] += F::ONE;
    let z = aurora.r1cs.z(assignment).unwrap();
    let products = aurora.r1cs.products(&z);
    assert_eq!(
        expect_satisfied(&products),
        Err(Error::Unsatisfied { constraint: 19 })
    );
    (z, products)
}

#[test]
fn only_the_rowcheck_is_broken() {
    for (aurora, mut assignment) in both_kinds() {
        let (z, products) = false_end(&aurora, &mut assignment);
        let encoded = aurora.encode(z, products, &mut rng()).unwrap();
        expect_caught(attempt(&aurora, &assignment.public, &encoded));
        expect_caught(attempt(&lenient(&aurora), &assignment.public, &encoded));
    }
}

#[test]
fn only_one_lincheck_is_broken() {
    for (aurora, assignment) in both_kinds() {
        for matrix in 0..3 {
            let mut assignment = assignment.clone();
            let (z, mut products) = false_end(&aurora, &mut assignment);
            let [a, b, c] = products.each_ref().map(|product| product[19]);
            products[matrix][19] =
                [c * b.invert().unwrap(), c * a.invert().unwrap(), a * b][matrix];
            assert_eq!(expect_satisfied(&products), Ok(()));
            let encoded = aurora.encode(z, products, &mut rng()).unwrap();
            expect_caught(attempt(&aurora, &assignment.public, &encoded));
            // So that one coefficient is all that stands between this cheat and a false statement.
            assert_eq!(
                attempt(&lenient(&aurora), &assignment.public, &encoded),
                Ok(())
            );
        }
    }
}

#[test]
fn errors_in_two_linchecks_do_not_cancel() {
    for (aurora, assignment) in both_kinds() {
        let z = aurora.r1cs.z(&assignment).unwrap();
        let mut products = aurora.r1cs.products(&z);
        // The last constraint's B is 1, so the same error in A and C keeps it true.
        products[0][19] += F::ONE;
        products[2][19] += F::ONE;
        assert_eq!(expect_satisfied(&products), Ok(()));
        expect_caught(attempt(
            &aurora,
            &assignment.public,
            &aurora.encode(z, products, &mut rng()).unwrap(),
        ));
    }
}

#[test]
fn only_the_sum_checks_degree_bound_is_broken() {
    let (aurora, assignment) = chain(20, &Settings::default());
    let z = aurora.r1cs.z(&assignment).unwrap();
    let mut encoded = aurora
        .encode(z.clone(), aurora.r1cs.products(&z), &mut rng())
        .unwrap();
    assert_eq!(attempt(&aurora, &assignment.public, &encoded), Ok(()));
    // The mask r no longer sums to zero.
    encoded.committed[4][aurora.padded() - 1] += F::ONE;
    expect_caught(attempt(&aurora, &assignment.public, &encoded));
    assert_eq!(
        attempt(&lenient(&aurora), &assignment.public, &encoded),
        Ok(())
    );
}

#[test]
fn only_a_public_input_is_broken() {
    for (aurora, assignment) in both_kinds() {
        let z = aurora.r1cs.z(&assignment).unwrap();
        let encode = |z: &[F], products| aurora.encode(z.to_vec(), products, &mut rng()).unwrap();
        let products = aurora.r1cs.products(&z);
        for index in 0..2 {
            let mut claimed = assignment.clone();
            claimed.public[index] += F::ONE;
            // It may argue from the z that satisfies the system, or from the one that is claimed.
            for z in [&z, &aurora.r1cs.z(&claimed).unwrap()] {
                expect_caught(attempt(
                    &aurora,
                    &claimed.public,
                    &encode(z, products.clone()),
                ));
            }
        }
    }
}

#[test]
fn the_constant_one_cannot_be_zero() {
    for (aurora, _) in both_kinds() {
        // All zeros would satisfy any system.
        let z = vec![F::ZERO; aurora.r1cs.columns()];
        let encoded = aurora
            .encode(z.clone(), aurora.r1cs.products(&z), &mut rng())
            .unwrap();
        expect_caught(attempt(&aurora, &[F::ZERO; 2], &encoded));
    }
}

#[test]
fn masks_have_the_degree_that_the_queries_require() {
    for (length, bits, blowup, fold) in [
        (1, 128, 8, 2),
        (20, 128, 4, 16),
        (500, 60, 32, 4),
        (2000, 128, 8, 8),
    ] {
        let settings = Settings::default()
            .security_bits(bits)
            .blowup(blowup)
            .folding(fold, 4);
        let (aurora, assignment) = chain(length, &settings);
        let (t, revealed) = (aurora.padded(), aurora.parameters.queries() * fold);
        let z = aurora.r1cs.z(&assignment).unwrap();
        let Encoded { z, mut committed } = aurora
            .encode(z.clone(), aurora.r1cs.products(&z), &mut rng())
            .unwrap();
        let random_part =
            |coefficients: &[F]| coefficients.iter().filter(|&&c| c != F::ZERO).count();

        assert_eq!(
            random_part(&committed.pop().unwrap()),
            aurora.parameters.degree_bound()
        );
        committed[0] = z;
        for polynomial in &mut committed {
            assert!(random_part(aurora.z_h.divide(polynomial).1) >= revealed);
        }
        let remainder_of_r = &committed[4][..t];
        assert!(random_part(remainder_of_r) >= revealed);
        assert_eq!(remainder_of_r[t - 1], F::ZERO);
    }
}

#[test]
fn fris_agreement_makes_the_product_checks_identities() {
    for (length, blowup, hiding) in [
        (1, 4, false),
        (256, 4, false),
        (256, 4, true),
        (3000, 8, true),
    ] {
        let (aurora, _) = chain(
            length,
            &Settings::default().blowup(blowup).zero_knowledge(hiding),
        );
        let agreeing =
            aurora.parameters.security().agreement * aurora.parameters.domain().size() as f64;
        assert!(agreeing > (2 * (aurora.padded() + aurora.blinding)) as f64);
    }
}

/// The other checks would catch most changes by themselves, but not a prover who picks the
/// statement after seeing the challenges.
#[test]
fn the_lincheck_challenges_depend_on_the_whole_statement_and_the_first_root() {
    let alpha = |variables: [Variable; 3], scale: u64, public: u64, message: &[u8], root: u8| {
        let constraint = variables.map(|variable| variable * F::from_u64(scale));
        let aurora = Aurora::new(R1cs::new(1, 2, [constraint]).unwrap()).unwrap();
        let first = Cap::from_bytes(&aurora.parameters, 6, &[root; 32]).unwrap();
        let mut transcript = aurora.statement(&[F::from_u64(public)], message);
        aurora.lincheck(&mut transcript, &first).vectors[0][1]
    };
    let [x, y] = [0, 1].map(Variable::Private);
    let alphas = HashSet::from([
        alpha([x, x, x], 1, 0, b"", 0),
        alpha([y, x, x], 1, 0, b"", 0),
        alpha([x, y, x], 1, 0, b"", 0),
        alpha([x, x, y], 1, 0, b"", 0),
        alpha([x, x, x], 2, 0, b"", 0),
        alpha([x, x, x], 1, 1, b"", 0),
        alpha([x, x, x], 1, 0, b"m", 0),
        alpha([x, x, x], 1, 0, b"", 1),
    ]);
    assert_eq!(alphas.len(), 8);
}
