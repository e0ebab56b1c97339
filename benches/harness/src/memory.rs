//! How much memory a process has needed.

/// The peak resident size so far, in millions of bytes. `None` except on Linux.
pub fn peak_megabytes() -> Option<f64> {
    peak_megabytes_of(std::process::id())
}

pub fn peak_megabytes_of(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
