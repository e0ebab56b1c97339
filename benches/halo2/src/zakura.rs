//! Builds and starts Zakura's workers. Its settings are Cargo features, so each is a program.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use halo2_worker::{Side, Step, Stock, Worker, Workload, name};

/// A feature of the package in `benches/zakura`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Setting {
    Plain,
    Orbits,
    /// A back end written for Orchard's action alone.
    Sensei,
}

impl Setting {
    /// Those that can prove the workload.
    pub fn all_for(workload: Workload) -> &'static [Self] {
        match workload {
            Workload::Orchard => &[Self::Plain, Self::Orbits, Self::Sensei],
            _ => &[Self::Plain, Self::Orbits],
        }
    }

    fn file_name(self) -> String {
        format!("zakura-{}{EXE_SUFFIX}", name(&self))
    }
}

/// Where the workers come from.
#[derive(clap::Args)]
pub struct Zakura {
    /// Build no Zakura, and run the workers that an earlier run built, from this folder
    /// [default: build them into benches/zakura/target/workers]
    #[arg(long = "zakura", value_name = "DIR")]
    prebuilt: Option<PathBuf>,
}

impl Zakura {
    /// One side for each of [`Setting::all_for`] the workload. The first proves the batch that all
    /// of them verify, and leaves it in `proofs`.
    pub fn start(
        &self,
        workload: Workload,
        flags: &[String],
        proofs: &Path,
    ) -> Result<Vec<Box<dyn Side>>> {
        let start = |&setting| {
            let mut command = match setting {
                Setting::Sensei => on_our_threads(&self.worker(setting)?)?,
                _ => Command::new(self.worker(setting)?),
            };
            command.arg(name(&workload)).args(flags);
            match setting {
                Setting::Plain => Stock::share(proofs).pass_to(&mut command),
                _ => Stock::take(proofs).pass_to(&mut command),
            }
            let worker = Worker::spawn(&mut command)?;
            Ok(match setting {
                Setting::Sensei => Box::new(Sensei { command, worker }) as Box<dyn Side>,
                _ => Box::new(worker),
            })
        };
        Setting::all_for(workload).iter().map(start).collect()
    }

    fn worker(&self, setting: Setting) -> Result<PathBuf> {
        match &self.prebuilt {
            Some(folder) => Ok(folder.join(setting.file_name())),
            None => build(setting),
        }
    }
}

fn build(setting: Setting) -> Result<PathBuf> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("zakura");
    let status = Command::new("cargo")
        .args(["+nightly", "build", "--ignore-rust-version"])
        .args(["--release", "--locked", "--target-dir", "target"])
        .args(["--no-default-features", "--features", &name(&setting)])
        .current_dir(&package)
        .status()
        .context("cannot run cargo")?;
    ensure!(
        status.success(),
        "cannot build Zakura, which needs Rust 1.97: try `rustup toolchain install nightly`"
    );

    // The next setting's build takes this one's place.
    let built = package.join(format!("target/release/zakura_worker{EXE_SUFFIX}"));
    let folder = package.join("target/workers");
    let kept = folder.join(setting.file_name());
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::copy(built, &kept))
        .with_context(|| format!("cannot write {}", kept.display()))?;
    Ok(kept)
}

/// Sensei starts a thread on each core that it may use, whatever `RAYON_NUM_THREADS` says.
fn on_our_threads(program: &Path) -> Result<Command> {
    let threads = rayon::current_num_threads();
    if threads >= std::thread::available_parallelism()?.get() {
        return Ok(Command::new(program));
    }
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", &format!("0-{}", threads - 1)]);
    command.arg(program);
    Ok(command)
}

/// Sensei cannot make parameters, and prepares its keys once in a process. So it is started again
/// whenever the others make fresh parameters.
struct Sensei {
    command: Command,
    worker: Worker,
}

impl Side for Sensei {
    fn ask(&mut self, step: Step) -> Result<f64> {
        if let Step::Params = step {
            self.worker = Worker::spawn(&mut self.command)?;
            // Its answer shows that it has started, and will not slow the next side.
            self.worker.ask(Step::Memory)?;
            return Ok(f64::NAN);
        }
        self.worker.ask(step)
    }
}
