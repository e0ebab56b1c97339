//! The linear forms `b_t`, kept as what they are made of.
//!
//! A form is multiples of a few spans, which many forms share, and some single entries. So applying
//! all T forms to a vector takes one pass for each span, and not one for each form.

use ff::Field;
use halo2_arith::poly::{add_multiples, inner_product};

use super::wiring::{Pattern, Span};

pub(super) struct Forms<'a, F> {
    forms: Vec<Form<F>>,
    spans: &'a [Span],
    row_weights: Vec<F>,
    powers: Vec<F>,
}

#[derive(Clone, Default)]
struct Form<F> {
    /// A span's number, and its multiple.
    spans: Vec<(usize, F)>,
    /// The entries from position 0 on.
    start: Vec<F>,
    /// A position, and an entry. They add up where a position comes twice.
    entries: Vec<(usize, F)>,
}

/// A vector that is zero before `start` and after its values.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a, F> {
    pub(super) start: usize,
    pub(super) values: &'a [F],
}

impl<'a, F: Field> Forms<'a, F> {
    /// So many forms that are zero, and the patterns that their spans will read.
    pub(super) fn new(
        count: usize,
        spans: &'a [Span],
        row_weights: Vec<F>,
        powers: Vec<F>,
    ) -> Self {
        Self {
            forms: vec![Form::default(); count],
            spans,
            row_weights,
            powers,
        }
    }

    pub(super) fn row_weights(&self) -> &[F] {
        &self.row_weights
    }

    pub(super) fn add_span(&mut self, form: usize, span: usize, multiple: F) {
        self.forms[form].spans.push((span, multiple));
    }

    pub(super) fn add_entry(&mut self, form: usize, position: usize, entry: F) {
        self.forms[form].entries.push((position, entry));
    }

    pub(super) fn add_from_start(&mut self, form: usize, entries: impl IntoIterator<Item = F>) {
        let start = &mut self.forms[form].start;
        for (position, entry) in entries.into_iter().enumerate() {
            match start.get_mut(position) {
                Some(sum) => *sum += entry,
                None => start.push(entry),
            }
        }
    }

    /// `⟨vector, b_t⟩` for each t.
    pub(super) fn apply(&self, vector: Stretch<'_, F>) -> Vec<F> {
        let of_spans: Vec<_> = self
            .spans
            .iter()
            .map(|span| self.apply_span(span, vector))
            .collect();
        let apply = |form: &Form<F>| {
            let spans = form
                .spans
                .iter()
                .map(|&(span, multiple)| multiple * of_spans[span]);
            let entries = form.entries.iter().filter_map(|&(position, entry)| {
                Some(entry * vector.values.get(position.checked_sub(vector.start)?)?)
            });
            let start = form.start.get(vector.start..).unwrap_or_default();
            inner_product(start, vector.values) + spans.chain(entries).sum::<F>()
        };
        self.forms.iter().map(apply).collect()
    }

    fn apply_span(&self, span: &Span, vector: Stretch<'_, F>) -> F {
        let first = span.position.max(vector.start);
        let end = (span.position + span.len).min(vector.start + vector.values.len());
        if first >= end {
            return F::ZERO;
        }
        let values = &vector.values[first - vector.start..end - vector.start];
        match self.stretch_of(span) {
            Some(pattern) => inner_product(&pattern[first - span.position..], values),
            None => values.iter().sum(),
        }
    }

    /// `Σ_t weights[t]·b_t`, written out over a list of this length.
    pub(super) fn combine(&self, weights: &[F], len: usize) -> Vec<F> {
        let mut sum = vec![F::ZERO; len];
        let mut multiples = vec![F::ZERO; self.spans.len()];
        for (form, &weight) in self.forms.iter().zip(weights) {
            for &(span, multiple) in &form.spans {
                multiples[span] += weight * multiple;
            }
            for &(position, entry) in &form.entries {
                sum[position] += weight * entry;
            }
            add_multiples(&mut sum[..form.start.len()], weight, &form.start);
        }
        for (span, multiple) in self.spans.iter().zip(multiples) {
            let sum = &mut sum[span.position..][..span.len];
            match self.stretch_of(span) {
                Some(pattern) => add_multiples(sum, multiple, pattern),
                None => sum.iter_mut().for_each(|entry| *entry += multiple),
            }
        }
        sum
    }

    /// `None` if it is all ones.
    fn stretch_of(&self, span: &Span) -> Option<&[F]> {
        let pattern = match span.pattern {
            Pattern::RowWeights => &self.row_weights,
            Pattern::Powers => &self.powers,
            Pattern::Ones => return None,
        };
        Some(&pattern[span.from..][..span.len])
    }
}
