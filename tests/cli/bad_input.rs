use crate::Folder;

#[test]
fn bad_usage_exits_2() {
    let folder = Folder::new();
    let create = |options| format!("tree create t --members members.txt {options}");
    let cases = [
        (String::new(), "Usage"),
        ("demo --members 0".into(), "--members"),
        ("verify --root x".into(), "<PROOF>"),
        (create("--arity 4"), "--depth"),
        (
            create("--capacity 9 --arity 3 --depth 2"),
            "cannot be used with",
        ),
        (create("--capacity lots"), "write a whole number"),
        (create("--capacity 0"), "the capacity is 0"),
        (create("--capacity 2^65"), "must be from 1 to"),
        (create("--capacity 9^99"), "the limit is 2^64"),
        (create("--arity 1 --depth 2"), "the arity is 1"),
        (create("--arity 65536 --depth 5"), "over the limit of 2^64"),
    ];
    for (line, cause) in cases {
        folder.fails(&line, 2, cause);
    }
}

#[test]
fn a_bad_list_is_named_with_its_line() {
    let folder = Folder::new();
    let members = folder.text("members.txt");
    let cases = [
        (
            format!("{members}\n{}", &members[..63]),
            "list: line 4: not a valid public key: it has 63",
        ),
        (
            format!("{members}{}", "f".repeat(64)),
            "line 3: not a valid public key: it is not a point",
        ),
        (
            format!("#\n{members}{members}"),
            "line 4: it is a duplicate of the key on line 2",
        ),
        (
            folder.text("a.key"),
            "line 1: expected a public key, found a secret key",
        ),
        (String::new(), "it lists no members"),
    ];
    for (list, cause) in cases {
        folder.write("list", list);
        folder.fails("tree create t --members list", 2, cause);
    }
    folder.fails(
        "tree create t --members members.txt --capacity 1",
        2,
        "line 2: there are more members",
    );
    folder.fails("tree create t --members missing", 2, "missing: ");
    folder.fails("tree create t --members .", 2, ".: ");
}

#[test]
fn nothing_is_replaced_by_accident() {
    let folder = Folder::with_proof();
    let cases = [
        ("keygen --out b.key", "never replaces"),
        (
            "keygen --out nowhere/d.key",
            "nowhere/d.key: cannot write it",
        ),
        ("tree create t --members members.txt", "add --force"),
        (
            "tree create members.txt --members ./members.txt --force",
            "holds a list of members",
        ),
        (
            "tree create b.key --members members.txt --force",
            "holds a secret key",
        ),
        (
            "tree create t --members a.key --force",
            "found a secret key",
        ),
        (
            "tree create . --members members.txt --force",
            "not a regular file",
        ),
        ("prove --tree t --key a.key --out p", "add --force"),
        (
            "prove --tree t --key a.key --out t --force",
            "holds a tree, which a membership proof never replaces",
        ),
        (
            "prove --tree t --key a.key --out a.key --force",
            "holds a secret key",
        ),
        (
            "prove --tree t --key a.key --out nowhere/p",
            "cannot write it",
        ),
    ];
    for (line, cause) in cases {
        folder.fails(line, 2, cause);
    }
    let first = folder.read("p");
    folder.ok("prove --tree t --key a.key --out p --force");
    assert_ne!(folder.read("p"), first);
}

#[test]
fn a_wrong_or_damaged_file_is_called_what_it_is() {
    let folder = Folder::with_proof();
    let (tree, root, secret) = (folder.read("t"), folder.text("root"), folder.secret());
    folder.write("cut", &tree[..tree.len() / 2]);
    folder.write("cut.key", &secret[..secret.len() - 2]);
    folder.write("two.key", folder.text("a.key") + &folder.text("b.key"));
    let cases = [
        (
            "tree root p".into(),
            "expected a tree, found a membership proof",
        ),
        (
            "tree root a.key".into(),
            "expected a tree, found a secret key",
        ),
        (
            "tree root members.txt".into(),
            "expected a tree, found a list of members",
        ),
        (
            "prove --tree t --key members.txt --out q".into(),
            "expected a secret key, found a list of members",
        ),
        (
            "prove --path members.txt --key a.key --out q".into(),
            "expected a path, found a list of members",
        ),
        ("tree root cut".into(), "damaged or cut short"),
        (
            "prove --tree t --key t --out q".into(),
            "expected a secret key, found a tree",
        ),
        (
            "prove --tree t --key cut.key --out q".into(),
            "damaged or cut short",
        ),
        (
            "prove --tree t --key two.key --out q".into(),
            "it holds 2 secret keys",
        ),
        (
            format!("prove --tree t --key {secret} --out q"),
            "in place of a file's name",
        ),
        (
            format!("prove --tree t --out q {secret}"),
            "unexpected argument",
        ),
        ("verify --root t p".into(), "expected a root, found a tree"),
        (
            format!("verify --root {secret} p"),
            "expected a root, found a secret key",
        ),
        (
            format!("verify --root {} p", &root[..root.len() - 2]),
            "damaged or cut short",
        ),
    ];
    for (line, cause) in cases {
        folder.fails(&line, 2, cause);
    }
    folder.fails(
        "verify --root root t",
        1,
        "expected a membership proof, found a tree",
    );
}

#[cfg(unix)]
#[test]
fn a_files_name_stays_text() {
    let folder = Folder::with_proof();
    let name = "é's\x1b[2J\nforged\u{202e}";
    folder.write(name, "");
    folder.fails(
        &format!("verify --root root {name}"),
        1,
        r"é's\u{1b}[2J\nforged\u{202e}: invalid",
    );
}

#[cfg(unix)]
#[test]
fn a_huge_file_is_refused_without_being_read() {
    let folder = Folder::with_proof();
    folder.ok(&format!(
        "tree path t --member {} --out a.path",
        folder.public("a")
    ));
    for name in ["a.path", "p"] {
        let file = std::fs::File::options().write(true).open(folder.path(name));
        file.unwrap().set_len(1 << 36).unwrap();
    }
    for (line, status) in [
        ("prove --path a.path --key a.key --out q", 2),
        ("verify --root root p", 1),
    ] {
        let run = folder.run(line);
        assert_eq!(run.status, status);
        assert!((run.stdout + &run.stderr).contains("over the limit"));
    }
}

#[test]
fn a_proof_that_cannot_be_read_is_not_called_invalid() {
    let folder = Folder::with_proof();
    let run = folder.run("verify --root root p missing");
    assert_eq!(run.status, 2);
    let verdicts = "p: valid\nmissing: unreadable: ";
    assert!(run.stdout.starts_with(verdicts), "{}", run.stdout);
}
