//! The same calls on each Halo2 back end, and each at its best settings.

mod zakura_action;

use anyhow::{Context, Result, ensure};

use crate::circuits::Case;
pub use zakura_action::ZakuraAction;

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
pub fn check_refusals(system: &dyn System, proofs: &[Vec<u8>]) -> Result<()> {
    let (mut batch, middle) = (proofs.to_vec(), proofs.len() / 2);
    batch[middle] = falsified(&batch[middle]);
    let verdicts = [system.verify(&batch[middle]), system.verify_batch(&batch)];
    ensure!(verdicts.iter().all(Result::is_err), "a false proof passes");
    Ok(())
}

macro_rules! back_end {
    ($module:ident, $halo2:ident, $prepare:expr) => {
        pub mod $module {
            use ::$halo2::pasta::{EqAffine, Fp};
            use ::$halo2::plonk::{
                self, BatchVerifier, Circuit, ProvingKey, SingleVerifier, VerifyingKey,
            };
            use ::$halo2::poly::commitment::Params;
            use ::$halo2::transcript::{Blake2bRead, Blake2bWrite};

            use super::{Case, Context, Result, System, ensure};

            struct Prover<C> {
                case: Case<C, Fp>,
                params: Option<Params<EqAffine>>,
                pk: Option<ProvingKey<EqAffine>>,
            }

            pub fn system<C>(case: Case<C, Fp>) -> Box<dyn System>
            where
                C: Circuit<Fp, Config: Send> + Sync + 'static,
            {
                let (params, pk) = (None, None);
                Box::new(Prover { case, params, pk })
            }

            impl<C: Circuit<Fp, Config: Send> + Sync> Prover<C> {
                fn ready(&self) -> Result<(&Params<EqAffine>, &ProvingKey<EqAffine>)> {
                    let both = self.params.as_ref().zip(self.pk.as_ref());
                    both.context("there are no keys yet")
                }

                fn keygen(&self, params: &Params<EqAffine>) -> Result<ProvingKey<EqAffine>> {
                    let blank = self.case.circuit.without_witnesses();
                    let vk = plonk::keygen_vk(params, &blank)?;
                    Ok(plonk::keygen_pk(params, vk, &blank)?)
                }

                fn prove_with(
                    &self,
                    params: &Params<EqAffine>,
                    pk: &ProvingKey<EqAffine>,
                ) -> Result<Vec<u8>> {
                    let mut out = Blake2bWrite::init(Vec::new());
                    let circuits = std::slice::from_ref(&self.case.circuit);
                    let instances = &[&[&self.case.instance[..]][..]];
                    plonk::create_proof(params, pk, circuits, instances, rand::rng(), &mut out)?;
                    Ok(out.finalize())
                }

                fn verify_with(
                    &self,
                    params: &Params<EqAffine>,
                    vk: &VerifyingKey<EqAffine>,
                    proof: &[u8],
                ) -> Result<()> {
                    let mut proof = Blake2bRead::init(proof);
                    let strategy = SingleVerifier::new(params);
                    let instances = &[&[&self.case.instance[..]][..]];
                    plonk::verify_proof(params, vk, strategy, instances, &mut proof)?;
                    Ok(())
                }
            }

            impl<C: Circuit<Fp, Config: Send> + Sync> System for Prover<C> {
                fn make_params(&mut self) {
                    // Dropped first, so that repeating a step does not raise the peak memory.
                    self.params = None;
                    self.params = Some(Params::new(self.case.k));
                }

                fn make_keys(&mut self) -> Result<()> {
                    self.pk = None;
                    let params = self
                        .params
                        .as_ref()
                        .context("there are no parameters yet")?;
                    self.pk = Some(self.keygen(params)?);
                    $prepare(params);
                    Ok(())
                }

                fn prove(&self) -> Result<Vec<u8>> {
                    let (params, pk) = self.ready()?;
                    self.prove_with(params, pk)
                }

                fn verify(&self, proof: &[u8]) -> Result<()> {
                    let (params, pk) = self.ready()?;
                    self.verify_with(params, pk.get_vk(), proof)
                }

                fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()> {
                    let ((params, pk), mut batch) = (self.ready()?, BatchVerifier::new());
                    for proof in proofs {
                        batch.add_proof(vec![vec![self.case.instance.clone()]], proof.clone());
                    }
                    ensure!(batch.finalize(params, pk.get_vk()), "a batch is refused");
                    Ok(())
                }

                fn prove_cold(&self) -> Result<Vec<u8>> {
                    let params = Params::new(self.case.k);
                    self.prove_with(&params, &self.keygen(&params)?)
                }

                fn verify_cold(&self, proof: &[u8]) -> Result<()> {
                    let params = Params::new(self.case.k);
                    let vk = plonk::keygen_vk(&params, &self.case.circuit.without_witnesses())?;
                    self.verify_with(&params, &vk, proof)
                }
            }
        }
    };
}

back_end!(ours, halo2_proofs, |_| ());
back_end!(upstream, upstream, |_| ());
back_end!(zakura, zakura, |params: &Params<EqAffine>| {
    params.prepare_zero_checks();
    params.prepare_commitments();
});
