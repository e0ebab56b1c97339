//! Finds the gate or copy that a witness breaks, before any of the proof is written.

use ff::PrimeField;
use rand_core::Rng;

use super::Table;
use crate::frontend::diagnosis::Fault;
use crate::frontend::expression::{Challenges, Query};

impl<F: PrimeField> Table<'_, F> {
    /// Fails with the first fault, and the index of its circuit.
    pub(crate) fn check(&self, rng: &mut impl Rng) -> Result<(), (usize, Fault)> {
        (0..self.circuits).try_for_each(|circuit| {
            self.check_gates(circuit, F::random(rng))
                .and_then(|()| self.check_copies(circuit))
                .map_err(|fault| (circuit, fault))
        })
    }

    /// A random combination finds the row; only there are the gates tried one by one.
    fn check_gates(&self, circuit: usize, weight: F) -> Result<(), Fault> {
        let challenges = Challenges::default();
        let sums = self.run(&self.key.gates, circuit, &challenges, weight);
        let Some(row) = sums.iter().position(|sum| !sum.is_zero_vartime()) else {
            return Ok(());
        };
        let n = sums.len();
        let cell = |q: Query| self.get(q.poly.of(circuit)).values[(row + q.offset(n)) % n];
        let holding = self.protocol.system.gates.iter();
        let holding = holding.take_while(|gate| gate.evaluate(&challenges, cell).is_zero_vartime());
        Err(Fault::Gate {
            constraint: holding.count(),
            row,
        })
    }

    fn check_copies(&self, circuit: usize) -> Result<(), Fault> {
        let columns = &self.protocol.system.permutation;
        let values: Vec<_> = columns
            .iter()
            .map(|poly| &self.get(poly.of(circuit)).values)
            .collect();
        let mut copies = self.key.copies.iter();
        let Some(&(first, second)) = copies.find(|(a, b)| values[a.0][a.1] != values[b.0][b.1])
        else {
            return Ok(());
        };
        Err(Fault::Copy(
            [first, second].map(|(i, row)| (columns[i], row)),
        ))
    }
}
