//! Proving and verifying. A proof is the bytes of its file.

use ctree_readers::blame;
use curve_trees::{Context, Kind, Proof, System};
use wasm_bindgen::prelude::*;

use crate::keys::rng;
use crate::limits::check_shape;
use crate::{Path, Root, SecretKey};

pub(crate) fn context<'a>(message: &'a str, scope: Option<&'a str>) -> Context<'a> {
    let context = Context::new(message.as_bytes());
    scope.map_or(context, |scope| context.in_scope(scope.as_bytes()))
}

/// The proving keys for every tree of one shape. Make it once, and use it in a worker.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Prover(pub(crate) curve_trees::Prover);

#[wasm_bindgen]
impl Prover {
    /// Derives the keys for trees of this root's shape.
    #[wasm_bindgen(constructor)]
    pub fn new(root: &Root) -> Result<Prover, JsError> {
        Ok(Self(curve_trees::Prover::new(check_shape(
            root.0.shape(),
        )?)?))
    }

    /// The verifier for the same shape, without deriving its keys again.
    pub fn verifier(&self) -> Verifier {
        Verifier(self.0.verifier())
    }

    /// Proves that a member under the path's root stands behind `message`. With a scope, the proof
    /// carries the key's one nullifier for that scope.
    pub fn prove(
        &self,
        path: &Path,
        key: &SecretKey,
        message: &str,
        scope: Option<String>,
    ) -> Result<Vec<u8>, JsError> {
        let context = context(message, scope.as_deref());
        Ok(self.0.prove(&path.0, &key.0, context, rng()?)?.to_bytes())
    }
}

/// The verifying keys for every tree of one shape.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Verifier(curve_trees::Verifier);

#[wasm_bindgen]
impl Verifier {
    /// Derives the keys for trees of this root's shape.
    #[wasm_bindgen(constructor)]
    pub fn new(root: &Root) -> Result<Verifier, JsError> {
        Ok(Self(curve_trees::Verifier::new(check_shape(
            root.0.shape(),
        )?)?))
    }

    /// Throws unless a member under `root` made the proof for this message and scope. With a scope
    /// it returns the nullifier: refuse one that you have seen before.
    pub fn verify(
        &self,
        root: &Root,
        proof: &[u8],
        message: &str,
        scope: Option<String>,
    ) -> Result<Option<String>, JsError> {
        let proof = Proof::from_bytes(proof)
            .map_err(|error| JsError::new(&blame(proof, Kind::Proof, error)))?;
        let context = context(message, scope.as_deref());
        let verified = self.0.verify(&root.0, context, &proof)?;
        Ok(verified.nullifier().map(|nullifier| nullifier.to_string()))
    }

    /// Identifies the keys for this package's own proofs, as 64 hex digits. It is the same on every
    /// machine.
    #[wasm_bindgen(getter, js_name = sumcheckKeyDigest)]
    pub fn sumcheck_key_digest(&self) -> String {
        base16ct::lower::encode_string(&self.0.key_digest_in(System::SumCheck))
    }

    /// The same for the keys that check zkFFT proofs.
    #[wasm_bindgen(getter, js_name = keyDigest)]
    pub fn key_digest(&self) -> String {
        base16ct::lower::encode_string(&self.0.key_digest())
    }
}
