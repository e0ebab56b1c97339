//! How a circuit tells key generation about its vectors, through upstream's types alone.
//!
//! A marker gate says that a column is committed. The annotation of a vector's first cell gives
//! its length and its generators. With two channels, a floor planner that drops annotations
//! causes an error and not a key without its link.

use ff::{Field, PrimeField};
use halo2_arith::Weierstrass;
use halo2_zkfft::{Generators, Opening};

use super::expression::{Expr, Leaf, Node, Poly};
use crate::codec::{Decoder, Encoder};
use crate::error::{Error, check_count, check_limit};
use crate::pasta::EqAffine;

const PREFIX: &str = "halo2_proofs::committed/1 ";

/// The factor in the marker gate, `column·marker·0`.
pub(super) fn marker<F: PrimeField>() -> F {
    u64::from_be_bytes(*b"zkFFT-v1").into()
}

/// Where a vector's generators come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Label(String),
    /// The encodings of the blinding base and then the generators.
    Points(Vec<u8>),
}

impl Source {
    pub(super) fn of<C: Weierstrass>(generators: &Generators<C>, len: usize) -> Self {
        if let Some(label) = generators.label() {
            return Self::Label(label.into());
        }
        let points = generators.points().iter().take(len).copied();
        let points = [generators.blinding_base()].into_iter().chain(points);
        Self::Points(
            points
                .flat_map(|p| p.to_bytes().as_ref().to_vec())
                .collect(),
        )
    }
}

/// Reads the blinding base and the generators of a [`Source::Points`], for a vector of `len` entries.
/// Too few of them are for the caller to report.
pub(crate) fn decode_points<C: Weierstrass>(
    bytes: &[u8],
    len: usize,
) -> Result<(C, Vec<C>), Error> {
    let mut encoding = C::Repr::default();
    let chunks = bytes.chunks_exact(encoding.as_ref().len());
    if chunks.len() > len + 1 || !chunks.remainder().is_empty() {
        let cause = "a committed vector has stray bytes after its generators";
        return Err(Error::UnsupportedSystem(cause.into()));
    }
    let mut points = chunks.map(|chunk| {
        encoding.as_mut().copy_from_slice(chunk);
        C::from_bytes(&encoding).into_option()
    });
    let blinding_base = points.next().flatten();
    blinding_base.zip(points.collect()).ok_or_else(|| {
        let cause = "a committed vector's generators are not on this curve";
        Error::UnsupportedSystem(cause.into())
    })
}

pub(super) fn annotation(len: usize, source: &Source) -> String {
    match source {
        Source::Label(label) => format!("{PREFIX}{len} label {label}"),
        Source::Points(bytes) => format!("{PREFIX}{len} points {}", hex::encode(bytes)),
    }
}

fn parse(annotation: &str) -> Option<(usize, Source)> {
    let (len, rest) = annotation.strip_prefix(PREFIX)?.split_once(' ')?;
    let source = match rest.split_once(' ')? {
        ("label", label) => Source::Label(label.into()),
        ("points", digits) => Source::Points(hex::decode(digits).ok()?),
        _ => return None,
    };
    Some((len.parse().ok().filter(|&len| len > 0)?, source))
}

/// One loaded vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) column: usize,
    pub(crate) rows: std::ops::Range<usize>,
    pub(crate) source: Source,
}

/// What one synthesis declared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declarations {
    /// For each advice column, whether it has the marker gate.
    committed: Vec<bool>,
    /// In the order of loading.
    pub(crate) vectors: Vec<Declaration>,
}

impl Declarations {
    pub(crate) fn new<F: PrimeField>(gates: &[Expr<F>], advice_columns: usize) -> Self {
        let mut committed = vec![false; advice_columns];
        for gate in gates {
            if let [.., Node::Leaf(Leaf::Query(query))] = gate.0[..]
                && let Poly::Advice(column) = query.poly
            {
                committed[column] |= *gate == query.poly.cur().scaled(marker()).scaled(F::ZERO);
            }
        }
        Self {
            committed,
            vectors: Vec::new(),
        }
    }

    pub(crate) fn is_committed(&self, column: usize) -> bool {
        self.committed[column]
    }

    /// Takes note of an assignment to a committed column.
    pub(crate) fn note(&mut self, column: usize, row: usize, annotation: &str) {
        if let Some((len, source)) = parse(annotation) {
            let rows = row..row.saturating_add(len);
            self.vectors.push(Declaration {
                column,
                rows,
                source,
            });
        }
    }

    pub(crate) fn check_every_column_is_loaded(&self) -> Result<(), Error> {
        let mut waiting = self.committed.clone();
        self.vectors
            .iter()
            .for_each(|vector| waiting[vector.column] = false);
        match waiting.iter().position(|&waits| waits) {
            Some(column) => Err(Error::NothingLoaded { column }),
            None => Ok(()),
        }
    }

    /// Compares one circuit's openings with the cells of its advice columns.
    pub(crate) fn check_openings<'a, F: Field>(
        &self,
        circuit: usize,
        openings: &[Opening<F>],
        advice: impl Fn(usize) -> &'a [F],
    ) -> Result<(), Error> {
        check_count("committed vectors", self.vectors.len(), openings.len())?;
        for (vector, (Declaration { column, rows, .. }, opening)) in
            self.vectors.iter().zip(openings).enumerate()
        {
            let column = *column;
            let expected = rows.len();
            let actual = opening.values().len();
            if expected != actual {
                return Err(Error::WrongOpeningLength {
                    circuit,
                    vector,
                    expected,
                    actual,
                });
            }
            let mut entries = rows.clone().zip(opening.values());
            if let Some((row, _)) =
                entries.find(|&(row, value)| advice(column).get(row) != Some(value))
            {
                return Err(Error::CellDiffersFromOpening {
                    circuit,
                    vector,
                    column,
                    row,
                });
            }
        }
        Ok(())
    }

    /// The last row of any vector.
    pub(crate) fn last_row(&self) -> Option<usize> {
        self.vectors.iter().map(|vector| vector.rows.end - 1).max()
    }

    pub(crate) fn check_labels(&self) -> Result<(), Error> {
        let len = |vector: &Declaration| match &vector.source {
            Source::Label(label) => label.len(),
            Source::Points(_) => 0,
        };
        let longest = self.vectors.iter().map(len).fold(0, usize::max);
        let limit = Generators::<EqAffine>::MAX_LABEL_LEN;
        check_limit("a label's length", longest as u64, limit as u64)
    }

    pub(crate) fn encode(&self, encoder: &mut Encoder) -> Result<(), Error> {
        check_vector_count(self.vectors.len())?;
        encoder.number(self.vectors.len())?;
        for Declaration {
            column,
            rows,
            source,
        } in &self.vectors
        {
            [*column, rows.start, rows.len()]
                .into_iter()
                .try_for_each(|n| encoder.number(n))?;
            let (tag, bytes) = match source {
                Source::Label(label) => (b"L", label.as_bytes()),
                Source::Points(bytes) => (b"G", &bytes[..]),
            };
            encoder.bytes(tag);
            encoder.sized_bytes(bytes)?;
        }
        Ok(())
    }

    /// Adds the vectors that [`encode`](Self::encode) wrote.
    pub(crate) fn decode(
        &mut self,
        decoder: &mut Decoder<'_>,
        usable_rows: usize,
    ) -> Result<(), Error> {
        let damaged = |cause| Err(Error::BadKeyFile(format!("a committed vector {cause}")));
        let count = decoder.number()?;
        check_vector_count(count)?;
        for _ in 0..count {
            let column = decoder.number()?;
            let start = decoder.number()?;
            let len = decoder.number()?;
            let rows = start..start.saturating_add(len);
            if self.committed.get(column) != Some(&true)
                || rows.is_empty()
                || rows.end > usable_rows
            {
                return damaged("is outside the committed columns");
            }
            let source = match &decoder.array()? {
                b"L" => Source::Label(decoder.text()?.into()),
                b"G" => Source::Points(decoder.sized_bytes()?.into()),
                _ => return damaged("has an unknown kind of generators"),
            };
            self.vectors.push(Declaration {
                column,
                rows,
                source,
            });
        }
        Ok(())
    }
}

fn check_vector_count(count: usize) -> Result<(), Error> {
    check_limit("the number of committed vectors", count as u64, 1 << 16)
}
