//! SSH, Nostr and Bitcoin keys. The SSH files are from `ssh-keygen`, and the rest are the published
//! examples of NIP-19 and BIP 86.

use crate::Folder;

const NSEC: &str = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5";
const NPUB: &str = "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg";
const NPUB_HEX: &str = "7e7e9c42a91bfef19fa929e5fda1b72e0ebc1a4c1141673e2794234d86addf4e";
const WIF: &str = "KyRv5iFPHG7iB5E4CqvMzH3WFJVhbfYK4VY7XAedd9Ys69mEsPLQ";
const WIF_UNTWEAKED: &str = "cc8a4bc64d897bddc5fbc2f670f7a8ba0b386779106cf1223c6fc5d7cd6fc115";
const ADDRESS: &str = "bc1p5cyxnuxmeuwuvkwfem96lqzszd02n6xdcjrs20cac6yqjjwudpxqkedrcr";

impl Folder {
    /// Adds the SSH keys `a`, `b` and `locked`, the list `team` of those, `ecdsa.pub`, `nsec` and `wif`.
    pub(crate) fn with_existing_keys() -> Self {
        let folder = Self::new();
        let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/ssh");
        for entry in std::fs::read_dir(samples).unwrap().map(Result::unwrap) {
            std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder.write("team", folder.joined(&["a.pub", "b.pub", "locked.pub"]));
        folder.write("nsec", format!("{NSEC}\n"));
        folder.write("wif", WIF);
        folder
    }

    fn joined(&self, names: &[&str]) -> String {
        names.iter().map(|name| self.text(name)).collect()
    }
}

#[test]
fn a_list_signs_and_verifies_in_any_order_and_as_text() {
    let folder = Folder::with_existing_keys();
    let made = folder.json("prove --members team --key a --message hi --armor --out sig");
    assert_eq!(made["keys"], "ed25519");
    assert!(!made["notes"].to_string().contains("nullifier"));
    let quoted = folder.text("sig").replace('\n', "\r\n> ");
    folder.write("mail", format!("As promised:\r\n> {quoted}"));

    let [a, b, locked] = ["a.pub", "b.pub", "locked.pub"].map(|name| folder.text(name));
    let signers = format!("l@example.org {locked}no-pty,command=\"x, y\" {b}{a}{b}");
    folder.write("signers", signers);
    let checked = folder.json("verify --members signers --message hi sig mail");
    assert_eq!(
        (&checked["valid"], &checked["root"]),
        (&true.into(), &made["root"])
    );
    folder.ok(&format!(
        "verify --root {} --message hi sig",
        made["root"].as_str().unwrap()
    ));

    folder.fails(
        "verify --members team --message ho sig",
        1,
        "another message",
    );
    folder.write("fewer", a + &locked);
    folder.fails(
        "verify --members fewer --message hi sig",
        1,
        "another set of members",
    );
    folder.fails(
        "prove --members fewer --key b --out p",
        1,
        "not a member of fewer",
    );
    folder.fails(
        "tree create t --members signers",
        2,
        "line 4: it is a duplicate",
    );
}

#[test]
fn our_own_keys_need_no_tree_either() {
    let folder = Folder::new();
    folder.ok("prove --members members.txt --key a.key --system zkfft --armor --out p");
    folder.ok("verify --members members.txt p");
    folder.ok("prove --members members.txt --key b.key --out p --force");
    folder.fails(
        "verify --members - --message-file - p",
        2,
        "both be standard input",
    );
    folder.fails(
        "verify --members members.txt --window 1h p",
        2,
        "cannot be used with",
    );
    folder.fails(
        "prove --tree t --keys ed25519 --key a.key --out q",
        2,
        "cannot be used with",
    );
}

#[test]
fn trees_change_and_spend_for_each_kind() {
    let folder = Folder::with_existing_keys();
    folder.write("npub", NPUB);
    folder.write("address", ADDRESS);
    for (kind, key, own, other) in [
        ("ed25519", "a", "a.pub", "b.pub"),
        ("secp256k1", "nsec", "npub", "address"),
    ] {
        folder.ok(&format!(
            "tree create t --keys {kind} --arity 2 --depth 2 --force"
        ));
        folder.ok(&format!("tree add t --members {other}"));
        folder.write("root", folder.ok(&format!("tree add t --members {own}")));
        assert_eq!(folder.json("tree check t --root root")["keys"], kind);
        let public = folder.ok(&format!("key public {key}"));
        assert!(folder.text(own).starts_with(&public));
        let mut extract = folder.command("tree path t --out path --force --member");
        extract.arg(public).assert().success();

        let prove = format!("--key {key} --scope poll --force --out");
        let first = folder.json(&format!("prove --path path {prove} first"));
        assert!(
            first["notes"]
                .to_string()
                .contains("test whether this proof's nullifier")
        );
        folder.ok(&format!("tree remove t --members {other}"));
        let second = folder.json(&format!("prove --tree t {prove} second"));
        assert_eq!(first["nullifier"], second["nullifier"]);
        let verdicts = folder.json("verify --tree t --scope poll --spent spent first second");
        assert_eq!(verdicts["proofs"][0]["valid"], true);
        assert!(
            verdicts["proofs"][1]["error"]
                .to_string()
                .contains("already spent")
        );
    }
}

#[test]
fn all_spellings_give_one_root_and_one_nullifier() {
    let folder = Folder::with_existing_keys();
    let lists = [
        (format!("{NPUB}\n"), ""),
        (format!("{NPUB_HEX} {NPUB_HEX}"), " --keys secp256k1"),
        (format!("02{NPUB_HEX}\n03{NPUB_HEX}\n"), ""),
        (format!(r#"{{"names": {{"_": "{NPUB_HEX}"}}}}"#), ""),
        (
            format!(r#"{{"kind": 3, "tags": [["p", "{NPUB_HEX}"]], "content": ""}}"#),
            "",
        ),
    ];
    let facts = lists.map(|(list, flags)| {
        folder.write("list", list);
        let line = format!("prove --members list --key nsec --scope s --out p --force{flags}");
        let made = folder.json(&line);
        ["root", "nullifier"].map(|field| made[field].as_str().expect(&line).to_owned())
    });
    assert!(facts.iter().all(|each| *each == facts[0]));
}

#[test]
fn a_wif_proves_for_whichever_of_its_keys_is_listed() {
    let folder = Folder::with_existing_keys();
    assert_eq!(folder.ok("key public wif"), ADDRESS);
    let prove = |list: &str| {
        folder.write("list", list);
        folder.json("prove --members list --key wif --scope s --out p --force")
    };
    let (of_address, of_key) = (prove(ADDRESS), prove(&format!("02{WIF_UNTWEAKED}")));
    assert!(of_key["nullifier"].is_string() && of_key["nullifier"] != of_address["nullifier"]);
    let both = format!("02{WIF_UNTWEAKED}\n{ADDRESS}");
    let twice = prove(&both);
    assert_eq!(twice["nullifier"], of_address["nullifier"]);
    assert!(twice["notes"].to_string().contains("a member twice"));
    folder.write("wif", format!("rawtr({WIF})"));
    assert_eq!(prove(&both)["nullifier"], of_key["nullifier"]);
}

#[test]
fn other_kinds_are_refused_or_left_out_by_name() {
    let folder = Folder::with_existing_keys();
    folder.write("real", folder.joined(&["a.pub", "ecdsa.pub", "b.pub"]));
    folder.fails("prove --members real --key a --out p", 2, "line 2: ");
    let made = folder.json("prove --members real --skip-others --key a --out p");
    assert_eq!(made["skipped"][0]["line"], 2);

    folder.write("mixed", folder.text("real") + NPUB);
    folder.fails("verify --members mixed --skip-others p", 2, "--keys");
    folder.ok("verify --members mixed --skip-others --keys ed25519 p");
    let as_nostr = "verify --members mixed --skip-others --keys secp256k1 p";
    folder.fails(as_nostr, 1, "it is for ed25519 keys, not secp256k1 keys");
    folder.fails("verify --members members.txt p", 1, "add --keys ed25519");
    folder.fails(
        "prove --members team --key nsec --out q",
        1,
        "the group has ed25519 keys",
    );
    folder.fails(
        "prove --members team --key a --system zkfft --out q",
        2,
        "ctree's own keys",
    );

    folder.ok("tree create t --members team --capacity 4");
    folder.fails("tree add t --members members.txt", 2, "line 1: ");
    folder.fails(
        "tree add t --members team --keys secp256k1",
        2,
        "it holds ed25519 keys",
    );
}

#[test]
fn no_secret_is_printed_or_replaced() {
    let folder = Folder::with_existing_keys();
    for secret in [NSEC, WIF] {
        for line in [
            "prove --members team --out p --key",
            "tree create t --members",
            "verify",
        ] {
            let run = folder.run(&format!("{line} {secret}"));
            assert!(run.status == 2 && !(run.stdout + &run.stderr).contains(&secret[10..30]));
        }
    }
    let ssh_key = folder.text("a");
    for line in [
        "prove --members team --out p --key",
        "key public",
        "--json key public",
    ] {
        let run = folder.command(line).arg(&ssh_key).output().unwrap();
        let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert_eq!(run.status.code(), Some(2));
        assert!(printed.contains("a secret key was given as an argument"));
        assert!(ssh_key.lines().all(|line| !printed.contains(line)));
    }
    for file in ["a", "nsec", "wif", "b.pub", "team"] {
        let line = format!("prove --members team --key a --force --out {file}");
        folder.fails(&line, 2, "never replaces");
    }
}

/// `script` gives the command a terminal, and `setsid` takes it away. Both are util-linux's.
#[cfg(target_os = "linux")]
#[test]
fn a_passphrase_is_asked_for_on_the_terminal() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::{Command, Stdio};

    let folder = Folder::with_existing_keys();
    let prove = [
        env!("CARGO_BIN_EXE_ctree"),
        "prove",
        "--members=team",
        "--key=locked",
        "--out=p",
    ];
    let mut alone = Command::new("setsid");
    let alone = alone
        .arg("--wait")
        .args(prove)
        .current_dir(&folder.0)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&alone.stderr).contains("it needs a passphrase"));

    let mut terminal = Command::new("script")
        .args([
            "--quiet",
            "--return",
            "--command",
            &format!("'{}'", prove.join("' '")),
            "/dev/null",
        ])
        .current_dir(&folder.0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut screen, mut seen) = (BufReader::new(terminal.stdout.take().unwrap()), Vec::new());
    for (prompts, typed) in [(1, "open barley"), (2, "open sesame")] {
        while String::from_utf8_lossy(&seen)
            .matches("Passphrase for locked:")
            .count()
            < prompts
        {
            assert_ne!(screen.read_until(b':', &mut seen).unwrap(), 0);
        }
        writeln!(terminal.stdin.as_ref().unwrap(), "{typed}").unwrap();
    }
    screen.read_to_end(&mut seen).unwrap();
    assert!(terminal.wait().unwrap().success());
    assert!(String::from_utf8_lossy(&seen).contains("the passphrase is wrong"));
    folder.ok("verify --members team p");
}
