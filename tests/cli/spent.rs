//! One use for each member.

use crate::Folder;

const VERIFY: &str = "verify --tree t --scope poll --spent spent";

/// Has a's proofs `a1` and `a2`, and b's `b1`, all in one scope.
fn folder() -> Folder {
    let folder = Folder::with_proof();
    for name in ["a1", "a2", "b1"] {
        folder.ok(&format!(
            "prove --tree t --key {}.key --scope poll --out {name}",
            &name[..1]
        ));
    }
    folder
}

#[test]
fn a_repeat_is_refused_within_a_call_across_calls_and_after_the_tree_grows() {
    let folder = folder();
    let run = folder.run(&format!("{VERIFY} a1 p a2"));
    let lines: Vec<_> = run.stdout.lines().collect();
    let nullifier = lines[0].strip_prefix("a1: valid, nullifier ").unwrap();
    assert_eq!(lines[1], "p: invalid: the proof was made without a scope");
    assert_eq!(
        lines[2],
        format!("a2: invalid: its nullifier {nullifier} is already spent")
    );
    assert!(run.status == 1 && run.stderr.contains("created spent"));
    let start = format!("ctree spent nullifiers, version 2, count 00000001\n{nullifier} ");
    assert!(folder.text("spent").starts_with(&start));

    folder.write("c.txt", folder.public("c"));
    folder.ok("tree add t --members c.txt");
    assert_eq!(
        folder.json("prove --tree t --key a.key --scope poll --out a3")["nullifier"],
        nullifier
    );
    folder.fails(&format!("{VERIFY} a3"), 1, "already spent");
    let second = folder.json(&format!("{VERIFY} b1"));
    assert!(second["valid"] == true && second["notes"] == serde_json::json!([]));
    folder.ok("prove --tree t --key a.key --scope next --out a4");
    folder.ok("verify --tree t --scope next --spent spent a4");
}

#[test]
fn both_systems_mix_in_one_call_and_share_their_nullifiers() {
    let folder = folder();
    let made = folder.json("prove --tree t --key a.key --scope poll --system zkfft --out az");
    assert_eq!(made["system"], "zkfft");
    assert_eq!([folder.read("az")[6], folder.read("a1")[6]], [1, 3]);
    folder.ok("verify --tree t --scope poll az b1 a1");
    folder.ok("verify --tree t --scope poll --system zkfft az");
    folder.fails(
        "verify --tree t --scope poll --system zkfft az a1",
        1,
        "a1: invalid: the proof is of the system sumcheck, and --system asks for zkfft",
    );
    folder.fails(
        "prove --tree t --key a.key --system other --out o",
        2,
        "sumcheck, zkfft",
    );

    let run = folder.run(&format!("{VERIFY} a1 az"));
    let spent = format!(
        "az: invalid: its nullifier {} is already spent",
        made["nullifier"].as_str().unwrap()
    );
    assert_eq!(
        (run.status, run.stdout.lines().nth(1)),
        (1, Some(&spent[..]))
    );
}

#[test]
fn an_invalid_proof_records_nothing() {
    let folder = folder();
    let mut forged = folder.read("a1");
    forged[200] ^= 1;
    folder.write("forged", forged);
    folder.fails(&format!("{VERIFY} forged"), 1, "forged: invalid");
    folder.fails(
        &format!("{VERIFY} --message other a1"),
        1,
        "another message or scope",
    );
    folder.fails(
        "verify --tree t a1",
        1,
        "made for a scope, and none was given",
    );
    folder.fails("verify --tree t --spent spent a1", 2, "--scope");
    assert!(
        folder
            .run(&format!("{VERIFY} forged a1"))
            .stdout
            .contains("a1: valid")
    );
}

#[test]
fn exactly_one_of_many_concurrent_calls_wins() {
    let folder = folder();
    let calls: Vec<_> = (0..8)
        .map(|i| folder.spawn(&format!("{VERIFY} a{}", 1 + i % 2)))
        .collect();
    let mut statuses: Vec<_> = calls
        .into_iter()
        .map(|call| call.wait_with_output().unwrap().status.code())
        .collect();
    statuses.sort();
    assert_eq!(statuses, [0, 1, 1, 1, 1, 1, 1, 1].map(Some));
    assert_eq!(folder.text("spent").lines().count(), 2);
}

#[test]
fn a_torn_or_edited_file_forgets_nothing_and_another_file_is_left_alone() {
    let folder = folder();
    folder.write("spent", "ctree spent nul");
    folder.ok(&format!("{VERIFY} a1"));
    let clean = folder.text("spent");
    let (header, nullifier) = clean.trim_end().split_once('\n').unwrap();
    let edited = format!(
        "\u{feff}{header}\r\n\r\n{} # Monday\r\n",
        nullifier.to_uppercase()
    );
    let old = format!("ctree spent nullifiers, version 1\n{}\n", &nullifier[..64]);
    for text in [format!("{clean}12ab"), clean.trim_end().into(), edited, old] {
        folder.write("spent", text);
        folder.fails(&format!("{VERIFY} a2"), 1, "already spent");
        folder.ok(&format!("{VERIFY} b1"));
        folder.fails(&format!("{VERIFY} a2 b1"), 1, "refused 2 of 2");
    }
    folder.fails(
        "prove --tree t --key a.key --out spent --force",
        2,
        "holds a file of spent nullifiers",
    );
    folder.write("spent", format!("{header}\n{}\n", &nullifier[1..]));
    folder.fails(&format!("{VERIFY} a1"), 2, "line 2: it is not a nullifier");
    let other_digit = if nullifier.starts_with('0') { 1 } else { 0 };
    folder.write(
        "spent",
        format!("{header}\n{other_digit}{}\n", &nullifier[1..]),
    );
    folder.fails(&format!("{VERIFY} a1"), 2, "line 2: its checksum is wrong");
    for (name, found) in [
        ("t", "a tree"),
        ("a.key", "a secret key"),
        ("members.txt", "a list of members"),
    ] {
        folder.fails(
            &format!("verify --root root --scope poll --spent {name} a1"),
            2,
            &format!("found {found}"),
        );
    }
}

#[test]
fn every_command_answers_with_one_json_object() {
    let folder = folder();
    let public = folder.json("keygen --out d.key")["public_key"]
        .as_str()
        .unwrap()
        .to_owned();
    folder.write("d.txt", &public);
    assert_eq!(
        folder.json("tree create u --members members.txt --capacity 4")["root"],
        folder.text("root")
    );
    assert_eq!(folder.json("tree add u --members d.txt")["added"], 1);
    assert_eq!(
        folder.json(&format!("tree path u --member {public} --out d.path"))["root"],
        folder.json("tree root u")["root"]
    );
    assert_eq!(folder.json("tree remove u --members d.txt")["members"], 2);
    assert_eq!(
        folder.json("demo --members 3")["refusals"]
            .as_array()
            .unwrap()
            .len(),
        3
    );

    let verdicts = folder.json(&format!("{VERIFY} a1 a2 missing"));
    let [first, second, third] = &verdicts["proofs"].as_array().unwrap()[..] else {
        panic!("{verdicts}")
    };
    assert!(verdicts["valid"] == false && first["valid"] == true && second["valid"] == false);
    assert!(first["nullifier"] == second["nullifier"] && third["error"].is_string());
    for line in [
        "tree info missing",
        "tree info",
        "prove --tree t --key d.key --out q",
    ] {
        assert!(folder.json(line)["error"].is_string());
    }
}
