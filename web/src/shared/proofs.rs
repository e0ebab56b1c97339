//! Proving and verifying. A proof is the bytes of its file.

use ctree_readers::blame;
use curve_trees::{Context, KeyCurve, Kind, Proof, System};
use wasm_bindgen::prelude::*;

use super::kinded::{Kinded, kind_for};
use super::limits::check_shape;
use super::random::rng;
use super::{Path, Root, SecretKey};
use crate::kinds::on_curve;

pub(crate) fn context<'a>(message: &'a str, scope: Option<&'a str>) -> Context<'a> {
    let context = Context::new(message.as_bytes());
    scope.map_or(context, |scope| context.in_scope(scope.as_bytes()))
}

fn read_proof<C: KeyCurve>(file: &[u8]) -> Result<Proof<C>, JsError> {
    Proof::from_file_bytes(file).map_err(|error| JsError::new(&blame(file, Kind::Proof, error)))
}

/// The proof as text that survives mail and chat, as `ctree prove --armor` writes it.
#[wasm_bindgen(js_name = armorProof)]
pub fn armor_proof(proof: &[u8]) -> Result<String, JsError> {
    on_curve!(kind_for(proof), C => Ok(read_proof::<C>(proof)?.to_armored()))
}

/// The proving keys for every tree of one shape and kind. Make it once, and use it in a worker.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Prover(pub(crate) Kinded);

impl Prover {
    pub(crate) fn on<C: KeyCurve>(&self) -> Result<&curve_trees::Prover<C>, JsError> {
        self.0.get::<C, _>("prover")
    }
}

#[wasm_bindgen]
impl Prover {
    /// Derives the keys for trees of this root's shape and kind.
    #[wasm_bindgen(constructor)]
    pub fn new(root: &Root) -> Result<Prover, JsError> {
        let shape = check_shape(root.shape)?;
        on_curve!(root.key_kind(), C => {
            Ok(Self(Kinded::new::<C>(curve_trees::Prover::<C>::new(shape)?)))
        })
    }

    /// The verifier for the same shape, without deriving its keys again.
    pub fn verifier(&self) -> Result<Verifier, JsError> {
        on_curve!(self.0.kind, C => Ok(Verifier(Kinded::new::<C>(self.on::<C>()?.verifier()))))
    }

    /// Proves that a member under the path's root stands behind `message`. With a scope, the proof
    /// carries the key's one nullifier for that scope.
    ///
    /// A key that also encrypts or decrypts, as for Nostr's direct messages or age, can let someone
    /// test whether a nullifier is its own. Tell the key's holder so.
    pub fn prove(
        &self,
        path: &Path,
        key: &SecretKey,
        message: &str,
        scope: Option<String>,
    ) -> Result<Vec<u8>, JsError> {
        let context = context(message, scope.as_deref());
        on_curve!(self.0.kind, C => {
            let path = path.on::<C>()?;
            let proof = self.on::<C>()?.prove(path, key.for_path(path)?, context, rng()?)?;
            Ok(proof.to_bytes())
        })
    }
}

/// The verifying keys for every tree of one shape and kind.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Verifier(Kinded);

impl Verifier {
    fn on<C: KeyCurve>(&self) -> Result<&curve_trees::Verifier<C>, JsError> {
        self.0.get::<C, _>("verifier")
    }

    fn digest_in(&self, system: System) -> Result<String, JsError> {
        on_curve!(self.0.kind, C => {
            Ok(base16ct::lower::encode_string(&self.on::<C>()?.key_digest_in(system)))
        })
    }
}

#[wasm_bindgen]
impl Verifier {
    /// Derives the keys for trees of this root's shape and kind.
    #[wasm_bindgen(constructor)]
    pub fn new(root: &Root) -> Result<Verifier, JsError> {
        let shape = check_shape(root.shape)?;
        on_curve!(root.key_kind(), C => {
            Ok(Self(Kinded::new::<C>(curve_trees::Verifier::<C>::new(shape)?)))
        })
    }

    /// Throws unless a member under `root` made the proof for this message and scope. With a scope
    /// it returns the nullifier: refuse one that you have seen before. The proof may be armoured.
    pub fn verify(
        &self,
        root: &Root,
        proof: &[u8],
        message: &str,
        scope: Option<String>,
    ) -> Result<Option<String>, JsError> {
        let context = context(message, scope.as_deref());
        on_curve!(self.0.kind, C => {
            let verified = self.on::<C>()?.verify(root.on()?, context, &read_proof(proof)?)?;
            Ok(verified.nullifier().map(|nullifier| nullifier.to_string()))
        })
    }

    /// Identifies the keys for this package's own proofs, as 64 hex digits. It is the same on every
    /// machine.
    #[wasm_bindgen(getter, js_name = sumcheckKeyDigest)]
    pub fn sumcheck_key_digest(&self) -> Result<String, JsError> {
        self.digest_in(System::SumCheck)
    }

    /// The same for the keys that check zkFFT proofs. It is all zeros but for ctree's own keys.
    #[wasm_bindgen(getter, js_name = keyDigest)]
    pub fn key_digest(&self) -> Result<String, JsError> {
        self.digest_in(System::ZkFft)
    }
}
