//! A half on the sum-check back end. A level's slots are opened straight from their parent.

use std::sync::Arc;

use halo2_proofs::plonk::Circuit;
use halo2_proofs::sumcheck::{
    self, Batch, Opening, Ours, ProofReader, ProofWriter, ProvingKey, Sizes, VerifyingKey,
};
use rand_chacha::ChaCha20Rng;

use super::{Claims, Half, HalfProver, HalfVerifier, Step, verdicts};
use crate::Error;
use crate::circuit::Level;
use crate::curve::{Bases, NodeCurve, TreeCurve};

pub(in crate::proof) fn prover<C: NodeCurve>(
    arity: usize,
) -> Result<Arc<dyn HalfProver<C>>, Error> {
    let pk = sumcheck::keygen_pk(verifying_key::<C>(arity)?, &Level::<C>::blank(arity))?;
    Ok(Arc::new(pk))
}

pub(in crate::proof) fn verifier<C: NodeCurve>(
    arity: usize,
) -> Result<Arc<dyn HalfVerifier<C>>, Error> {
    Ok(Arc::new(verifying_key::<C>(arity)?))
}

/// The circuit's one vector is a node, so the nodes' generators are the proof's.
fn verifying_key<C: NodeCurve>(arity: usize) -> Result<VerifyingKey<C>, Error> {
    let of_nodes = |_: &str, len| Ok(Bases::<C>::get().node_generators(len));
    Ok(sumcheck::keygen_vk_from(
        &Level::<C>::blank(arity),
        &of_nodes,
    )?)
}

/// The bytes of a half, without the key that knows them too.
pub(super) fn proof_len<C: NodeCurve>(arity: usize, levels: usize) -> usize {
    let sizes = Sizes {
        // Two gates read the next row.
        rows: Level::<C>::rows(arity) + 1,
        degree: 5,
        vectors: 1,
        columns: 2,
        sent: 4,
        other_generators: 0,
    };
    sizes.proof_len::<C>(levels)
}

/// `openings` has each circuit's, one after another.
pub(in crate::proof) fn prove_copies<C: TreeCurve>(
    key: &ProvingKey<C>,
    claims: &Claims<'_, C>,
    circuits: &[impl Circuit<C::Scalar>],
    openings: &[Opening<C::Scalar>],
    rng: ChaCha20Rng,
) -> Result<Vec<u8>, Error> {
    let mut transcript = claims.start::<Ours, _>(ProofWriter::new());
    let commitments = claims.commitments();
    claims.with_instances(|instances| {
        sumcheck::create_proof_about(
            key,
            circuits,
            instances,
            &claims.by_circuit(openings),
            &claims.by_circuit(&commitments),
            rng,
            &mut transcript,
        )
    })?;
    Ok(transcript.finalize())
}

impl<C: NodeCurve> HalfProver<C> for ProvingKey<C> {
    fn prove(
        &self,
        claims: &Claims<'_, C>,
        steps: Vec<Step<C>>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error> {
        let (levels, openings) = Step::split(steps);
        prove_copies(self, claims, &levels, &openings, rng)
    }

    fn verifier(&self) -> Arc<dyn HalfVerifier<C>> {
        Arc::new(self.get_vk().clone())
    }
}

impl<C: TreeCurve> HalfVerifier<C> for VerifyingKey<C> {
    fn accepts(&self, halves: &[Half<'_, C>]) -> Vec<bool> {
        let mut batch = Batch::new();
        for (claims, proof) in halves {
            let commitments = claims.commitments();
            let transcript =
                claims.start::<Ours, _>(ProofReader::new(self, claims.circuits(), proof));
            claims.with_instances(|instances| {
                batch.push(
                    self,
                    instances,
                    &claims.by_circuit(&commitments),
                    transcript,
                )
            });
        }
        verdicts(halves.len(), batch.verify())
    }

    fn key_digest(&self) -> [u8; 32] {
        self.digest()
    }
}
