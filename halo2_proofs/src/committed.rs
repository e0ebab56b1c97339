//! What upstream lacks: circuits about vectors that were committed to beforehand, and entry points
//! whose errors name their cause. All of these also take circuits with no committed column.
//!
//! 1. Commit to a vector with [`Generators`] under a label of your own. The [`Commitment`] does
//!    not depend on any circuit or on k.
//! 2. In the circuit, make an advice column a [`CommittedColumn`] and [`load`](CommittedColumn::load)
//!    the vector into it. The result is ordinary cells.
//! 3. Give [`create_proof`] the [`Opening`], and [`verify_proof`] the commitment. Until then, keep
//!    the opening as its [secret text](Opening::to_secret_text), or through the `serde` feature.
//!
//! A proof is an ordinary Halo2 proof followed by a zkFFT link, which shows that the cells hold
//! the committed vector. A link takes `2·k + 3` elements, and all the vectors with the same
//! generators and rows share one. With [`keygen_vk_fused`], one link takes the place of Halo2's last
//! step, and adds only 2 elements.
//!
//! ```text
//! absorb the key's digest and the commitments → the Halo2 proof → the links → their weights
//! ```
//!
//! Only this module checks links. The plain functions in [`plonk`] refuse a key that has any, but
//! `MockProver` and upstream's own back end see just an advice column.

mod mock;
#[cfg(test)]
mod tests;

use ff::{FromUniformBytes, PrimeField};
use halo2_zkfft::hedge::Hedge;
use rand_core::CryptoRng;
use tracing::debug_span;

use crate::arithmetic::CurveAffine;
use crate::frontend::diagnosis;
use crate::plonk::links::{self, Linking};
use crate::plonk::verifier::Claims;
use crate::plonk::{
    self, Circuit, ProvingKey, VerificationStrategy, VerifyingKey, keygen, prover, sizing,
};
use crate::poly::commitment::Params;
use crate::transcript::{EncodedChallenge, TranscriptRead, TranscriptWrite};

pub use crate::error::Error;
pub use crate::frontend::column::CommittedColumn;
pub use crate::plonk::batch::Batch;
pub use crate::plonk::reader::ProofReader;
pub use halo2_zkfft::{Commitment, Generators, Opening};
pub use mock::mock_check;

/// The least k at which the circuit fits. It needs no witness and no parameters.
///
/// An instance column counts as far as the circuit copies from it. [`VerifyingKey::proof_len`] gives
/// the size of a proof.
pub fn minimum_k<F: PrimeField>(circuit: &impl Circuit<F>) -> Result<u32, Error> {
    sizing::minimum_k(circuit, 0)
}

fn check_k<'a, F: PrimeField, ConcreteCircuit: Circuit<F> + 'a>(
    k: u32,
    circuits: impl IntoIterator<Item = &'a ConcreteCircuit>,
    instances: &[&[&[F]]],
) -> Result<(), Error> {
    let columns = instances.iter().copied().flatten();
    let instance_rows = columns.map(|column| column.len()).max().unwrap_or(0);
    let mut needed = k;
    for circuit in circuits {
        needed = needed.max(sizing::minimum_k(circuit, instance_rows)?);
    }
    match needed == k {
        true => Ok(()),
        false => Err(Error::KTooSmall { k, needed }),
    }
}

/// Counting rows takes a synthesis of its own, so this waits until they have run out.
fn name_needed_k(error: Error, check_k: impl FnOnce() -> Result<(), Error>) -> Error {
    use plonk::Error::{InstanceTooLarge, NotEnoughRowsAvailable};
    match error {
        Error::Halo2(InstanceTooLarge | NotEnoughRowsAvailable { .. }) => {
            check_k().err().unwrap_or(error)
        }
        other => other,
    }
}

/// [`plonk::keygen_vk`], with errors that say more. It also refuses a k that only the advice
/// overflows, which upstream leaves for the prover to find.
pub fn keygen_vk<C: CurveAffine<ScalarExt: FromUniformBytes<64>>>(
    params: &Params<C>,
    circuit: &impl Circuit<C::Scalar>,
) -> Result<VerifyingKey<C>, Error> {
    check_k(params.k(), [circuit], &[])?;
    keygen::verifying_key(params, circuit, Linking::Separate)
}

/// [`keygen_vk`], for smaller and faster proofs: the first link whose vectors are blinded by `W`,
/// as labelled ones are, also does the work of Halo2's inner-product argument.
///
/// Every other call stays the same. No part of such a proof is then an ordinary Halo2 proof, and its
/// soundness rests on the argument in `halo2_zkfft::notes`.
pub fn keygen_vk_fused<C: CurveAffine<ScalarExt: FromUniformBytes<64>>>(
    params: &Params<C>,
    circuit: &impl Circuit<C::Scalar>,
) -> Result<VerifyingKey<C>, Error> {
    check_k(params.k(), [circuit], &[])?;
    keygen::verifying_key(params, circuit, Linking::Fused)
}

/// [`plonk::keygen_pk`], with errors that say more.
pub fn keygen_pk<C: CurveAffine>(
    params: &Params<C>,
    vk: VerifyingKey<C>,
    circuit: &impl Circuit<C::Scalar>,
) -> Result<ProvingKey<C>, Error> {
    let key = keygen::proving_key(params, vk, circuit);
    key.map_err(|error| name_needed_k(error, || check_k(params.k(), [circuit], &[])))
}

/// Writes one proof that all of `circuits` are satisfied by the vectors that `openings` open.
///
/// Like `instances`, `openings` has a list for each circuit: one opening for each vector, in the
/// order in which the circuit loads them. A witness that breaks a gate, a copy, a lookup or an
/// opening is refused, with its row and any names that the circuit gave. No error shows a value.
///
/// The masks are hashed from `rng`, the witness and the statement as
/// [`plonk::create_proof`](plonk::create_proof#randomness)'s are, and have the same two limits. The
/// openings' blinds count as witness, so proofs about different commitments never share a mask.
pub fn create_proof<C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    openings: &[&[Opening<C::Scalar>]],
    mut rng: impl CryptoRng,
    transcript: &mut impl TranscriptWrite<C, E>,
) -> Result<(), Error> {
    let _span = prover::span(params, circuits.len()).entered();
    let hedge = &mut hedge(params, pk, openings, &mut rng);
    let witness = prover::synthesize(params, pk, circuits, instances, hedge)
        .map_err(|error| name_needed_k(error, || check_k(params.k(), circuits, instances)))?;
    let params = &params.with_cache(&pk.vk.cache);
    let commitments = debug_span!("check_witness").in_scope(|| {
        let commitments = pk.vk.links.commit(params, &witness.table, openings)?;
        let verdict = witness.table.check(hedge).map(|()| commitments);
        let gates = &pk.vk.protocol.system.gates;
        let grid = &pk.precomputed.grid;
        verdict.map_err(|fault| diagnosis::explain(gates, grid, circuits, instances, fault))
    })?;
    let statement = Statement {
        instances,
        commitments: &commitments,
    };
    prove(params, pk, witness, statement, openings, hedge, transcript)
}

/// [`create_proof`] for a cheat: it checks no gate, copy or opening, and claims `commitments`
/// whatever the openings say. Use it to test that your circuit's verifier says no.
#[cfg(any(test, feature = "unstable-unchecked-prover"))]
#[expect(clippy::too_many_arguments, reason = "it mirrors `create_proof`")]
pub fn create_proof_unchecked<C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    openings: &[&[Opening<C::Scalar>]],
    commitments: &[Vec<Commitment<C>>],
    mut rng: impl CryptoRng,
    transcript: &mut impl TranscriptWrite<C, E>,
) -> Result<(), Error> {
    let hedge = &mut hedge(params, pk, openings, &mut rng);
    for commitment in commitments.iter().flatten() {
        hedge.absorb_bytes(&commitment.to_bytes());
    }
    let witness = prover::synthesize(params, pk, circuits, instances, hedge)?;
    pk.vk.links.check_counts(circuits.len(), openings)?;
    pk.vk.links.check_counts(circuits.len(), commitments)?;
    let statement = Statement {
        instances,
        commitments,
    };
    prove(params, pk, witness, statement, openings, hedge, transcript)
}

/// An opening's values are advice cells, which synthesis adds. With them, its blind fixes its commitment.
fn hedge<C: CurveAffine>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    openings: &[&[Opening<C::Scalar>]],
    rng: &mut impl CryptoRng,
) -> Hedge {
    let mut hedge = prover::hedge(params, pk, rng);
    for opening in openings.iter().copied().flatten() {
        hedge.absorb(&[opening.blind()]);
    }
    hedge
}

struct Statement<'a, C: CurveAffine> {
    instances: &'a [&'a [&'a [C::Scalar]]],
    commitments: &'a [Vec<Commitment<C>>],
}

fn prove<C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    witness: prover::Witness<'_, C>,
    statement: Statement<'_, C>,
    openings: &[&[Opening<C::Scalar>]],
    hedge: &mut Hedge,
    transcript: &mut impl TranscriptWrite<C, E>,
) -> Result<(), Error> {
    links::absorb_commitments(&pk.vk, statement.commitments, transcript)?;
    let opened = prover::prove(params, pk, witness, statement.instances, hedge, transcript)?;
    (pk.vk.links).prove(
        params,
        opened,
        statement.commitments,
        openings,
        hedge,
        transcript,
    )
}

/// Checks a proof against each circuit's instance columns and commitments, the latter in the
/// order in which the circuit loads its vectors.
///
/// Bytes after the proof are left unread; see [`VerifyingKey::proof_len`].
pub fn verify_proof<'params, C, E, V>(
    params: &'params Params<C>,
    vk: &VerifyingKey<C>,
    strategy: V,
    instances: &[&[&[C::Scalar]]],
    commitments: &[&[Commitment<C>]],
    transcript: &mut impl TranscriptRead<C, E>,
) -> Result<V::Output, Error>
where
    C: CurveAffine,
    E: EncodedChallenge<C>,
    V: VerificationStrategy<'params, C>,
{
    vk.links.check_counts(instances.len(), commitments)?;
    links::absorb_commitments(vk, commitments, transcript)?;
    let claims = Claims::read(params, vk, instances, transcript).map_err(blame_proof)?;
    let verdict = strategy.process(|msm| {
        let last = claims.reduce(params, vk, transcript, msm)?;
        Ok(vk.links.verify(&claims, last, commitments, transcript)?)
    });
    verdict.map_err(blame_proof)
}

/// One error for a bad proof, wherever its bad byte is. The rest are the caller's mistakes.
fn blame_proof(error: plonk::Error) -> Error {
    use plonk::Error::{ConstraintSystemFailure, Opening, Transcript};
    match error.into() {
        Error::Halo2(ConstraintSystemFailure | Opening | Transcript(_)) | Error::Link(_) => {
            Error::InvalidProof
        }
        other => other,
    }
}
