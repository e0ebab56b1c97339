//! Three calls an hour for each member. The server learns neither who calls nor which of the three it is.
//!
//! Run it with `cargo run --release --example rate_limit`.

use std::collections::HashSet;

use curve_trees::joint::{Prover, Signer, Terms, Verifier};
use curve_trees::{Context, Error, SecretKey, Tree};

const CALLS_AN_HOUR: u64 = 3;

fn main() -> Result<(), Error> {
    let keys: [SecretKey; 20] = std::array::from_fn(|_| SecretKey::generate(rand::rng()));
    let tree = Tree::of_set(&keys.each_ref().map(SecretKey::public_key))?;
    let (root, quota) = (tree.root(), Terms::default().with_quota(CALLS_AN_HOUR));

    // The member counts their own calls. The scope names the service and the hour.
    let (path, prover) = (
        tree.path(&keys[4].public_key())?,
        Prover::new(root.shape())?,
    );
    let call = |context: Context<'_>, number| {
        let terms = quota.clone().on_use(number);
        prover.prove(
            &[Signer::new(&path, &keys[4])],
            context,
            &terms,
            rand::rng(),
        )
    };

    // A real server keeps a `SpentFile` for each hour, and makes the scope from its own clock.
    let (verifier, mut spent) = (Verifier::new(root.shape())?, HashSet::new());
    let mut answers = Vec::new();
    for (hour, number) in [(14, 1), (14, 2), (14, 3), (14, 2), (15, 1)] {
        let scope = format!("weather service, {hour}:00");
        let context = Context::new(b"GET /forecast").in_scope(scope.as_bytes());
        let verified = verifier.verify(&root, context, &quota, &call(context, number)?)?;
        let is_new = spent.insert(verified.nullifiers()[0]);
        println!(
            "{hour}:00, use {number}: {}",
            if is_new { "served" } else { "refused" }
        );
        answers.push(is_new);
    }
    assert_eq!(answers, [true, true, true, false, true]);

    let context = Context::new(b"GET /forecast").in_scope(b"weather service, 14:00");
    println!("A fourth use: {}.", call(context, 4).unwrap_err());
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
