//! Key generation.

use ff::{Field, FromUniformBytes, PrimeField};
use halo2_arith::poly::{add_scaled, powers};
use halo2_arith::{msm_vartime, parallel, to_affine_vartime};
use tracing::debug_span;

use super::layout::lay_out;
use super::links::{Linking, Links};
use super::protocol::Protocol;
use super::prover::{Precomputed, Steps};
use super::{Circuit, ProvingKey, VerifyingKey};
use crate::arithmetic::CurveAffine;
use crate::btree::inserted;
use crate::codec::{Hash, hash};
use crate::error::Error;
use crate::frontend::expression::Poly;
use crate::frontend::synthesis::{Fixtures, Layout};
use crate::poly::commitment::Params;

/// Makes a circuit's verifying key. The circuit needs no witness.
pub fn keygen_vk<C, ConcreteCircuit>(
    params: &Params<C>,
    circuit: &ConcreteCircuit,
) -> Result<VerifyingKey<C>, super::Error>
where
    C: CurveAffine,
    C::Scalar: FromUniformBytes<64>,
    ConcreteCircuit: Circuit<C::Scalar>,
{
    Ok(verifying_key(params, circuit, Linking::Separate)?)
}

/// Makes a circuit's proving key from its verifying key.
pub fn keygen_pk<C, ConcreteCircuit>(
    params: &Params<C>,
    vk: VerifyingKey<C>,
    circuit: &ConcreteCircuit,
) -> Result<ProvingKey<C>, super::Error>
where
    C: CurveAffine,
    ConcreteCircuit: Circuit<C::Scalar>,
{
    Ok(proving_key(params, vk, circuit)?)
}

pub(crate) fn verifying_key<C: CurveAffine>(
    params: &Params<C>,
    circuit: &impl Circuit<C::Scalar>,
    linking: Linking,
) -> Result<VerifyingKey<C>, Error>
where
    C::Scalar: FromUniformBytes<64>,
{
    let _span = debug_span!("keygen_vk", k = params.k()).entered();
    let Layout {
        system,
        mut fixtures,
        declarations,
    } = lay_out(params.k(), circuit)?;
    let links = Links::new(params, &declarations, linking)?;
    let columns = take_key_columns(params, system.permutation.len(), &mut fixtures);
    let points = parallel::map(&columns, |(_, values)| {
        params.commit_values(values, C::Scalar::ONE)
    });
    let polys = columns.iter().map(|(poly, _)| *poly);
    let commitments = inserted(polys.zip(to_affine_vartime(&points)));
    Ok(VerifyingKey::new(
        params,
        Protocol::new(system, params.n()),
        commitments,
        links,
    ))
}

pub(crate) fn proving_key<C: CurveAffine>(
    params: &Params<C>,
    vk: VerifyingKey<C>,
    circuit: &impl Circuit<C::Scalar>,
) -> Result<ProvingKey<C>, Error> {
    let _span = debug_span!("keygen_pk", k = params.k()).entered();
    vk.check_params(params)?;
    if vk.params_hash != params.hash() {
        return Err(Error::OtherGenerators);
    }
    let layout = lay_out(params.k(), circuit)?;
    if layout.system != vk.protocol.system || layout.declarations != *vk.links.declarations() {
        return Err(Error::WrongCircuit);
    }
    // The columns come from the caller's own circuit, so the seed need not depend on them.
    let seed = hash("weight", [vk.halo2_digest.to_repr()]);
    complete(params, vk, layout.fixtures, seed).ok_or(Error::WrongCircuit)
}

/// The proving key, if `vk` commits to these fixtures. They must not have been chosen after `seed`.
pub(super) fn complete<C: CurveAffine>(
    params: &Params<C>,
    mut vk: VerifyingKey<C>,
    mut fixtures: Fixtures<C::Scalar>,
    seed: Hash,
) -> Option<ProvingKey<C>> {
    let columns = take_key_columns(params, vk.protocol.system.permutation.len(), &mut fixtures);
    let weight = C::Scalar::from_u128(u128::from_le_bytes(seed.as_chunks().0[0]));
    let (mut sum, mut blind, mut terms) = (Vec::new(), C::Scalar::ZERO, Vec::new());
    for ((poly, values), power) in columns.iter().zip(powers(weight)) {
        add_scaled(&mut sum, power, values);
        blind += power;
        terms.push((power, vk.commitments[poly]));
    }
    (params.commit_values(&sum, blind) == msm_vartime(terms)).then(|| {
        let precomputed = Precomputed::new(
            params.generators().domain(),
            &vk.protocol,
            fixtures,
            columns,
        );
        vk.make_cache(params, params.generators().lagrange_points());
        vk.cache.prepare();
        let steps = Steps::new(&precomputed.copies, vk.protocol.usable_rows, params.n());
        ProvingKey {
            vk,
            precomputed,
            steps,
        }
    })
}

/// The values of the fixed columns and of the permutation's `σ_i`, for `i < count`.
fn take_key_columns<C: CurveAffine>(
    params: &Params<C>,
    count: usize,
    fixtures: &mut Fixtures<C::Scalar>,
) -> Vec<(Poly, Vec<C::Scalar>)> {
    let omega = params.generators().domain().omega();
    let omegas: Vec<_> = powers(omega).take(params.n()).collect();
    let deltas: Vec<_> = powers(C::Scalar::DELTA).take(count).collect();
    let mut sigmas: Vec<Vec<_>> = parallel::map(&deltas, |&delta| {
        omegas.iter().map(|omega| delta * omega).collect()
    });
    for &((column, row), (next_column, next_row)) in &fixtures.copies {
        sigmas[column][row] = deltas[next_column] * omegas[next_row];
    }
    let fixed = (0..)
        .map(Poly::Fixed)
        .zip(std::mem::take(&mut fixtures.fixed));
    fixed.chain((0..).map(Poly::Sigma).zip(sigmas)).collect()
}
