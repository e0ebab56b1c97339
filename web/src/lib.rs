//! Curve Tree membership proofs for JavaScript, with the files of the `ctree` command.
//!
//! Every call that can fail throws an `Error` that names the cause.

mod keys;
mod limits;
mod proofs;
mod split;
mod tree;

pub use keys::{SecretKey, random_public_keys};
pub use proofs::{Prover, Verifier};
pub use split::UnfinishedProof;
pub use tree::{Path, Root, SkippedLine, Tree};

/// A panic is a bug, and would otherwise reach JavaScript as a bare "unreachable".
#[wasm_bindgen::prelude::wasm_bindgen(start, private)]
fn explain_panics() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&format!(
            "a bug in ctree-web, which must be loaded again: {panic}"
        ))
    }));
}
