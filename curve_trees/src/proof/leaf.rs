//! Opens the blinded leaf, `Ĉ = ⟨v, G⟩ + δ·H` with `v_0 = k`, by Okamoto's Σ-protocol. In a scope it
//! also shows that the nullifier has the same k: `k·N = J − s·N`.
//!
//! Besides proving the key, this shuts out the mirror point `−C − 2Δ`, which has the same slot as `C` and
//! which nobody can open.

use halo2_proofs::committed::Opening;
use zeroize::Zeroizing;

use crate::KeyCurve;
use crate::curve::{Bases, element_bytes};
use crate::hash::{Digest, stream};
use crate::nullifier::Scope;
use crate::sigma::{Equation, Sigma};

/// The secrets are k, each attribute, and δ.
pub(super) fn equations<C: KeyCurve>(
    bases: &[C],
    leaf: C,
    nullifier: Option<(Scope<C>, C)>,
) -> Vec<Equation<C>> {
    let bases = bases.iter().copied().chain([Bases::<C>::get().blinding]);
    let mut equations = vec![Equation::opens(leaf, bases.enumerate())];
    equations.extend(nullifier.map(|(scope, nullifier)| scope.equation(0, nullifier)));
    equations
}

/// Runs in constant time. `seal` must cover `Ĉ`, the scope and the nullifier.
pub(super) fn sign<C: KeyCurve>(
    seal: &Digest,
    equations: &[Equation<C>],
    opening: &Opening<C::Scalar>,
) -> Sigma<C> {
    // The masks depend on all that the challenge does, and on the secrets, of which δ is fresh.
    let key = Zeroizing::new(element_bytes(&opening.values()[0]));
    let blind = opening.blind();
    let rng = stream("leaf masks", [&key[..], &element_bytes(&blind), seal]);
    let secrets = Vec::from_iter(opening.values().iter().chain([&blind]));
    Sigma::new(seal, equations, &secrets, rng)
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
        let equations = equations(&leaf_generators(0), Vesta::default(), None);
        let mask = |seal, key: u64, blind: u64| {
            let opening = Opening::with_blind(&[Fp::from(key)], blind.into());
            let proof = sign(&[seal; 64], &equations, &opening);
            proof.responses[0] - proof.challenge * Fp::from(key)
        };
        for other in [mask(1, 7, 0), mask(0, 8, 0), mask(0, 7, 1)] {
            assert_ne!(other, mask(0, 7, 0));
        }
    }
}
