//! A member of a full Curve Tree, who proves with a nullifier. Proving goes from the path to bytes,
//! and verifying from bytes to a verdict.

mod full_path;

use anyhow::{Context as _, Result};
use curve_trees::{Context, KeyCurve, Path, Proof, Prover, Root, SecretKey, Shape, Verifier};
use halo2_worker::System;
use rayon::prelude::*;

pub use full_path::full_path;

pub struct Member<C: KeyCurve> {
    key: SecretKey<C>,
    path: Path<C>,
    root: Root<C>,
    system: curve_trees::System,
    keys: Option<(Prover<C>, Verifier<C>)>,
}

impl<C: KeyCurve> Member<C> {
    pub fn new(shape: Shape, system: curve_trees::System) -> Result<Self> {
        let key = SecretKey::generate(rand::rng());
        let path = full_path(shape, &[key.public_key().into()])?;
        Ok(Self {
            root: path.root(),
            key,
            path,
            system,
            keys: None,
        })
    }

    fn ready(&self) -> Result<&(Prover<C>, Verifier<C>)> {
        self.keys.as_ref().context("there are no keys yet")
    }

    fn prove_with(&self, prover: &Prover<C>) -> Result<Vec<u8>> {
        let proof = prover.prove(&self.path, &self.key, context(), rand::rng())?;
        Ok(proof.to_bytes())
    }

    fn verify_with(&self, verifier: &Verifier<C>, proof: &[u8]) -> Result<()> {
        verifier.verify(&self.root, context(), &Proof::from_bytes(proof)?)?;
        Ok(())
    }
}

impl<C: KeyCurve> System for Member<C> {
    /// The keys include them.
    fn make_params(&mut self) {}

    fn make_keys(&mut self) -> Result<()> {
        let prover = Prover::with_system(self.root.shape(), self.system)?;
        let verifier = prover.verifier();
        self.keys = Some((prover, verifier));
        Ok(())
    }

    fn prove(&self) -> Result<Vec<u8>> {
        self.prove_with(&self.ready()?.0)
    }

    fn verify(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(&self.ready()?.1, proof)
    }

    fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()> {
        let decoded = proofs.par_iter().map(|proof| Proof::from_bytes(proof));
        let proofs = decoded.collect::<Result<Vec<_>, _>>()?;
        let batch: Vec<_> = proofs.iter().map(|p| (&self.root, context(), p)).collect();
        for verdict in self.ready()?.1.verify_batch(&batch) {
            verdict?;
        }
        Ok(())
    }

    fn prove_cold(&self) -> Result<Vec<u8>> {
        self.prove_with(&Prover::with_system(self.root.shape(), self.system)?)
    }

    fn verify_cold(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(
            &Verifier::with_system(self.root.shape(), self.system)?,
            proof,
        )
    }
}

fn context() -> Context<'static> {
    Context::new(b"compare").in_scope(b"a poll")
}
