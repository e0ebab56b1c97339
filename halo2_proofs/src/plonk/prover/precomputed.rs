//! The work that every proof for a key would otherwise repeat.

use std::collections::BTreeMap;

use ff::PrimeField;
use halo2_arith::poly::powers;
use halo2_arith::{Domain, parallel};

use super::quotient::Coset;
use super::table::Entry;
use crate::btree::inserted;
use crate::frontend::expression::{Expr, Poly, Selected};
use crate::frontend::synthesis::{Cell, Fixtures, Grid};
use crate::plonk::protocol::{Protocol, RunningProduct};
use crate::proving::program::Program;

#[derive(Clone, Debug)]
pub(crate) struct Precomputed<F> {
    pub(super) domain: Domain<F>,
    pub(crate) grid: Grid,
    pub(crate) copies: Vec<(Cell, Cell)>,
    pub(super) polys: BTreeMap<Poly, Entry<F>>,
    pub(super) cosets: Vec<Coset<F>>,
    pub(super) gates: Program<F>,
    pub(super) constraints: Program<F>,
    pub(super) lookups: Vec<[Program<F>; 2]>,
    /// The permutation's in order, and then the lookups'.
    pub(super) products: Vec<RunningProduct<Program<F>>>,
}

impl<F: PrimeField> Precomputed<F> {
    /// `columns` are the values of the polynomials that the verifying key commits to.
    pub(crate) fn new(
        domain: &Domain<F>,
        protocol: &Protocol<F>,
        fixtures: Fixtures<F>,
        mut columns: Vec<(Poly, Vec<F>)>,
    ) -> Self {
        let (n, usable) = (domain.size(), protocol.usable_rows);
        let indicator = |rows: std::ops::Range<usize>| {
            (0..n)
                .map(|row| F::from(rows.contains(&row).into()))
                .collect()
        };
        columns.extend([
            (Poly::X, powers(domain.omega()).take(n).collect()),
            (Poly::FirstRow, indicator(0..1)),
            (Poly::LastRow, indicator(usable..usable + 1)),
            (Poly::UsableRows, indicator(0..usable)),
        ]);
        let coefficients = parallel::map(&columns, |(_, values)| domain.interpolate(values));
        let entry = |((poly, values), coefficients)| {
            (
                poly,
                Entry {
                    values,
                    coefficients,
                    blind: F::ONE,
                },
            )
        };
        let polys = inserted(columns.into_iter().zip(coefficients).map(entry));

        let compile = |expr: &Expr<F>| Program::new(&Selected::group(std::slice::from_ref(expr)));
        let products = protocol
            .permutation_products
            .iter()
            .chain(&protocol.lookup_products);
        let products = products.map(|product| RunningProduct {
            poly: product.poly,
            numerator: compile(&product.numerator),
            denominator: compile(&product.denominator),
        });
        let constraints = Program::new(&protocol.constraints);
        Self {
            domain: domain.clone(),
            cosets: Coset::all(domain, protocol.degree - 1, &constraints, &polys),
            gates: Program::new(&Selected::group(&protocol.system.gates)),
            constraints,
            lookups: (protocol
                .lookups
                .iter()
                .map(|pair| pair.each_ref().map(compile)))
            .collect(),
            products: products.collect(),
            polys,
            grid: fixtures.grid,
            copies: fixtures.copies,
        }
    }

    pub(crate) fn values(&self, poly: Poly) -> &[F] {
        &self.polys[&poly].values
    }
}
