//! `ctree`, run as its users run it.

mod bad_input;
mod changes;
mod existing_keys;
mod help;
mod joint;
mod lists;
mod polls;
mod spent;
mod statements;
mod trees;
mod workflow;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

/// A folder with the keys a, b and c, of which `members.txt` lists a and b.
struct Folder(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let [a, b, _] = ["a", "b", "c"].map(|name| folder.ok(&format!("keygen --out {name}.key")));
        folder.write("members.txt", format!("{a}\n{b}\n"));
        folder
    }

    /// Adds the tree `t`, the file `root`, and a's proof `p` of no message.
    fn with_proof() -> Self {
        let folder = Self::new();
        folder.write(
            "root",
            folder.ok("tree create t --members members.txt --capacity 4"),
        );
        folder.ok("prove --tree t --key a.key --out p");
        folder
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ctree"));
        command
            .current_dir(&self.0)
            .args(line.split_terminator(' '));
        command
    }

    fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{line}: {}", run.stderr);
        run.stdout.trim_end().to_owned()
    }

    /// Also checks that the failure changed no file and printed no secret.
    #[track_caller]
    fn fails(&self, line: &str, status: i32, cause: &str) {
        let before = self.snapshot();
        let run = self.run(line);
        let said = run.stdout + &run.stderr;
        assert!(
            run.status == status && said.contains(cause),
            "{line}: exit {}: {said}",
            run.status
        );
        assert!(
            !said.contains(&self.secret()[20..50]),
            "{line} printed a secret"
        );
        assert!(self.snapshot() == before, "{line} changed a file");
    }

    /// Standard output must be one object, whatever the exit status.
    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).stdout).unwrap()
    }

    fn public(&self, name: &str) -> String {
        self.text(&format!("{name}.key"))
            .split_whitespace()
            .last()
            .unwrap()
            .to_owned()
    }

    fn secret(&self) -> String {
        self.text("a.key").lines().next().unwrap().to_owned()
    }

    fn snapshot(&self) -> std::collections::BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths
            .map(|path| (path.clone(), fs::read(path).ok()))
            .collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }
}
