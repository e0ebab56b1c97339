//! Attempts to work out a witness from proofs that were made under a stuck generator. Each is first
//! shown to succeed against a prover that uses the generator as it is.
//!
//! The system is s·s′ = 1, so f_A = s·Z_H/x + Z_H·ρ, where ρ is the blinding's b coefficients. Every
//! query then gives a value of x·f_A/Z_H = s + x·ρ.

use std::collections::HashMap;
use std::convert::Infallible;

use binary_fields::{BinaryField, Gf128};
use fri::oracle::{Cap, verify_claims};
use rand_core::{TryCryptoRng, TryRng, utils};

use crate::{Assignment, Aurora, Proof, R1cs, Settings, Variable};

type F = Gf128;

/// Gives one byte for ever.
struct Stuck;

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(7);
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}

type Prove = fn(&Aurora<F>, &Assignment<F>, &[u8]) -> Proof;

fn hedged(aurora: &Aurora<F>, assignment: &Assignment<F>, message: &[u8]) -> Proof {
    aurora.prove(assignment, message, &mut Stuck).unwrap()
}

fn unhedged(aurora: &Aurora<F>, assignment: &Assignment<F>, message: &[u8]) -> Proof {
    let z = aurora.r1cs.z(assignment).unwrap();
    let products = aurora.r1cs.products(&z);
    let encoded = aurora.encode(z, products, &mut Stuck).unwrap();
    let statement = aurora.statement(&assignment.public, message);
    aurora.argue(&encoded, statement, &mut Stuck).unwrap()
}

/// All but the witness. Neither the public value nor the scale of both sides constrains s.
#[derive(Clone, Copy, Default)]
struct Statement {
    message: u64,
    public: u64,
    scale: u64,
}

fn system(scale: u64) -> Aurora<F> {
    let factor = F::from_u64(1 + scale);
    let constraint = [
        Variable::Private(0).into(),
        Variable::Private(1) * factor,
        Variable::One * factor,
    ];
    let r1cs = R1cs::new(1, 2, [constraint]).unwrap();
    Aurora::with_settings(r1cs, &Settings::default().security_bits(10)).unwrap()
}

/// s + x·ρ at the queries of one proof.
fn shown(prove: Prove, secret: F, statement: Statement) -> HashMap<F, F> {
    let aurora = system(statement.scale);
    let message = statement.message.to_le_bytes();
    let assignment = Assignment {
        public: vec![F::from_u64(statement.public)],
        private: vec![secret, secret.invert().unwrap()],
    };
    let proof = prove(&aurora, &assignment, &message);
    assert_eq!(aurora.verify(&assignment.public, &message, &proof), Ok(()));

    let parameters = &aurora.parameters;
    let first = Cap::from_bytes(parameters, 6, &proof.roots[0]).unwrap();
    let second = Cap::from_bytes(parameters, 1, &proof.roots[1]).unwrap();
    let mut transcript = aurora.statement(&assignment.public, &message);
    aurora.lincheck(&mut transcript, &first);
    let mut shown = HashMap::new();
    let read_f_a = |indices: &[usize], columns: Vec<Vec<F>>| {
        for (&index, &f_a) in indices.iter().zip(&columns[1]) {
            let x = parameters.domain().point(index);
            shown.insert(x, x * f_a * aurora.z_h.evaluate(x).invert().unwrap());
        }
        Vec::new()
    };
    // Deriving no claims ends the test as soon as the values are read.
    let bounds = &aurora.degree_bounds;
    let caps = [&first, &second];
    verify_claims(
        parameters,
        &caps,
        bounds,
        read_f_a,
        &mut transcript,
        &proof.fri,
    )
    .unwrap_err();
    shown
}

/// Lagrange's formula for the value at `at`, of a polynomial with b + 1 coefficients.
fn interpolate(values: &HashMap<F, F>, at: F) -> F {
    assert!(values.len() > system(0).blinding);
    let term = |(&x, &y): (&F, &F)| {
        let others = values.keys().filter(|&&other| other != x);
        let product = |at: F| {
            others
                .clone()
                .fold(F::ONE, |product, &other| product * (at + other))
        };
        y * product(at) * product(x).invert().unwrap()
    };
    values.iter().map(term).sum()
}

const SECRET: F = F::new([0x1234_5678, 0x9abc_def0]);

#[test]
fn proofs_of_other_statements_do_not_add_up_to_the_witness() {
    let others: [fn(u64) -> Statement; 3] = [
        |message| Statement {
            message,
            ..Statement::default()
        },
        |public| Statement {
            public,
            ..Statement::default()
        },
        |scale| Statement {
            scale,
            ..Statement::default()
        },
    ];
    for other in others {
        let extract = |prove| {
            let pooled = (0..3).flat_map(|turn| shown(prove, SECRET, other(turn)));
            interpolate(&pooled.collect(), F::ZERO)
        };
        assert_eq!(extract(unhedged), SECRET);
        assert_ne!(extract(hedged), SECRET);
    }
}

#[test]
fn proofs_of_other_witnesses_do_not_give_away_the_blinding() {
    let extract = |prove| {
        // x·ρ, from proofs whose witnesses are known.
        let mut blinding = HashMap::new();
        for known in [1, 2, 3].map(F::from_u64) {
            let shown = shown(prove, known, Statement::default());
            blinding.extend(shown.into_iter().map(|(x, y)| (x, y + known)));
        }
        let victim = shown(prove, SECRET, Statement::default());
        let (&x, &y) = victim.iter().next().unwrap();
        y + interpolate(&blinding, x)
    };
    assert_eq!(extract(unhedged), SECRET);
    assert_ne!(extract(hedged), SECRET);
}
