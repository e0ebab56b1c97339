//! Opens the blinded leaf, `Ĉ = ⟨v, G⟩ + δ·H` with `v_0 = k`, by Okamoto's Σ-protocol. In a scope it
//! also shows that the nullifier has the same k: `k·N = J − s·N`.
//!
//! ```text
//! R = ⟨a, G⟩ + b·H      R' = a_0·N      e = hash(seal, R, R')      z = a + e·v      z' = b + e·δ
//! ⟨z, G⟩ + z'·H = R + e·Ĉ               z_0·N = R' + e·(J − s·N)
//! ```
//!
//! The proof holds e, from which the verifier works out R and R'. Besides proving the key, this shuts
//! out the mirror point `−C − 2Δ`, which has the same slot as `C` and which nobody can open.

use std::collections::{BTreeMap, BTreeSet};

use ff::{Field, FromUniformBytes};
use halo2_arith::{parallel, short_sums_vartime};
use halo2_proofs::committed::Opening;
use zeroize::Zeroizing;

use crate::curve::{Bases, element_bytes};
use crate::encoding::{Decoder, Encoder};
use crate::hash::{Digest, hash, stream};
use crate::nullifier::Scope;
use crate::{Error, KeyCurve};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LeafProof<C: KeyCurve> {
    pub(super) challenge: C::Scalar,
    /// For k, for each attribute, and for δ.
    pub(super) responses: Vec<C::Scalar>,
}

impl<C: KeyCurve> LeafProof<C> {
    /// Runs in constant time. `seal` must cover `Ĉ`, the scope and the nullifier.
    pub(super) fn new(
        seal: &Digest,
        bases: &[C],
        opening: &Opening<C::Scalar>,
        nullifier: Option<C>,
    ) -> Self {
        // The masks depend on all that the challenge does, so no two challenges share them, and
        // on the secrets, of which δ is fresh.
        let (key, blind) = (
            Zeroizing::new(element_bytes(&opening.values()[0])),
            opening.blind(),
        );
        let mut rng = stream("leaf masks", [&key[..], &element_bytes(&blind), seal]);
        let mut responses: Vec<_> = (0..=bases.len())
            .map(|_| C::Scalar::random(&mut rng))
            .collect();
        let mask = C::secret_sum(&Vec::from_iter(with_blinding_base(bases)), &responses);
        let second_mask = nullifier.map(|n| C::secret_sum(&[n], &responses[..1]));
        let challenge = challenge::<C>(seal, mask, second_mask);
        for (response, secret) in responses
            .iter_mut()
            .zip(opening.values().iter().chain([&blind]))
        {
            *response += challenge * secret;
        }
        Self {
            challenge,
            responses,
        }
    }

    pub(super) fn attributes(&self) -> usize {
        self.responses.len() - 2
    }

    pub(super) fn write(&self, encoder: &mut Encoder) {
        encoder.number::<1>(self.attributes());
        for scalar in [&self.challenge].into_iter().chain(&self.responses) {
            encoder.put(&element_bytes(scalar));
        }
    }

    pub(super) fn read(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let (attributes, challenge) = (decoder.number::<1>()?, decoder.scalar()?);
        let responses = (0..attributes + 2)
            .map(|_| decoder.scalar())
            .collect::<Result<_, _>>()?;
        Ok(Self {
            challenge,
            responses,
        })
    }
}

/// A proof, and what it should show.
pub(super) struct LeafClaim<'a, C: KeyCurve> {
    pub(super) proof: &'a LeafProof<C>,
    pub(super) seal: Digest,
    pub(super) leaf: C,
    /// With its scope.
    pub(super) nullifier: Option<(&'a [u8], C)>,
}

/// Which proofs open their leaves. Each must have a response for every base and for δ.
pub(super) fn check_leaves<C: KeyCurve>(bases: &[C], claims: &[LeafClaim<'_, C>]) -> Vec<bool> {
    let (masks, second_masks) = parallel::join(|| masks(bases, claims), || second_masks(claims));
    let mut second_masks = second_masks.into_iter();
    let verdict = |(claim, mask): (&LeafClaim<'_, C>, C)| {
        let second_mask = claim.nullifier.and_then(|_| second_masks.next());
        challenge(&claim.seal, mask, second_mask) == claim.proof.challenge
    };
    claims.iter().zip(masks).map(verdict).collect()
}

/// R for each claim.
fn masks<C: KeyCurve>(bases: &[C], claims: &[LeafClaim<'_, C>]) -> Vec<C> {
    let bases: Vec<_> = with_blinding_base(bases).collect();
    short_sums_vartime(claims.len(), bases.len() + 1, |i, t| {
        let LeafClaim { proof, leaf, .. } = claims[i];
        bases
            .get(t)
            .map_or((-proof.challenge, leaf), |&base| (proof.responses[t], base))
    })
}

/// R' for each claim that has a nullifier.
fn second_masks<C: KeyCurve>(claims: &[LeafClaim<'_, C>]) -> Vec<C> {
    let scoped = claims
        .iter()
        .filter_map(|claim| Some((claim.proof, claim.nullifier?)));
    let scoped: Vec<_> = scoped.collect();
    let names = Vec::from_iter(BTreeSet::from_iter(
        scoped.iter().map(|(_, (name, _))| *name),
    ));
    let scopes = BTreeMap::from_iter(parallel::map(&names, |&name| (name, Scope::<C>::new(name))));
    short_sums_vartime(scoped.len(), 2, |i, t| {
        let (proof, (name, nullifier)) = scoped[i];
        let (e, Scope { point, shift }) = (proof.challenge, &scopes[name]);
        [(proof.responses[0] + e * shift, nullifier), (-e, *point)][t]
    })
}

fn with_blinding_base<C: KeyCurve>(bases: &[C]) -> impl Iterator<Item = C> {
    bases.iter().copied().chain([Bases::<C>::get().blinding])
}

pub(super) fn challenge<C: KeyCurve>(seal: &Digest, mask: C, second_mask: Option<C>) -> C::Scalar {
    let mut masks = Vec::new();
    for point in [mask].iter().chain(&second_mask) {
        masks.extend(point.to_bytes().as_ref());
    }
    C::Scalar::from_uniform_bytes(&hash("leaf challenge", [seal, &masks[..]]))
}

#[cfg(test)]
mod tests {
    use pasta_curves::Fp;

    use super::*;
    use crate::Vesta;
    use crate::curve::leaf_generators;

    /// Masks that can be guessed, or that meet two challenges, give the key away.
    #[test]
    fn the_masks_depend_on_both_secrets_and_on_the_seal() {
        let mask = |seal, key: u64, blind: u64| {
            let opening = Opening::with_blind(&[Fp::from(key)], blind.into());
            let proof = LeafProof::<Vesta>::new(&[seal; 64], &leaf_generators(0), &opening, None);
            proof.responses[0] - proof.challenge * Fp::from(key)
        };
        for other in [mask(1, 7, 0), mask(0, 8, 0), mask(0, 7, 1)] {
            assert_ne!(other, mask(0, 7, 0));
        }
    }
}
