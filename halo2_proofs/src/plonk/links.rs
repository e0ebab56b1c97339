//! A key's links: which vectors each covers, and whether the first is fused.

pub(crate) mod channel;
mod prover;
mod verifier;

use std::collections::{HashMap, HashSet};
use std::fmt::{Debug, from_fn};

use ff::Field;
use halo2_arith::FixedBases;
use halo2_zkfft::link::Link;
use halo2_zkfft::{CoefficientGenerators, Commitment, Generators, Transcript as _};

use super::VerifyingKey;
use crate::arithmetic::CurveAffine;
use crate::error::{Error, check_count, check_limit};
use crate::frontend::declarations::{Declarations, Source, decode_points};
use crate::frontend::expression::Poly;
use crate::poly::commitment::Params;
use crate::poly::squeeze;
use crate::transcript::{EncodedChallenge, Transcript};
use channel::Channel;

pub(super) use verifier::Ending;

/// Each costs a prover as much as an opening, and whoever reads the key a hash for each row.
const MAX_LINKS: u64 = 256;

/// Whether one link takes the place of Halo2's inner-product argument.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Linking {
    Separate,
    Fused,
}

#[derive(Clone, Debug)]
pub(crate) struct Links<C: CurveAffine> {
    declarations: Declarations,
    /// One for each distinct pair of generators and rows, in order of first use.
    links: Vec<Link<C>>,
    /// For each vector, its position in `links`.
    link_of: Vec<usize>,
    /// The position of the fused link, which comes first in a proof.
    fused: Option<usize>,
}

/// One circuit's copy of a vector.
#[derive(Clone, Copy)]
struct Member {
    circuit: usize,
    vector: usize,
    column: Poly,
}

/// Comes before the Halo2 proof, so that x is drawn after the commitments.
/// A key without links adds nothing, and its proofs are upstream's.
pub(crate) fn absorb_commitments<C: CurveAffine, E: EncodedChallenge<C>>(
    vk: &VerifyingKey<C>,
    commitments: &[impl AsRef<[Commitment<C>]>],
    transcript: &mut impl Transcript<C, E>,
) -> Result<(), Error> {
    if !vk.links.is_empty() {
        vk.hash_into(transcript)?;
    }
    let mut channel = Channel::new(transcript);
    for commitment in commitments.iter().flat_map(AsRef::as_ref) {
        channel.absorb_point(commitment.point())?;
    }
    Ok(())
}

impl<C: CurveAffine> Links<C> {
    pub(crate) fn new(
        params: &Params<C>,
        declarations: &Declarations,
        linking: Linking,
    ) -> Result<Self, Error> {
        declarations.check_every_column_is_loaded()?;
        let mut links = Vec::new();
        let mut link_of = Vec::new();
        let distinct = declarations.vectors.iter().map(|v| (&v.rows, &v.source));
        check_limit(
            "the number of links",
            distinct.collect::<HashSet<_>>().len() as u64,
            MAX_LINKS,
        )?;
        let mut known = HashMap::new();
        for vector in &declarations.vectors {
            let link = *known
                .entry((&vector.rows, &vector.source))
                .or_insert(links.len());
            if link == links.len() {
                let g = params.generators();
                let generators = resolve(&vector.source, vector.rows.len(), g)?;
                links.push(Link::new(g, &generators, vector.rows.clone())?);
            }
            link_of.push(link);
        }
        let fused = match linking {
            Linking::Separate => None,
            Linking::Fused => Some(
                links
                    .iter()
                    .position(Link::can_fuse)
                    .ok_or(Error::NothingToFuse)?,
            ),
        };
        let declarations = declarations.clone();
        Ok(Self {
            declarations,
            links,
            link_of,
            fused,
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub(crate) fn is_fused(&self) -> bool {
        self.fused.is_some()
    }

    pub(crate) fn generators(&self) -> impl Iterator<Item = &C> {
        self.links
            .iter()
            .flat_map(|link| link.generators().points())
    }

    pub(crate) fn set_cache(&mut self, cache: &FixedBases<C>) {
        self.links.iter_mut().for_each(|link| link.set_cache(cache));
    }

    pub(crate) fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// The links' part of the key's definition.
    pub(crate) fn pinned(&self) -> impl Debug {
        let vectors = self.declarations.vectors.iter().zip(&self.link_of);
        let vectors = vectors.map(|(vector, &link)| {
            from_fn(move |f| {
                let kinds = ["CommittedVector", "FusedVector"];
                f.debug_struct(kinds[usize::from(self.fused == Some(link))])
                    .field("column_index", &vector.column)
                    .field("first_row", &vector.rows.start)
                    .field("len", &vector.rows.len())
                    .field("link_index", &link)
                    .field("link_digest", &hex::encode(self.links[link].digest()))
                    .finish()
            })
        });
        vectors.collect::<Vec<_>>()
    }

    /// The points and the scalars of each link's argument.
    pub(crate) fn proof_shapes(&self, circuits: usize) -> impl Iterator<Item = (usize, usize)> {
        self.groups(circuits).map(|(link, _)| link.proof_shape())
    }

    pub(crate) fn check_counts<T>(
        &self,
        circuits: usize,
        lists: &[impl AsRef<[T]>],
    ) -> Result<(), Error> {
        if circuits == 0 {
            return Err(Error::NoCircuits);
        }
        check_count(
            "lists of vectors, one for each circuit",
            circuits,
            lists.len(),
        )?;
        let check = |list: &[T]| check_count("committed vectors", self.link_of.len(), list.len());
        lists.iter().map(AsRef::as_ref).try_for_each(check)
    }

    /// For the separate links. Drawn after the last byte of the proof, so that no error can be aimed at another.
    fn weights<E: EncodedChallenge<C>>(
        &self,
        circuits: usize,
        transcript: &mut impl Transcript<C, E>,
    ) -> Result<Vec<C::Scalar>, Error> {
        let weights: Vec<_> = self
            .groups(circuits)
            .skip(self.is_fused().into())
            .map(|_| squeeze(transcript))
            .collect();
        match weights.iter().any(Field::is_zero_vartime) {
            true => Err(halo2_zkfft::Error::ZeroChallenge.into()),
            false => Ok(weights),
        }
    }

    /// Each link in the order of the proof, with the vectors of all circuits that it aggregates.
    fn groups(&self, circuits: usize) -> impl Iterator<Item = (&Link<C>, Vec<Member>)> {
        let members = move |link: usize| {
            let vectors = (0..self.link_of.len()).filter(move |&v| self.link_of[v] == link);
            let copies = (0..circuits).flat_map(move |circuit| {
                vectors.clone().map(move |vector| {
                    let column = Poly::Advice(self.declarations.vectors[vector].column);
                    Member {
                        circuit,
                        vector,
                        column,
                    }
                })
            });
            copies.collect::<Vec<_>>()
        };
        let separate = (0..self.links.len()).filter(|&link| self.fused != Some(link));
        let groups = self.fused.into_iter().chain(separate);
        let groups = groups.map(move |link| (&self.links[link], members(link)));
        groups.filter(|(_, members)| !members.is_empty())
    }
}

/// The first `len` generators of a vector, fit to be linked to a column under `beside`.
fn resolve<C: CurveAffine>(
    source: &Source,
    len: usize,
    beside: &CoefficientGenerators<C>,
) -> Result<Generators<C>, Error> {
    match source {
        Source::Label(label) => Ok(Generators::new(label, len)?),
        Source::Points(bytes) => {
            let (blinding_base, points) = decode_points(bytes, len)?;
            Ok(Generators::import(&points, blinding_base, beside)?)
        }
    }
}
