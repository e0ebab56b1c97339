//! How high a system's degree is in this protocol, and which k its circuit needs.

use std::collections::{HashMap, HashSet};

use ff::PrimeField;
use halo2_zkfft::MAX_K;

use super::Circuit;
use crate::error::{Error, check_limit};
use crate::frontend::expression::Expr;
use crate::frontend::synthesis::rows_used;
use crate::frontend::system::System;

/// The least k whose usable rows hold the circuit, and instance columns of `instance_rows`, and
/// at which each column's rotations read different rows.
pub(crate) fn minimum_k<F: PrimeField, C: Circuit<F>>(
    circuit: &C,
    instance_rows: usize,
) -> Result<u32, Error> {
    let (system, config) = System::configure::<C>()?;
    let used = rows_used(&system, circuit, config)?.max(instance_rows);
    let rows = used
        .saturating_add(system.reserved_rows())
        .max(system.minimum_rows());
    check_limit("the number of rows", rows as u64, 1 << MAX_K)?;
    let mut sizes = rows.next_power_of_two().ilog2()..=MAX_K;
    let k = sizes.find(|k| !system.has_colliding_queries(1 << k));
    let cause = "two rotations of a column read the same row at every k";
    k.ok_or_else(|| Error::UnsupportedSystem(cause.into()))
}

impl<F: PrimeField> System<F> {
    /// The highest degree of a constraint, counting those of the permutation and the lookups.
    pub(super) fn degree(&self) -> usize {
        let highest = |tuple: &[Expr<F>]| tuple.iter().map(Expr::degree).fold(1, usize::max);
        let lookups = self
            .lookups
            .iter()
            .map(|l| 2 + highest(&l.inputs) + highest(&l.tables));
        lookups
            .chain(self.minimum_degree)
            .fold(highest(&self.gates).max(3), usize::max)
    }

    /// The last rows, which a circuit cannot use: a blind for each evaluation that a proof reveals
    /// of a column, a spare one, and the row where running products end.
    pub(super) fn reserved_rows(&self) -> usize {
        let mut queries = HashMap::new();
        for query in &self.advice_queries {
            *queries.entry(query.poly).or_insert(0) += 1;
        }
        // A running product is opened at three points, and the multi-point opening adds one.
        queries.into_values().fold(3, usize::max) + 3
    }

    fn minimum_rows(&self) -> usize {
        self.reserved_rows() + 2
    }

    pub(super) fn check_fits(&self, k: u32) -> Result<(), Error> {
        if 1 << k < self.minimum_rows() {
            return Err(upstream::plonk::Error::NotEnoughRowsAvailable { current_k: k }.into());
        }
        let degree = self.degree();
        if degree as u64 - 1 > 1 << (F::S - k).min(31) {
            let cause = format!("degree {degree} is too high for the field at k = {k}");
            return Err(Error::UnsupportedSystem(cause));
        }
        Ok(())
    }

    /// Whether two queries of a column read the same row of n, which no proof can open.
    pub(super) fn has_colliding_queries(&self, n: usize) -> bool {
        let mut seen = HashSet::new();
        !self
            .queries()
            .all(|query| seen.insert((query.poly, query.offset(n))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pasta::Fp;
    use crate::plonk::ConstraintSystem;
    use crate::poly::Rotation;

    #[test]
    fn sizes_are_upstreams_as_a_system_grows() {
        let compare = |meta: &ConstraintSystem<Fp>| {
            let system = System::new(meta).unwrap();
            assert_eq!(system.degree(), meta.degree());
            assert_eq!(system.reserved_rows(), meta.blinding_factors() + 1);
            assert_eq!(system.minimum_rows(), meta.minimum_rows());
        };
        let mut meta = ConstraintSystem::default();
        compare(&meta);

        let column = meta.advice_column();
        let table = meta.lookup_table_column();
        meta.lookup(|cells| vec![(cells.query_advice(column, Rotation::cur()), table)]);
        compare(&meta);

        meta.create_gate("", |cells| {
            let factors = (0..5).map(|at| cells.query_advice(column, Rotation(at)));
            factors.reduce(|product, factor| product * factor)
        });
        compare(&meta);

        meta.set_minimum_degree(7);
        compare(&meta);
    }
}
