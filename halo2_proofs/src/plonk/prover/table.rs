//! The polynomials that the prover holds: the key's, and this proof's own.

use std::collections::BTreeMap;

use ff::PrimeField;
use halo2_arith::parallel;

use super::Precomputed;
use crate::frontend::expression::Challenges;
use crate::plonk::protocol::{PolyId, Protocol};
use crate::proving::program::Program;

/// A polynomial in both forms. A form is empty while it is not needed.
#[derive(Clone, Debug)]
pub(crate) struct Entry<F> {
    pub(crate) values: Vec<F>,
    pub(crate) coefficients: Vec<F>,
    pub(crate) blind: F,
}

pub(crate) struct Table<'a, F> {
    pub(super) protocol: &'a Protocol<F>,
    pub(super) key: &'a Precomputed<F>,
    pub(crate) circuits: usize,
    own: BTreeMap<PolyId, Entry<F>>,
}

impl<'a, F: PrimeField> Table<'a, F> {
    pub(super) fn new(protocol: &'a Protocol<F>, key: &'a Precomputed<F>, circuits: usize) -> Self {
        Self {
            protocol,
            key,
            circuits,
            own: BTreeMap::new(),
        }
    }

    pub(crate) fn get(&self, id: PolyId) -> &Entry<F> {
        self.own
            .get(&id)
            .unwrap_or_else(|| &self.key.polys[&id.poly])
    }

    /// Adds a column whose missing last rows come from `filler`, with Halo2's blind for public
    /// columns until [`set_blind`](Self::set_blind).
    pub(super) fn insert_values(
        &mut self,
        id: PolyId,
        mut values: Vec<F>,
        filler: impl FnMut() -> F,
    ) {
        let n = self.key.domain.size();
        values.reserve_exact(n - values.len());
        values.resize_with(n, filler);
        let entry = Entry {
            values,
            coefficients: Vec::new(),
            blind: F::ONE,
        };
        self.own.insert(id, entry);
    }

    pub(super) fn insert_coefficients(&mut self, id: PolyId, coefficients: Vec<F>, blind: F) {
        let entry = Entry {
            values: Vec::new(),
            coefficients,
            blind,
        };
        self.own.insert(id, entry);
    }

    pub(super) fn set_blind(&mut self, id: PolyId, blind: F) {
        self.own.entry(id).and_modify(|entry| entry.blind = blind);
    }

    /// Trades the values of this proof's columns for their coefficients.
    pub(super) fn interpolate(&mut self) {
        let mut entries: Vec<_> = self.own.values_mut().collect();
        parallel::for_each_chunk(&mut entries, 1, |_, entry| {
            let values = std::mem::take(&mut entry[0].values);
            entry[0].coefficients = self.key.domain.interpolate(&values);
        });
    }

    /// Runs `program` on every row of one circuit, combining its expressions by powers of `y`.
    pub(super) fn run(
        &self,
        program: &Program<F>,
        circuit: usize,
        challenges: &Challenges<F>,
        y: F,
    ) -> Vec<F> {
        program.evaluate(self.key.domain.size(), y, challenges, |poly| {
            &self.get(poly.of(circuit)).values
        })
    }
}
