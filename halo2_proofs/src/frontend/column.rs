//! The circuit's side: an advice column that vectors can be loaded into.

use ff::{Field, PrimeField};
use halo2_arith::Weierstrass;
use halo2_zkfft::Generators;
use upstream::plonk::{self, Advice, Column, ConstraintSystem};
use upstream::poly::Rotation;

use super::declarations::{Source, annotation, marker};
use crate::circuit::{AssignedCell, Region, Value};
use crate::error::Error;

/// An advice column that holds one or more committed vectors, each in a run of rows.
/// Its other rows are ordinary advice, which the prover chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommittedColumn(Column<Advice>);

impl CommittedColumn {
    /// Declares `column` committed. Key generation fails unless a vector is loaded into it.
    ///
    /// This adds one constraint that always holds. Enable equality on the column yourself if you
    /// copy from it.
    pub fn configure<F: PrimeField>(
        meta: &mut ConstraintSystem<F>,
        column: Column<Advice>,
    ) -> Self {
        // The link is sound only if the proof opens the column at the current row.
        meta.create_gate("committed column", |cells| {
            [cells.query_advice(column, Rotation::cur()) * marker::<F>() * F::ZERO]
        });
        Self(column)
    }

    /// The column, for gates, lookups and its other rows.
    pub fn column(&self) -> Column<Advice> {
        self.0
    }

    /// Assigns `values` to the rows from `offset` on, and requires them to be the vector that was
    /// committed to under [`Generators::new`] with this label.
    ///
    /// The number of values, the rows and the label become part of the key.
    pub fn load<F: Field>(
        &self,
        region: &mut Region<'_, F>,
        offset: usize,
        label: &str,
        values: &[Value<F>],
    ) -> Result<Vec<AssignedCell<F, F>>, plonk::Error> {
        self.assign(region, offset, values, || Source::Label(label.into()))
    }

    /// As [`load`](Self::load), for any generators, such as those of [`Generators::import`].
    pub fn load_with<F: Field, C: Weierstrass<Scalar = F>>(
        &self,
        region: &mut Region<'_, F>,
        offset: usize,
        generators: &Generators<C>,
        values: &[Value<F>],
    ) -> Result<Vec<AssignedCell<F, F>>, plonk::Error> {
        self.assign(region, offset, values, || {
            Source::of(generators, values.len())
        })
    }

    fn assign<F: Field>(
        &self,
        region: &mut Region<'_, F>,
        offset: usize,
        values: &[Value<F>],
        source: impl Fn() -> Source,
    ) -> Result<Vec<AssignedCell<F, F>>, plonk::Error> {
        if values.is_empty() {
            return Err(Error::EmptyVector.into());
        }
        let assign = |(i, value): (usize, &Value<F>)| {
            let name = || match i {
                0 => annotation(values.len(), &source()),
                _ => format!("committed entry {i}"),
            };
            region.assign_advice(name, self.0, offset + i, || *value)
        };
        values.iter().enumerate().map(assign).collect()
    }
}
