//! Upstream's interface to batch verification.

use ff::FromUniformBytes;

use super::VerifyingKey;
use super::batch::{Batch, slices};
use super::reader::ProofReader;
use crate::arithmetic::CurveAffine;
use crate::poly::commitment::Params;

/// Proofs for one key that wait to be verified together. To learn which are bad, or for committed
/// columns, use [`Batch`].
#[derive(Debug, Default)]
pub struct BatchVerifier<C: CurveAffine> {
    items: Vec<Item<C::Scalar>>,
}

#[derive(Debug, Default)]
struct Item<F> {
    instances: Vec<Vec<Vec<F>>>,
    proof: Vec<u8>,
}

impl<C: CurveAffine> BatchVerifier<C> {
    /// An empty batch.
    pub fn new() -> Self {
        Self { items: Vec::new() }
    }

    /// Adds a proof that was made on the BLAKE2b transcript.
    pub fn add_proof(&mut self, instances: Vec<Vec<Vec<C::Scalar>>>, proof: Vec<u8>) {
        self.items.push(Item { instances, proof });
    }
}

impl<C: CurveAffine> BatchVerifier<C>
where
    C::Scalar: FromUniformBytes<64>,
{
    /// Whether every proof is valid. For a key with committed columns it is always `false`, and so it
    /// is if a proof is about no circuit.
    pub fn finalize(self, params: &Params<C>, vk: &VerifyingKey<C>) -> bool {
        let mut batch = Batch::new();
        for Item { instances, proof } in &self.items {
            let circuits: Vec<_> = instances.iter().map(|columns| slices(columns)).collect();
            let no_commitments = vec![&[][..]; circuits.len()];
            let transcript = ProofReader::new(vk, circuits.len(), proof);
            batch.push(params, vk, &slices(&circuits), &no_commitments, transcript);
        }
        vk.check_plain().is_ok() && batch.holds()
    }
}
