//! The native side of `npm run bench`, with the default features.
//!
//! It reads the path and key files that it is given. For each line of input it proves and verifies
//! once, and prints both times in milliseconds.

use std::time::Instant;
use std::{env, fs, io};

use anyhow::{Context as _, Result, bail};
use curve_trees::{Context, Path, Proof, Prover, SecretKey};

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [path, key, message, scope] = &arguments[..] else {
        bail!("usage: baseline PATH KEY MESSAGE SCOPE");
    };
    let path: Path = Path::from_bytes(&fs::read(path)?)?;
    let key = fs::read_to_string(key)?;
    let key = SecretKey::from_secret_text(key.lines().next().context("the key file is empty")?)?;
    let context = Context::new(message.as_bytes()).in_scope(scope.as_bytes());
    let prover = Prover::new(path.root().shape())?;
    let verifier = prover.verifier();

    for line in io::stdin().lines() {
        line?;
        let start = Instant::now();
        let proof = prover.prove(&path, &key, context, rand::rng())?.to_bytes();
        let proved = Instant::now();
        verifier.verify(&path.root(), context, &Proof::from_bytes(&proof)?)?;
        let [prove, verify] = [proved - start, proved.elapsed()].map(|t| t.as_secs_f64() * 1e3);
        println!(
            "{}",
            serde_json::json!({ "prove": prove, "verify": verify })
        );
    }
    Ok(())
}
