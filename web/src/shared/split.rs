//! One proof from two workers, which share no memory.

use curve_trees::KeyCurve;
use curve_trees::split::{Job, Unfinished};
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

use super::kinded::Kinded;
use super::proofs::context;
use super::{Path, Prover, SecretKey};
use crate::kinds::on_curve;

fn with_job<C: KeyCurve, T>(
    path: &Path,
    key: &SecretKey,
    message: &str,
    scope: Option<String>,
    seed: Vec<u8>,
    work: impl FnOnce(Job<'_, C>) -> Result<T, curve_trees::Error>,
) -> Result<T, JsError> {
    let seed = Zeroizing::new(seed);
    let wrong_length =
        |_| JsError::new(&format!("the seed has {} bytes, and needs 32", seed.len()));
    let path = path.on::<C>()?;
    Ok(work(Job {
        path,
        key: key.for_path(path)?,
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
        on_curve!(self.0.kind, C => {
            let prover = self.on::<C>()?;
            let unfinished = with_job(path, key, message, scope, seed, |job| job.start(prover))?;
            Ok(UnfinishedProof(Kinded::new::<C>(unfinished)))
        })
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
        on_curve!(self.0.kind, C => {
            let prover = self.on::<C>()?;
            with_job(path, key, message, scope, seed, |job| job.even_half(prover))
        })
    }
}

/// A proof that waits for the other worker's share.
#[wasm_bindgen]
#[derive(Debug)]
pub struct UnfinishedProof(Kinded);

#[wasm_bindgen]
impl UnfinishedProof {
    /// Returns the proof, and frees this object. A share for other arguments gives an invalid one.
    pub fn finish(self, prover: &Prover, share: Vec<u8>) -> Result<Vec<u8>, JsError> {
        on_curve!(prover.0.kind, C => {
            let unfinished: Unfinished<C> = self.0.take::<C, _>("proof")?;
            Ok(unfinished.finish(prover.on()?, share)?.to_bytes())
        })
    }
}
