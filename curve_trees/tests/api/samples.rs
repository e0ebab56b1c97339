//! `tests/frozen/proofs.json` lists every frozen membership proof with what it proves. The second verifier
//! reads the same list.

use std::collections::BTreeSet;

use curve_trees::joint::{self, Terms};
use curve_trees::{
    Condition, Context, Ed25519, KeyCurve, Nullifier, Pallas, Proof, Root, Secp256k1, Verifier,
    Vesta,
};
use serde_json::Value;

use crate::frozen::{bytes, text};

fn terms_of(sample: &Value) -> Terms {
    let mut terms = Terms::default();
    if let Some(least) = sample["at_least"].as_str() {
        terms = terms.at_least(least.parse().unwrap());
    }
    if let Some(quota) = sample["quota"].as_u64() {
        terms = terms.with_quota(quota);
    }
    let conditions = sample["conditions"].as_array().into_iter().flatten();
    conditions.map(condition).fold(terms, Terms::with_condition)
}

fn condition(json: &Value) -> Condition {
    let attribute = json["attribute"].as_u64().unwrap() as usize;
    if let Some(least) = json["at_least"].as_u64() {
        return Condition::at_least(attribute, least);
    }
    if let Some(most) = json["at_most"].as_u64() {
        return Condition::at_most(attribute, most);
    }
    let values: Vec<u64> = serde_json::from_value(json["one_of"].clone()).unwrap();
    Condition::one_of(attribute, &values)
}

/// Verifies a sample, and returns its version and its curve's letter.
fn verify<C: KeyCurve>(sample: &Value) -> (u8, u8) {
    let field = |name: &str| sample[name].as_str().unwrap();
    let root: Root<C> = text(field("root")).parse().unwrap();
    let file = match field("proof") {
        name if name.ends_with(".hex") => bytes(name),
        name => text(name).into_bytes(),
    };
    let message = field("message").repeat(sample["repeat"].as_u64().unwrap_or(1) as usize);
    let context = match sample["scope"].as_str() {
        Some(scope) => Context::from(&message).in_scope(scope.as_bytes()),
        None => Context::from(&message),
    };

    let (stored, nullifiers) = if joint::Proof::<C>::is_claimed_by(&file) {
        let proof = joint::Proof::from_file_bytes(&file).unwrap();
        let verifier = joint::Verifier::new(root.shape()).unwrap();
        let verified = verifier.verify(&root, context, &terms_of(sample), &proof);
        (proof.to_bytes(), verified.unwrap().nullifiers().to_vec())
    } else {
        let proof = Proof::from_file_bytes(&file).unwrap();
        let verifier = Verifier::with_system(root.shape(), proof.system()).unwrap();
        let nullifier = verifier.verify(&root, context, &proof).unwrap().nullifier();
        (proof.to_bytes(), Vec::from_iter(nullifier))
    };
    let listed: Vec<Nullifier> = serde_json::from_value(sample["nullifiers"].clone()).unwrap();
    assert_eq!(nullifiers, listed, "{}", field("proof"));
    (stored[6], stored[7])
}

#[test]
fn the_frozen_proofs_verify_and_cover_every_version_on_every_curve() {
    let samples: Vec<Value> = serde_json::from_str(&text("proofs.json")).unwrap();
    let covered = samples.iter().map(|sample| {
        let (folder, _) = sample["proof"].as_str().unwrap().split_once('/').unwrap();
        match folder {
            "vesta" => verify::<Vesta>(sample),
            "pallas" => verify::<Pallas>(sample),
            "secp256k1" => verify::<Secp256k1>(sample),
            "ed25519" => verify::<Ed25519>(sample),
            _ => panic!("no curve has the folder {folder}"),
        }
    });
    let by_zkfft = [1, 2].map(|version| b"VP".map(|curve| (version, curve)));
    let by_sum_check = [3, 4].map(|version| b"VPKE".map(|curve| (version, curve)));
    let possible = [by_zkfft.as_flattened(), by_sum_check.as_flattened()].concat();
    assert_eq!(BTreeSet::from_iter(covered), BTreeSet::from_iter(possible));
}
