//! One back end in a process of its own, so that its peak memory is its own.
//!
//! The parent writes a step's name on a line, and the worker answers with one number.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use super::{BackEnd, Workload};
use crate::back_ends::{System, check_refusals};
use harness::memory::peak_megabytes;
use harness::timing::milliseconds;

#[derive(Clone, Copy, ValueEnum)]
pub enum Step {
    Params,
    Keys,
    Prove,
    Verify,
    Memory,
    /// Gets a batch's proofs, checks that a false one is refused, and answers with a proof's length.
    Stock,
    /// Answers with the time for each proof.
    Batch,
}

pub struct Worker {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    pub fn spawn(back_end: BackEnd, workload: Workload, shared_proofs: &Path) -> Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(["halo2-worker".into(), name(&back_end), name(&workload)])
            .arg(shared_proofs)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        Ok(Self { child, answers })
    }

    pub fn ask(&mut self, step: Step) -> Result<f64> {
        writeln!(
            self.child.stdin.as_ref().context("no pipe")?,
            "{}",
            name(&step)
        )?;
        Ok(self.answers.next().context("a worker failed")??.parse()?)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. A failure has been reported by `ask`.
        let _ = self.child.wait();
    }
}

pub fn serve(back_end: BackEnd, workload: Workload, shared_proofs: &Path) -> Result<()> {
    let (mut system, mut proofs) = (workload.on(back_end), Vec::new());
    for line in std::io::stdin().lines() {
        let answer = match Step::from_str(&line?, false).map_err(|cause| anyhow!(cause))? {
            Step::Params => milliseconds(|| {
                system.make_params();
                Ok(())
            })?,
            Step::Keys => milliseconds(|| system.make_keys())?,
            Step::Prove => milliseconds(|| system.prove().map(|new| proofs.push(new)))?,
            Step::Verify => {
                let proof = proofs.last().context("no proof yet")?;
                milliseconds(|| system.verify(proof))?
            }
            Step::Stock => {
                let len = proofs.last().context("no proof yet")?.len();
                stock(
                    back_end,
                    system.as_ref(),
                    workload,
                    shared_proofs,
                    &mut proofs,
                )?;
                system.prepare_batches()?;
                check_refusals(system.as_ref(), &proofs)?;
                len as f64
            }
            Step::Batch => milliseconds(|| system.verify_batch(&proofs))? / proofs.len() as f64,
            Step::Memory => peak_megabytes().unwrap_or(f64::NAN),
        };
        println!("{answer}");
    }
    Ok(())
}

/// Upstream proves slowly, so it takes the proofs that ours has left in the file.
fn stock(
    back_end: BackEnd,
    system: &dyn System,
    workload: Workload,
    file: &Path,
    proofs: &mut Vec<Vec<u8>>,
) -> Result<()> {
    if let BackEnd::Upstream = back_end {
        *proofs = std::fs::read(file)?
            .chunks(proofs[0].len())
            .map(Vec::from)
            .collect();
        ensure!(
            proofs.len() == workload.batch_size(),
            "ours has left no batch"
        );
    }
    while proofs.len() < workload.batch_size() {
        proofs.push(system.prove()?);
    }
    if let BackEnd::Ours = back_end {
        std::fs::write(file, proofs.concat())?;
    }
    Ok(())
}

pub fn name(value: &impl ValueEnum) -> String {
    let value = value.to_possible_value();
    value.expect("no value is skipped").get_name().into()
}
