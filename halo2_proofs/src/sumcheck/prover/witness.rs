//! The cells of each circuit, and what they break.

use std::borrow::Cow;

use ff::Field;
use halo2_arith::parallel;
use halo2_arith::program::rows_to_run;
use upstream::plonk::Circuit;

use super::table::{Table, Tables};
use crate::error::Error;
use crate::frontend::diagnosis::Fault;
use crate::frontend::expression::{Challenges, Poly, Query};
use crate::frontend::synthesis::{Observer, advice_columns};
use crate::proving::head_start::{self, HeadStart};
use crate::proving::program::Program;
use crate::sumcheck::description::Description;
use crate::sumcheck::keys::blame_circuit;
use crate::sumcheck::{Curve, ProvingKey};

const ROWS_PER_TASK: usize = 512;

/// One circuit's table.
pub(in crate::sumcheck) struct Cells<'a, C: Curve> {
    pub(super) pk: &'a ProvingKey<C>,
    pub(super) instances: &'a [&'a [C::Scalar]],
    pub(in crate::sumcheck) advice: Vec<Vec<C::Scalar>>,
    /// For each advice column.
    pub(super) head_starts: Vec<HeadStart<C>>,
    /// For each lookup, once they are known.
    pub(super) counts: Vec<Vec<C::Scalar>>,
    pub(super) fractions: Vec<Vec<C::Scalar>>,
}

pub(in crate::sumcheck) fn synthesize<'a, C: Curve>(
    pk: &'a ProvingKey<C>,
    circuits: &[impl Circuit<C::Scalar>],
    instances: &'a [&'a [&'a [C::Scalar]]],
) -> Result<Vec<Cells<'a, C>>, Error> {
    let description = &pk.vk.description;
    let count = description.is_ordinary.len();
    let assign_all = |observe: Observer<'_, C::Scalar>| {
        let assign = |(index, (circuit, instances)): (usize, (_, &&[&[C::Scalar]]))| {
            let observe = |column, row, cell| {
                if !description.declarations.is_committed(column) {
                    observe(index * count + column, row, cell);
                }
            };
            advice_columns(&pk.grid, count, circuit, instances, &observe)
        };
        let advice = circuits.iter().zip(instances).enumerate().map(assign);
        advice.collect::<Result<Vec<_>, _>>()
    };
    let bases = &pk.vk.bases;
    let (advice, head_starts) = head_start::during(
        &bases.points[..pk.vk.rows()],
        &bases.cache,
        circuits.len() * count,
        head_start::helpers_for(pk.vk.rows()),
        assign_all,
    );
    let advice = advice.map_err(|error| blame_circuit(error.into()))?;

    let mut head_starts = head_starts.into_iter();
    let cells = |(mut advice, instances): (Vec<_>, &&'a [_])| {
        clear_cells_without_commitment(description, &mut advice);
        Cells {
            pk,
            instances,
            advice,
            head_starts: head_starts.by_ref().take(count).collect(),
            counts: Vec::new(),
            fractions: Vec::new(),
        }
    };
    Ok(advice.into_iter().zip(instances).map(cells).collect())
}

/// Where the key's circuit assigned only vectors, the verifier takes the other cells to be zero.
fn clear_cells_without_commitment<F: Field>(description: &Description<F>, advice: &mut [Vec<F>]) {
    for (index, column) in advice.iter_mut().enumerate() {
        if !description.is_ordinary[index] {
            let assigned = std::mem::replace(column, vec![F::ZERO; column.len()]);
            for rows in description.loaded_rows(index) {
                column[rows.clone()].copy_from_slice(&assigned[rows]);
            }
        }
    }
}

/// The tables of the first round.
pub(super) fn tables<'a, C: Curve>(circuits: &'a [Cells<'_, C>]) -> Tables<'a, C::Scalar> {
    let vk = &circuits[0].pk.vk;
    let queries = &vk.constraints.queries;
    let (own, fixed) =
        queries.split_at(queries.partition_point(|query| !matches!(query.poly, Poly::Fixed(_))));
    let of = |cells: &'a Cells<'_, C>, queries: &[Query]| {
        queries.iter().map(|&query| cells.table(query)).collect()
    };
    Tables {
        own: circuits.iter().map(|cells| of(cells, own)).collect(),
        fixed: of(&circuits[0], fixed),
        len: vk.rows(),
    }
}

impl<C: Curve> Cells<'_, C> {
    fn table(&self, query: Query) -> Table<'_, C::Scalar> {
        let cells = match query.poly {
            Poly::Instance(column) => self.instances[column],
            Poly::Advice(column) => &self.advice[column],
            Poly::Fixed(column) => &self.pk.fixed[column],
            Poly::Counts(lookup) => &self.counts[lookup],
            Poly::Fractions(lookup) => &self.fractions[lookup],
            other => unreachable!("this back end has no {other}"),
        };
        Table::rotated(cells, query.rotation)
    }

    /// What an advice column's own commitment holds, which is nothing on its vectors' rows.
    pub(super) fn ordinary_cells(&self, column: usize) -> Cow<'_, [C::Scalar]> {
        let mut cells = Cow::Borrowed(&self.advice[column][..]);
        for rows in self.pk.vk.description.loaded_rows(column) {
            cells.to_mut()[rows].fill(C::Scalar::ZERO);
        }
        cells
    }

    /// The program's value on each row.
    pub(super) fn evaluate(
        &self,
        program: &Program<C::Scalar>,
        theta: C::Scalar,
    ) -> Vec<C::Scalar> {
        let challenges = Challenges {
            theta,
            ..Challenges::default()
        };
        let bound = program.bind(C::Scalar::ONE, &challenges);
        let rows = self.pk.vk.rows();
        let mut values = vec![C::Scalar::ZERO; rows_to_run::<C::Scalar>(rows)];
        parallel::for_each_chunk(&mut values, ROWS_PER_TASK, |start, out| {
            let mut columns = vec![Vec::new(); program.queries().len()];
            for (column, &query) in columns.iter_mut().zip(program.queries()) {
                self.table(query).read(start, out.len(), column);
            }
            let columns: Vec<_> = columns.iter().map(|column| (&column[..], 0)).collect();
            bound.run(&columns, 0, out);
        });
        values.truncate(rows);
        values
    }

    pub(super) fn broken_copy(&self) -> Option<Fault> {
        let value = |(column, row): (Poly, usize)| self.table(column.at(0)).entry(row);
        let mut copies = self.pk.vk.description.copies.iter();
        copies
            .find(|&&[first, second]| value(first) != value(second))
            .map(|&pair| Fault::Copy(pair))
    }

    /// This is slow, so it waits until something is known to be wrong.
    pub(super) fn broken_gate(&self) -> Option<Fault> {
        (0..self.pk.vk.rows()).find_map(|row| {
            let cell = |query| self.table(query).entry(row);
            let mut gates = self.pk.vk.description.gates.iter();
            let constraint = gates.position(|gate| {
                !gate
                    .evaluate(&Challenges::default(), cell)
                    .is_zero_vartime()
            })?;
            Some(Fault::Gate { constraint, row })
        })
    }
}
