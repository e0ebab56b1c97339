//! A side in a process of its own, so that its compiler and its peak memory are its own.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;

use crate::{Session, Side, Step};

/// The suite's end of the pipes.
pub struct Worker {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    /// Starts a program that calls [`serve`].
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.with_context(|| format!("cannot start {command:?}"))?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        Ok(Self { child, answers })
    }
}

impl Side for Worker {
    fn ask(&mut self, step: Step) -> Result<f64> {
        let mut questions = self.child.stdin.as_ref().context("no pipe")?;
        writeln!(questions, "{}", name(&step))?;
        Ok(self.answers.next().context("a worker failed")??.parse()?)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. A failure has been reported by `ask`.
        let _ = self.child.wait();
    }
}

/// The worker's end: answers each line of its input.
pub fn serve(mut session: Session) -> Result<()> {
    for line in std::io::stdin().lines() {
        let step = Step::from_str(&line?, false).map_err(|cause| anyhow!(cause))?;
        println!("{}", session.ask(step)?);
    }
    Ok(())
}

/// The word for a value on a command line.
pub fn name(value: &impl ValueEnum) -> String {
    let value = value.to_possible_value();
    value.expect("no value is skipped").get_name().into()
}
