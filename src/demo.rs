//! The whole story in memory, with times and sizes.

use std::fmt::Display;
use std::time::Instant;

use ctree_readers::wording::counted;
use curve_trees::{Error, Proof, Prover, SecretKey, Shape, Tree};
use halo2_arith::parallel;
use serde_json::{Map, Value, json};

use crate::report::{Failure, Progress, answer, is_json, say};

const MESSAGE: &str = "I am one of you";
const CHANGED_MESSAGE: &str = "I am none of you";

/// Prints as it goes, or gathers the same facts for `--json`.
#[derive(Default)]
struct Story(Map<String, Value>);

pub(crate) fn run(count: usize) -> Result<(), Failure> {
    let (shape, mut story) = (Shape::for_capacity(1 << 32)?, Story::default());
    tell(format!(
        "A group of {}, in a tree with room for 2^32 ({shape})\n",
        counted(count, "member")
    ))?;

    let key: SecretKey = SecretKey::generate(rand::rng());
    let members = story.timed("keys", "make the members' keys", || {
        let mut members =
            parallel::tabulate(count, |_| SecretKey::generate(rand::rng()).public_key());
        members[rand::random_range(0..count)] = key.public_key();
        Ok(members)
    })?;
    let tree = story.timed("tree", "build the tree", || Tree::new(shape, &members))?;
    let prover = story.timed("setup", "derive the circuits' keys", || Prover::new(shape))?;
    let path = story.timed("path", "find one member's path", || {
        tree.path(&key.public_key())
    })?;
    let proof = story.timed("prove", "prove", || {
        prover.prove(&path, &key, MESSAGE, rand::rng())
    })?;

    let (root, bytes, verifier) = (tree.root(), proof.to_bytes(), prover.verifier());
    let verify = |message: &str, proof: &Proof| verifier.verify(&root, message, proof).map(drop);
    story.timed("verify", "verify", || {
        verify(MESSAGE, &Proof::from_bytes(&bytes)?)
    })?;
    story.row("proof", "size of the proof", bytes.len(), "bytes")?;
    story.row("path", "size of the path", path.to_bytes().len(), "bytes")?;

    tell(format!("\nThe verifier knows only the root:\n  {root}\n"))?;
    tell(format!(
        "A member says \"{MESSAGE}\".\n  valid, and nobody can tell which member it was"
    ))?;
    tell(format!("The message is changed to \"{CHANGED_MESSAGE}\"."))?;
    let mut refusals = vec![expect_refusal(verify(CHANGED_MESSAGE, &proof))?];

    let outsider = SecretKey::generate(rand::rng());
    tell("An outsider tries to prove membership.")?;
    refusals.push(expect_refusal(
        prover
            .prove(&path, &outsider, MESSAGE, rand::rng())
            .map(drop),
    )?);
    tell("The outsider sends a proof from a tree of their own.")?;
    let own_path = Tree::new(shape, &[outsider.public_key()])?.path(&outsider.public_key())?;
    let own_proof = prover.prove(&own_path, &outsider, MESSAGE, rand::rng())?;
    refusals.push(expect_refusal(verify(MESSAGE, &own_proof))?);

    answer(
        "",
        json!({ "members": count, "root": root.to_string(), "figures": story.0, "refusals": refusals }),
    )
}

impl Story {
    fn timed<T>(
        &mut self,
        key: &str,
        step: &str,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let (progress, start) = (Progress::new(step), Instant::now());
        let result = work()?;
        let milliseconds = (start.elapsed().as_secs_f64() * 1e4).round() / 10.0;
        drop(progress);
        self.row(key, step, milliseconds, "ms").map(|()| result)
    }

    fn row(
        &mut self,
        key: &str,
        name: &str,
        figure: impl Into<Value>,
        unit: &str,
    ) -> Result<(), Failure> {
        let figure = figure.into();
        tell(format!("  {name:<28}{:>10} {unit}", figure.to_string()))?;
        self.0.insert(format!("{key}_{unit}"), figure);
        Ok(())
    }
}

fn tell(line: impl Display) -> Result<(), Failure> {
    if is_json() { Ok(()) } else { say(line) }
}

fn expect_refusal(result: Result<(), Error>) -> Result<String, Failure> {
    match result {
        Err(cause) => tell(format!("  refused: {cause}")).map(|()| cause.to_string()),
        Ok(()) => Err(Failure::refusal("it was accepted, which is a bug")),
    }
}
