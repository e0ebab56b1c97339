//! Verifying and proving keys.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, from_fn};
use std::io;

use ff::{Field, FromUniformBytes, PrimeField};
use halo2_arith::FixedBases;

use super::links::Links;
use super::protocol::Protocol;
use super::prover::{Precomputed, Steps};
use crate::arithmetic::CurveAffine;
use crate::btree::inserted;
use crate::codec::Hash;
use crate::error::Error;
use crate::frontend::expression::Poly;
use crate::poly::commitment::Params;
use crate::poly::multiopen::group_by_points;
use crate::poly::{EvaluationDomain, Rotation};
use crate::transcript::{EncodedChallenge, Transcript};

/// What a verifier needs to know of a circuit.
#[derive(Clone, Debug)]
pub struct VerifyingKey<C: CurveAffine> {
    pub(crate) k: u32,
    /// Tells the parameters from others of the same k. It is not part of the digest.
    pub(crate) params_hash: Hash,
    domain: EvaluationDomain<C::Scalar>,
    pub(crate) protocol: Protocol<C::Scalar>,
    /// To the fixed columns and the permutation.
    pub(crate) commitments: BTreeMap<Poly, C>,
    pub(crate) links: Links<C>,
    pub(crate) cache: FixedBases<C>,
    /// `ω^rotation`, for each rotation that a proof opens.
    rotations: BTreeMap<i32, C::Scalar>,
    /// Upstream's digest of the same circuit, which knows nothing of links.
    pub(crate) halo2_digest: C::Scalar,
    /// Covers the links too. Without any, it is `halo2_digest`.
    pub(super) digest: C::Scalar,
}

/// What a prover needs to know of a circuit.
#[derive(Clone, Debug)]
pub struct ProvingKey<C: CurveAffine> {
    pub(crate) vk: VerifyingKey<C>,
    pub(crate) precomputed: Precomputed<C::Scalar>,
    pub(crate) steps: Steps<C>,
}

/// Everything that defines a verifying key. Its `Debug` text is what the key's digest hashes.
pub struct PinnedVerificationKey<'a, C: CurveAffine> {
    vk: &'a VerifyingKey<C>,
    with_links: bool,
}

impl<C: CurveAffine> VerifyingKey<C> {
    pub(crate) fn new(
        params: &Params<C>,
        protocol: Protocol<C::Scalar>,
        commitments: BTreeMap<Poly, C>,
        links: Links<C>,
    ) -> Self
    where
        C::Scalar: FromUniformBytes<64>,
    {
        let k = params.k();
        let domain = EvaluationDomain::new(protocol.degree as u32, k);
        let rotations: BTreeSet<_> = inserted(protocol.openings(1).into_iter().map(|(_, at)| at));
        let power = |at| (at, domain.rotate_omega(C::Scalar::ONE, Rotation(at)));
        let mut vk = Self {
            rotations: inserted(rotations.into_iter().map(power)),
            cache: FixedBases::default(),
            k,
            params_hash: params.hash(),
            domain,
            protocol,
            commitments,
            links,
            halo2_digest: Default::default(),
            digest: Default::default(),
        };
        let digest = |with_links| {
            let text = format!(
                "{:?}",
                PinnedVerificationKey {
                    vk: &vk,
                    with_links
                }
            );
            let mut state = blake2b_simd::Params::new()
                .personal(b"Halo2-Verify-Key")
                .to_state();
            state.update(&(text.len() as u64).to_le_bytes());
            C::Scalar::from_uniform_bytes(state.update(text.as_bytes()).finalize().as_array())
        };
        let plain = digest(false);
        vk.digest = if vk.links.is_empty() {
            plain
        } else {
            digest(true)
        };
        vk.halo2_digest = plain;
        vk.make_cache(params, &[]);
        vk
    }

    /// Starts an empty cache for the points of every verifier's sum, and for `others`. If they are too
    /// many, any earlier cache stays.
    pub(super) fn make_cache(&mut self, params: &Params<C>, others: &[C]) {
        let g = params.generators();
        let points = g
            .points()
            .iter()
            .chain(others)
            .chain(self.commitments.values());
        let points = points.chain(self.links.generators()).copied();
        let cache = FixedBases::new(points.chain([g.blinding_base(), g.evaluation_base()]));
        if cache.is_active() {
            self.links.set_cache(&cache);
            self.cache = cache;
        }
    }

    /// Absorbs the key's digest, which covers any committed columns, rows and generators.
    pub fn hash_into<E: EncodedChallenge<C>, T: Transcript<C, E>>(
        &self,
        transcript: &mut T,
    ) -> io::Result<()> {
        transcript.common_scalar(self.digest)
    }

    /// The key's definition, for pinning in tests. With no committed column it prints as
    /// upstream's does.
    pub fn pinned(&self) -> PinnedVerificationKey<'_, C> {
        PinnedVerificationKey {
            vk: self,
            with_links: !self.links.is_empty(),
        }
    }

    /// The circuit's evaluation domain.
    pub fn get_domain(&self) -> &EvaluationDomain<C::Scalar> {
        &self.domain
    }

    /// The exact length in bytes of a proof for this many circuits, links included, on a
    /// transcript that writes compressed points.
    ///
    /// Verifiers stop reading at a proof's end, so compare with this to refuse trailing bytes.
    pub fn proof_len(&self, circuits: usize) -> usize {
        let scalar_len = <C::Scalar as PrimeField>::Repr::default().as_ref().len();
        let point_len = C::Repr::default().as_ref().len();
        let parts = self.proof_layout(circuits).into_iter();
        parts
            .map(|(points, scalars)| points * point_len + scalars * scalar_len)
            .sum()
    }

    /// A proof's parts in order, each of which is so many points and then so many scalars.
    pub(crate) fn proof_layout(&self, circuits: usize) -> Vec<(usize, usize)> {
        let protocol = &self.protocol;
        let phases = [Protocol::advice, Protocol::permuted, Protocol::products];
        let columns: usize = phases.iter().map(|ids| ids(protocol, circuits).len()).sum();
        let openings = protocol.openings(circuits);
        let points = openings
            .iter()
            .map(|&(id, at)| (id, id.poly.at(at).offset(1 << self.k)));
        let point_sets = group_by_points(points).map_or(0, |sets| sets.len());
        // The mask and the quotient's pieces, whose value is not sent. Then f, and the last opening,
        // which is as long as a link.
        let mut parts = vec![
            (columns + protocol.degree, openings.len() - 1),
            (1, point_sets),
        ];
        match self.links.is_fused() {
            true => parts.push((1, 1)),
            false => parts.push((1 + 2 * self.k as usize, 2)),
        }
        parts.extend(self.links.proof_shapes(circuits));
        parts
    }

    pub(crate) fn check_params(&self, params: &Params<C>) -> Result<(), Error> {
        let (key, params) = (self.k, params.k());
        match key == params {
            true => Ok(()),
            false => Err(Error::WrongParams { key, params }),
        }
    }

    /// Guards the entry points that would not check a link.
    pub(crate) fn check_plain(&self) -> Result<(), Error> {
        match self.links.is_empty() {
            true => Ok(()),
            false => Err(Error::KeyHasCommittedColumns),
        }
    }

    pub(crate) fn check_instances(
        &self,
        instances: &[&[&[C::Scalar]]],
    ) -> Result<(), super::Error> {
        let columns = self.protocol.system.instance_columns;
        if instances.iter().any(|circuit| circuit.len() != columns) {
            return Err(super::Error::InvalidInstances);
        }
        let mut columns = instances.iter().copied().flatten();
        if columns.any(|column| column.len() > self.protocol.usable_rows) {
            return Err(super::Error::InstanceTooLarge);
        }
        Ok(())
    }

    /// `ω^rotation·x`, for each rotation that a proof opens.
    pub(crate) fn rotations_of(&self, x: C::Scalar) -> BTreeMap<i32, C::Scalar> {
        inserted(self.rotations.iter().map(|(&at, power)| (at, x * power)))
    }

    pub(crate) fn nth_power(&self, x: C::Scalar) -> C::Scalar {
        (0..self.k).fold(x, |power, _| power.square())
    }
}

impl<C: CurveAffine> ProvingKey<C> {
    /// The matching verifying key.
    pub fn get_vk(&self) -> &VerifyingKey<C> {
        &self.vk
    }
}

impl<C: CurveAffine> fmt::Debug for PinnedVerificationKey<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vk = self.vk;
        let commitments: Vec<_> = vk.commitments.values().collect();
        let (fixed, sigmas) = commitments.split_at(vk.protocol.system.fixed_columns);
        let permutation = from_fn(|f| {
            f.debug_struct("VerifyingKey")
                .field("commitments", &sigmas)
                .finish()
        });
        let mut fields = f.debug_struct("PinnedVerificationKey");
        fields
            .field("base_modulus", &C::Base::MODULUS)
            .field("scalar_modulus", &C::Scalar::MODULUS)
            .field("domain", &vk.domain.pinned())
            .field("cs", &vk.protocol.system.pinned())
            .field("fixed_commitments", &fixed)
            .field("permutation", &permutation);
        if self.with_links {
            fields.field("committed_vectors", &vk.links.pinned());
        }
        fields.finish()
    }
}
