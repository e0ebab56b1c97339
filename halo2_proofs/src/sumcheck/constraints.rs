//! The constraints that hold on every row, and `G = Σ_i α^(n−1−i)·constraint_i`.

use std::collections::{BTreeMap, BTreeSet};

use ff::{Field, PrimeField};
use halo2_arith::poly::powers;

use crate::btree::inserted;
use crate::error::{Error, check_limit};
use crate::frontend::expression::{Challenge, Challenges, Expr, Poly, Query};
use crate::frontend::system::Lookup;

const MAX_DEGREE: u64 = 1 << 10;
const MAX_QUERIES: u64 = 1 << 16;
/// Each costs a verifier a pass over the rows.
const MAX_ROTATIONS: u64 = 1 << 10;
/// A constraint is evaluated again for each unsent query that it has, so a longer one has none of
/// the advice's.
const MAX_NODES_WITH_UNSENT: usize = 256;

#[derive(Clone)]
pub(super) struct Constraints<F> {
    /// The gates, and then one for each lookup.
    pub(super) all: Vec<Expr<F>>,
    pub(super) degree: usize,
    /// All that they read, in order. Those of fixed columns come last.
    pub(super) queries: Vec<Query>,
    /// The positions of the secret queries whose values a proof has.
    pub(super) sent: Vec<usize>,
    /// The other secret queries. G has degree 1 in all of them together, so a linear check covers them.
    pub(super) unsent: Vec<Unsent>,
}

#[derive(Clone)]
pub(super) struct Unsent {
    pub(super) query: usize,
    /// Those that have it.
    constraints: Vec<usize>,
}

/// `G = constant + Σ slopes[i]·(unsent query i)`.
pub(super) struct Linearised<F> {
    pub(super) constant: F,
    pub(super) slopes: Vec<F>,
}

/// The input f and the table t, each compressed by θ.
pub(super) fn compressed<F: Field>(lookup: &Lookup<F>) -> [Expr<F>; 2] {
    [&lookup.inputs, &lookup.tables].map(|tuple| Expr::horner(tuple, Challenge::Theta))
}

/// `h = 1/(β + f) − count/(β + t)`, cleared of fractions: `(h·(β + t) + count)·(β + f) − (β + t)`.
fn lookup_constraint<F: Field>((index, lookup): (usize, &Lookup<F>)) -> Expr<F> {
    let [input, table] = compressed(lookup).map(|side| Expr::from(Challenge::Beta) + side);
    (Poly::Fractions(index).cur() * table.clone() + Poly::Counts(index).cur()) * input - table
}

impl<F: PrimeField> Constraints<F> {
    pub(super) fn new(gates: &[Expr<F>], lookups: &[Lookup<F>]) -> Result<Self, Error> {
        let of_lookups = lookups.iter().enumerate().map(lookup_constraint);
        let all: Vec<_> = gates.iter().cloned().chain(of_lookups).collect();
        let degree = all.iter().map(Expr::degree).fold(1, usize::max);
        check_limit("the degree", degree as u64, MAX_DEGREE)?;

        let mut readers = BTreeMap::<Query, Vec<usize>>::new();
        for (index, constraint) in all.iter().enumerate() {
            for query in constraint.queries() {
                let readers = readers.entry(query).or_default();
                if readers.last() != Some(&index) {
                    readers.push(index);
                }
            }
        }
        check_limit("the number of queries", readers.len() as u64, MAX_QUERIES)?;
        let rotations: BTreeSet<_> = inserted(readers.keys().map(|query| query.rotation));
        check_limit(
            "the number of rotations",
            rotations.len() as u64,
            MAX_ROTATIONS,
        )?;

        let linear = linear_queries(&all, &readers);
        let mut this = Self {
            all,
            degree,
            queries: readers.keys().copied().collect(),
            sent: Vec::new(),
            unsent: Vec::new(),
        };
        for (position, (query, constraints)) in readers.into_iter().enumerate() {
            if linear.contains(&query) {
                this.unsent.push(Unsent {
                    query: position,
                    constraints,
                });
            } else if let Poly::Advice(_) = query.poly {
                this.sent.push(position);
            }
        }
        Ok(this)
    }

    pub(super) fn position(&self, query: Query) -> usize {
        self.queries.partition_point(|&earlier| earlier < query)
    }

    /// `values` has an entry for each query, which is zero for the unsent ones.
    pub(super) fn linearise(
        &self,
        alpha: F,
        challenges: &Challenges<F>,
        values: &[F],
    ) -> Linearised<F> {
        let mut weights: Vec<_> = powers(alpha).take(self.all.len()).collect();
        weights.reverse();
        let evaluate = |constraint: usize, set_to_one: Option<usize>| {
            self.all[constraint].evaluate(challenges, |query| match self.position(query) {
                position if Some(position) == set_to_one => F::ONE,
                position => values[position],
            })
        };
        let at_zero: Vec<_> = (0..self.all.len()).map(|i| evaluate(i, None)).collect();
        let slope = |unsent: &Unsent| {
            let rise = |&i: &usize| weights[i] * (evaluate(i, Some(unsent.query)) - at_zero[i]);
            unsent.constraints.iter().map(rise).sum()
        };
        Linearised {
            constant: weights
                .iter()
                .zip(&at_zero)
                .map(|(&weight, value)| weight * value)
                .sum(),
            slopes: self.unsent.iter().map(slope).collect(),
        }
    }
}

/// Every lookup's two columns, and then each advice query in turn that keeps the degree in them at 1.
fn linear_queries<F: Field>(
    all: &[Expr<F>],
    readers: &BTreeMap<Query, Vec<usize>>,
) -> BTreeSet<Query> {
    let is_of_lookup = |query: &Query| matches!(query.poly, Poly::Counts(_) | Poly::Fractions(_));
    let mut linear: BTreeSet<_> = inserted(readers.keys().copied().filter(is_of_lookup));
    for (&query, constraints) in readers {
        let stays_linear = |&i: &usize| {
            all[i].0.len() <= MAX_NODES_WITH_UNSENT
                && all[i].degree_in(|other| other == query || linear.contains(&other)) <= 1
        };
        if matches!(query.poly, Poly::Advice(_)) && constraints.iter().all(stays_linear) {
            linear.insert(query);
        }
    }
    linear
}
