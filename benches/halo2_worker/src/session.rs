//! Takes a proof system through the steps of a comparison, and measures each.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use harness::memory::peak_megabytes;
use harness::timing::milliseconds;

use crate::system::{System, check_refusals};

/// The answer is in milliseconds, unless the step says otherwise.
#[derive(Clone, Copy, ValueEnum)]
pub enum Step {
    Params,
    Keys,
    Prove,
    Verify,
    ColdProve,
    ColdVerify,
    /// Answers with the process's peak so far, in megabytes.
    Memory,
    /// Gets a batch's proofs, checks that a false one is refused, and answers with a proof's length.
    Stock,
    /// Answers with the time for each proof.
    Batch,
}

/// One side of a comparison, in this process or in another.
pub trait Side {
    fn ask(&mut self, step: Step) -> Result<f64>;
}

/// Where a batch's proofs come from. With neither file, the side proves them and keeps them.
#[derive(Clone, Default, clap::Args)]
pub struct Stock {
    /// Leave the batch's proofs in this file
    #[arg(long, value_name = "FILE")]
    share: Option<PathBuf>,
    /// Save proving them, and take those that a side with the same keys has left in this file
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
}

impl Stock {
    pub fn share(file: &Path) -> Self {
        Self {
            share: Some(file.into()),
            take: None,
        }
    }

    pub fn take(file: &Path) -> Self {
        Self {
            share: None,
            take: Some(file.into()),
        }
    }

    /// Adds the flags that a worker parses back into this.
    pub fn pass_to(&self, worker: &mut Command) {
        for (flag, file) in [("--share", &self.share), ("--take", &self.take)] {
            if let Some(file) = file {
                worker.arg(flag).arg(file);
            }
        }
    }
}

/// A side in this process.
pub struct Session {
    system: Box<dyn System>,
    batch_size: usize,
    stock: Stock,
    proofs: Vec<Vec<u8>>,
}

impl Session {
    pub fn new(system: Box<dyn System>, batch_size: usize, stock: Stock) -> Self {
        Self {
            system,
            batch_size,
            stock,
            proofs: Vec::new(),
        }
    }

    fn last_proof(&self) -> Result<&Vec<u8>> {
        self.proofs.last().context("there is no proof yet")
    }

    fn stock_up(&mut self) -> Result<()> {
        if let Some(file) = &self.stock.take {
            let len = self.last_proof()?.len();
            self.proofs = std::fs::read(file)?.chunks(len).map(Vec::from).collect();
            ensure!(
                self.proofs.len() >= self.batch_size,
                "no batch was left to take"
            );
        }
        while self.proofs.len() < self.batch_size {
            self.proofs.push(self.system.prove()?);
        }
        if let Some(file) = &self.stock.share {
            std::fs::write(file, self.proofs.concat())?;
        }
        self.system.prepare_batches()?;
        check_refusals(self.system.as_ref(), &self.proofs)
    }
}

impl Side for Session {
    fn ask(&mut self, step: Step) -> Result<f64> {
        match step {
            Step::Params => milliseconds(|| {
                self.system.make_params();
                Ok(())
            }),
            Step::Keys => milliseconds(|| self.system.make_keys()),
            Step::Prove => milliseconds(|| self.system.prove().map(|new| self.proofs.push(new))),
            Step::Verify => milliseconds(|| self.system.verify(self.last_proof()?)),
            Step::ColdProve => {
                milliseconds(|| self.system.prove_cold().map(|new| self.proofs.push(new)))
            }
            Step::ColdVerify => milliseconds(|| self.system.verify_cold(self.last_proof()?)),
            Step::Memory => Ok(peak_megabytes().unwrap_or(f64::NAN)),
            Step::Stock => {
                self.stock_up()?;
                Ok(self.last_proof()?.len() as f64)
            }
            Step::Batch => {
                ensure!(
                    self.proofs.len() >= self.batch_size,
                    "there is no batch yet"
                );
                Ok(self.system.time_batch(&self.proofs)? / self.proofs.len() as f64)
            }
        }
    }
}
