//! The protocol's phases. Each takes the state that the one before it returned.

#[cfg(test)]
mod cheats;

use std::collections::BTreeMap;
use std::marker::PhantomData;

use ff::Field;
use halo2_arith::poly::{add_scaled, evaluate, powers};
use halo2_arith::{parallel, to_affine_vartime};
use halo2_zkfft::hedge::Hedge;

use super::table::Entry;
use super::{Steps, Table, Witness, lookup, quotient};
use crate::arithmetic::{CurveAffine, VartimeBatchInvert};
use crate::error::Error;
use crate::frontend::expression::{Challenges, Poly};
use crate::plonk::protocol::PolyId;
use crate::plonk::verifier::absorb_statement;
use crate::plonk::{ProvingKey, VerifyingKey, instances};
use crate::poly::commitment::Params;
use crate::poly::multiopen::{self, LastOpening, Opening};
use crate::poly::squeeze;
use crate::transcript::{EncodedChallenge, TranscriptWrite};

/// What all the phases use.
pub(super) struct Session<'s, C: CurveAffine, E, T> {
    params: &'s Params<C>,
    vk: &'s VerifyingKey<C>,
    steps: Option<&'s Steps<C>>,
    hedge: &'s mut Hedge,
    transcript: &'s mut T,
    commitments: BTreeMap<PolyId, C>,
    challenge: PhantomData<E>,
}

/// The advice is committed, and θ is drawn.
pub(super) struct Advised<'a, F>(Table<'a, F>, Challenges<F>);

/// The lookups' rearranged columns are committed, and β and γ are drawn.
pub(super) struct Permuted<'a, F>(Table<'a, F>, Challenges<F>);

/// The running products and the mask are committed, and y is drawn.
pub(super) struct Multiplied<'a, F> {
    table: Table<'a, F>,
    challenges: Challenges<F>,
    y: F,
}

/// The quotient is committed, and x is drawn.
pub(super) struct Divided<'a, F> {
    table: Table<'a, F>,
    x: F,
}

/// The Halo2 proof is written, up to its last opening. This is what a link needs of it.
pub(crate) struct Opened<'a, C: CurveAffine> {
    pub(crate) table: Table<'a, C::Scalar>,
    pub(crate) commitments: BTreeMap<PolyId, C>,
    pub(crate) x: C::Scalar,
}

impl<'s, C, E, T> Session<'s, C, E, T>
where
    C: CurveAffine,
    E: EncodedChallenge<C>,
    T: TranscriptWrite<C, E>,
{
    pub(super) fn new(
        params: &'s Params<C>,
        pk: &'s ProvingKey<C>,
        hedge: &'s mut Hedge,
        transcript: &'s mut T,
    ) -> Self {
        Self {
            params,
            vk: &pk.vk,
            // Other parameters would leave their points in the key, and spoil its later proofs.
            steps: (params.hash() == pk.vk.params_hash).then_some(&pk.steps),
            hedge,
            transcript,
            commitments: BTreeMap::new(),
            challenge: PhantomData,
        }
    }

    pub(super) fn commit_advice<'a>(
        &mut self,
        Witness {
            mut table,
            head_starts,
        }: Witness<'a, C>,
        instances: &[&[&[C::Scalar]]],
    ) -> Result<Advised<'a, C::Scalar>, Error> {
        let commitments = instances::commit(self.params, instances);
        absorb_statement(self.vk, &commitments, self.transcript)?;
        let ids = table.protocol.advice(table.circuits);
        let params = self.params;
        self.commit_columns(ids, &mut table, |i, column| {
            let commit = |values: &_| params.commit_values(values, column.blind);
            Some(head_starts[i].finish(&column.values, commit))
        })?;
        let theta = self.challenge();
        Ok(Advised(
            table,
            Challenges {
                theta,
                ..Challenges::default()
            },
        ))
    }

    pub(super) fn commit_permuted_lookups<'a>(
        &mut self,
        Advised(mut table, mut challenges): Advised<'a, C::Scalar>,
    ) -> Result<Permuted<'a, C::Scalar>, Error> {
        let (lookups, usable) = (&table.key.lookups, table.protocol.usable_rows);
        let pairs = parallel::tabulate(table.circuits * lookups.len(), |i| {
            let (circuit, lookup) = (i / lookups.len(), i % lookups.len());
            let run = |program| table.run(program, circuit, &challenges, C::Scalar::ZERO);
            let [inputs, entries] = lookups[lookup].each_ref().map(run);
            lookup::permute(&inputs[..usable], &entries[..usable]).map_err(|row| {
                Error::LookupFails {
                    circuit,
                    lookup,
                    row,
                }
            })
        });
        let pairs = pairs.into_iter().collect::<Result<Vec<_>, _>>()?;
        let ids = table.protocol.permuted(table.circuits);
        for (&id, values) in ids.iter().zip(pairs.into_iter().flatten()) {
            table.insert_values(id, values, || self.random());
        }
        self.commit_columns(ids, &mut table, |_, _| None)?;
        challenges.beta = self.challenge();
        challenges.gamma = self.challenge();
        Ok(Permuted(table, challenges))
    }

    pub(super) fn commit_products<'a>(
        &mut self,
        Permuted(mut table, challenges): Permuted<'a, C::Scalar>,
    ) -> Result<Multiplied<'a, C::Scalar>, Error> {
        let (products, usable) = (&table.key.products, table.protocol.usable_rows);
        for circuit in 0..table.circuits {
            let all_ratios = parallel::map(products, |product| {
                let run = |program| table.run(program, circuit, &challenges, C::Scalar::ZERO);
                let mut ratios = run(&product.denominator);
                ratios.truncate(usable);
                ratios.iter_mut().batch_invert_vartime();
                let pairs = ratios.iter_mut().zip(run(&product.numerator));
                pairs.for_each(|(ratio, numerator)| *ratio *= numerator);
                ratios
            });
            let mut running = C::Scalar::ONE;
            for (product, mut values) in products.iter().zip(all_ratios) {
                // Each of the permutation's products goes on from where the last one ended.
                if matches!(product.poly, Poly::LookupProduct(_)) {
                    running = C::Scalar::ONE;
                }
                for value in &mut values {
                    (*value, running) = (running, running * *value);
                }
                values.push(running);
                table.insert_values(product.poly.of(circuit), values, || self.random());
            }
        }
        let (params, steps) = (self.params, self.steps);
        let ids = table.protocol.products(table.circuits);
        self.commit_columns(ids, &mut table, |_, column| {
            steps?.commit(params, &column.values, column.blind)
        })?;
        table.interpolate();

        // The mask hides the quotient's value where the multi-point opening reveals a sum with it.
        // A proof shows the mask at two points only, so two random coefficients are enough.
        let mask = [vec![self.random(), self.random()]];
        let blind = self.commit_polynomials(&mask)?[0];
        let [mask] = mask;
        table.insert_coefficients(Poly::Mask.of(0), mask, blind);
        let y = self.challenge();
        Ok(Multiplied {
            table,
            challenges,
            y,
        })
    }

    pub(super) fn commit_quotient<'a>(
        &mut self,
        Multiplied {
            mut table,
            challenges,
            y,
        }: Multiplied<'a, C::Scalar>,
    ) -> Result<Divided<'a, C::Scalar>, Error> {
        let pieces = quotient::pieces(&table, &challenges, y);
        let blinds = self.commit_polynomials(&pieces)?;
        let x = self.challenge();

        // At x, this polynomial of degree below n agrees with the whole quotient.
        let x_to_n = x.pow_vartime([self.params.n() as u64]);
        let mut collapsed = Vec::new();
        for (piece, power) in pieces.iter().zip(powers(x_to_n)) {
            add_scaled(&mut collapsed, power, piece);
        }
        table.insert_coefficients(Poly::Quotient.of(0), collapsed, evaluate(&blinds, x_to_n));
        Ok(Divided { table, x })
    }

    pub(super) fn open<'a>(
        &mut self,
        Divided { table, x }: Divided<'a, C::Scalar>,
    ) -> Result<(Opened<'a, C>, LastOpening<C::Scalar>), Error> {
        let vk = self.vk;
        let points = vk.rotations_of(x);
        let opening = |&(id, rotation): &(PolyId, i32)| Opening {
            point: points[&rotation],
            coefficients: &table.get(id).coefficients,
            blind: table.get(id).blind,
        };
        let evaluations: Vec<_> = vk
            .protocol
            .evaluations(table.circuits)
            .iter()
            .map(opening)
            .collect();
        for value in parallel::map(&evaluations, |at| evaluate(at.coefficients, at.point)) {
            self.transcript.write_scalar(value)?;
        }
        let openings: Vec<_> = vk
            .protocol
            .openings(table.circuits)
            .iter()
            .map(opening)
            .collect();
        let last = multiopen::reduce(self.params, self.hedge, self.transcript, &openings)?;
        let commitments = std::mem::take(&mut self.commitments);
        Ok((
            Opened {
                table,
                commitments,
                x,
            },
            last,
        ))
    }

    /// Blinds the columns and sends their commitments. Values make cheaper commitments than
    /// coefficients, since many are zero. `shortcut` may know a cheaper way yet to the i-th.
    fn commit_columns(
        &mut self,
        ids: Vec<PolyId>,
        table: &mut Table<'_, C::Scalar>,
        shortcut: impl Fn(usize, &Entry<C::Scalar>) -> Option<C::Curve> + Sync,
    ) -> Result<(), Error> {
        ids.iter()
            .for_each(|&id| table.set_blind(id, self.random()));
        let (params, table) = (self.params, &*table);
        let commit = |i: usize| {
            let column = table.get(ids[i]);
            let plainly = || params.commit_values(&column.values, column.blind);
            shortcut(i, column).unwrap_or_else(plainly)
        };
        let points = self.send(&parallel::tabulate(ids.len(), commit))?;
        self.commitments.extend(ids.into_iter().zip(points));
        Ok(())
    }

    /// Sends commitments to polynomials given by their coefficients, and returns the blinds.
    fn commit_polynomials(&mut self, polys: &[Vec<C::Scalar>]) -> Result<Vec<C::Scalar>, Error> {
        let blinds: Vec<_> = polys.iter().map(|_| self.random()).collect();
        let params = self.params;
        self.send(&parallel::tabulate(polys.len(), |i| {
            params.commit_coefficients(&polys[i], blinds[i])
        }))?;
        Ok(blinds)
    }

    fn send(&mut self, points: &[C::Curve]) -> Result<Vec<C>, Error> {
        let points = to_affine_vartime(points);
        points
            .iter()
            .try_for_each(|&point| self.transcript.write_point(point))?;
        Ok(points)
    }

    /// Later masks depend on it, and so on whatever the caller's transcript holds.
    fn challenge(&mut self) -> C::Scalar {
        let challenge = squeeze(self.transcript);
        self.hedge.absorb(&[challenge]);
        challenge
    }

    fn random(&mut self) -> C::Scalar {
        C::Scalar::random(self.hedge)
    }
}
