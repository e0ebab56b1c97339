//! Steps 3 to 5: a committed round for each digit, and then the values of the sent queries.

use ff::Field;
use halo2_arith::poly::powers;

use super::opening::Held;
use super::round::Combined;
use super::table::{Table, Tables};
use super::{Refusal, Session};
use crate::sumcheck::Curve;
use crate::sumcheck::claim::SumCheck;
use crate::sumcheck::nodes::{extrapolate, vanishing};
use crate::sumcheck::sizes::tensor;

impl<C: Curve, Family> Session<'_, C, Family> {
    /// Fills in α, each τ, r and the values, and returns what the rounds' commitments hold.
    pub(super) fn sum_check(
        &mut self,
        mut tables: Tables<'_, C::Scalar>,
        sum_check: &mut SumCheck<C::Scalar>,
    ) -> Result<Vec<Held<'static, C::Scalar>>, Refusal> {
        let Self { pk, schedule, .. } = *self;
        let constraints = &pk.vk.constraints;
        sum_check.alpha = self.draw()?;
        let mut tau_powers = Vec::new();
        for &width in &schedule.widths {
            let tau = self.draw()?;
            sum_check.taus.push(tau);
            tau_powers.push(powers(tau).take(width).collect());
        }
        let queries = constraints.queries.len();
        let g = Combined::new(
            &pk.programs.gates,
            constraints.degree,
            queries,
            sum_check.alpha,
            &sum_check.lookups,
        );

        let mut messages = Vec::new();
        for (round, &width) in schedule.widths.iter().enumerate() {
            if round == schedule.row_digits {
                tables = tables.across_circuits(schedule.widths[round..].iter().product());
            }
            let mut masks = Vec::new();
            if schedule.is_last(round) {
                masks.resize_with(constraints.sent.len(), || self.random());
                tables = masked(&tables, queries, &constraints.sent, &masks);
            }
            let (run_weights, circuit_weights) = match round < schedule.row_digits {
                true => (
                    schedule.over_rows(round + 1, &tau_powers),
                    schedule.over_circuits(&tau_powers),
                ),
                false => (tensor(&tau_powers[round + 1..]), vec![C::Scalar::ONE]),
            };
            let mut message = g.polynomial(&tables, &run_weights, &circuit_weights);
            // At 0 to w − 1, the first polynomial is a random combination of the constraints' values.
            if self.checks_witness
                && round == 0
                && !message[..width].iter().all(Field::is_zero_vartime)
            {
                return Err(Refusal::Unsatisfied);
            }
            message.extend(masks);
            let blind = self.random();
            self.send(&[pk.vk.bases.commit(0, &message, blind)])?;
            messages.push(Held::under_g(message, blind));

            let r = self.draw()?;
            sum_check.point.push(r);
            let nodes = width + usize::from(schedule.is_last(round));
            tables = tables.bind(&pk.vk.lagrange.weights(nodes, r, C::Scalar::ONE));
        }
        for &query in &constraints.sent {
            let value = tables.get(0, query).entry(0);
            self.transcript
                .put_scalar(value)
                .map_err(crate::error::Error::from)?;
            sum_check.evaluations.push(value);
        }
        Ok(messages)
    }
}

/// Adds `s·Π_(t<w) (X − t)` to each sent query's last polynomial. That changes none of its w values,
/// so every table gains a value at `X = w`.
fn masked<'a, F: ff::PrimeField>(
    tables: &Tables<'_, F>,
    queries: usize,
    sent: &[usize],
    masks: &[F],
) -> Tables<'a, F> {
    let width = tables.len;
    let mut runs = vec![Vec::new(); queries];
    for (query, run) in runs.iter_mut().enumerate() {
        tables.get(0, query).read(0, width, run);
        extrapolate(run, width + 1);
    }
    let factor = vanishing(width, F::from(width as u64));
    for (&query, &mask) in sent.iter().zip(masks) {
        runs[query][width] += mask * factor;
    }
    Tables {
        own: vec![runs.into_iter().map(Table::of).collect()],
        fixed: Vec::new(),
        len: width + 1,
    }
}
