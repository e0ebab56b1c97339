//! The machine and the versions that a report's figures come from.

use std::collections::BTreeMap;
use std::env::consts;
use std::fmt;
use std::process::Command;

use serde::Serialize;

#[derive(Serialize)]
pub struct Machine {
    cpu: Option<String>,
    /// Those that some side's arithmetic can use.
    cpu_features: Vec<&'static str>,
    /// Whether our kernels were kept to AVX2, whatever the processor has.
    avx2_cap: bool,
    threads: usize,
    architecture: &'static str,
    os: &'static str,
    kernel: Option<String>,
}

#[derive(Serialize)]
pub struct Versions {
    rustc: Option<String>,
    /// It ends in `-dirty` if tracked files differ from it.
    commit: Option<String>,
    peers: BTreeMap<&'static str, Option<&'static str>>,
}

impl Machine {
    pub fn detect(avx2_cap: bool) -> Self {
        Self {
            cpu: linux_cpu().or_else(|| output("sysctl -n machdep.cpu.brand_string")),
            cpu_features: cpu_features(),
            avx2_cap,
            threads: rayon::current_num_threads(),
            architecture: consts::ARCH,
            os: consts::OS,
            kernel: output("uname -r"),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cpu = self.cpu.as_deref().unwrap_or(self.architecture);
        let (threads, features) = (self.threads, self.cpu_features.join(" "));
        write!(f, "{cpu}, threads: {threads}, features: {features}")?;
        if self.avx2_cap {
            f.write_str("; our kernels are capped at AVX2")?;
        }
        Ok(())
    }
}

impl Versions {
    pub fn detect(peers: &[&'static str]) -> Self {
        Self {
            rustc: output("rustc --version"),
            commit: output("git describe --always --dirty --abbrev=40 --exclude=*"),
            peers: peers
                .iter()
                .map(|&name| (name, locked_version(name)))
                .collect(),
        }
    }
}

fn locked_version(package: &str) -> Option<&'static str> {
    let locks = [
        include_str!("../../../Cargo.lock"),
        include_str!("../../../zakura/Cargo.lock"),
    ];
    let name = format!("name = \"{package}\"");
    let lines = locks.into_iter().flat_map(str::lines);
    let version = lines.skip_while(|line| *line != name).nth(1)?;
    version.split('"').nth(1)
}

fn linux_cpu() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().into())
}

#[cfg(target_arch = "x86_64")]
fn cpu_features() -> Vec<&'static str> {
    macro_rules! present {
        ($($name:tt),*) => {
            [$(is_x86_feature_detected!($name).then_some($name)),*]
        };
    }
    let features = present!(
        "adx",
        "bmi2",
        "avx2",
        "vpclmulqdq",
        "gfni",
        "avx512f",
        "avx512ifma"
    );
    features.into_iter().flatten().collect()
}

#[cfg(not(target_arch = "x86_64"))]
fn cpu_features() -> Vec<&'static str> {
    Vec::from_iter(cfg!(target_feature = "neon").then_some("neon"))
}

/// What a command prints in this package's folder, if it succeeds.
fn output(line: &str) -> Option<String> {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next()?);
    command.args(words).current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = command.output().ok().filter(|run| run.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}
