//! The circuit of the `spartan_sha256` example.

#[path = "../../examples/spartan_sha256/sha256.rs"]
mod circuit;
#[path = "../../examples/spartan_sha256/r1cs.rs"]
mod r1cs;

use ff::Field;
use pasta_curves::Fp;
use sumcheck::Prover;

use crate::fixtures::*;

#[test]
fn it_computes_the_standard_s_examples() {
    let two_blocks = b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
    for (message, expected) in [
        (
            &b"abc"[..],
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        ),
        (
            two_blocks,
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
        ),
    ] {
        let digest = circuit::hash(&mut r1cs::R1cs::new(), message);
        assert_eq!(hex::encode(digest.map(u32::to_be_bytes).concat()), expected);
    }
}

#[test]
fn its_constraints_are_proved_until_one_is_broken() {
    let mut system = r1cs::R1cs::new();
    circuit::hash(&mut system, b"abc");
    let (mut instance, mut columns) = (Instance::<Fp>::r1cs(0, 15, 8), system.into_columns());
    let claim = instance.polynomial().sums_to(Fp::ZERO);
    instance.tables = columns.clone().map(Table::I64).into();
    let proved = Prover::new().prove(&claim, instance.witness(), &mut transcript());
    instance
        .verify(&claim, &proved.unwrap().proof, &mut transcript())
        .unwrap();

    columns[2][20_000] += 1;
    instance.tables = columns.map(Table::I64).into();
    let refused = Prover::new().prove(&claim, instance.witness(), &mut transcript());
    assert_refused(refused, "the witness does not add up to the sum of claim 0");
}
