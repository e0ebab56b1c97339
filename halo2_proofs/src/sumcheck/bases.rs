//! The one list of generators that every commitment is opened under.
//!
//! ```text
//! g, for columns and rounds | other labels | imported points and blinding bases | E's generators
//! ```
//!
//! A known relation among these, H and U would forge any proof. So a point has one position, up to
//! sign, however many vectors use it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use ff::PrimeField;
use halo2_arith::{FixedBases, Weierstrass};
use halo2_zkfft::Generators;

use super::sizes::{MAX_CIRCUITS, Sizes};
use crate::error::{Error, check_count, check_limit};
use crate::frontend::declarations::{Declaration, Source, decode_points};

/// g, if no vector has a label.
const DEFAULT_LABEL: &str = "halo2_vc/sumcheck/v1/cells";
/// U, and then E's generators.
const OWN_LABEL: &str = "halo2_vc/sumcheck/v1/opening";
/// Each costs a verifier a pass over the list.
const MAX_PLACINGS: u64 = 256;

/// Gives exactly so many points of a label.
pub(super) type Sequence<'a, C> = &'a mut dyn FnMut(&str, usize) -> Result<Vec<C>, Error>;

#[derive(Clone)]
pub(super) struct Bases<C: Weierstrass> {
    /// The list, and then as many of E's generators as any proof needs.
    pub(super) points: Arc<[C]>,
    pub(super) list_len: usize,
    /// The start of the list that is g and the other labels.
    labelled_len: usize,
    /// H.
    pub(super) blinding: C,
    /// U.
    pub(super) product: C,
    pub(super) cache: FixedBases<C>,
    /// For each vector.
    pub(super) placings: Vec<Arc<Placing>>,
}

/// Where in the list a vector's generators are.
pub(super) struct Placing {
    /// They cover the entries in order.
    pub(super) runs: Vec<Run>,
    /// The place of a blinding base that is not H.
    pub(super) blind: Option<Place>,
}

/// Consecutive entries whose generators are consecutive too.
pub(super) struct Run {
    pub(super) entries: Range<usize>,
    pub(super) first: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub(super) position: usize,
    /// Whether the list has the generator's negative.
    pub(super) is_negated: bool,
}

impl Place {
    pub(super) fn at(position: usize) -> Self {
        Self {
            position,
            is_negated: false,
        }
    }

    pub(super) fn advanced(self, steps: usize) -> Self {
        Self {
            position: self.position + steps,
            ..self
        }
    }
}

/// `value`, or its negative.
pub(super) fn signed<F: PrimeField>(is_negated: bool, value: F) -> F {
    if is_negated { -value } else { value }
}

impl Placing {
    /// The stretches of the list that are the vector's own, in order.
    pub(super) fn positions(&self) -> Vec<Range<usize>> {
        let runs = self.runs.iter().map(|run| (run.first, run.entries.len()));
        let mut stretches = std::collections::BTreeMap::new();
        for (first, len) in runs.chain(self.blind.map(|place| (place, 1))) {
            stretches.insert(first.position, first.position..first.position + len);
        }
        stretches.into_values().collect()
    }
}

/// The label of g: the first that a vector has.
fn sequence_label(vectors: &[Declaration]) -> &str {
    vectors.iter().find_map(label_of).unwrap_or(DEFAULT_LABEL)
}

fn label_of(vector: &Declaration) -> Option<&str> {
    match &vector.source {
        Source::Label(label) => Some(label),
        Source::Points(_) => None,
    }
}

impl<C: Weierstrass> Bases<C> {
    /// The sizes do not count the other generators yet.
    pub(super) fn new(
        sequence: Sequence<'_, C>,
        vectors: &[Declaration],
        sizes: &Sizes,
    ) -> Result<Self, Error> {
        let most_for_cross_terms = sizes.schedule(MAX_CIRCUITS).generators - sizes.list_len();
        let own = Generators::<C>::new(OWN_LABEL, 1 + most_for_cross_terms)?;
        let (&product, for_cross_terms) = own.points().split_first().expect("it has U");

        let mut distinct = HashMap::new();
        for vector in vectors {
            distinct.insert((&vector.source, vector.rows.len()), None);
        }
        let what = "the number of distinct pairs of generators and length";
        check_limit(what, distinct.len() as u64, MAX_PLACINGS)?;

        let mut list = List::with_labels(sequence, sizes.sequence_len(), vectors, &own)?;
        let labelled_len = list.points.len();
        let mut placings = Vec::new();
        for (index, vector) in vectors.iter().enumerate() {
            let known = distinct
                .entry((&vector.source, vector.rows.len()))
                .or_default();
            let placing = match known.take() {
                Some(placing) => placing,
                None => Arc::new(list.place(index, vector)?),
            };
            *known = Some(Arc::clone(&placing));
            placings.push(placing);
        }

        let list_len = list.points.len();
        let points: Arc<[C]> = [&list.points, for_cross_terms].concat().into();
        let blinding = own.blinding_base();
        Ok(Self {
            cache: FixedBases::new(points.iter().copied().chain([blinding, product])),
            points,
            list_len,
            labelled_len,
            blinding,
            product,
            placings,
        })
    }

    /// The points that a key file holds, so that reading it hashes none in bulk.
    pub(super) fn labelled(&self) -> &[C] {
        &self.points[..self.labelled_len]
    }

    /// `⟨values, the points from start on⟩ + blind·H`.
    pub(super) fn commit(&self, start: usize, values: &[C::Scalar], blind: C::Scalar) -> C::Curve {
        let terms = values
            .iter()
            .copied()
            .zip(self.points[start..].iter().copied());
        self.cache
            .msm_vartime(terms.chain([(blind, self.blinding)]))
    }
}

/// The list while it grows.
struct List<'a, C: Weierstrass> {
    points: Vec<C>,
    /// Where each label's sequence starts.
    starts: HashMap<&'a str, usize>,
    own: &'a Generators<C>,
    /// Each point's position by its x, or `None` for H, U and E's. Only imported points need it.
    positions: HashMap<Vec<u8>, Option<usize>>,
}

impl<'a, C: Weierstrass> List<'a, C> {
    /// Different labels hash to unrelated points, so these need no comparing.
    fn with_labels(
        sequence: Sequence<'_, C>,
        len_of_g: usize,
        vectors: &'a [Declaration],
        own: &'a Generators<C>,
    ) -> Result<Self, Error> {
        let mut list = Self {
            points: sequence(sequence_label(vectors), len_of_g)?,
            starts: HashMap::from([(sequence_label(vectors), 0)]),
            own,
            positions: HashMap::new(),
        };
        for (index, vector) in vectors.iter().enumerate() {
            let Some(label) = label_of(vector) else {
                continue;
            };
            if label == OWN_LABEL {
                return Err(dependent(
                    index,
                    "has the label of the proof's own generators",
                ));
            }
            if !list.starts.contains_key(label) {
                let alike = vectors
                    .iter()
                    .filter(|other| label_of(other) == Some(label));
                let len = alike.map(|other| other.rows.len()).fold(0, usize::max);
                list.starts.insert(label, list.points.len());
                list.points.extend(sequence(label, len)?);
            }
        }
        Ok(list)
    }

    fn place(&mut self, index: usize, vector: &Declaration) -> Result<Placing, Error> {
        let len = vector.rows.len();
        let bytes = match &vector.source {
            Source::Points(bytes) => bytes,
            Source::Label(label) => {
                let whole = Run {
                    entries: 0..len,
                    first: Place::at(self.starts[label.as_str()]),
                };
                return Ok(Placing {
                    runs: vec![whole],
                    blind: None,
                });
            }
        };
        let (blinding_base, points) = decode_points::<C>(bytes, len)?;
        check_count("generators for a committed vector", len, points.len())?;
        // This refuses the identity, and a point that one vector has twice.
        Generators::from_points(&points, blinding_base)?;

        let mut runs: Vec<Run> = Vec::new();
        for (entry, &point) in points.iter().enumerate() {
            let place = self.find_or_add(index, point)?;
            match runs.last_mut() {
                Some(run) if run.first.advanced(run.entries.len()) == place => run.entries.end += 1,
                _ => runs.push(Run {
                    entries: entry..entry + 1,
                    first: place,
                }),
            }
        }
        let is_foreign = blinding_base != self.own.blinding_base();
        let blind = is_foreign.then(|| self.find_or_add(index, blinding_base));
        Ok(Placing {
            runs,
            blind: blind.transpose()?,
        })
    }

    fn find_or_add(&mut self, vector: usize, point: C) -> Result<Place, Error> {
        if self.positions.is_empty() {
            let listed = self.points.iter().enumerate();
            self.positions
                .extend(listed.map(|(position, point)| (x_bytes(point), Some(position))));
            let reserved = self
                .own
                .points()
                .iter()
                .copied()
                .chain([self.own.blinding_base()]);
            self.positions
                .extend(reserved.map(|point| (x_bytes(&point), None)));
        }
        let known = self.positions.entry(x_bytes(&point)).or_insert_with(|| {
            self.points.push(point);
            Some(self.points.len() - 1)
        });
        let position = known.ok_or_else(|| {
            dependent(
                vector,
                "has H, U or a generator of E among its points, up to sign",
            )
        })?;
        Ok(Place {
            position,
            is_negated: self.points[position] != point,
        })
    }
}

fn x_bytes<C: Weierstrass>(point: &C) -> Vec<u8> {
    point
        .to_xy()
        .map_or(Vec::new(), |[x, _]| x.to_repr().as_ref().to_vec())
}

fn dependent(vector: usize, cause: &str) -> Error {
    Error::UnsupportedSystem(format!(
        "committed vector {vector} {cause}; generators must be independent"
    ))
}
