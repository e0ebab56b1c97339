//! Messages from files, warnings, and the bounds on `verify`.

use curve_trees::{Context, Proof, Root, Verifier};

use crate::Folder;

#[test]
fn a_message_file_is_its_exact_bytes_at_any_size() {
    let folder = Folder::with_proof();
    folder.write("hello", "hello");
    folder.ok("prove --tree t --key a.key --message-file hello --out q");
    assert_eq!(
        folder.ok("verify --root root --message hello q"),
        "q: valid"
    );
    folder.write("hello", "hello\n");
    folder.fails(
        "verify --root root --message-file hello q",
        1,
        "another message",
    );

    let mut long: Vec<u8> = (0..3 << 20).map(|i| i as u8).collect();
    let mut prove = folder.command("prove --tree t --key a.key --message-file - --out r");
    prove.write_stdin(long.clone()).assert().success();
    folder.write("long", &long);
    assert_eq!(
        folder.ok("verify --root root --message-file long r"),
        "r: valid"
    );
    let root = Root::from_file_bytes(&folder.read("root")).unwrap();
    let proof: Proof = Proof::from_bytes(&folder.read("r")).unwrap();
    let verifier = Verifier::new(root.shape()).unwrap();
    verifier.verify(&root, Context::new(&long), &proof).unwrap();
    long.pop();
    let mut verify = folder.command("verify --root root --message-file - r");
    verify.write_stdin(long).assert().code(1);

    for (options, cause) in [
        ("--message-file missing --out s", "missing: "),
        ("--message-file . --out s", ".: "),
        (
            "--message-file hello --message hello --out s",
            "cannot be used with",
        ),
        (
            "--message-file hello --out ./hello --force",
            "it is the message",
        ),
    ] {
        folder.fails(&format!("prove --tree t --key a.key {options}"), 2, cause);
    }
}

#[test]
fn a_tiny_group_and_an_empty_scope_get_a_warning() {
    let folder = Folder::new();
    let notes = |line: &str| folder.json(line)["notes"].to_string();
    let prove = |source| format!("prove {source} --key a.key --out p --force");
    folder.write("a.txt", folder.public("a"));
    folder.ok("tree create t --members a.txt --capacity 20");
    let alone = folder.run(&prove("--tree t"));
    assert!(alone.status == 0 && alone.stdout.is_empty() && alone.stderr.contains("only 1 member"));

    folder.write_many("eight", 0, 8);
    folder.ok("tree add t --members eight");
    folder.ok(&format!(
        "tree path t --member {} --out a.path",
        folder.public("a")
    ));
    assert!(notes(&prove("--path a.path")).contains("only 9 members"));
    folder.write("b.txt", folder.public("b"));
    folder.ok("tree add t --members b.txt");
    assert_eq!(notes(&prove("--tree t")), "[]");

    assert!(notes(&prove("--tree t --scope=")).contains("the scope is empty"));
    let verified = folder.run("verify --tree t --scope= p");
    assert!(verified.status == 0 && verified.stderr.contains("the scope is empty"));
}

/// Runs the command with so many kB of writable memory and seconds of the processor.
#[cfg(target_os = "linux")]
fn limited(folder: &Folder, kilobytes: usize, seconds: usize, line: &str) -> std::process::Output {
    let script = format!("ulimit -d {kilobytes}; ulimit -t {seconds}; exec \"$0\" {line}");
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(&folder.0).env("RAYON_NUM_THREADS", "2");
    let arguments = ["-c", &script, env!("CARGO_BIN_EXE_ctree")];
    shell.args(arguments).output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn many_proofs_and_a_huge_message_take_little_memory() {
    let folder = Folder::with_proof();
    folder.ok("prove --tree t --key a.key --scope s --out q");
    // Most are as long as a proof can be, and quick to refuse.
    let proof = folder.read("q");
    let (start, end) = (8 + 1 + 8 + 32 + 1 + 32, proof.len() - 2 - 97);
    let filler = [&60_000u16.to_le_bytes()[..], &[0; 60_000]].concat();
    folder.write("fat", [&proof[..start], &filler, &proof[end..]].concat());
    let files = format!("q {} q", "fat ".repeat(2000));
    let line = format!("verify --root root --scope s --spent spent {files}");
    let output = limited(&folder, 80_000, 600, &line);
    let said = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<_> = said.lines().collect();
    assert_eq!((output.status.code(), lines.len()), (Some(1), 2002));
    assert!(lines[0].starts_with("q: valid") && lines[2001].ends_with("already spent"));
    assert!(
        lines[1000].ends_with("or it was altered"),
        "{}",
        lines[1000]
    );

    let huge = std::fs::File::create(folder.path("huge")).unwrap();
    huge.set_len(100 << 20).unwrap();
    let output = limited(
        &folder,
        80_000,
        600,
        "verify --root root --message-file huge p",
    );
    assert_eq!(output.status.code(), Some(1));
}

/// The keys of this shape need several times the memory that is allowed here.
#[cfg(target_os = "linux")]
#[test]
fn what_is_malformed_is_refused_before_any_key_is_derived() {
    let folder = Folder::with_proof();
    folder.write(
        "wide",
        folder.ok("tree create w --members members.txt --arity 50000 --depth 1"),
    );
    let proof = folder.read("p");
    folder.write("cut", &proof[..proof.len() / 2]);
    folder.ok(&format!(
        "tree path w --member {} --out a.path",
        folder.public("a")
    ));
    for line in [
        "verify --root wide cut p a.key",
        "prove --path a.path --key c.key --out q",
    ] {
        let output = limited(&folder, 20_000, 5, line);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
    }
}
