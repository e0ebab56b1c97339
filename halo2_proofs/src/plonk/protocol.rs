//! What a proof for a constraint system says: its constraints, and the order of its messages.
//! The prover and the verifier both follow this one description.

use ff::PrimeField;
use halo2_arith::poly::powers;

use crate::frontend::expression::{Challenge, Expr, Poly, Query, Selected};
use crate::frontend::system::System;

/// One circuit's copy of a polynomial. Shared polynomials belong to circuit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PolyId {
    pub(crate) circuit: usize,
    pub(crate) poly: Poly,
}

impl Poly {
    /// Whether all the circuits of a proof have one copy between them.
    pub(crate) fn is_shared(self) -> bool {
        self >= Self::Fixed(0)
    }

    pub(crate) fn of(self, circuit: usize) -> PolyId {
        PolyId {
            circuit: if self.is_shared() { 0 } else { circuit },
            poly: self,
        }
    }
}

impl Query {
    pub(crate) fn of(self, circuit: usize) -> (PolyId, i32) {
        (self.poly.of(circuit), self.rotation)
    }
}

/// A column z with `z(ω·X)·denominator = z(X)·numerator` on the usable rows.
#[derive(Clone, Debug)]
pub(crate) struct RunningProduct<T> {
    pub(crate) poly: Poly,
    pub(crate) numerator: T,
    pub(crate) denominator: T,
}

#[derive(Clone, Debug)]
pub(crate) struct Protocol<F> {
    pub(crate) system: System<F>,
    /// The highest degree of a constraint. The quotient has one piece fewer.
    pub(crate) degree: usize,
    /// The rows that a circuit may assign. The rest hold randomness.
    pub(crate) usable_rows: usize,
    /// The rotation from the first row back to the one after the usable rows.
    last_row: i32,
    /// Each lookup's inputs and tables, compressed by powers of θ.
    pub(crate) lookups: Vec<[Expr<F>; 2]>,
    pub(crate) permutation_products: Vec<RunningProduct<Expr<F>>>,
    pub(crate) lookup_products: Vec<RunningProduct<Expr<F>>>,
    /// Everything that must vanish on the domain, for each circuit.
    pub(crate) constraints: Vec<Selected<F>>,
}

impl<F: PrimeField> Protocol<F> {
    /// The system must fit in n rows.
    pub(crate) fn new(system: System<F>, n: usize) -> Self {
        let (degree, usable_rows) = (system.degree(), n - system.reserved_rows());
        let compress = |tuple: &[Expr<F>]| Expr::horner(tuple, Challenge::Theta);
        let lookups = system.lookups.iter();
        let lookups: Vec<_> =
            (lookups.map(|l| [compress(&l.inputs), compress(&l.tables)])).collect();
        let mut protocol = Self {
            degree,
            usable_rows,
            last_row: -((n - usable_rows) as i32),
            permutation_products: permutation_products(&system.permutation, degree),
            lookup_products: lookups.iter().enumerate().map(lookup_product).collect(),
            constraints: Vec::new(),
            lookups,
            system,
        };
        let mut constraints = protocol.system.gates.clone();
        protocol.constrain_permutation(&mut constraints);
        protocol.constrain_lookups(&mut constraints);
        protocol.constraints = Selected::group(&constraints);
        protocol
    }

    /// Each has its own power of y.
    pub(crate) fn constraint_count(&self) -> usize {
        let groups = self.constraints.iter();
        groups.map(|group| group.constraints.len()).sum()
    }

    /// The products form one chain, which starts at 1 and ends at 1.
    fn constrain_permutation(&self, constraints: &mut Vec<Expr<F>>) {
        let products = &self.permutation_products;
        constraints.extend(products.first().map(RunningProduct::starts_at_one));
        constraints.extend(products.last().map(RunningProduct::ends_at_one));
        constraints.extend(products.windows(2).map(|pair| {
            Poly::FirstRow.cur() * (pair[1].poly.cur() - pair[0].poly.rotated(self.last_row))
        }));
        constraints.extend(products.iter().map(RunningProduct::steps));
    }

    /// Each permuted input equals the permuted table beside it, or the input above it.
    fn constrain_lookups(&self, constraints: &mut Vec<Expr<F>>) {
        for (i, product) in self.lookup_products.iter().enumerate() {
            let (input, table) = (Poly::PermutedInput(i), Poly::PermutedTable(i));
            let beside = || input.cur() - table.cur();
            constraints.extend([
                product.starts_at_one(),
                product.ends_at_one(),
                product.steps(),
                Poly::FirstRow.cur() * beside(),
                Poly::UsableRows.cur() * beside() * (input.cur() - input.rotated(-1)),
            ]);
        }
    }

    /// The polynomials that are committed to before θ.
    pub(crate) fn advice(&self, circuits: usize) -> Vec<PolyId> {
        each_circuit(circuits, (0..self.system.advice_columns).map(Poly::Advice))
    }

    /// Those that come after θ, and before β and γ.
    pub(crate) fn permuted(&self, circuits: usize) -> Vec<PolyId> {
        let pair = |i| [Poly::PermutedInput(i), Poly::PermutedTable(i)];
        each_circuit(circuits, (0..self.lookups.len()).flat_map(pair))
    }

    /// Those that come after β and γ. The mask follows them, and then y is drawn.
    pub(crate) fn products(&self, circuits: usize) -> Vec<PolyId> {
        let lists = [&self.permutation_products, &self.lookup_products];
        let ids = lists.map(|list| each_circuit(circuits, list.iter().map(|z| z.poly)));
        ids.concat()
    }

    /// The evaluations around x, in the order in which the proof holds them.
    pub(crate) fn evaluations(&self, circuits: usize) -> Vec<(PolyId, i32)> {
        let chained = self.permutation_products.len().saturating_sub(1);
        let permutation = self
            .permutation_products
            .iter()
            .enumerate()
            .flat_map(|(i, z)| {
                let link = (i < chained).then_some(self.last_row);
                [0, 1].into_iter().chain(link).map(|at| z.poly.at(at))
            });
        let lookups = (0..self.lookups.len()).flat_map(|i| {
            let (z, input) = (Poly::LookupProduct(i), Poly::PermutedInput(i));
            [
                z.at(0),
                z.at(1),
                input.at(0),
                input.at(-1),
                Poly::PermutedTable(i).at(0),
            ]
        });
        let shared = self.system.fixed_queries.iter().copied();
        let shared = shared.chain([Poly::Mask.at(0)]).chain(self.sigma_queries());
        let sections = [
            (circuits, self.system.instance_queries.clone()),
            (circuits, self.system.advice_queries.clone()),
            (1, shared.collect()),
            (circuits, permutation.collect()),
            (circuits, lookups.collect()),
        ];
        let mut order = Vec::new();
        for (copies, queries) in sections {
            for circuit in 0..copies {
                order.extend(queries.iter().map(|query| query.of(circuit)));
            }
        }
        order
    }

    /// The same evaluations and the quotient's, in the order that the multi-point opening takes.
    /// Only the order of each polynomial's first query matters to it.
    pub(crate) fn openings(&self, circuits: usize) -> Vec<(PolyId, i32)> {
        let mut order = self.evaluations(circuits);
        order.push(Poly::Quotient.at(0).of(0));
        order.sort_by_key(|(id, _)| match id.poly {
            Poly::Mask => (3, 0),
            Poly::Quotient => (2, 0),
            poly if poly.is_shared() => (1, 0),
            _ => (0, id.circuit),
        });
        order
    }

    fn sigma_queries(&self) -> impl Iterator<Item = Query> {
        (0..self.system.permutation.len()).map(|i| Poly::Sigma(i).at(0))
    }
}

fn each_circuit(circuits: usize, polys: impl Iterator<Item = Poly> + Clone) -> Vec<PolyId> {
    let of = |circuit| polys.clone().map(move |poly| poly.of(circuit));
    (0..circuits).flat_map(of).collect()
}

impl<F: PrimeField> RunningProduct<Expr<F>> {
    fn starts_at_one(&self) -> Expr<F> {
        Poly::FirstRow.cur() * (Expr::constant(F::ONE) - self.poly.cur())
    }

    /// Halo2 also lets it end at 0, where a challenge makes a factor vanish.
    fn ends_at_one(&self) -> Expr<F> {
        Poly::LastRow.cur() * (self.poly.cur() * self.poly.cur() - self.poly.cur())
    }

    fn steps(&self) -> Expr<F> {
        let next = self.poly.rotated(1) * self.denominator.clone();
        Poly::UsableRows.cur() * (next - self.poly.cur() * self.numerator.clone())
    }
}

/// Cell (i, row) is labelled `δ^i·ω^row`, and `σ_i` holds the label of the next cell in its cycle.
/// Each product covers as many columns as the degree allows.
fn permutation_products<F: PrimeField>(
    columns: &[Poly],
    degree: usize,
) -> Vec<RunningProduct<Expr<F>>> {
    let beta = |poly: Poly| Expr::from(Challenge::Beta) * poly.cur();
    let factors = columns.iter().zip(powers(F::DELTA)).enumerate();
    let (own, next): (Vec<_>, Vec<_>) = factors
        .map(|(i, (column, delta))| {
            let cell = || column.cur() + Challenge::Gamma.into();
            (
                cell() + beta(Poly::X).scaled(delta),
                cell() + beta(Poly::Sigma(i)),
            )
        })
        .unzip();
    let chunks = own.chunks(degree - 2).zip(next.chunks(degree - 2));
    chunks
        .enumerate()
        .map(|(i, (own, next))| RunningProduct {
            poly: Poly::PermutationProduct(i),
            numerator: Expr::product(own),
            denominator: Expr::product(next),
        })
        .collect()
}

fn lookup_product<F: PrimeField>(
    (i, [input, table]): (usize, &[Expr<F>; 2]),
) -> RunningProduct<Expr<F>> {
    let pair = |input: Expr<F>, table: Expr<F>| {
        (input + Challenge::Beta.into()) * (table + Challenge::Gamma.into())
    };
    RunningProduct {
        poly: Poly::LookupProduct(i),
        numerator: pair(input.clone(), table.clone()),
        denominator: pair(Poly::PermutedInput(i).cur(), Poly::PermutedTable(i).cur()),
    }
}
