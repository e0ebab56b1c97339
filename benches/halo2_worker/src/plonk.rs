//! The same calls on each Halo2 back end. They share an API and no types, so this is a macro.

/// Defines `$module::system`, which makes a [`System`](crate::System) of a [`Case`](crate::Case) on
/// the crate `$halo2`. `$prepare` builds the tables that the parameters keep for many proofs.
#[macro_export]
macro_rules! plonk_back_end {
    ($module:ident, $halo2:ident, $prepare:expr) => {
        pub mod $module {
            use ::$halo2::pasta::{EqAffine, Fp};
            use ::$halo2::plonk::{
                self, BatchVerifier, Circuit, ProvingKey, SingleVerifier, VerifyingKey,
            };
            use ::$halo2::poly::commitment::Params;
            use ::$halo2::transcript::{Blake2bRead, Blake2bWrite};

            use ::anyhow::{Context, Result, ensure};
            use $crate::{Case, System};

            struct Prover<C> {
                case: Case<C, Fp>,
                params: Option<Params<EqAffine>>,
                pk: Option<ProvingKey<EqAffine>>,
            }

            pub fn system<C>(case: Case<C, Fp>) -> Box<dyn System>
            where
                C: Circuit<Fp, Config: Send> + Sync + 'static,
            {
                Box::new(Prover {
                    case,
                    params: None,
                    pk: None,
                })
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
                    let (params, pk) = self.ready()?;
                    let mut batch = BatchVerifier::new();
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
