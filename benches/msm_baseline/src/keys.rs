//! Any circuit on our back end, at its least k. Every side of the comparison goes through here.

use curve_trees::Curve;
use halo2_proofs::committed::{self, Commitment, Opening, ProofReader};
use halo2_proofs::plonk::{self, Circuit, ProvingKey, SingleVerifier, VerifyingKey};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bWrite, Transcript};
use rand::CryptoRng;

use crate::Error;

/// The parameters and keys of a circuit.
pub struct Keys<C: Curve> {
    params: Params<C>,
    pk: ProvingKey<C>,
}

impl<C: Curve> Keys<C> {
    /// For a circuit that loads committed vectors.
    pub fn linked(blank: &impl Circuit<C::Scalar>) -> Result<Self, Error> {
        Self::new(blank, |params| {
            Ok(committed::keygen_vk_fused(params, blank)?)
        })
    }

    /// For a circuit that loads none.
    pub fn plain(blank: &impl Circuit<C::Scalar>) -> Result<Self, Error> {
        Self::new(blank, |params| Ok(plonk::keygen_vk(params, blank)?))
    }

    fn new(
        blank: &impl Circuit<C::Scalar>,
        keygen: impl FnOnce(&Params<C>) -> Result<VerifyingKey<C>, Error>,
    ) -> Result<Self, Error> {
        let params = Params::new(committed::minimum_k(blank)?);
        let pk = committed::keygen_pk(&params, keygen(&params)?, blank)?;
        Ok(Self { params, pk })
    }

    pub fn k(&self) -> u32 {
        self.params.k()
    }

    /// One proof of all the circuits. Each has a list of instance columns and one of openings.
    pub fn prove(
        &self,
        digest: C::Scalar,
        circuits: &[impl Circuit<C::Scalar>],
        instances: &[&[&[C::Scalar]]],
        openings: &[&[Opening<C::Scalar>]],
        rng: impl CryptoRng,
    ) -> Result<Vec<u8>, Error> {
        let (Self { params, pk }, mut out) = (self, Blake2bWrite::init(Vec::new()));
        out.common_scalar(digest)?;
        committed::create_proof(params, pk, circuits, instances, openings, rng, &mut out)?;
        Ok(out.finalize())
    }

    pub fn proof_len(&self, circuits: usize) -> usize {
        self.pk.get_vk().proof_len(circuits)
    }

    pub fn verify(
        &self,
        digest: C::Scalar,
        instances: &[&[&[C::Scalar]]],
        commitments: &[&[Commitment<C>]],
        proof: &[u8],
    ) -> Result<(), Error> {
        let (params, vk) = (&self.params, self.pk.get_vk());
        let mut proof = ProofReader::new(vk, instances.len(), proof);
        proof.common_scalar(digest)?;
        let strategy = SingleVerifier::new(params);
        committed::verify_proof(params, vk, strategy, instances, commitments, &mut proof)?;
        Ok(())
    }
}
