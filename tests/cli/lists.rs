use serde_json::json;

use crate::Folder;

/// The checked forms of the keys a, b and c.
fn checked_keys(folder: &Folder) -> [String; 3] {
    ["a", "b", "c"].map(|name| folder.ok(&format!("key public {name}.key")))
}

#[test]
fn every_form_of_a_list_gives_one_root() {
    let folder = Folder::new();
    let [a, b, _] = checked_keys(&folder);
    let hex = folder.text("members.txt");
    let hex_of_a = &hex[..64];
    let create = "tree create t --members list --capacity 4 --force";
    folder.write("list", &hex);
    let root = folder.ok(create);
    for list in [
        format!(
            "name,key,hex\r\nAna,{a},{hex_of_a}\r\n\"Doe, B\",{},\r\n",
            b.to_uppercase()
        ),
        format!("{{\"key\":\"{hex_of_a}\",\"note\":\"\"}}\n{{\"key\":\"{b}\",\"note\":\"\"}}\n"),
        json!({ "club": "Chess", "members": [a, b] }).to_string(),
    ] {
        folder.write("list", &list);
        assert_eq!(folder.ok(create), root, "{list}");
    }
}

#[test]
fn what_is_skipped_shows_in_json() {
    let folder = Folder::new();
    let [a, b, c] = checked_keys(&folder);
    folder.write("list", format!("name,key\nAna,{a}\n# Bob,{b}\n"));
    let skipped = json!([
        { "line": 1, "reason": "it has no key, and is taken for a title or a header" },
        { "line": 3, "reason": "it starts with #, so its key is left out" },
    ]);
    for command in ["create t --capacity 4", "remove t", "add t"] {
        let answer = folder.json(&format!("tree {command} --members list"));
        assert_eq!(answer["skipped"], skipped, "{command}");
        assert_eq!(
            answer["notes"][1],
            "list: line 3 starts with #, so its key is left out"
        );
    }
    folder.write("list", c);
    let answer = folder.json("tree add t --members list");
    assert_eq!(answer["skipped"], json!([]));
    assert_eq!(answer["notes"], json!([]));

    let answer = folder.json("tree create u --capacity 4 --members members.txt");
    let note = answer["notes"][0].as_str().unwrap();
    assert!(note.contains("typos cannot be seen") && note.contains("ctree key public"));
}

#[test]
fn nobody_is_dropped_or_enrolled_by_a_guess() {
    let folder = Folder::new();
    let [a, b, c] = checked_keys(&folder);
    let ssh = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl\n";
    let secret = folder.secret();
    let cases = [
        (
            format!("{}{a}\n{b}\n{c}\n", ssh.repeat(7)),
            "line 8: it has a ctree key, and line 1 has an Ed25519 key",
        ),
        (
            format!("{}\n{b}", &a[..40]),
            "line 1: not a valid public key",
        ),
        (
            format!("{{\n\"admin\": \"{a}\",\n\"members\": [\"{b}\"],\n\"banned\": [\"{c}\"]\n}}"),
            "the fields \"admin\", \"members\" and \"banned\"",
        ),
        (
            format!("{{\"{secret}\": [\"{a}\"], \"b\": [\"{b}\"]}}"),
            "the fields (a name like a key) and \"b\"",
        ),
        (
            format!("{a}\n{}", folder.text("members.txt")),
            "line 2: it is a duplicate of the key on line 1",
        ),
    ];
    for (list, cause) in cases {
        folder.write("list", list);
        folder.fails("tree create t --members list", 2, cause);
    }
}
