//! Zakura's Orchard crate has fast paths that only its own functions reach.

use anyhow::{Context, Result};
use zakura::pasta::EqAffine;
use zakura::poly::commitment::Params;
use zakura_orchard::Proof;
use zakura_orchard::circuit::{Circuit, Instance, ProvingKey, VerifyingKey};

use super::System;
use crate::circuits::zakura::{VERSION, action_case};

pub struct ZakuraAction {
    circuit: Circuit,
    statement: Instance,
    k: u32,
    keys: Option<(ProvingKey, VerifyingKey)>,
    /// The crate's `BatchValidator` checks signatures too, and then calls Halo2's `BatchVerifier`.
    /// This makes that call alone.
    batches: Box<dyn System>,
}

impl ZakuraAction {
    pub fn new() -> Self {
        let (case, statement) = action_case();
        Self {
            circuit: case.circuit.clone(),
            statement,
            k: case.k,
            keys: None,
            batches: super::zakura::system(case),
        }
    }

    fn ready(&self) -> Result<&(ProvingKey, VerifyingKey)> {
        self.keys.as_ref().context("there are no keys yet")
    }

    fn prove_with(&self, pk: &ProvingKey) -> Result<Vec<u8>> {
        let circuits = std::slice::from_ref(&self.circuit);
        let statements = std::slice::from_ref(&self.statement);
        let proof = Proof::create(pk, circuits, statements, rand::rng())?;
        Ok(proof.as_ref().to_vec())
    }

    fn verify_with(&self, vk: &VerifyingKey, proof: &[u8]) -> Result<()> {
        let statements = std::slice::from_ref(&self.statement);
        Ok(Proof::new(proof.to_vec()).verify(vk, statements)?)
    }
}

impl System for ZakuraAction {
    /// Only for the timing: the crate has its parameters built in.
    fn make_params(&mut self) {
        std::hint::black_box(Params::<EqAffine>::new(self.k));
    }

    fn make_keys(&mut self) -> Result<()> {
        self.keys = None;
        let pk = ProvingKey::build(VERSION);
        pk.prepare_proving();
        let vk = pk.verifying_key();
        vk.prepare_batch_validation();
        self.keys = Some((pk, vk));
        Ok(())
    }

    fn prove(&self) -> Result<Vec<u8>> {
        self.prove_with(&self.ready()?.0)
    }

    fn verify(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(&self.ready()?.1, proof)
    }

    fn prepare_batches(&mut self) -> Result<()> {
        self.batches.make_params();
        self.batches.make_keys()
    }

    fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()> {
        self.batches.verify_batch(proofs)
    }

    fn prove_cold(&self) -> Result<Vec<u8>> {
        self.prove_with(&ProvingKey::build(VERSION))
    }

    fn verify_cold(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(&VerifyingKey::build(VERSION), proof)
    }
}
