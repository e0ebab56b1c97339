use curve_trees::{Root, Shape};

use crate::Folder;

#[test]
fn a_member_proves_at_the_default_capacity_and_an_outsider_does_not() {
    let folder = Folder::new();
    let created = folder.run("tree create t --members members.txt");
    assert!(created.stderr.contains("t holds 2 members"));
    let root = created.stdout.trim_end();
    assert_eq!(folder.ok("tree root t"), root);
    assert_eq!(root.parse::<Root>().unwrap().shape().capacity(), 1 << 32);

    folder.ok("prove --tree t --key b.key --message -héllo --out p");
    assert!(folder.read("p").len() <= 5200);
    assert_eq!(
        folder.ok(&format!("verify --root {root} --message -héllo p")),
        "p: valid"
    );
    folder.fails(
        &format!("verify --root {root} --message hello p"),
        1,
        "another message or scope",
    );
    folder.fails(&format!("verify --root {root} p"), 1, "p: invalid");
    folder.fails(
        "prove --tree t --key c.key --out q",
        1,
        "the key in c.key is not a member of t",
    );
}

#[test]
fn the_options_choose_the_shape() {
    let folder = Folder::new();
    for (options, arity, depth) in [
        ("--capacity 2^40", 256, 5),
        ("--capacity 1000", 32, 2),
        ("--arity 7 --depth 3", 7, 3),
    ] {
        let root = folder.ok(&format!(
            "tree create t --force --members members.txt {options}"
        ));
        assert_eq!(
            root.parse::<Root>().unwrap().shape(),
            Shape::new(arity, depth).unwrap()
        );
    }
}

#[test]
fn every_proof_gets_a_line_and_the_worst_decides_the_status() {
    let folder = Folder::with_proof();
    let proof = folder.read("p");
    folder.write("long", [&proof[..], b"\n"].concat());
    folder.write("short", &proof[..proof.len() - 1]);
    let run = folder.run("verify --root root long p short");
    let lines: Vec<_> = run.stdout.lines().collect();
    let expected = [
        "long: invalid: not a valid membership proof: 1 byte follows its end",
        "p: valid",
        "short: invalid: not a valid membership proof: it is cut short",
    ];
    assert_eq!((run.status, &lines[..]), (1, &expected[..]));
    folder.fails("verify --root root missing long p", 2, "p: valid");

    let other = folder.ok("tree create u --members members.txt --capacity 5");
    folder.fails(&format!("verify --root {other} p"), 1, "another root");
}

#[test]
fn files_that_went_through_windows_still_work() {
    let folder = Folder::with_proof();
    for name in ["a.key", "root", "members.txt"] {
        let text = format!("\u{feff}{}\r\n", folder.text(name).replace('\n', "\r\n"));
        let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        folder.write(&format!("windows-{name}"), utf16);
    }
    let mut create = folder.command("tree create u --members - --capacity 4");
    create
        .write_stdin(folder.read("windows-members.txt"))
        .assert()
        .success();
    assert_eq!(folder.ok("tree root u"), folder.text("root"));
    folder.ok("prove --tree u --key windows-a.key --out q");
    assert_eq!(folder.ok("verify --root windows-root q"), "q: valid");
    folder.fails(
        "prove --tree t --key b.key --out windows-a.key --force",
        2,
        "holds a secret key",
    );
}

#[test]
fn a_key_file_is_private_and_names_its_public_key() {
    let folder = Folder::new();
    let public = folder.ok("keygen --out d.key");
    assert!(public.len() == 64 && folder.text("d.key").contains(&public));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            folder
                .path("d.key")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
    }
}

#[test]
fn the_demo_proves_and_shows_three_refusals() {
    let output = Folder::new().ok("demo --members 300");
    assert!(output.contains("300 members") && output.contains("size of the proof"));
    assert_eq!(output.matches("  refused: ").count(), 3);
}

#[test]
fn the_checked_form_of_a_key_names_the_same_member() {
    let folder = Folder::with_proof();
    let checked = folder.ok("key public a.key");
    assert!(checked.starts_with("ctpub1") && checked.len() == 67);
    assert_eq!(folder.json("key public a.key")["hex"], folder.public("a"));
    let path = |member: &str| format!("tree path t --member {member} --out a.path --force");
    assert_eq!(folder.ok(&path(&checked)), folder.text("root"));
    folder.fails(&path(&checked.replacen("1q", "1p", 1)), 2, "it has a typo");
    folder.fails("key public root", 2, "expected a secret key, found a root");
}

#[test]
fn an_upper_cased_key_or_root_is_still_one() {
    let folder = Folder::with_proof();
    for name in ["a.key", "root"] {
        folder.write(&format!("upper-{name}"), folder.text(name).to_uppercase());
    }
    assert_eq!(
        folder.ok("key public upper-a.key"),
        folder.ok("key public a.key")
    );
    assert_eq!(folder.ok("verify --root upper-root p"), "p: valid");
    folder.fails(
        "tree info upper-a.key",
        2,
        "expected a tree, found a secret key",
    );
    let in_place_of_a_name = format!("key public {}", folder.secret().to_uppercase());
    folder.fails(&in_place_of_a_name, 2, "in place of a file's name");
}
