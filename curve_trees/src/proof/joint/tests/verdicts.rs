//! Saves joint proofs and their verdicts, as `proof::tests::verdicts` does ordinary ones.

use super::*;
use crate::Root;
use crate::proof::tests::verdicts::Case;

pub(super) fn case<'a, C: KeyCurve>(
    root: &'a Root<C>,
    context: Context<'a>,
    terms: &'a Terms,
) -> Case<'a, C> {
    Case {
        root,
        context,
        least: terms.least,
        quota: terms.quota,
        conditions: &terms.conditions,
    }
}

pub(in crate::proof::joint) fn save_joint<C: KeyCurve>(
    terms: &Terms,
    proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
    verdicts: &[Result<Verified<C>, Error>],
) {
    for (&(root, context, proof), verdict) in proofs.iter().zip(verdicts) {
        let nullifiers = verdict.as_ref().map(|it| it.nullifiers().to_vec());
        case(root, context, terms).save(&proof.to_bytes(), nullifiers);
    }
}
