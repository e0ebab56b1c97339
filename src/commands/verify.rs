//! Checks proofs in batches, and spends their nullifiers.

mod trusted;
mod verdict;

use std::path::{Path, PathBuf};

use curve_trees::{
    Context, Error, KeyCurve, KeyKind, Kind, Proof, Root, SpentFile, System, Verifier,
    with_key_curve,
};
use serde_json::json;

use crate::arguments::Verify;
use crate::files;
use crate::report::{Failure, Progress, shown, warn};
use crate::statement::Statement;
use trusted::{Roots, Trusted};
use verdict::Verdict;

/// How many proofs are in memory at once. Of the others only the verdict is kept.
const BATCH: usize = 256;

pub(crate) fn run(arguments: &Verify) -> Result<(), Failure> {
    arguments.statement.check_beside(&arguments.trust.members)?;
    // The message may be slow to come, and a root may leave the window meanwhile.
    let statement = Statement::read(&arguments.statement)?;
    let trusted = Trusted::read(arguments)?;
    let kind = trusted.kind();
    (arguments.system).map_or(Ok(()), |system| system.check_serves(kind))?;
    with_key_curve!(kind, C => verify(arguments, &statement, trusted.roots::<C>(arguments.window)?))
}

fn verify<C: KeyCurve>(
    arguments: &Verify,
    statement: &Statement<'_>,
    roots: Roots<C>,
) -> Result<(), Failure> {
    let mut facts = json!({});
    if let Some(list) = &roots.list {
        facts["root"] = roots.all[0].to_string().into();
        list.report(&mut facts);
    }
    let mut checker = Checker {
        roots,
        context: statement.context(),
        only: arguments.system.map(System::from),
        verifier: None,
    };

    let progress = Progress::new("verifying");
    let mut verdicts = Vec::new();
    for batch in arguments.proofs.chunks(BATCH) {
        verdicts.extend(checker.check(batch)?);
        let total = arguments.proofs.len();
        progress.set(format!("verified {} of {total}", verdicts.len()));
    }
    drop(progress);
    if let Some(file) = &arguments.spent {
        spend(file, &mut verdicts)?;
    }
    verdict::report(&arguments.proofs, &verdicts, facts)
}

struct Checker<'a, C: KeyCurve> {
    roots: Roots<C>,
    context: Context<'a>,
    /// The one system whose proofs count, if not both.
    only: Option<System>,
    /// Made for the first proof that needs it, since a wide shape's keys take seconds to derive.
    verifier: Option<Verifier<C>>,
}

impl<C: KeyCurve> Checker<'_, C> {
    fn check(&mut self, files: &[PathBuf]) -> Result<Vec<Verdict>, Error> {
        let mut proofs = Vec::new();
        for file in files {
            let proof = self.read(file);
            if let (Ok((root, first)), None) = (&proof, &self.verifier) {
                self.verifier = Some(Verifier::with_system(root.shape(), first.system())?);
            }
            proofs.push(proof);
        }
        let readable = proofs.iter().flatten();
        let batch = Vec::from_iter(readable.map(|(root, proof)| (root, self.context, proof)));
        let mut results = match &self.verifier {
            Some(verifier) => verifier.verify_batch(&batch),
            None => Vec::new(),
        }
        .into_iter();
        let mut next_verdict = || match results.next().expect("each proof has a result") {
            Ok(verified) => Verdict::Valid(verified.nullifier()),
            Err(cause) => Verdict::Invalid(cause.to_string()),
        };
        let verdicts = proofs.into_iter().map(Result::err);
        Ok(verdicts
            .map(|refusal| refusal.unwrap_or_else(&mut next_verdict))
            .collect())
    }

    /// The proof and its root, or the verdict if that is plain without the keys.
    fn read(&self, file: &Path) -> Result<(Root<C>, Proof<C>), Verdict> {
        let bytes = files::read_proof(file);
        let bytes = bytes.map_err(|error| Verdict::Unreadable(error.to_string()))?;
        let proof = Proof::from_file_bytes(&bytes).map_err(|error| {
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
        // A verifier makes the same checks, and faster in a batch.
        if self.verifier.is_none() {
            let checked = proof.precheck(&root, self.context);
            checked.map_err(|cause| Verdict::Invalid(cause.to_string()))?;
        }
        Ok((root, proof))
    }
}

/// Comes before any output, so that no proof is called valid until its nullifier is on disk.
fn spend(file: &Path, verdicts: &mut [Verdict]) -> Result<(), Failure> {
    let with_nullifier = |verdict| match verdict {
        &mut Verdict::Valid(Some(nullifier)) => Some((verdict, nullifier)),
        _ => None,
    };
    let (valid, nullifiers): (Vec<&mut Verdict>, Vec<_>) =
        verdicts.iter_mut().filter_map(with_nullifier).unzip();
    if valid.is_empty() {
        return Ok(());
    }
    let explain = |error| match error {
        Error::Storage(_) => Failure::in_file(file, error),
        _ => Failure::in_file(file, files::blame(file, Kind::Spent, error)),
    };
    let doing = format!("checking {}", shown(file));
    let spent = Progress::during(&doing, || SpentFile::open(file)).map_err(explain)?;
    if spent.is_new() {
        warn(format!(
            "created {}, in which no nullifier is spent yet; if you meant another file, \
             everyone can prove again",
            shown(file)
        ));
    }
    let are_new = Progress::during(&doing, || spent.spend_once(&nullifiers)).map_err(explain)?;
    for ((verdict, nullifier), is_new) in valid.into_iter().zip(nullifiers).zip(are_new) {
        if !is_new {
            *verdict = Verdict::Spent(nullifier);
        }
    }
    Ok(())
}
