//! Checks proofs in batches, and spends their nullifiers.

mod checker;
mod trusted;
mod verdict;

use std::path::Path;

use curve_trees::{Error, KeyCurve, Kind, SpentFile, System, with_key_curve};
use serde_json::json;

use crate::arguments::Verify;
use crate::files;
use crate::report::{Failure, Progress, shown, warn};
use crate::statement::Statement;
use checker::Checker;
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
    let shape = roots.all[0].shape();
    let terms = arguments.terms.for_shape(shape)?;
    terms.check(shape, statement.context())?;
    if arguments.terms.uses.is_some() && arguments.spent.is_none() {
        warn("without --spent, a quota limits nobody unless you record the nullifiers yourself");
    }
    let only = arguments.system.map(System::from);
    let mut checker = Checker::new(roots, statement.context(), terms, only);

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

/// Comes before any output, so that no proof is called valid until its nullifiers are on disk.
fn spend(file: &Path, verdicts: &mut [Verdict]) -> Result<(), Failure> {
    let is_valid = |verdict: &&mut Verdict| matches!(verdict, Verdict::Valid(_));
    let valid: Vec<_> = verdicts.iter_mut().filter(is_valid).collect();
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
    let groups: Vec<_> = valid.iter().map(|verdict| verdict.nullifiers()).collect();
    let repeats = Progress::during(&doing, || spent.spend_groups_once(&groups)).map_err(explain)?;
    for (verdict, repeat) in valid.into_iter().zip(repeats) {
        if let (Verdict::Valid(shown), Some(nullifier)) = (&verdict, repeat) {
            *verdict = Verdict::Spent(shown.clone(), nullifier);
        }
    }
    Ok(())
}
