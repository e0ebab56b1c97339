//! Reads proofs of either kind, and gives each its verdict.

use std::path::{Path, PathBuf};

use curve_trees::joint::{self, Terms};
use curve_trees::{Context, Error, KeyCurve, KeyKind, Kind, Proof, Root, System, Verifier};

use super::trusted::Roots;
use super::verdict::{Shown, Verdict};
use crate::files;

pub(super) struct Checker<'a, C: KeyCurve> {
    roots: Roots<C>,
    context: Context<'a>,
    terms: Terms,
    /// The one system whose proofs count, if not both.
    only: Option<System>,
    /// Each is made for the first proof that needs it, since a wide shape's keys take seconds to derive.
    ordinary: Option<Verifier<C>>,
    joint: Option<joint::Verifier<C>>,
}

enum AnyProof<C: KeyCurve> {
    Ordinary(Proof<C>),
    Joint(joint::Proof<C>),
}

impl<C: KeyCurve> AnyProof<C> {
    fn from_file_bytes(file: &[u8]) -> Result<Self, Error> {
        match joint::Proof::<C>::is_claimed_by(file) {
            true => joint::Proof::from_file_bytes(file).map(Self::Joint),
            false => Proof::from_file_bytes(file).map(Self::Ordinary),
        }
    }

    fn system(&self) -> System {
        match self {
            Self::Ordinary(proof) => proof.system(),
            Self::Joint(_) => System::SumCheck,
        }
    }

    fn is_for(&self, root: &Root<C>) -> bool {
        match self {
            Self::Ordinary(proof) => proof.is_for(root),
            Self::Joint(proof) => proof.is_for(root),
        }
    }
}

impl<'a, C: KeyCurve> Checker<'a, C> {
    pub(super) fn new(
        roots: Roots<C>,
        context: Context<'a>,
        terms: Terms,
        only: Option<System>,
    ) -> Self {
        Self {
            roots,
            context,
            terms,
            only,
            ordinary: None,
            joint: None,
        }
    }

    pub(super) fn check(&mut self, files: &[PathBuf]) -> Result<Vec<Verdict>, Error> {
        let mut proofs = Vec::new();
        for file in files {
            let proof = self.read(file);
            if let Ok((root, proof)) = &proof {
                self.derive_keys(root, proof)?;
            }
            proofs.push(proof);
        }
        let (mut ordinary, mut joint) = (Vec::new(), Vec::new());
        for (root, proof) in proofs.iter().flatten() {
            match proof {
                AnyProof::Ordinary(proof) => ordinary.push((root, self.context, proof)),
                AnyProof::Joint(proof) => joint.push((root, self.context, proof)),
            }
        }
        let ordinary = self
            .ordinary
            .as_ref()
            .map(|keys| keys.verify_batch(&ordinary));
        let joint = self
            .joint
            .as_ref()
            .map(|keys| keys.verify_batch(&self.terms, &joint));
        let mut ordinary = (ordinary.into_iter().flatten()).map(|result| result.map(Shown::from));
        let mut joint = (joint.into_iter().flatten()).map(|result| result.map(Shown::from));

        let verdict = |proof| {
            let result = match proof {
                Ok((_, AnyProof::Ordinary(_))) => ordinary.next(),
                Ok((_, AnyProof::Joint(_))) => joint.next(),
                Err(refusal) => return refusal,
            };
            match result.expect("each proof has a result") {
                Ok(shown) => Verdict::Valid(shown),
                Err(cause) => Verdict::Invalid(cause.to_string()),
            }
        };
        Ok(proofs.into_iter().map(verdict).collect())
    }

    fn derive_keys(&mut self, root: &Root<C>, proof: &AnyProof<C>) -> Result<(), Error> {
        match proof {
            AnyProof::Ordinary(first) if self.ordinary.is_none() => {
                self.ordinary = Some(Verifier::with_system(root.shape(), first.system())?);
            }
            AnyProof::Joint(_) if self.joint.is_none() => {
                self.joint = Some(joint::Verifier::new(root.shape())?);
            }
            _ => {}
        }
        Ok(())
    }

    /// The proof and its root, or the verdict if that is plain without the keys.
    fn read(&self, file: &Path) -> Result<(Root<C>, AnyProof<C>), Verdict> {
        let bytes = files::read_proof(file);
        let bytes = bytes.map_err(|error| Verdict::Unreadable(error.to_string()))?;
        let proof = AnyProof::from_file_bytes(&bytes).map_err(|error| {
            let other = self.roots.list.as_ref().zip(KeyKind::of_file(&bytes));
            let advice = other.map(|(list, kind)| list.advice_for(kind));
            Verdict::Invalid(files::blame(file, Kind::Proof, error) + &advice.unwrap_or_default())
        })?;
        if let Some(only) = self.only.filter(|&only| only != proof.system()) {
            return Err(Verdict::Invalid(format!(
                "the proof is of the system {}, and --system asks for {only}",
                proof.system()
            )));
        }
        let own_root = self.roots.all.iter().find(|root| proof.is_for(root));
        let root = match (own_root, self.roots.other_root) {
            (Some(root), _) => *root,
            (None, Some(cause)) => return Err(Verdict::Invalid(cause.into())),
            (None, None) => self.roots.all[0],
        };
        let checked = match &proof {
            AnyProof::Ordinary(_) if self.terms != Terms::default() => {
                let cause = "the proof shows membership alone, with no sum, quota or conditions";
                return Err(Verdict::Invalid(cause.into()));
            }
            AnyProof::Ordinary(proof) if self.ordinary.is_none() => {
                proof.precheck(&root, self.context)
            }
            AnyProof::Joint(proof) if self.joint.is_none() => {
                proof.precheck(&root, self.context, &self.terms)
            }
            // A verifier makes the same checks, and faster in a batch.
            _ => Ok(()),
        };
        checked.map_err(|cause| Verdict::Invalid(cause.to_string()))?;
        Ok((root, proof))
    }
}
