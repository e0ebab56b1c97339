//! A proof of reserves: "I hold three of these Bitcoin keys, with at least 5 BTC between them."
//!
//! Run it with `cargo run --release --example reserves`.

use std::collections::HashSet;

use curve_trees::joint::{Proof, Prover, Signer, Terms, Verifier};
use curve_trees::{Context, Error, Secp256k1, SecretKey, Tree};

const BTC: u64 = 100_000_000;

fn main() -> Result<(), Error> {
    // Everyone has the list of coins, and so gets the same root. Coin i holds i tenths of a bitcoin.
    let keys: Vec<SecretKey<Secp256k1>> =
        (0..40).map(|_| SecretKey::generate(rand::rng())).collect();
    let coins = (keys.iter().zip(0..)).map(|(key, i)| key.public_key().with_weight(i * BTC / 10));
    let tree = Tree::of_set(&Vec::from_iter(coins))?;
    let root = tree.root();

    // In the auditor's scope, a coin has the same nullifier whoever claims it.
    let context = Context::new(b"our reserves").in_scope(b"audit of 31 December");
    let terms = Terms::default().at_least((5 * BTC).into());
    let prover = Prover::new(root.shape())?;
    let prove = |own: &[usize]| {
        let paths = own.iter().map(|&i| tree.path(&keys[i].public_key()));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        let signers = (paths.iter().zip(own)).map(|(path, &i)| Signer::new(path, &keys[i]));
        prover.prove(&Vec::from_iter(signers), context, &terms, rand::rng())
    };

    let (verifier, mut claimed) = (Verifier::new(root.shape())?, HashSet::new());
    let mut audit = |proof: &Proof<Secp256k1>| {
        let verified = verifier.verify(&root, context, &terms, proof)?;
        let are_new = verified
            .nullifiers()
            .iter()
            .all(|coin| !claimed.contains(coin));
        if are_new {
            claimed.extend(verified.nullifiers().iter().copied());
        }
        Ok::<_, Error>(are_new)
    };

    let proof = prove(&[7, 12, 31])?;
    assert!(audit(&proof)?);
    println!(
        "Three coins hold at least 5 BTC, by a proof of {} bytes.",
        proof.to_bytes().len()
    );
    assert!(!audit(&prove(&[31, 20])?)?);
    println!("A second exchange that borrows one of them is found out.");
    println!("With two of them: {}.", prove(&[12, 31]).unwrap_err());
    println!("With one coin twice: {}.", prove(&[31, 31]).unwrap_err());
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
