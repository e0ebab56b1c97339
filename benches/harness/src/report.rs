//! What a suite found. The printed tables, the JSON and the plots all come from it.

mod bars;
mod lines;
mod setting;
mod table;
mod target;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plotters::style::RGBColor;
use serde::Serialize;

use setting::{Machine, Versions};
use table::Plot;
pub use table::{Column, Table};
pub use target::Target;

/// Raised when a field of the JSON changes its meaning or goes.
const FORMAT: u32 = 1;

const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
];

#[derive(Serialize)]
pub struct Report {
    format: u32,
    suite: &'static str,
    machine: Machine,
    versions: Versions,
    tables: Vec<Table>,
    targets: Vec<Target>,
    #[serde(skip)]
    folder: PathBuf,
}

impl Report {
    /// Makes the folder now, so that a bad one does not cost a whole run.
    pub(crate) fn start(
        suite: &'static str,
        peers: &[&'static str],
        folder: &Path,
        avx2_cap: bool,
    ) -> Result<Self> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let machine = Machine::detect(avx2_cap);
        println!("{machine}");
        Ok(Self {
            format: FORMAT,
            suite,
            machine,
            versions: Versions::detect(peers),
            tables: Vec::new(),
            targets: Vec::new(),
            folder: folder.into(),
        })
    }

    /// Prints the table at once, since a suite takes minutes.
    pub fn add(&mut self, table: Table) {
        println!("\n{table}");
        self.tables.push(table);
    }

    pub fn expect(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.targets.extend(targets);
    }

    /// Writes the files, prints the targets, and says whether all are met.
    pub(crate) fn finish(self) -> Result<bool> {
        let json = serde_json::to_string_pretty(&self)? + "\n";
        println!();
        self.write(&format!("{}.json", self.suite), &json)?;
        for table in &self.tables {
            let svg = match &table.plot {
                Plot::Bars(columns) => bars::draw(table, columns)?,
                Plot::Lines { x, columns } => lines::draw(table, *x, columns)?,
            };
            self.write(&format!("{}-{}.svg", self.suite, table.name), &svg)?;
        }
        println!();
        self.targets.iter().for_each(|target| println!("{target}"));
        Ok(self.targets.iter().all(Target::is_met))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let file = self.folder.join(name);
        std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        println!("wrote {}", file.display());
        Ok(())
    }
}
