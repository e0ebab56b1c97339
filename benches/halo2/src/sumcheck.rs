//! Our sum-check back end, answering the calls that the other Halo2 back ends do.

use anyhow::{Context, Result};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::Circuit;
use halo2_proofs::sumcheck::{self, Batch, ProofReader, ProofWriter, ProvingKey, VerifyingKey};
use halo2_worker::{Case, System};

struct Prover<C> {
    case: Case<C, Fp>,
    pk: Option<ProvingKey<EqAffine>>,
}

pub fn system<C: Circuit<Fp> + 'static>(case: Case<C, Fp>) -> Box<dyn System> {
    Box::new(Prover { case, pk: None })
}

impl<C: Circuit<Fp>> Prover<C> {
    fn ready(&self) -> Result<&ProvingKey<EqAffine>> {
        self.pk.as_ref().context("there are no keys yet")
    }

    fn keygen(&self) -> Result<ProvingKey<EqAffine>> {
        let blank = self.case.circuit.without_witnesses();
        Ok(sumcheck::keygen_pk(sumcheck::keygen_vk(&blank)?, &blank)?)
    }

    fn prove_with(&self, pk: &ProvingKey<EqAffine>) -> Result<Vec<u8>> {
        let mut writer = ProofWriter::new();
        let circuits = std::slice::from_ref(&self.case.circuit);
        let instances = &[&[&self.case.instance[..]][..]];
        sumcheck::create_proof(pk, circuits, instances, &[&[]], rand::rng(), &mut writer)?;
        Ok(writer.finalize())
    }

    fn verify_with(&self, vk: &VerifyingKey<EqAffine>, proof: &[u8]) -> Result<()> {
        let mut reader = ProofReader::new(vk, 1, proof);
        Ok(sumcheck::verify_proof(
            vk,
            &[&[&self.case.instance]],
            &[&[]],
            &mut reader,
        )?)
    }
}

impl<C: Circuit<Fp>> System for Prover<C> {
    /// It has none. Its keys hash their own generators.
    fn make_params(&mut self) {}

    fn make_keys(&mut self) -> Result<()> {
        // Dropped first, so that repeating a step does not raise the peak memory.
        self.pk = None;
        self.pk = Some(self.keygen()?);
        Ok(())
    }

    fn prove(&self) -> Result<Vec<u8>> {
        self.prove_with(self.ready()?)
    }

    fn verify(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(self.ready()?.get_vk(), proof)
    }

    fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()> {
        let vk = self.ready()?.get_vk();
        let mut batch = Batch::new();
        for proof in proofs {
            batch.push(
                vk,
                &[&[&self.case.instance]],
                &[&[]],
                ProofReader::new(vk, 1, proof),
            );
        }
        Ok(batch.verify()?)
    }

    fn prove_cold(&self) -> Result<Vec<u8>> {
        self.prove_with(&self.keygen()?)
    }

    fn verify_cold(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(
            &sumcheck::keygen_vk(&self.case.circuit.without_witnesses())?,
            proof,
        )
    }
}
