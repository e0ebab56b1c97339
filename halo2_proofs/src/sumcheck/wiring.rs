//! Which entry of which commitment holds each cell, and so where each linear check reads.
//!
//! One circuit's commitments are numbered: its vectors, its ordinary columns, its lookups' counts
//! and then their fractions.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use ff::PrimeField;

use super::bases::{Place, Placing};
use super::constraints::Constraints;
use super::description::{Cell, Description};
use super::sizes::padded_rows;
use crate::error::{Error, check_limit};
use crate::frontend::expression::{Poly, Query};

/// Each is a check of its own.
const MAX_OVERLAPS: u64 = 1 << 16;
const MAX_READS: u64 = 1 << 20;

#[derive(Clone)]
pub(super) struct Wiring<F> {
    /// For each secret column, where its cells are, in order. A cell that is nowhere is zero.
    segments: BTreeMap<Poly, Vec<Segment>>,
    /// Each once, however many commitments it is applied to.
    pub(super) spans: Vec<Span>,
    /// For each query, `Σ_row Λ(row)·column[row + rotation]`. It is empty for a public one.
    pub(super) queries: Vec<Vec<Read>>,
    /// The two sides of each copy constraint.
    pub(super) equalities: Vec<[Origin<F>; 2]>,
    /// For each lookup, the sum of its fractions over the table's rows.
    pub(super) sums: Vec<Read>,
    /// For each vector, a random combination of its entries at generators that are not its own.
    pub(super) strays: Vec<Vec<Read>>,
    /// The first position that any of those reads.
    pub(super) first_stray: usize,
}

/// Rows of a column that are consecutive entries of one commitment.
#[derive(Clone)]
struct Segment {
    rows: Range<usize>,
    commitment: usize,
    first: Place,
}

/// A linear form: a stretch of a pattern, against as many entries of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub(super) pattern: Pattern,
    /// Where the stretch starts in the pattern.
    pub(super) from: usize,
    /// Where it starts in the vector.
    pub(super) position: usize,
    pub(super) len: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    /// Λ(row).
    RowWeights,
    Ones,
    /// 1, λ, λ², …
    Powers,
}

/// A span of one commitment.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub(super) commitment: usize,
    pub(super) span: usize,
    pub(super) is_negated: bool,
}

/// Where a cell's value comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin<F> {
    Entry { commitment: usize, place: Place },
    Instance { column: usize, row: usize },
    Constant(F),
}

impl<F: PrimeField> Wiring<F> {
    pub(super) fn new(
        description: &Description<F>,
        constraints: &Constraints<F>,
        placings: &[Arc<Placing>],
        list_len: usize,
    ) -> Result<Self, Error> {
        let rows = padded_rows(description.rows);
        let mut wiring = Self {
            segments: BTreeMap::new(),
            spans: Vec::new(),
            queries: Vec::new(),
            equalities: Vec::new(),
            sums: Vec::new(),
            strays: Vec::new(),
            first_stray: list_len,
        };
        wiring.place_vectors(description, placings)?;
        wiring.place_columns(description, placings.len(), rows);
        for pair in &description.copies {
            let origins = pair.map(|cell| wiring.origin(description, cell));
            wiring.equalities.push(origins);
        }

        let mut spans = Spans::default();
        for &query in &constraints.queries {
            let reads = wiring.reads_of(query, rows, &mut spans)?;
            wiring.queries.push(reads);
        }
        for lookup in 0..description.lookups.len() {
            let over_the_table = Span {
                pattern: Pattern::Ones,
                from: 0,
                position: 0,
                len: rows,
            };
            let commitment = wiring.segments[&Poly::Fractions(lookup)][0].commitment;
            wiring
                .sums
                .push(spans.read(commitment, over_the_table, false)?);
        }
        wiring.read_strays(placings, list_len, &mut spans)?;
        wiring.spans = spans.list;
        Ok(wiring)
    }

    /// Where vectors overlap, the one that starts first holds the cell, and the other must equal it.
    fn place_vectors(
        &mut self,
        description: &Description<F>,
        placings: &[Arc<Placing>],
    ) -> Result<(), Error> {
        let mut by_first_row = BTreeMap::new();
        for (commitment, vector) in description.declarations.vectors.iter().enumerate() {
            by_first_row.insert((vector.rows.start, commitment), Poly::Advice(vector.column));
        }
        let mut pieces = 0;
        for ((start, commitment), column) in by_first_row {
            for run in &placings[commitment].runs {
                let rows = start + run.entries.start..start + run.entries.end;
                let taken = self
                    .segments_of(column)
                    .last()
                    .map_or(0, |last| last.rows.end);
                let free = taken.clamp(rows.start, rows.end)..rows.end;
                pieces += 1;
                check_limit(
                    "the number of pieces of committed vectors",
                    pieces,
                    MAX_READS,
                )?;
                let overlaps = (self.equalities.len() + free.start - rows.start) as u64;
                check_limit(
                    "the number of cells in which vectors overlap",
                    overlaps,
                    MAX_OVERLAPS,
                )?;
                for row in rows.start..free.start {
                    let place = run.first.advanced(row - rows.start);
                    let holder = self.origin(description, (column, row));
                    self.equalities
                        .push([holder, Origin::Entry { commitment, place }]);
                }
                if !free.is_empty() {
                    self.segments.entry(column).or_default().push(Segment {
                        first: run.first.advanced(free.start - rows.start),
                        rows: free,
                        commitment,
                    });
                }
            }
        }
        Ok(())
    }

    /// The prover's own commitments hold only the rows that no vector does.
    fn place_columns(&mut self, description: &Description<F>, vectors: usize, rows: usize) {
        let lookups = 0..description.lookups.len();
        let columns = description.ordinary_columns().map(Poly::Advice);
        let columns = columns
            .chain(lookups.clone().map(Poly::Counts))
            .chain(lookups.map(Poly::Fractions));
        for (commitment, column) in (vectors..).zip(columns) {
            let segments = self.segments.entry(column).or_default();
            let gap = |rows: Range<usize>| {
                let first = Place::at(rows.start);
                (!rows.is_empty()).then_some(Segment {
                    rows,
                    commitment,
                    first,
                })
            };
            let mut next_row = 0;
            for of_vector in std::mem::take(segments) {
                segments.extend(gap(next_row..of_vector.rows.start));
                next_row = of_vector.rows.end;
                segments.push(of_vector);
            }
            segments.extend(gap(next_row..rows));
        }
    }

    fn segments_of(&self, column: Poly) -> &[Segment] {
        self.segments.get(&column).map_or(&[], Vec::as_slice)
    }

    fn origin(&self, description: &Description<F>, (column, row): Cell) -> Origin<F> {
        let segments = self.segments_of(column);
        let next = segments.partition_point(|segment| segment.rows.end <= row);
        match (column, segments.get(next)) {
            (Poly::Instance(column), _) => Origin::Instance { column, row },
            (Poly::Fixed(column), _) => Origin::Constant(description.fixed[column].cell(row)),
            (_, Some(segment)) if segment.rows.contains(&row) => Origin::Entry {
                commitment: segment.commitment,
                place: segment.first.advanced(row - segment.rows.start),
            },
            _ => Origin::Constant(F::ZERO),
        }
    }

    fn reads_of(&self, query: Query, rows: usize, spans: &mut Spans) -> Result<Vec<Read>, Error> {
        let rotation = i64::from(query.rotation);
        let mut reads = Vec::new();
        for segment in self.segments_of(query.poly) {
            // The cells that some row of the table reaches.
            let start = (segment.rows.start as i64).max(rotation);
            let end = (segment.rows.end as i64).min(rows as i64 + rotation);
            if start < end {
                let span = Span {
                    pattern: Pattern::RowWeights,
                    from: (start - rotation) as usize,
                    position: segment.first.position + start as usize - segment.rows.start,
                    len: (end - start) as usize,
                };
                reads.push(spans.read(segment.commitment, span, segment.first.is_negated)?);
            }
        }
        Ok(reads)
    }

    fn read_strays(
        &mut self,
        placings: &[Arc<Placing>],
        list_len: usize,
        spans: &mut Spans,
    ) -> Result<(), Error> {
        let gaps = |placing: &Arc<Placing>| {
            let mut gaps = Vec::new();
            let mut next = 0;
            for own in placing.positions() {
                gaps.push(next..own.start);
                next = own.end;
            }
            gaps.push(next..list_len);
            gaps.retain(|gap| !gap.is_empty());
            gaps
        };
        let gaps: Vec<_> = placings.iter().map(gaps).collect();
        let first_stray = gaps
            .iter()
            .flatten()
            .map(|gap| gap.start)
            .fold(list_len, usize::min);
        for (commitment, gaps) in gaps.into_iter().enumerate() {
            let read = |gap: Range<usize>| {
                let span = Span {
                    pattern: Pattern::Powers,
                    from: gap.start - first_stray,
                    position: gap.start,
                    len: gap.len(),
                };
                spans.read(commitment, span, false)
            };
            self.strays
                .push(gaps.into_iter().map(read).collect::<Result<_, _>>()?);
        }
        self.first_stray = first_stray;
        Ok(())
    }
}

#[derive(Default)]
struct Spans {
    list: Vec<Span>,
    positions: HashMap<Span, usize>,
    reads: u64,
}

impl Spans {
    fn read(&mut self, commitment: usize, span: Span, is_negated: bool) -> Result<Read, Error> {
        self.reads += 1;
        check_limit(
            "the number of pieces that queries read",
            self.reads,
            MAX_READS,
        )?;
        let span = *self.positions.entry(span).or_insert_with(|| {
            self.list.push(span);
            self.list.len() - 1
        });
        Ok(Read {
            commitment,
            span,
            is_negated,
        })
    }
}
