//! Step 6: every check that is left is linear in the commitments, and η, η², … merge them into
//! `Σ_t ⟨w_t, b_t⟩ = y`. Prover and verifier both run this.

use ff::{Field, PrimeField};
use halo2_arith::poly::{inner_product, powers};

use super::bases::signed;
use super::forms::Forms;
use super::nodes::vanishing;
use super::statement::Statement;
use super::wiring::{Origin, Read};
use super::{Curve, VerifyingKey};
use crate::frontend::expression::{Challenges, Poly, Query};

/// The challenges up to the claim, and the values that were sent.
#[derive(Clone, Default)]
pub(super) struct SumCheck<F> {
    /// θ and β.
    pub(super) lookups: Challenges<F>,
    pub(super) alpha: F,
    /// For each digit.
    pub(super) taus: Vec<F>,
    /// r, for each digit.
    pub(super) point: Vec<F>,
    /// e, for each sent query.
    pub(super) evaluations: Vec<F>,
    pub(super) eta: F,
    pub(super) lambda: F,
}

pub(super) struct Claim<'a, F> {
    /// Each `b_t`: one circuit's commitments, and then the rounds'.
    pub(super) forms: Forms<'a, F>,
    /// y.
    pub(super) value: F,
    /// Λ's part for the circuits, which merges their commitments.
    pub(super) circuit_weights: Vec<F>,
}

impl<'a, F: PrimeField> Claim<'a, F> {
    pub(super) fn new<C: Curve<Scalar = F>>(
        vk: &'a VerifyingKey<C>,
        statement: &Statement<C>,
        sum_check: &SumCheck<F>,
    ) -> Self {
        let schedule = &statement.schedule;
        let digits = schedule.widths.iter().zip(&sum_check.point);
        let weights: Vec<_> = digits
            .map(|(&width, &r)| vk.lagrange.weights(width, r, F::ONE))
            .collect();
        let strays = vk.bases.list_len - vk.wiring.first_stray;
        let mut checks = Checks {
            vk,
            statement,
            sum_check,
            weight: F::ONE,
            claim: Self {
                forms: Forms::new(
                    schedule.commitments,
                    &vk.wiring.spans,
                    schedule.over_rows(0, &weights),
                    powers(sum_check.lambda).take(strays).collect(),
                ),
                value: F::ZERO,
                circuit_weights: schedule.over_circuits(&weights),
            },
        };
        checks.rounds();
        checks.last_value();
        checks.sent_values();
        checks.copies();
        checks.lookup_sums();
        checks.strays();
        checks.claim
    }
}

/// A claim while its checks are added.
struct Checks<'a, 'b, C: Curve> {
    vk: &'a VerifyingKey<C>,
    statement: &'b Statement<C>,
    sum_check: &'b SumCheck<C::Scalar>,
    /// The power of η for the current check.
    weight: C::Scalar,
    claim: Claim<'a, C::Scalar>,
}

impl<C: Curve> Checks<'_, '_, C> {
    fn next_check(&mut self) -> C::Scalar {
        self.weight *= self.sum_check.eta;
        self.weight
    }

    fn commitment_of(&self, round: usize) -> usize {
        self.vk.sizes.vectors + self.vk.sizes.columns + round
    }

    /// Subtracts `p(r)` of this round from the current check.
    fn subtract_value_at_r(&mut self, round: usize) {
        let nodes = self.statement.schedule.message_len(round);
        let weights = self
            .vk
            .lagrange
            .weights(nodes, self.sum_check.point[round], -self.weight);
        self.claim
            .forms
            .add_from_start(self.commitment_of(round), weights);
    }

    /// `Σ_(t<w) τ^t·p_j(t) − p_(j−1)(r_(j−1)) = 0`, where the first round has nothing to subtract.
    fn rounds(&mut self) {
        for (round, &width) in self.statement.schedule.widths.iter().enumerate() {
            let weight = self.next_check();
            let tau = self.sum_check.taus[round];
            let weights = std::iter::successors(Some(weight), |&weight| Some(weight * tau));
            self.claim
                .forms
                .add_from_start(self.commitment_of(round), weights.take(width));
            if round > 0 {
                self.subtract_value_at_r(round - 1);
            }
        }
    }

    /// `G − p(r) = 0` in the last round, where G is linear in the queries that were not sent.
    fn last_value(&mut self) {
        let constraints = &self.vk.constraints;
        let mut values = self.public_values();
        for (&query, &value) in constraints.sent.iter().zip(&self.sum_check.evaluations) {
            values[query] = value;
        }
        let g = constraints.linearise(self.sum_check.alpha, &self.sum_check.lookups, &values);

        let weight = self.next_check();
        self.claim.value -= weight * g.constant;
        for (unsent, slope) in constraints.unsent.iter().zip(g.slopes) {
            self.read(&self.vk.wiring.queries[unsent.query], weight * slope);
        }
        self.subtract_value_at_r(self.statement.schedule.widths.len() - 1);
    }

    /// `Σ_row Λ(row)·column[row + rotation] + s·Π (r − t) = e`. Each s follows the last round's values.
    fn sent_values(&mut self) {
        let schedule = &self.statement.schedule;
        let last = schedule.widths.len() - 1;
        let mask_factor = vanishing(schedule.widths[last], self.sum_check.point[last]);
        for (i, &query) in self.vk.constraints.sent.iter().enumerate() {
            let weight = self.next_check();
            self.read(&self.vk.wiring.queries[query], weight);
            let mask = schedule.message_len(last) + i;
            self.claim
                .forms
                .add_entry(self.commitment_of(last), mask, weight * mask_factor);
            self.claim.value += weight * self.sum_check.evaluations[i];
        }
    }

    /// `first − second = 0`.
    fn copies(&mut self) {
        for &[first, second] in &self.vk.wiring.equalities {
            let weight = self.next_check();
            self.add_cell(first, weight);
            self.add_cell(second, -weight);
        }
    }

    /// `Σ_row h(row) = 0`.
    fn lookup_sums(&mut self) {
        for &sum in &self.vk.wiring.sums {
            let weight = self.next_check();
            self.read(&[sum], weight);
        }
    }

    /// `Σ λ^position·vector[position] = 0`, over the positions that are not the vector's own.
    fn strays(&mut self) {
        for reads in &self.vk.wiring.strays {
            let weight = self.next_check();
            self.read(reads, weight);
        }
    }

    fn read(&mut self, reads: &[Read], weight: C::Scalar) {
        for read in reads {
            self.claim
                .forms
                .add_span(read.commitment, read.span, signed(read.is_negated, weight));
        }
    }

    fn add_cell(&mut self, origin: Origin<C::Scalar>, weight: C::Scalar) {
        match origin {
            Origin::Entry { commitment, place } => {
                let weight = signed(place.is_negated, weight);
                self.claim
                    .forms
                    .add_entry(commitment, place.position, weight);
            }
            Origin::Instance { column, row } => {
                let circuits = self
                    .statement
                    .instances
                    .iter()
                    .zip(&self.claim.circuit_weights);
                let merged: C::Scalar = circuits
                    .map(|(columns, share)| columns[column].cell(row) * share)
                    .sum();
                self.claim.value -= weight * merged;
            }
            Origin::Constant(value) => self.claim.value -= weight * value,
        }
    }

    /// Each fixed or instance query at r, and zero for the secret ones.
    fn public_values(&self) -> Vec<C::Scalar> {
        let row_weights = self.claim.forms.row_weights();
        let mut sums = Vec::with_capacity(row_weights.len() + 1);
        sums.push(C::Scalar::ZERO);
        for (i, weight) in row_weights.iter().enumerate() {
            sums.push(sums[i] + weight);
        }
        let of_instance = |column: usize, rotation: i32| {
            let term = |&(cell, value): &(usize, C::Scalar)| {
                let row = usize::try_from(cell as i64 - i64::from(rotation)).ok()?;
                Some(value * row_weights.get(row)?)
            };
            let mut values: Vec<C::Scalar> = Vec::new();
            for columns in &self.statement.instances {
                values.push(match columns[column].repeats {
                    Some(earlier) => values[earlier],
                    None => columns[column].cells.iter().filter_map(term).sum(),
                });
            }
            inner_product(&values, &self.claim.circuit_weights)
        };
        let value = |&Query { poly, rotation }: &Query| match poly {
            Poly::Fixed(column) => self.vk.description.fixed[column].weighted_sum(&sums, rotation),
            Poly::Instance(column) => of_instance(column, rotation),
            _ => C::Scalar::ZERO,
        };
        self.vk.constraints.queries.iter().map(value).collect()
    }
}
