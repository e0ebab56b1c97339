//! Groups that change, also while other things go wrong.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use curve_trees::{SecretKey, Vesta};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::Folder;

impl Folder {
    pub(crate) fn write_many(&self, name: &str, seed: u64, count: usize) {
        let mut rng = StdRng::seed_from_u64(seed);
        let key = |_| format!("{}\n", SecretKey::<Vesta>::generate(&mut rng).public_key());
        self.write(name, (0..count).map(key).collect::<String>());
    }

    pub(crate) fn spawn(&self, line: &str) -> std::process::Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ctree"));
        command.current_dir(&self.0).args(line.split(' '));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }
}

#[test]
fn adding_and_removing_give_the_roots_of_a_rebuild() {
    let folder = Folder::with_proof();
    folder.write("c.txt", folder.public("c"));
    folder.write("all.txt", folder.text("members.txt") + &folder.public("c"));
    let all = folder.ok("tree create all --members all.txt --capacity 4");
    assert_eq!(folder.ok("tree add t --members c.txt"), all);
    assert_eq!(
        folder.ok("tree remove t --members c.txt"),
        folder.text("root")
    );
    folder.ok("tree create empty --capacity 4");
    assert_eq!(folder.ok("tree add empty --members all.txt"), all);

    let info = folder.ok("tree info t");
    assert!(
        info.contains("members:    2\ncapacity:   4") && info.ends_with("changes:    2"),
        "{info}"
    );
}

#[test]
fn a_bad_change_is_named_with_its_line_and_changes_nothing() {
    let folder = Folder::with_proof();
    let [a, c] = ["a", "c"].map(|name| folder.public(name));
    folder.write_many("many", 0, 3);
    folder.write("mixed", format!("{c}\n\n{a}\n"));
    folder.write("mixed.json", format!("[\"{c}\", \"{c}\"]"));
    let cases = [
        (
            "add t --members many",
            "many: line 3: with the tree's 2, there are more members than the capacity of 4",
        ),
        (
            "add t --members mixed",
            "mixed: line 3: it is a duplicate of a key that is already in t",
        ),
        (
            "add t --members mixed.json",
            "line 1, entry 2: it is a duplicate of the key on line 1, entry 1",
        ),
        (
            "remove t --members mixed",
            "mixed: line 1: it is not a member of t",
        ),
        (
            "add t --members t",
            "expected a list of members, found a tree",
        ),
        (
            "add mixed --members t",
            "expected a tree, found a list of members",
        ),
        ("add missing --members mixed", "missing: "),
    ];
    for (line, cause) in cases {
        folder.fails(&format!("tree {line}"), 2, cause);
    }
}

#[test]
fn a_removed_member_fails_once_the_window_ends() {
    let folder = Folder::with_proof();
    folder.write("a.txt", folder.public("a"));
    folder.ok(&format!(
        "tree path t --member 0x{} --out a.path",
        folder.public("a")
    ));
    folder.ok("tree remove t --members a.txt");
    folder.fails(
        "prove --tree t --key a.key --out q",
        1,
        "is not a member of t",
    );
    // An old path still makes proofs for the old root.
    folder.ok("prove --path a.path --key a.key --out q");
    assert_eq!(folder.ok("verify --tree t p q"), "p: valid\nq: valid");
    folder.fails(
        "verify --tree t --window 0 q",
        1,
        "replaced before the window",
    );
    std::thread::sleep(Duration::from_secs(1));
    folder.fails(
        "verify --tree t --window 1s q",
        1,
        "replaced before the window",
    );
    folder.fails(
        "verify --tree t --window soon q",
        2,
        "a whole number and a unit",
    );
    folder.fails("verify --root root --window 0 q", 2, "cannot be used with");
}

#[test]
fn a_path_is_for_members_and_their_siblings_only() {
    let folder = Folder::with_proof();
    let extract = |name, out| format!("tree path t --member {} --out {out}", folder.public(name));
    assert_eq!(folder.ok(&extract("b", "b.path")), folder.text("root"));
    folder.fails(&extract("c", "c.path"), 1, "the key is not a member of t");
    folder.fails(&extract("b", "b.path"), 2, "add --force");
    folder.fails(
        &format!("tree path t --member {} --out x", folder.secret()),
        2,
        "found a secret key",
    );
    folder.fails(
        "prove --path b.path --key c.key --out q",
        1,
        "the key in c.key is not on the path in b.path",
    );
    folder.fails(
        "prove --path t --key b.key --out q",
        2,
        "expected a path, found a tree",
    );
    folder.fails(
        "prove --tree b.path --key b.key --out q",
        2,
        "expected a tree, found a path",
    );
}

#[test]
fn concurrent_writers_all_take_effect() {
    let folder = Folder::new();
    folder.ok("tree create t --capacity 1000");
    (0..6).for_each(|i| folder.write_many(&format!("list{i}"), i, 20));
    let writers: Vec<_> = (0..6)
        .map(|i| folder.spawn(&format!("tree add t --members list{i}")))
        .collect();
    for writer in writers {
        let output = writer.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(folder.json("tree info t")["members"], 120);
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_tree_or_the_new() {
    let folder = Folder::new();
    let old = folder.ok("tree create t --members members.txt --capacity 2^20");
    let (original, add) = (folder.read("t"), "tree add t --members many");
    folder.write_many("many", 0, 1000);
    let start = Instant::now();
    let (new, whole) = (folder.ok(add), start.elapsed());
    for step in 0..24 {
        folder.write("t", &original);
        let mut writer = folder.spawn(add);
        std::thread::sleep(whole * (8 + step) / 28);
        writer.kill().and_then(|()| writer.wait()).unwrap();
        if folder.ok("tree root t") == old {
            assert_eq!(folder.ok(add), new);
        }
        assert_eq!(folder.ok("tree root t"), new);
        assert_eq!(folder.ok("tree remove t --members many"), old);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_tree() {
    let folder = Folder::new();
    let old = folder.ok("tree create t --members members.txt --capacity 2^20");
    folder.write_many("many", 0, 3000);
    for line in [
        "tree add t --members many",
        "tree create t --members many --force",
    ] {
        // A limit on the size of files stands in for the disk's.
        let script = format!("trap '' XFSZ; ulimit -f 128; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        let output = shell
            .current_dir(&folder.0)
            .args(["-c", &script, env!("CARGO_BIN_EXE_ctree")])
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("too large"),
            "{output:?}"
        );
        assert_eq!(folder.ok("tree root t"), old);
    }
    assert_ne!(folder.ok("tree add t --members many"), old);
}

#[test]
fn a_damaged_tree_gives_an_error_or_the_right_answer() {
    let folder = Folder::with_proof();
    let (tree, root) = (folder.read("t"), folder.text("root"));
    let used: Vec<_> = (0..tree.len())
        .filter(|&i| tree[i] != 0 && tree[i] != 0xff)
        .collect();
    let flipped = used
        .iter()
        .step_by(used.len() / 150)
        .map(|&i| [&tree[..i], &[!tree[i]], &tree[i + 1..]].concat());
    let cut = [9, 100, 4096, tree.len() / 2].map(|len| tree[..len].to_vec());
    for damaged in flipped.chain(cut) {
        folder.write("t", damaged);
        let run = folder.run(&format!(
            "tree path t --member {} --out a.path --force",
            folder.public("a")
        ));
        match run.status {
            0 => assert_eq!(run.stdout.trim_end(), root),
            status => assert!(
                status == 2 && run.stderr.starts_with("ctree: "),
                "{}",
                run.stderr
            ),
        }
    }
}
