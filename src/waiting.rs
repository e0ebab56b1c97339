//! Waits for a file that another process has locked.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use curve_trees::disk::is_taken;

use crate::report::{Progress, shown};

const PATIENCE: Duration = Duration::from_secs(30);

/// Repeats `attempt` while the file is taken, and then gives up with [`ErrorKind::WouldBlock`].
pub(crate) fn wait_for<T>(path: &Path, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    wait(path, PATIENCE, attempt)
}

fn wait<T>(path: &Path, patience: Duration, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    let mut progress = None;
    loop {
        match attempt() {
            Err(error) if is_taken(&error) => {}
            result => return result,
        }
        if start.elapsed() >= patience {
            let cause = format!(
                "another process is using it, and has been for {} seconds; try again later",
                patience.as_secs()
            );
            return Err(io::Error::new(ErrorKind::WouldBlock, cause));
        }
        progress.get_or_insert_with(|| Progress::new(format!("waiting for {}", shown(path))));
        // At random, so that two waiters do not keep meeting.
        std::thread::sleep(Duration::from_millis(rand::random_range(2..30)));
    }
}

#[cfg(test)]
mod tests {
    use curve_trees::storage::Database;

    use super::*;

    #[test]
    fn a_file_that_stays_taken_gives_a_clear_error() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let _writer = Database::create(&file).unwrap();
        let error = wait(file.path(), Duration::from_millis(50), || {
            Database::open(&file)
        })
        .unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("another process is using it, and has been")
        );
    }
}
