//! The calls that every proof system in a comparison answers.

use anyhow::{Result, ensure};
use harness::timing::milliseconds;

/// One statement in one proof system. Each warm step needs the ones before it.
pub trait System {
    fn make_params(&mut self);
    fn make_keys(&mut self) -> Result<()>;
    fn prove(&self) -> Result<Vec<u8>>;
    fn verify(&self, proof: &[u8]) -> Result<()>;
    fn prepare_batches(&mut self) -> Result<()> {
        Ok(())
    }
    fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()>;
    /// The milliseconds that a batch spends on its proofs.
    fn time_batch(&self, proofs: &[Vec<u8>]) -> Result<f64> {
        milliseconds(|| self.verify_batch(proofs))
    }

    /// From nothing to one proof, without the tables that pay only over many.
    fn prove_cold(&self) -> Result<Vec<u8>>;
    /// From nothing to one verdict, likewise, and with no proving key.
    fn verify_cold(&self, proof: &[u8]) -> Result<()>;
}

/// The proof with its last scalar changed, so that it still decodes.
pub fn falsified(proof: &[u8]) -> Vec<u8> {
    let mut changed = proof.to_vec();
    changed[proof.len() - 32] ^= 1;
    changed
}

/// Shows that the verifiers which are timed do refuse a false proof, alone and in a batch.
/// A Curve Tree refuses it by its seal; its crate's tests have the cheats that get further.
pub(crate) fn check_refusals(system: &dyn System, proofs: &[Vec<u8>]) -> Result<()> {
    let mut batch = proofs.to_vec();
    let middle = proofs.len() / 2;
    batch[middle] = falsified(&batch[middle]);
    let verdicts = [system.verify(&batch[middle]), system.verify_batch(&batch)];
    ensure!(verdicts.iter().all(Result::is_err), "a false proof passes");
    Ok(())
}
