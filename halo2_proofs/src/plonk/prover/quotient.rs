//! The quotient `h = Σ y^…·constraint / (X^n − 1)`, in pieces with `h = Σ_p X^(p·n)·h_p`.
//!
//! On a coset `s·⟨ω⟩`, `X^n` is the constant `c = s^n`, so interpolating there gives
//! `Σ_p c^p·h_p`. As many cosets as pieces determine them all; their number need not be a power
//! of two, and only one coset's values are in memory at a time.

use std::collections::BTreeMap;

use ff::PrimeField;
use halo2_arith::poly::{add_scaled, divide_by_linear, evaluate, powers};
use halo2_arith::{Domain, parallel};

use super::table::{Entry, Table};
use crate::btree::inserted;
use crate::frontend::expression::{Challenges, Poly};
use crate::proving::program::Program;

#[derive(Clone, Debug)]
pub(super) struct Coset<F> {
    shift: F,
    shift_inverse: F,
    /// The values here of the key's polynomials.
    values: BTreeMap<Poly, Vec<F>>,
    /// This coset's share of each piece, with the division by `X^n − 1` folded in.
    weights: Vec<F>,
}

impl<F: PrimeField> Coset<F> {
    pub(super) fn all(
        domain: &Domain<F>,
        pieces: usize,
        constraints: &Program<F>,
        polys: &BTreeMap<Poly, Entry<F>>,
    ) -> Vec<Self> {
        // The n-th powers of these shifts differ from one another and from 1.
        let shifts: Vec<_> = powers(F::MULTIPLICATIVE_GENERATOR)
            .skip(1)
            .take(pieces)
            .collect();
        let node = |shift: F| shift.pow_vartime([domain.size() as u64]);
        let mut vanishing = vec![F::ONE];
        for &shift in &shifts {
            let lower = vanishing.clone();
            vanishing.insert(0, F::ZERO);
            add_scaled(&mut vanishing, -node(shift), &lower);
        }

        let shared: Vec<_> = constraints
            .polys()
            .into_iter()
            .filter(|p| p.is_shared())
            .collect();
        let invert = |x: F| {
            x.invert()
                .expect("the shifts and their nodes are distinct units")
        };
        parallel::map(&shifts, |&shift| {
            let mut lagrange = vanishing.clone();
            divide_by_linear(&mut lagrange, node(shift));
            let scale = invert(evaluate(&lagrange, node(shift)) * (node(shift) - F::ONE));
            Self {
                shift,
                shift_inverse: invert(shift),
                values: extend(domain, shift, &shared, |poly| &polys[&poly].coefficients),
                weights: lagrange[..pieces].iter().map(|c| scale * c).collect(),
            }
        })
    }
}

fn extend<'a, F: PrimeField>(
    domain: &Domain<F>,
    shift: F,
    polys: &[Poly],
    coefficients: impl Fn(Poly) -> &'a [F] + Sync,
) -> BTreeMap<Poly, Vec<F>> {
    let values = parallel::map(polys, |&poly| {
        domain.evaluate_on_coset(coefficients(poly), shift)
    });
    inserted(polys.iter().copied().zip(values))
}

/// The pieces `h_p`, lowest first. The table's columns must have been interpolated.
pub(super) fn pieces<F: PrimeField>(
    table: &Table<'_, F>,
    challenges: &Challenges<F>,
    y: F,
) -> Vec<Vec<F>> {
    let (cosets, domain) = (&table.key.cosets, &table.key.domain);
    let numerator = |coset| numerator_on(coset, table, challenges, y);
    let mut residues: Vec<_> = cosets.iter().map(numerator).collect();
    parallel::for_each_chunk(&mut residues, 1, |i, residue| {
        residue[0] = domain.interpolate(&residue[0]);
        for (coefficient, power) in residue[0].iter_mut().zip(powers(cosets[i].shift_inverse)) {
            *coefficient *= power;
        }
    });
    parallel::tabulate(cosets.len(), |p| {
        let mut piece = Vec::new();
        for (coset, residue) in cosets.iter().zip(&residues) {
            add_scaled(&mut piece, coset.weights[p], residue);
        }
        piece
    })
}

/// The values of `Σ y^…·constraint`, over all the circuits.
fn numerator_on<F: PrimeField>(
    coset: &Coset<F>,
    table: &Table<'_, F>,
    challenges: &Challenges<F>,
    y: F,
) -> Vec<F> {
    let (constraints, domain) = (&table.key.constraints, &table.key.domain);
    let mut own: Vec<_> = constraints.polys().into_iter().collect();
    own.retain(|poly| !poly.is_shared());
    let circuit_weight = y.pow_vartime([table.protocol.constraint_count() as u64]);
    let mut sums = Vec::new();
    for circuit in 0..table.circuits {
        let values = extend(domain, coset.shift, &own, |poly| {
            &table.get(poly.of(circuit)).coefficients
        });
        let column = |poly| &values.get(&poly).unwrap_or_else(|| &coset.values[&poly])[..];
        let mut rows = constraints.evaluate(domain.size(), y, challenges, column);
        add_scaled(&mut rows, circuit_weight, &sums);
        sums = rows;
    }
    sums
}
