//! Zcash's Orchard circuit, against the keys and the proofs that its crate ships.

use std::path::PathBuf;
use std::process::Command;

use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{Circuit, VerifyingKey};
use orchard::circuit::OrchardCircuitVersion;

use crate::action::{Action, instance_column};
use crate::agreement::SumCheck;
use crate::back_ends::Ours;
use crate::rng;

const K: u32 = 11;

fn shipped(name: &str) -> Vec<u8> {
    let cargo = |arguments: &[&str]| {
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    // Without the filter, Cargo would download other platforms' packages.
    let version = cargo(&["-vV"]);
    let host = version
        .lines()
        .find_map(|line| line.strip_prefix("host: "))
        .unwrap();
    let metadata = cargo(&["metadata", "--format-version=1", "--filter-platform", host]);
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let orchard = packages
        .find(|package| package["name"] == "orchard")
        .unwrap();
    let manifest = PathBuf::from(orchard["manifest_path"].as_str().unwrap());
    std::fs::read(manifest.with_file_name("src/circuit_data").join(name)).unwrap()
}

/// A stored case is five encodings, a byte for each flag, and the proof.
fn check_stored_proof(ours: &Ours<EqAffine>, name: &str) {
    let bytes = shipped(&format!("circuit_proof_test_case_{name}.bin"));
    let (statement, proof) = bytes.split_at(bytes.len() - ours.pk.get_vk().proof_len(1));
    let (encodings, flags) = statement.as_chunks();
    let mut instances = [instance_column(encodings.try_into().unwrap(), flags)];
    ours.verify(1, &instances, proof).unwrap();
    instances[0][3] += Fp::one();
    assert!(ours.verify(1, &instances, proof).is_err());
}

fn check_pinned(vk: &VerifyingKey<EqAffine>, name: &str) {
    let text = String::from_utf8(shipped(&format!("circuit_description_{name}"))).unwrap();
    // Not `assert_eq`, which would print megabytes.
    assert!(
        format!("{:#?}\n", vk.pinned()) == text.replace("\r\n", "\n"),
        "{name}"
    );
}

#[test]
fn the_current_circuit_has_orchards_key_and_exchanges_proofs_with_it() {
    let version = OrchardCircuitVersion::PostNu6_3;
    let Action {
        circuit,
        column,
        statement,
    } = Action::random(version, &mut rng(0));
    assert_eq!(halo2_proofs::committed::minimum_k(&circuit).unwrap(), K);
    let ours = Ours::new(K, &circuit.without_witnesses())
        .unwrap()
        .reloaded(&circuit);
    check_pinned(ours.pk.get_vk(), "post_nu6_3");
    check_stored_proof(&ours, "post_nu6_3");
    check_stored_proof(&ours, "post_nu6_3_restricted");

    let theirs = orchard::circuit::VerifyingKey::build(version);
    let proof = orchard::Proof::new(ours.prove(&[circuit], &[column]).unwrap());
    proof.verify(&theirs, &[statement]).unwrap();
    assert!(
        proof
            .verify(&theirs, &[Action::random(version, &mut rng(1)).statement])
            .is_err()
    );
}

#[test]
fn so_has_the_one_before_it_and_its_stored_proof_verifies() {
    let circuit = Action::random(OrchardCircuitVersion::FixedPostNu6_2, &mut rng(0)).circuit;
    let ours = Ours::new(K, &circuit.without_witnesses()).unwrap();
    check_pinned(ours.pk.get_vk(), "fixed");
    check_stored_proof(&ours, "fixed");
}

#[test]
fn the_action_proves_by_sum_check_in_a_smaller_proof() {
    let action = Action::random(OrchardCircuitVersion::PostNu6_3, &mut rng(0));
    let keys = SumCheck::new(&action.circuit.without_witnesses());
    assert_eq!(keys.0.get_vk().proof_len(1), 2016);
    let (circuits, mut instances) = ([action.circuit], [action.column]);
    assert!(keys.accepts(&circuits, &instances));
    // The nullifier.
    instances[0][3] += Fp::one();
    assert!(!keys.accepts(&circuits, &instances));
}
