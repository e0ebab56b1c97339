//! A second back end for the same circuits: a sum-check and one inner-product argument.
//!
//! It needs no FFT, no k and no parameters, so it runs on Pasta and on every curve of `curve_cycles`.
//! Columns are committed by their values, so a pre-committed vector needs no link. Its proofs are not
//! Zcash's, and are smaller and faster to make.
//!
//! The calls are those of [`committed`](crate::committed), without `Params` and the strategy:
//!
//! ```
//! # use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
//! # use halo2_proofs::pasta::{EqAffine, Fp};
//! # use halo2_proofs::plonk::{Circuit, Column, ConstraintSystem, Error, Instance};
//! use halo2_proofs::sumcheck::{self, CommittedColumn, Generators, Opening, ProofReader, ProofWriter};
//! # #[derive(Default)]
//! # struct Reveal([Value<Fp>; 3]);
//! # impl Circuit<Fp> for Reveal {
//! #     type Config = (CommittedColumn, Column<Instance>);
//! #     type FloorPlanner = SimpleFloorPlanner;
//! #     fn without_witnesses(&self) -> Self { Self::default() }
//! #     fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
//! #         let (advice, instance) = (meta.advice_column(), meta.instance_column());
//! #         meta.enable_equality(advice);
//! #         meta.enable_equality(instance);
//! #         (CommittedColumn::configure(meta, advice), instance)
//! #     }
//! #     fn synthesize(&self, config: Self::Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
//! #         let load = |mut region: halo2_proofs::circuit::Region<'_, Fp>| config.0.load(&mut region, 0, "my record", &self.0);
//! #         let cells = layouter.assign_region(|| "record", load)?;
//! #         layouter.constrain_instance(cells[0].cell(), config.1, 0)
//! #     }
//! # }
//!
//! // `Reveal` is the circuit on the crate's front page, which shows a record's first entry.
//! let record = [7, 8, 9].map(Fp::from);
//! let opening = Opening::new(&record, rand::rng());
//! let commitment = Generators::<EqAffine>::new("my record", 3)?.commit(&opening)?;
//!
//! let vk = sumcheck::keygen_vk::<EqAffine>(&Reveal::default())?;
//! let pk = sumcheck::keygen_pk(vk.clone(), &Reveal::default())?;
//!
//! let (circuits, public) = ([Reveal(record.map(Value::known))], [&[&record[..1]][..]]);
//! let mut writer = ProofWriter::new();
//! sumcheck::create_proof(&pk, &circuits, &public, &[&[opening]], rand::rng(), &mut writer)?;
//! let proof = writer.finalize();
//!
//! sumcheck::verify_proof(&vk, &public, &[&[commitment]], &mut ProofReader::new(&vk, 1, &proof))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`notes`] has the protocol, and why it is sound and hides the witness.

mod bases;
mod batch;
mod claim;
mod constraints;
mod description;
mod fixed;
mod forms;
mod guards;
mod key_file;
mod keys;
mod merging;
mod nodes;
#[doc = include_str!("sumcheck/notes.md")]
pub mod notes {}
mod prover;
mod sizes;
mod statement;
#[cfg(test)]
mod tests;
mod transcript;
mod verifier;
mod wiring;

use ff::{Field, FromUniformBytes, PrimeField};
use halo2_arith::{Equation, Weierstrass};
use halo2_zkfft::hedge::Hedge;
use rand_core::CryptoRng;
use tracing::debug_span;
use upstream::plonk::Circuit;

use crate::error::check_count;
use crate::frontend::check::{Rotations, check_witness};
use crate::frontend::diagnosis;
use prover::{Refusal, Session};
use statement::{Statement, check_instance, check_lists};
use verifier::Reading;

pub use crate::error::Error;
pub use crate::frontend::column::CommittedColumn;
pub use batch::Batch;
pub use halo2_zkfft::{Commitment, Generators, Opening};
pub use keys::{ProvingKey, VerifyingKey, keygen_pk, keygen_vk};
pub use transcript::{ProofReader, ProofWriter, TranscriptRead, TranscriptWrite};

// Hidden items serve the workspace's own crates, and may change.
#[doc(hidden)]
pub use {
    keys::keygen_vk_from,
    sizes::Sizes,
    transcript::{Ours, Transcript},
};

/// A curve that this back end commits on: Pallas, Vesta, or the `Affine` of a curve in `curve_cycles`.
/// A circuit's field is its scalars.
pub trait Curve: Weierstrass<Scalar: FromUniformBytes<64>> {}

impl<C: Weierstrass<Scalar: FromUniformBytes<64>>> Curve for C {}

/// Writes one proof that all of `circuits` are satisfied by the vectors that `openings` open.
///
/// Like `instances`, `openings` has a list for each circuit: one opening for each vector, in the order
/// in which the circuit loads them. A witness that breaks a gate, a copy, a lookup or an opening is
/// refused, with its row and any names that the circuit gave. No error shows a value. After an error,
/// the transcript holds part of a proof.
///
/// # Randomness
///
/// Every mask is hashed from 32 bytes of `rng`, the key, the statement, the witness and all that the
/// transcript has absorbed. So a generator that repeats, or whose output is known, gives nothing away,
/// unless the whole witness can be guessed: then making the same proof confirms the guess.
pub fn create_proof<C: Curve, Family>(
    pk: &ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    openings: &[&[Opening<C::Scalar>]],
    rng: impl CryptoRng,
    transcript: &mut impl TranscriptWrite<C, Family>,
) -> Result<(), Error> {
    prove(
        pk,
        circuits,
        instances,
        openings,
        Trust::Nothing,
        rng,
        transcript,
    )
}

/// [`create_proof`] for a caller that has the commitments, which saves computing them. If they are not
/// the openings', the proof is invalid.
#[doc(hidden)]
pub fn create_proof_about<C: Curve, Family>(
    pk: &ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    openings: &[&[Opening<C::Scalar>]],
    commitments: &[&[Commitment<C>]],
    rng: impl CryptoRng,
    transcript: &mut impl TranscriptWrite<C, Family>,
) -> Result<(), Error> {
    prove(
        pk,
        circuits,
        instances,
        openings,
        Trust::Commitments(commitments),
        rng,
        transcript,
    )
}

/// [`create_proof`] for a cheat: it checks no gate, copy, lookup or opening, and claims `commitments`
/// whatever the openings say. Use it to test that your circuit's verifier says no.
#[cfg(any(test, feature = "unstable-unchecked-prover"))]
pub fn create_proof_unchecked<C: Curve, Family>(
    pk: &ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    openings: &[&[Opening<C::Scalar>]],
    commitments: &[&[Commitment<C>]],
    rng: impl CryptoRng,
    transcript: &mut impl TranscriptWrite<C, Family>,
) -> Result<(), Error> {
    prove(
        pk,
        circuits,
        instances,
        openings,
        Trust::Everything(commitments),
        rng,
        transcript,
    )
}

/// What a prover takes its caller's word for.
#[derive(Clone, Copy)]
enum Trust<'a, C> {
    Nothing,
    Commitments(&'a [&'a [Commitment<C>]]),
    #[cfg(any(test, feature = "unstable-unchecked-prover"))]
    Everything(&'a [&'a [Commitment<C>]]),
}

fn prove<C: Curve, Family>(
    pk: &ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    openings: &[&[Opening<C::Scalar>]],
    trust: Trust<'_, C>,
    mut rng: impl CryptoRng,
    transcript: &mut dyn TranscriptWrite<C, Family>,
) -> Result<(), Error> {
    let vk = &pk.vk;
    let _span = debug_span!("create_proof", rows = vk.rows(), circuits = circuits.len()).entered();
    check_count(
        "lists of instance columns, one for each circuit",
        circuits.len(),
        instances.len(),
    )?;
    check_lists(vk, instances, openings)?;
    let mut cells =
        debug_span!("synthesize").in_scope(|| prover::synthesize(pk, circuits, instances))?;

    let checks_witness = matches!(trust, Trust::Nothing | Trust::Commitments(_));
    for (circuit, cells) in cells.iter().enumerate().filter(|_| checks_witness) {
        let declarations = &vk.description.declarations;
        declarations.check_openings(circuit, openings[circuit], |column| &cells.advice[column])?;
    }
    let statement = match trust {
        Trust::Nothing => {
            let computed: Vec<_> = openings
                .iter()
                .map(|openings| prover::commitments(vk, openings))
                .collect();
            Statement::new(
                vk,
                instances,
                &computed.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            )
        }
        Trust::Commitments(given) => Statement::new(vk, instances, given),
        #[cfg(any(test, feature = "unstable-unchecked-prover"))]
        Trust::Everything(given) => Statement::new(vk, instances, given),
    }?;
    let session = Session {
        pk,
        schedule: &statement.schedule,
        transcript,
        hedge: Hedge::new("sum-check", &mut rng),
        checks_witness,
    };
    session
        .prove(&statement, &mut cells, openings)
        .map_err(|refusal| match refusal {
            Refusal::Other(error) => error,
            Refusal::Unsatisfied => match prover::first_fault(&cells) {
                Some(fault) => {
                    diagnosis::explain(&vk.description.gates, &pk.grid, circuits, instances, fault)
                }
                // Only a lookup's denominator can be at fault, and a sound hash never makes that zero.
                None => halo2_zkfft::Error::ZeroChallenge.into(),
            },
        })
}

/// Checks a proof against each circuit's instance columns and commitments, the latter in the order in
/// which the circuit loads its vectors.
///
/// A bad proof gives [`Error::InvalidProof`], and lists that do not fit the key give their cause.
///
/// A valid proof shows that its maker can open each commitment under its own generators. For a vector
/// with a blinding base of its own, that opening may also hold a multiple of the usual one.
pub fn verify_proof<C: Curve, Family>(
    vk: &VerifyingKey<C>,
    instances: &[&[&[C::Scalar]]],
    commitments: &[&[Commitment<C>]],
    transcript: &mut impl TranscriptRead<C, Family>,
) -> Result<(), Error> {
    let statement = Statement::new(vk, instances, commitments)?;
    let reading = Reading::new(vk, &statement, transcript).map_err(|_| Error::InvalidProof)?;
    let mut equation = Equation::default();
    reading.add_to(&mut equation, C::Scalar::ONE);
    match equation.holds() {
        true => Ok(()),
        false => Err(Error::InvalidProof),
    }
}

/// [`committed::mock_check`](crate::committed::mock_check) on this back end's table, in any prime field:
/// there is no k, no row is random, and a rotation past either end reads 0.
///
/// It needs no keys, and refuses the circuits that [`keygen_vk`] does for their rotations or padding.
pub fn mock_check<F: PrimeField>(
    circuit: &impl Circuit<F>,
    instances: &[&[F]],
    openings: &[Opening<F>],
) -> Result<(), Error> {
    let (description, layout) = guards::describe(circuit)?;
    let rows = layout.fixtures.grid.usable_rows;
    check_instance(description.instance_columns, rows, instances)?;
    check_witness(
        &layout,
        rows,
        Rotations::ReadZero,
        circuit,
        instances,
        openings,
    )
}
