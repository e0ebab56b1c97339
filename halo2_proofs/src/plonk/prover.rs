//! The prover. Its phases are in `phases`; this file gets a witness to them.

mod check;
mod lookup;
mod phases;
mod precomputed;
mod quotient;
mod steps;
mod table;

use ff::Field;
use halo2_zkfft::hedge::Hedge;
use rand_core::Rng;
use tracing::{Span, debug_span};

use super::{Circuit, ProvingKey};
use crate::arithmetic::CurveAffine;
use crate::error::Error;
use crate::frontend::expression::Poly;
use crate::frontend::synthesis::{self, Observer};
use crate::poly::commitment::Params;
use crate::poly::multiopen::LastOpening;
use crate::proving::head_start::{self, HeadStart};
use crate::transcript::{EncodedChallenge, TranscriptWrite};

pub(crate) use phases::Opened;
pub(crate) use precomputed::Precomputed;
pub(crate) use steps::Steps;
pub(crate) use table::Table;

/// Writes one proof that all of `circuits` are satisfied, given each one's instance columns.
///
/// As upstream's does, it turns a witness that breaks a gate or a copy into an invalid proof and
/// not an error. A key with committed columns is refused.
///
/// # Randomness
///
/// Every mask is hashed from 32 bytes of `rng`, the parameters, the key, the instances, all the advice
/// and the challenges so far. So a generator that repeats, or whose output is known, does not give the
/// witness away across different witnesses or instances. Two cases still need a good one:
///
/// - **The same witness and instances, on transcripts that have absorbed different things.** The advice
///   columns' random rows are committed to before the first challenge, and a transcript cannot be read
///   without changing it. If `rng` repeats, such proofs start with the same points, and each reveals
///   more values of the same polynomials. As few as two can give the witness away. To be safe without
///   trusting `rng`, also put that context in an instance cell, which needs no constraint, or hash it
///   into the generator's seed.
/// - **A witness that can be guessed whole.** Whoever also knows the output of `rng` can confirm the
///   guess, by making the same proof.
pub fn create_proof<
    C: CurveAffine,
    E: EncodedChallenge<C>,
    R: Rng,
    T: TranscriptWrite<C, E>,
    ConcreteCircuit: Circuit<C::Scalar>,
>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    circuits: &[ConcreteCircuit],
    instances: &[&[&[C::Scalar]]],
    mut rng: R,
    transcript: &mut T,
) -> Result<(), super::Error> {
    let _span = span(params, circuits.len()).entered();
    pk.vk.check_plain()?;
    let hedge = &mut hedge(params, pk, &mut rng);
    let witness = synthesize(params, pk, circuits, instances, hedge)?;
    let params = &params.with_cache(&pk.vk.cache);
    let (_, last) = prove(params, pk, witness, instances, hedge, transcript)?;
    Ok(open(params, last, hedge, transcript)?)
}

/// The source of a proof's masks, to which [`synthesize`] adds the instances and the advice.
pub(crate) fn hedge<C: CurveAffine>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    rng: &mut impl Rng,
) -> Hedge {
    let mut hedge = Hedge::new("halo2", rng);
    hedge.absorb_bytes(&params.hash());
    hedge.absorb(&[pk.vk.digest]);
    hedge
}

/// The parent of the phases' spans. No span records anything of the witness.
pub(crate) fn span<C: CurveAffine>(params: &Params<C>, circuits: usize) -> Span {
    debug_span!("create_proof", k = params.k(), circuits)
}

/// What synthesis leaves for the phases.
pub(crate) struct Witness<'a, C: CurveAffine> {
    pub(crate) table: Table<'a, C::Scalar>,
    /// For each circuit's advice columns in turn.
    head_starts: Vec<HeadStart<C>>,
}

/// Fills the instance and advice columns, the latter with last rows that are drawn after `hedge` has
/// absorbed every circuit's columns.
pub(crate) fn synthesize<'a, C: CurveAffine>(
    params: &Params<C>,
    pk: &'a ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &[&[&[C::Scalar]]],
    hedge: &mut Hedge,
) -> Result<Witness<'a, C>, Error> {
    let _span = debug_span!("synthesize").entered();
    pk.vk.check_params(params)?;
    if circuits.len() != instances.len() {
        return Err(super::Error::InvalidInstances.into());
    }
    pk.vk.check_instances(instances)?;

    let grid = &pk.precomputed.grid;
    let count = pk.vk.protocol.system.advice_columns;
    let assign_all = |observe: Observer<'_, C::Scalar>| {
        let assign = |(index, (circuit, instances)): (usize, (_, &&[&[C::Scalar]]))| {
            let observe = |column, row, cell| observe(index * count + column, row, cell);
            synthesis::advice_columns(grid, count, circuit, instances, &observe)
        };
        let advice = circuits.iter().zip(instances).enumerate().map(assign);
        advice.collect::<Result<Vec<_>, _>>()
    };
    let bases = params.generators().lagrange_points();
    let helpers = head_start::helpers_for(params.n());
    let (advice, head_starts) = head_start::during(
        bases,
        &pk.vk.cache,
        circuits.len() * count,
        helpers,
        assign_all,
    );
    let advice = advice?;

    let mut columns = instances.concat();
    columns.extend(advice.iter().flatten().map(Vec::as_slice));
    hedge.absorb_vectors_vartime(&columns);

    let mut table = Table::new(&pk.vk.protocol, &pk.precomputed, circuits.len());
    for (index, (advice, instances)) in advice.into_iter().zip(instances).enumerate() {
        for (poly, column) in (0..).map(Poly::Instance).zip(*instances) {
            table.insert_values(poly.of(index), column.to_vec(), || C::Scalar::ZERO);
        }
        for (poly, column) in (0..).map(Poly::Advice).zip(advice) {
            table.insert_values(poly.of(index), column, || C::Scalar::random(hedge));
        }
    }
    Ok(Witness { table, head_starts })
}

/// Writes the ordinary Halo2 proof, up to its inner-product argument.
pub(crate) fn prove<'a, C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    pk: &ProvingKey<C>,
    witness: Witness<'a, C>,
    instances: &[&[&[C::Scalar]]],
    hedge: &mut Hedge,
    transcript: &mut impl TranscriptWrite<C, E>,
) -> Result<(Opened<'a, C>, LastOpening<C::Scalar>), Error> {
    let session = &mut phases::Session::new(params, pk, hedge, transcript);
    let advised = debug_span!("advice").in_scope(|| session.commit_advice(witness, instances))?;
    let permuted = debug_span!("lookups").in_scope(|| session.commit_permuted_lookups(advised))?;
    let multiplied = debug_span!("products").in_scope(|| session.commit_products(permuted))?;
    let divided = debug_span!("quotient").in_scope(|| session.commit_quotient(multiplied))?;
    debug_span!("opening").in_scope(|| session.open(divided))
}

/// Writes the rest of the ordinary proof.
pub(crate) fn open<C: CurveAffine, E: EncodedChallenge<C>>(
    params: &Params<C>,
    last: LastOpening<C::Scalar>,
    rng: &mut impl Rng,
    transcript: &mut impl TranscriptWrite<C, E>,
) -> Result<(), Error> {
    let _span = debug_span!("inner_product").entered();
    Ok(last.open(params, rng, transcript)?)
}
