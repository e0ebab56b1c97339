//! Saves each proof that a test gives to a verifier, with the verdict, so that a second verifier can be
//! held to the same verdicts. It does nothing unless `CTREE_VERDICTS` names a folder.
//!
//! `docs/formats/samples.md` describes the files.

use std::path::PathBuf;
use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::condition::Test;
use crate::context::Form;
use crate::hash::checksum;
use crate::{Condition, Context, Error, KeyCurve, Nullifier, Proof, Root, Verified, joint};

/// What a verifier is given besides the proof.
pub(in crate::proof) struct Case<'a, C: KeyCurve> {
    pub(in crate::proof) root: &'a Root<C>,
    pub(in crate::proof) context: Context<'a>,
    pub(in crate::proof) least: Option<u128>,
    pub(in crate::proof) quota: Option<u64>,
    pub(in crate::proof) conditions: &'a [Condition],
}

impl<'a, C: KeyCurve> Case<'a, C> {
    pub(in crate::proof) fn without_terms(root: &'a Root<C>, context: Context<'a>) -> Self {
        Self {
            root,
            context,
            least: None,
            quota: None,
            conditions: &[],
        }
    }

    /// `verdict` has the nullifiers of a valid proof. It counts only if the proof's bytes can be read.
    pub(in crate::proof) fn save(&self, proof: &[u8], verdict: Result<Vec<Nullifier>, &Error>) {
        // A streamed message has left only its digest.
        let (Some(folder), Form::Whole(message)) = (folder(), self.context.message) else {
            return;
        };
        let unreadable = match joint::Proof::<C>::is_claimed_by(proof) {
            true => joint::Proof::<C>::from_bytes(proof).err(),
            false => Proof::<C>::from_bytes(proof).err(),
        };
        let verdict = unreadable.as_ref().map_or(verdict, Err);
        let nullifiers = verdict.iter().flatten().map(Nullifier::to_string);
        let text = json!({
            "root": self.root.to_string(),
            "message": hex::encode(message),
            "scope": self.context.scope.map(hex::encode),
            "at_least": self.least.map(|least| least.to_string()),
            "quota": self.quota,
            "conditions": Vec::from_iter(self.conditions.iter().map(condition_as_json)),
            "proof": hex::encode(proof),
            "valid": verdict.is_ok(),
            "nullifiers": Vec::from_iter(nullifiers),
            "cause": verdict.as_ref().err().map(ToString::to_string),
        })
        .to_string();

        // The harness names a thread after its test.
        let thread = thread::current();
        let test = thread.name().unwrap_or("unnamed").replace("::", ".");
        let digest = hex::encode(checksum::<8>(text.as_bytes()));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{test}-{digest}.json")), text).unwrap();
    }
}

fn folder() -> Option<PathBuf> {
    env::var_os("CTREE_VERDICTS").map(PathBuf::from)
}

fn condition_as_json(Condition { attribute, test }: &Condition) -> Value {
    match test {
        Test::AtLeast(least) => json!({ "attribute": attribute, "at_least": least }),
        Test::AtMost(most) => json!({ "attribute": attribute, "at_most": most }),
        Test::OneOf(values) => json!({ "attribute": attribute, "one_of": values }),
    }
}

pub(in crate::proof) fn save_ordinary<C: KeyCurve>(
    proofs: &[(&Root<C>, Context<'_>, &Proof<C>)],
    verdicts: &[Result<Verified<C>, Error>],
) {
    for (&(root, context, proof), verdict) in proofs.iter().zip(verdicts) {
        let nullifiers = verdict.as_ref().map(|it| Vec::from_iter(it.nullifier()));
        Case::without_terms(root, context).save(&proof.to_bytes(), nullifiers);
    }
}
