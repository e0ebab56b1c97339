//! One proof from two workers, which share no memory.

use curve_trees::Vesta;
use curve_trees::split::{Job, Unfinished};
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

use crate::proofs::context;
use crate::{Path, Prover, SecretKey};

fn with_job<T>(
    path: &Path,
    key: &SecretKey,
    message: &str,
    scope: Option<String>,
    seed: Vec<u8>,
    work: impl FnOnce(Job<'_, Vesta>) -> Result<T, curve_trees::Error>,
) -> Result<T, JsError> {
    let seed = Zeroizing::new(seed);
    let wrong_length =
        |_| JsError::new(&format!("the seed has {} bytes, and needs 32", seed.len()));
    Ok(work(Job {
        path: &path.0,
        key: &key.0,
        context: context(message, scope.as_deref()),
        seed: seed[..].try_into().map_err(wrong_length)?,
    })?)
}

#[wasm_bindgen]
impl Prover {
    /// Does half the work of `prove`, while another worker calls `proveShare` with the same
    /// arguments. Take the seed's 32 bytes from `crypto.getRandomValues`, afresh for each proof.
    #[wasm_bindgen(js_name = startProof)]
    pub fn start_proof(
        &self,
        path: &Path,
        key: &SecretKey,
        message: &str,
        scope: Option<String>,
        seed: Vec<u8>,
    ) -> Result<UnfinishedProof, JsError> {
        with_job(path, key, message, scope, seed, |job| job.start(&self.0)).map(UnfinishedProof)
    }

    /// Does the half that `startProof` leaves.
    #[wasm_bindgen(js_name = proveShare)]
    pub fn prove_share(
        &self,
        path: &Path,
        key: &SecretKey,
        message: &str,
        scope: Option<String>,
        seed: Vec<u8>,
    ) -> Result<Vec<u8>, JsError> {
        with_job(path, key, message, scope, seed, |job| {
            job.even_half(&self.0)
        })
    }
}

/// A proof that waits for the other worker's share.
#[wasm_bindgen]
#[derive(Debug)]
pub struct UnfinishedProof(Unfinished<Vesta>);

#[wasm_bindgen]
impl UnfinishedProof {
    /// Returns the proof, and frees this object. A share for other arguments gives an invalid one.
    pub fn finish(self, prover: &Prover, share: Vec<u8>) -> Result<Vec<u8>, JsError> {
        Ok(self.0.finish(&prover.0, share)?.to_bytes())
    }
}
