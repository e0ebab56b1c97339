//! Some sides and each of Zakura's settings, measured in turns.

use anyhow::Result;
use halo2_worker::{Side, Step, Workload, name};
use harness::timing::median_list;
use harness::{Column, Table};
use tempfile::NamedTempFile;

use crate::zakura::{Setting, Zakura};

/// `N` sides, and then Zakura's.
pub struct Lineup<const N: usize> {
    sides: Vec<Box<dyn Side>>,
    _zakuras_proofs: NamedTempFile,
}

/// One step's median on each side.
pub struct Medians<const N: usize> {
    pub sides: [f64; N],
    settings: Vec<f64>,
}

impl<const N: usize> Lineup<N> {
    /// `flags` go to Zakura's workers.
    pub fn new(
        sides: [Box<dyn Side>; N],
        zakura: &Zakura,
        workload: Workload,
        flags: &[String],
    ) -> Result<Self> {
        let proofs = NamedTempFile::new()?;
        let mut sides = Vec::from(sides);
        sides.extend(zakura.start(workload, flags, proofs.path())?);
        Ok(Self {
            sides,
            _zakuras_proofs: proofs,
        })
    }

    /// A single round runs in order, so a side can take the proofs that an earlier one shares.
    pub fn measure(&mut self, rounds: usize, step: Step) -> Result<Medians<N>> {
        self.measure_with(rounds, |side, _| side.ask(step))
    }

    /// `figure` is given a side and the number of the round.
    pub fn measure_with(
        &mut self,
        rounds: usize,
        figure: impl Fn(&mut dyn Side, usize) -> Result<f64>,
    ) -> Result<Medians<N>> {
        let count = self.sides.len();
        let mut turns = 0;
        let medians = median_list(count, rounds, |i| {
            let round = turns / count;
            turns += 1;
            figure(self.sides[i].as_mut(), round)
        })?;
        Ok(Medians {
            sides: std::array::from_fn(|i| medians[i]),
            settings: medians[N..].into(),
        })
    }
}

impl<const N: usize> Medians<N> {
    /// The best among the settings that have this figure.
    pub fn zakura(&self) -> f64 {
        self.settings.iter().copied().fold(f64::NAN, f64::min)
    }
}

/// What Zakura's row in the table called `table` is the best of.
pub fn settings_table<const N: usize>(
    table: &str,
    workload: Workload,
    columns: &[Column],
    figures: &[Medians<N>],
) -> Table {
    let title = "Zakura at each of its settings";
    let mut table = Table::new(format!("{table}-zakura"), title, columns);
    for (i, setting) in Setting::all_for(workload).iter().enumerate() {
        let row: Vec<_> = figures.iter().map(|column| column.settings[i]).collect();
        table.push(name(setting), &row);
    }
    table.with_bars(&["prove", "verify"])
}
