//! A half as the paper has it: a Halo2 proof, and one link that is fused with its opening argument.

use std::sync::Arc;

use ff::PrimeField;
use halo2_proofs::committed::{self, Batch, ProofReader};
use halo2_proofs::plonk::{ProvingKey, VerifyingKey};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bWrite, Challenge255, Transcript};
use rand_chacha::ChaCha20Rng;

use super::parameters::parameters;
use super::{Claims, Half, HalfProver, HalfVerifier, Step, singly, verdicts};
use crate::circuit::Level;
use crate::curve::NodeCurve;
use crate::{Curve, Error};

/// A key, and the parameters that it is for.
pub(in crate::proof) struct Key<C: Curve, K> {
    pub(in crate::proof) params: Params<C>,
    pub(in crate::proof) key: K,
}

pub(in crate::proof) fn prover<C: Curve + NodeCurve>(
    arity: usize,
) -> Result<Arc<dyn HalfProver<C>>, Error> {
    let Key { params, key } = verifying_key::<C>(arity)?;
    let key = committed::keygen_pk(&params, key, &Level::<C>::blank(arity))?;
    Ok(Arc::new(Key { params, key }))
}

pub(in crate::proof) fn verifier<C: Curve + NodeCurve>(
    arity: usize,
) -> Result<Arc<dyn HalfVerifier<C>>, Error> {
    Ok(Arc::new(verifying_key::<C>(arity)?))
}

pub(in crate::proof) fn verifying_key<C: Curve + NodeCurve>(
    arity: usize,
) -> Result<Key<C, VerifyingKey<C>>, Error> {
    let params = parameters(Level::<C>::k(arity));
    let key = committed::keygen_vk_fused(&params, &Level::<C>::blank(arity))?;
    Ok(Key { params, key })
}

/// The bytes of a half, without the key that knows them too.
pub(super) fn proof_len<C: NodeCurve>(arity: usize, levels: usize) -> usize {
    const OF_A_LEVEL: usize = 9;
    const SHARED: usize = 18;
    // Each has an L and an R.
    let rounds = Level::<C>::k(arity) as usize;
    32 * (levels * OF_A_LEVEL + SHARED + 2 * rounds)
}

impl<C: Curve + NodeCurve> HalfProver<C> for Key<C, ProvingKey<C>> {
    fn prove(
        &self,
        claims: &Claims<'_, C>,
        steps: Vec<Step<C>>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error> {
        let (levels, openings) = Step::split(steps);
        let mut transcript = claims.start(Blake2bWrite::<_, C, Challenge255<C>>::init(Vec::new()));
        claims.with_instances(|instances| {
            committed::create_proof(
                &self.params,
                &self.key,
                &levels,
                instances,
                &singly(&openings),
                rng,
                &mut transcript,
            )
        })?;
        Ok(transcript.finalize())
    }

    fn verifier(&self) -> Arc<dyn HalfVerifier<C>> {
        Arc::new(Key {
            params: self.params.clone(),
            key: self.key.get_vk().clone(),
        })
    }
}

impl<C: Curve + NodeCurve> HalfVerifier<C> for Key<C, VerifyingKey<C>> {
    fn accepts(&self, halves: &[Half<'_, C>]) -> Vec<bool> {
        let mut batch = Batch::new();
        for (claims, proof) in halves {
            let parents = claims.commitments();
            // Halo2 would leave bytes after the proof unread, so it gets none of a wrong length.
            let is_whole = proof.len() == self.key.proof_len(parents.len());
            let proof = if is_whole { *proof } else { &[] };
            let transcript = claims.start(ProofReader::new(&self.key, parents.len(), proof));
            claims.with_instances(|instances| {
                batch.push(
                    &self.params,
                    &self.key,
                    instances,
                    &singly(&parents),
                    transcript,
                )
            });
        }
        verdicts(halves.len(), batch.verify())
    }

    /// The first challenge of a transcript that has absorbed the key's digest and nothing else.
    fn key_digest(&self) -> [u8; 32] {
        let mut transcript = Blake2bWrite::<_, C, Challenge255<C>>::init(Vec::new());
        (self.key.hash_into(&mut transcript)).expect("hashing a scalar cannot fail");
        transcript.squeeze_challenge_scalar::<()>().to_repr()
    }
}
