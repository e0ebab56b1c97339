//! Attributes apart from their leaf: `A = ⟨attributes, F⟩ + ρ·H`, and the proof of conditions on them.
//!
//! A Σ-protocol shows that A and the leaf have the same attributes. So a circuit loads them without the key.

use std::fmt;

use halo2_proofs::committed::Opening;

use super::copies::{Copies, LazyKeys};
use super::half::Claims;
use crate::circuit::{Conditions, known};
use crate::curve::{Bases, attribute_generators};
use crate::hash::{Digest, hash};
use crate::{Condition, KeyCurve, Vesta};

pub(super) type ConditionKeys<C> = LazyKeys<C, Conditions<<C as group::CurveAffine>::Scalar>>;

/// What a member needs to prove more about attributes, in a circuit of their own. It is wiped when
/// dropped and never printed.
#[derive(Clone)]
pub struct AttributeOpenings<C: KeyCurve = Vesta> {
    pub(super) openings: Vec<Opening<C::Scalar>>,
    pub(super) digest: Digest,
}

impl<C: KeyCurve> AttributeOpenings<C> {
    /// One for each member that has attributes. Load each whole, under
    /// [`ATTRIBUTES_LABEL`](crate::ATTRIBUTES_LABEL).
    pub fn openings(&self) -> &[Opening<C::Scalar>] {
        &self.openings
    }

    /// Give this to your transcript's `with_context`, so that your proof is valid beside no other.
    pub fn context(&self) -> [u8; 64] {
        context(&self.digest)
    }
}

impl<C: KeyCurve> fmt::Debug for AttributeOpenings<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttributeOpenings").finish_non_exhaustive()
    }
}

pub(super) fn context(digest: &Digest) -> [u8; 64] {
    hash("attributes", [&digest[..]])
}

/// F, and then H.
pub(super) fn bases<C: KeyCurve>(attributes: usize) -> Vec<C> {
    let mut bases = attribute_generators(attributes);
    bases.push(Bases::<C>::get().blinding);
    bases
}

/// An opening's values and then its blind, which is the order of every list of bases here.
pub(super) fn entries<F: ff::Field>(opening: &Opening<F>) -> Opening<F> {
    let mut entries = [opening.values(), &[opening.blind()]].concat();
    let kept = Opening::with_blind(&entries, F::ZERO);
    crate::sigma::wipe(&mut entries);
    kept
}

/// In constant time.
pub(super) fn commit<C: KeyCurve>(bases: &[C], opening: &Opening<C::Scalar>) -> C {
    C::secret_sum(bases, entries(opening).values())
}

/// That each of these meets the conditions, if there are any.
pub(super) fn claims<'a, C: KeyCurve>(
    digest: &'a Digest,
    conditions: &[Condition],
    commitments: impl IntoIterator<Item = C>,
) -> Claims<'a, C> {
    let mut claims = Claims::none(digest);
    for commitment in commitments.into_iter().filter(|_| !conditions.is_empty()) {
        claims.push([commitment], Conditions::instances());
    }
    claims
}

pub(super) fn copies<C: KeyCurve>(
    conditions: &[Condition],
    openings: &[Opening<C::Scalar>],
) -> Copies<C, Conditions<C::Scalar>> {
    let mut copies = Copies::default();
    for opening in openings.iter().filter(|_| !conditions.is_empty()) {
        let circuit = Conditions {
            conditions: conditions.to_vec(),
            attributes: known(opening.values()),
        };
        copies.push(circuit, [opening.clone()]);
    }
    copies
}
