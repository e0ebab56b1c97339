//! A proof's bytes.

use pasta_curves::Fp;
use sumcheck::{Proof, Prover, reduce_batch};

use crate::fixtures::*;
use crate::skip;
use crate::toy_field::Mersenne;

/// It does not depend on a random generator, which could change.
fn instance() -> Instance<Fp> {
    let column = |step: i64| Table::I64((0..8).map(|row| step * row * row - 5).collect());
    Instance {
        variables: 3,
        width: 1,
        terms: r1cs_terms(),
        eq: Some([2, 3, 5].map(Fp::from).into()),
        tables: vec![column(1), column(-2), column(3)],
    }
}

fn frozen(text: &str) -> Vec<u8> {
    hex::decode(text.trim()).unwrap()
}

#[test]
fn the_frozen_proof_is_still_made_and_accepted() {
    let bytes = frozen(include_str!("../frozen/proof.hex"));
    let proof = instance().reference().1.proof;
    assert_eq!(hex::encode(proof.to_bytes()), hex::encode(&bytes));
    assert_eq!(Proof::from_bytes(&bytes).unwrap(), proof);
}

#[test]
fn the_frozen_skip_proof_is_still_made_and_accepted() {
    let bytes = frozen(include_str!("../frozen/skip-proof.hex"));
    let instance = skip::in_runs(instance(), 3);
    let proof = skip::prove(&instance, &mut transcript()).proof;
    assert_eq!(hex::encode(proof.to_bytes()), hex::encode(&bytes));
    let proof = Proof::from_bytes(&bytes).unwrap();
    skip::check(&instance, &instance.claim(), &proof, &mut transcript()).unwrap();
}

#[test]
fn malformed_bytes_are_refused_with_their_cause() {
    let bytes = instance().reference().1.proof.to_bytes();
    let with = |position: usize, byte| {
        let mut bytes = bytes.clone();
        bytes[position] = byte;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "0 bytes are too few for a header"),
        (with(0, b'S'), "it does not start with \"sumcheck\""),
        (with(8, 2), "its version is 2, and not 1"),
        (with(9, 49), "its number of rounds is 49, outside 0..=48"),
        (with(10, 0), "its degree is 0, outside 1..=65"),
        (with(12, 255), "its packed length is 65280, outside 0..=513"),
        (bytes[..300].into(), "expected 301 bytes, got 300"),
        ([&bytes[..], &[0]].concat(), "expected 301 bytes, got 302"),
        (with(HEADER + 63, 255), "element 1 is not canonical"),
    ] {
        let message = format!("not a valid sum-check proof: {cause}");
        assert_refused(Proof::<Fp>::from_bytes(&bytes), &message);
    }
}

#[test]
fn no_changed_byte_is_accepted() {
    let (claim, proved) = instance().reference();
    for position in 0..proved.proof.to_bytes().len() {
        let mut bytes = proved.proof.to_bytes();
        bytes[position] ^= 1 << (position % 8);
        let check = |proof| instance().verify(&claim, &proof, &mut transcript());
        assert!(
            Proof::from_bytes(&bytes).and_then(check).is_err(),
            "{position}"
        );
    }
}

#[test]
fn a_spare_bit_that_the_field_ignores_is_refused() {
    let mut bytes = [&b"sumcheck"[..], &[1, 1, 1, 0, 0], &[0; 8]].concat();
    Proof::<Mersenne>::from_bytes(&bytes).unwrap();
    bytes[HEADER] = 0x80;
    let cause = "not a valid sum-check proof: element 0 is not canonical";
    assert_refused(Proof::<Mersenne>::from_bytes(&bytes), cause);
}

#[test]
fn the_frozen_batch_is_still_made_and_accepted() {
    let instances = [
        instance(),
        Instance {
            terms: vec![(Fp::from(7), vec![0; 4])],
            eq: None,
            variables: 1,
            tables: vec![Table::I64(vec![2, -3])],
            ..instance()
        },
    ];
    let claims = instances.each_ref().map(Instance::claim);
    let witnesses = Vec::from_iter(instances.iter().map(Instance::witness));
    let proved = Prover::new()
        .prove_batch(&claims, witnesses, &mut transcript())
        .unwrap();
    let proof = Proof::from_bytes(&frozen(include_str!("../frozen/batch-proof.hex"))).unwrap();
    assert_eq!(proof, proved.proof);
    let left = reduce_batch(&claims, &proof, &mut transcript()).unwrap();
    left.verify(&proved.evaluations).unwrap();
}
