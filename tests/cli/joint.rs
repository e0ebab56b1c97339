//! Several members in a proof, sums, quotas and attributes.

use crate::Folder;

impl Folder {
    /// Adds `coins.csv`, in which a, b and c weigh 70, 5 and 40, and the tree `t` of it.
    fn with_coins() -> Self {
        let folder = Self::new();
        let [a, b, c] = ["a", "b", "c"].map(|name| folder.public(name));
        folder.write("coins.csv", format!("key,sats\n{a},70\n{b},5\n{c},40\n"));
        folder.ok("tree create t --members coins.csv --weights sats --capacity 4");
        folder
    }
}

#[test]
fn several_members_are_counted_and_spent_all_or_none() {
    let folder = Folder::new();
    folder.write(
        "all",
        ["a", "b", "c"].map(|name| folder.public(name)).join("\n"),
    );
    folder.ok("tree create t --members all --arity 2 --depth 2");
    let prove = |keys: &str, out: &str| {
        folder.json(&format!("prove --tree t {keys} --scope s --out {out}"))
    };
    let both = prove("--key a.key --key b.key --armor", "ab");
    let [a, b] = [0, 1].map(|i| both["nullifiers"][i].as_str().unwrap());
    assert_eq!(prove("--key a.key", "a")["nullifier"], a);
    prove("--key c.key --key b.key", "cb");
    prove("--key c.key", "c");

    let verify = "verify --tree t --scope s --spent spent";
    let line = format!("ab: valid, 2 members, nullifier {a}, nullifier {b}");
    assert_eq!(folder.ok(&format!("{verify} ab")), line);
    folder.fails(
        &format!("{verify} cb"),
        1,
        &format!("its nullifier {b} is already spent"),
    );
    let proofs = &folder.json(&format!("{verify} cb a c"))["proofs"];
    assert_eq!(
        [0, 1, 2].map(|i| proofs[i]["valid"] == true),
        [false, false, true]
    );
    assert_eq!(
        [0, 1].map(|i| proofs[i]["members"].as_u64()),
        [Some(2), Some(1)]
    );

    for name in ["a", "c"] {
        folder.ok(&format!(
            "tree path t --member {} --out {name}.path",
            folder.public(name)
        ));
    }
    folder.ok("prove --path a.path --path c.path --key c.key --key a.key --out p");
    assert_eq!(folder.ok("verify --tree t p"), "p: valid, 2 members");
    folder.fails(
        "verify --tree t --system zkfft p",
        1,
        "--system asks for zkfft",
    );

    folder.write("copy.key", folder.read("a.key"));
    let many = "--key a.key ".repeat(257);
    for (keys, status, cause) in [
        (
            "--tree t --key a.key --key copy.key ",
            2,
            "a.key and copy.key hold the same key",
        ),
        (
            "--path a.path --key a.key --key c.key ",
            1,
            "the key in c.key is not on the path",
        ),
        (
            "--tree t --key a.key --key b.key --system zkfft ",
            2,
            "proves one member",
        ),
        (&format!("--tree t {many}"), 2, "the limit is 256"),
    ] {
        folder.fails(&format!("prove {keys}--out q"), status, cause);
    }
}

#[test]
fn a_sum_is_the_verifiers_and_follows_updates() {
    let folder = Folder::with_coins();
    let prove = "prove --tree t --key a.key --key c.key --force --out p --at-least";
    folder.fails(&format!("{prove} 111"), 1, "add up to less than 111");
    folder.fails(&format!("{prove} 1,000"), 2, "ambiguous");
    folder.fails(&format!("{prove} -1"), 2, "negative");
    folder.ok(&format!("{prove} 110"));
    assert_eq!(
        folder.ok("verify --tree t --at-least 110 p"),
        "p: valid, 2 members"
    );
    folder.fails(
        "verify --tree t --at-least 109 p",
        1,
        "another message, scope or terms",
    );
    folder.fails("verify --tree t p", 1, "made for a sum of weights");

    let a = folder.public("a");
    folder.write("more.csv", format!("Sats;key\n71;{a}\n"));
    folder.ok("tree remove t --members more.csv");
    folder.fails("tree add t --members more.csv", 2, "with --weights");
    folder.ok("tree add t --members more.csv --weights sats");
    assert_eq!(folder.json("tree check t")["weights"], true);
    folder.ok(&format!("tree path t --member {a} --out path"));
    folder.ok("prove --path path --key a.key --at-least 71 --out one");
    folder.ok("prove --path path --key a.key --out bare");
    assert_eq!(folder.ok("verify --tree t --at-least 71 one"), "one: valid");
    assert_eq!(folder.ok("verify --tree t bare"), "bare: valid");
    folder.fails("verify --tree t --at-least 0 bare", 1, "shows no sum");
}

#[test]
fn weights_come_from_a_list_or_are_refused_by_line() {
    let folder = Folder::with_coins();
    let list = "--members coins.csv --weights sats --at-least 45";
    folder.ok(&format!("prove {list} --key b.key --key c.key --out p"));
    folder.ok(&format!("verify {list} p"));
    folder.fails(
        "verify --members coins.csv --at-least 45 p",
        2,
        "needs members with weights",
    );

    let coins = folder.text("coins.csv");
    for weight in ["-5", "0.5", "18446744073709551616", "5.000"] {
        folder.write("bad.csv", coins.replace(",5\n", &format!(",{weight}\n")));
        folder.fails(
            "tree create u --members bad.csv --weights sats",
            2,
            "line 3",
        );
    }
    folder.write("coins.csv", format!("{coins}{},6\n", folder.public("b")));
    folder.fails(
        &format!("verify {list} p"),
        2,
        "line 5: its key has another weight on line 3",
    );
}

#[test]
fn a_quota_gives_so_many_uses_and_no_more() {
    let folder = Folder::with_proof();
    let prove = "prove --tree t --key a.key --scope s";
    for (number, out) in [(1, "1"), (2, "2"), (2, "again")] {
        folder.ok(&format!("{prove} --uses 2 --use {number} --out {out}"));
    }
    let verify = "verify --tree t --scope s";
    folder.ok(&format!("{verify} --uses 2 --spent spent 1 2"));
    let warns = |flags| {
        let run = folder.run(&format!("{verify} {flags} 1"));
        run.stderr.contains("a quota limits nobody")
    };
    let flags = ["--uses 2", "--uses 2 --spent spent", ""];
    assert_eq!(flags.map(warns), [true, false, false]);
    folder.fails(
        &format!("{verify} --uses 2 --spent spent again"),
        1,
        "already spent",
    );
    folder.fails(
        &format!("{verify} --uses 3 1"),
        1,
        "another message, scope or terms",
    );
    folder.fails(&format!("{verify} 1"), 1, "made for a quota");
    folder.ok(&format!("{prove} --out plain"));
    folder.fails(&format!("{verify} --uses 2 plain"), 1, "membership alone");

    folder.ok(&format!("{prove} --uses 2^32 --use 4294967296 --out last"));
    for (flags, cause) in [
        ("--uses 2 --use 3", "must be from 1 to 2"),
        ("--uses 2 --use 0", "must be from 1 to 2,"),
        ("--uses 4294967297 --use 1", "from 1 to 2^32"),
        ("--uses 2", "--use"),
        ("--use 2", "--uses"),
    ] {
        folder.fails(&format!("{prove} {flags} --out q"), 2, cause);
    }
    folder.fails("verify --tree t --uses 2 1", 2, "--scope");
}

#[test]
fn attributes_are_issued_unseen_and_shown_by_conditions_for_every_kind_of_key() {
    let folder = Folder::with_existing_keys();
    folder.write("born", "\u{feff}# year\r\n1990\r\n");
    for (kind, key) in [("ctree", "a.key"), ("ed25519", "a"), ("secp256k1", "wif")] {
        folder.ok(&format!(
            "tree create {kind} --keys {kind} --attributes 2 --capacity 2"
        ));
        let adult = "--challenge hall --where a1<2008";
        folder.ok(&format!(
            "attributes request --key {key} --hidden born {adult} --force --out ask"
        ));
        let issued = folder.json(&format!(
            "attributes issue {kind} ask {adult} --value 44 --out {kind}.grant"
        ));
        let leaf = issued["leaf"].as_str().unwrap();
        let shown = folder.ok(&format!("attributes show {kind}.grant --key {key}"));
        assert_eq!(shown, format!("a1: 1990\na2: 44\nleaf: {leaf}"));

        let prove =
            format!("prove --tree {kind} --key {key} --attributes {kind}.grant --force --out p");
        folder.ok(&format!("{prove} --where a1<=1990 --where a2=44"));
        folder.ok(&format!(
            "verify --tree {kind} --where a1<1991 --where a2=44 p"
        ));
        folder.fails(
            &format!("verify --tree {kind} --where a1<1990 --where a2=44 p"),
            1,
            "invalid",
        );

        folder.write("leaver", leaf);
        folder.ok(&format!("tree remove {kind} --members leaver"));
        folder.fails(&prove, 1, "is not a member");
    }
}

#[test]
fn mistakes_with_attributes_are_named_and_change_nothing() {
    let folder = Folder::new();
    folder.ok("tree create t --attributes 2 --capacity 2");
    folder.write("born", "1990\n");
    folder.write("bad", "1990\n1.5\n");
    let request = "attributes request --key a.key --challenge hall";
    folder.ok(&format!("{request} --hidden born --out ask"));
    let issue = "attributes issue t ask --challenge hall";
    folder.ok(&format!("{issue} --value 44 --out grant"));

    let prove = "prove --tree t --out p --key";
    let cases = [
        (format!("{request} --hidden bad --out r"), 2, "bad: line 2"),
        (
            format!("{request} --hidden born --where a1>2000 --out r"),
            1,
            "do not meet a1>2000",
        ),
        (
            format!("{request} --hidden born --where a2>1 --out r"),
            2,
            "hides 1 attribute",
        ),
        (
            format!("{request} --hidden born --force --out born"),
            2,
            "never replaces",
        ),
        (
            format!("{request} --force --out grant"),
            2,
            "never replaces",
        ),
        (
            format!("{issue}2 --value 1 --out g"),
            1,
            "another challenge",
        ),
        (
            format!("{issue} --where a1<2008 --value 1 --out g"),
            1,
            "other conditions",
        ),
        (
            format!("{issue} --where a2<9 --value 1 --out g"),
            2,
            "can hide only 1 attribute",
        ),
        (
            "tree remove t --members members.txt".into(),
            2,
            "their leaf's name",
        ),
        (format!("{issue} --out g"), 2, "hides 1 and --value gives 0"),
        (
            format!("{issue} --value 1 --weight 1 --out g"),
            2,
            "no weights",
        ),
        (
            format!("{issue} --value 1 --out grant"),
            2,
            "never replaces",
        ),
        (
            "attributes issue t grant --challenge hall --out g".into(),
            2,
            "found a grant",
        ),
        (
            "tree add t --members members.txt".into(),
            2,
            "ctree attributes issue",
        ),
        (format!("{prove} a.key"), 1, "with --attributes"),
        (
            format!("{prove} b.key --attributes grant"),
            2,
            "not for the key in b.key",
        ),
        (
            format!("{prove} a.key --key b.key --attributes grant"),
            2,
            "once for each --key",
        ),
        (
            format!("{prove} a.key --attributes grant --where a2=1"),
            1,
            "do not meet a2=1",
        ),
        (
            format!("{prove} a.key --attributes grant --where a3=1"),
            2,
            "has 2 attributes",
        ),
    ];
    for (line, status, cause) in cases {
        folder.fails(&line, status, cause);
    }
}
