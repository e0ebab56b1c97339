//! What each part of a joint proof claims. Prover and verifier both take it from here.
//!
//! ```text
//! halves       every member's levels, as copies in one proof on each curve
//! sum          Σ D − N·U holds a number below 2^72
//! quota        I holds a number i below the quota
//! conditions   each A meets them
//! Σ-protocol   Ĉ + t·I = k'·G + ⟨a, G_i⟩ + δ'·H,   (k' + s)·N = J,   A = ⟨a, F⟩ + ρ·H
//! ```
//!
//! Under a quota k' is `k + i·t`, and otherwise k.

use ff::PrimeField;
use group::CurveAffine;
use halo2_arith::{msm_vartime, to_affine_vartime};

use super::Terms;
use super::format::{Member, Parts, Public, WeightPoints, secrets_of_a_member};
use super::keys::{Keys, SUM_BOUND};
use crate::curve::{Even, Odd};
use crate::hash::{Digest, hash};
use crate::nullifier::Scope;
use crate::proof::half::Claims;
use crate::proof::system::purpose;
use crate::proof::{Points, System, attributes};
use crate::sigma::Equation;
use crate::{Context, KeyCurve, Root};

/// Its public points fit its shape and its terms.
pub(super) struct Statement<'a, C: KeyCurve> {
    keys: &'a Keys<C>,
    terms: &'a Terms,
    pub(super) public: &'a Public<C>,
    /// Each member's path, with the root on top.
    paths: Vec<Points<C>>,
    pub(super) digest: Digest,
}

/// The scope of the members' nullifiers, if they have any. It does not depend on those.
pub(super) fn scope<C: KeyCurve>(
    root: &Root<C>,
    context: Context<'_>,
    terms: &Terms,
    members: &[Member<C>],
) -> Option<Scope<C>> {
    match (context.scope, terms.quota) {
        (Some(name), Some(quota)) => Some(Scope::with_quota(name, quota)),
        (Some(name), None) => Some(Scope::new(name)),
        (None, _) if members.len() == 1 => None,
        (None, _) => {
            let paths: Vec<_> = members
                .iter()
                .flat_map(|one| one.points.encodings())
                .collect();
            let purpose = purpose("joint scope", System::SumCheck, context);
            let parts = [&root.to_bytes(), &paths, context.message_bytes()];
            Some(Scope::of_one_proof(&hash(&purpose, parts)))
        }
    }
}

impl<'a, C: KeyCurve> Statement<'a, C> {
    pub(super) fn new(
        keys: &'a Keys<C>,
        root: &Root<C>,
        context: Context<'_>,
        terms: &'a Terms,
        public: &'a Public<C>,
    ) -> Self {
        let (root_bytes, public_bytes) = (root.to_bytes(), public.encoder().finish());
        let [least, quota, conditions] = terms.parts();
        let message = context.message_bytes();
        let parts = [
            &root_bytes,
            &public_bytes,
            message,
            &least,
            &quota,
            &conditions,
        ];
        let purpose = purpose("joint statement", System::SumCheck, context);
        let mut paths: Vec<_> = public
            .members
            .iter()
            .map(|one| one.points.clone())
            .collect();
        Points::add_root(&mut paths, root);
        Self {
            keys,
            terms,
            public,
            paths,
            digest: hash(&purpose, parts.into_iter().chain(context.scope)),
        }
    }

    fn weights(&self) -> impl Iterator<Item = WeightPoints<Odd<C>>> {
        self.public
            .members
            .iter()
            .filter_map(|member| member.weight)
    }

    pub(super) fn odd_claims(&self) -> Claims<'_, Odd<C>> {
        let claims = Points::odd_claims(&self.paths, &self.digest);
        if !self.public.has_weights() {
            return claims;
        }
        // Height 1 has its slots in `Ĉ − W`. The levels above it have no weights.
        let members = || self.paths.iter().zip(self.weights());
        let slots = members().map(|(path, weight)| path.odd[0].to_curve() - weight.of_parent);
        let slots = to_affine_vartime(&Vec::from_iter(slots));
        let none = Odd::<C>::identity();
        let mut commitments = Vec::new();
        for ((path, weight), slots) in members().zip(slots) {
            commitments.extend([slots, weight.of_parent, weight.own]);
            commitments.extend(
                path.odd[1..]
                    .iter()
                    .flat_map(|&parent| [parent, none, none]),
            );
        }
        claims.with_commitments(commitments)
    }

    pub(super) fn even_claims(&self) -> Claims<'_, Even<C>> {
        Points::even_claims(&self.paths, &self.digest)
    }

    pub(super) fn sum_claims(&self) -> Claims<'_, Odd<C>> {
        let mut claims = Claims::none(&self.digest);
        if let Some(least) = self.terms.least {
            let least = msm_vartime([(PrimeField::from_u128(least), self.keys.weight_unit)]);
            let surplus = self.weights().fold(-least, |sum, weight| sum + weight.own);
            claims.push(
                to_affine_vartime(&[surplus]),
                self.keys.sum.blank.instances(SUM_BOUND),
            );
        }
        claims
    }

    pub(super) fn quota_claims(&self) -> Claims<'_, C> {
        let mut claims = Claims::none(&self.digest);
        if let Some((quota, index)) = self.terms.quota.zip(self.public.use_index) {
            claims.push([index], self.keys.quota.blank.instances((quota - 1).into()));
        }
        claims
    }

    pub(super) fn condition_claims(&self) -> Claims<'_, C> {
        let commitments = self.public.members.iter().filter_map(|one| one.attributes);
        attributes::claims(&self.digest, &self.terms.conditions, commitments)
    }

    /// The secrets are each member's k', attributes, δ' and any ρ, one member after another.
    pub(super) fn equations(&self, scope: Option<Scope<C>>) -> Vec<Equation<C>> {
        let attributes = self.public.attributes;
        let firsts = (0..).step_by(secrets_of_a_member(attributes));
        let mut equations = Vec::new();
        for (member, key) in self.public.members.iter().zip(firsts) {
            let leaf_bases = self.keys.leaf_bases.iter().copied();
            let of_leaf = Equation::opens(member.points.leaf, (key..).zip(leaf_bases));
            equations.push(match scope.zip(self.public.use_index) {
                Some((scope, index)) => of_leaf.with_addend(scope.stride, index),
                None => of_leaf,
            });
            if let Some((scope, nullifier)) = scope.zip(member.points.nullifier) {
                equations.push(scope.equation(key, nullifier));
            }
            if let Some(commitment) = member.attributes {
                let (values, blind) = (key + 1..=key + attributes, key + attributes + 2);
                let bases = self.keys.attribute_bases.iter().copied();
                equations.push(Equation::opens(
                    commitment,
                    values.chain([blind]).zip(bases),
                ));
            }
        }
        equations
    }

    /// What the Σ-protocol signs. It covers every part, so that only the keys' holder can put a proof together.
    pub(super) fn seal(&self, parts: &Parts<Vec<u8>>) -> Digest {
        let parts = parts.each().map(Vec::as_slice);
        hash("joint seal", [&self.digest[..]].into_iter().chain(parts))
    }
}
