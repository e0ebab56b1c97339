//! Tree files that are forged, old, or in use by a server.

use std::time::{Duration, SystemTime};

use curve_trees::storage::{Database, Storage};
use curve_trees::{Tree, Vesta};

use crate::Folder;

/// Changes the second slot of the first node above the leaves, and mends its checksum.
fn forge(folder: &Folder, name: &str) {
    let mut database = Database::open(folder.path(name)).unwrap();
    let key = [&b"N\x01"[..], &[0; 8]].concat();
    let mut value = database.get(&key).unwrap().unwrap();
    value.truncate(value.len() - 16);
    value[64] ^= 1;
    let mut hash = blake2b_simd::Params::new();
    let mut hash = hash.personal(b"curve_trees-v1").to_state();
    for part in [&b"record"[..], &key, &value] {
        hash.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    value.extend(&hash.finalize().as_bytes()[..16]);
    let mut change = [(key, Some(value))].into_iter();
    database.commit(&mut change).unwrap();
}

#[test]
fn a_forged_tree_gives_no_proof_and_no_path_and_fails_its_check() {
    let folder = Folder::new();
    folder.write("all.txt", folder.text("members.txt") + &folder.public("c"));
    let root = folder.ok("tree create t --members all.txt --capacity 4 --json");
    let root = &serde_json::from_str::<serde_json::Value>(&root).unwrap()["root"];
    let root = root.as_str().unwrap();
    assert_eq!(folder.ok(&format!("tree check t --root {root}")), root);
    assert_eq!(folder.json("tree check t")["members"], 3);
    let other = folder.ok("tree create u --members members.txt --capacity 4");
    folder.fails(
        &format!("tree check t --root {other}"),
        2,
        "it has another root",
    );

    forge(&folder, "t");
    assert_eq!(folder.ok("tree root t"), root);
    let path = format!("tree path t --member {} --out a.path", folder.public("a"));
    for line in ["prove --tree t --key a.key --out p", &path, "tree check t"] {
        folder.fails(line, 2, "to its root, so it is damaged or forged");
    }
}

/// `ctree` 0.1.0 made the sample from 3 members, with a capacity of 1,000.
fn with_old_tree() -> (Folder, Vec<u8>) {
    let folder = Folder::new();
    let old = include_bytes!("../frozen/tree-v1.bin");
    folder.write("t", old);
    folder.write("old.key", include_bytes!("../frozen/member.key"));
    folder.write("old.txt", folder.public("old"));
    (folder, old.to_vec())
}

#[test]
fn an_old_tree_is_read_as_it_is_and_upgraded_by_its_first_change() {
    let (folder, old) = with_old_tree();
    let root = folder.ok("tree check t");
    folder.ok("prove --tree t --key old.key --out p");
    folder.fails("tree add t --members old.txt", 2, "already in t");
    assert!(folder.read("t") == old);

    folder.ok("tree add t --members members.txt");
    assert!(folder.read("t").starts_with(b"ctreeT\x02"));
    assert_eq!(folder.ok("verify --tree t p"), "p: valid");
    assert_eq!(folder.ok("tree remove t --members members.txt"), root);
    assert_eq!(folder.ok("tree check t"), root);
}

#[test]
fn a_damaged_index_never_enrols_a_member_twice() {
    let (folder, old) = with_old_tree();
    folder.ok("tree create new --members old.txt");
    for whole in [old, folder.read("new")] {
        folder.write("t", &whole);
        let database = Database::open_read_only(folder.path("t")).unwrap();
        let parent = database.get(&[&b"N\x01"[..], &[0; 8]].concat());
        let first_member = [b"L", &parent.unwrap().unwrap()[32..48]].concat();
        drop(database);

        let mut damaged = whole.clone();
        for (i, _) in (whole.windows(17).enumerate()).filter(|(_, key)| *key == first_member) {
            damaged[i + 16] ^= 1;
        }
        assert!(damaged != whole);
        folder.write("t", damaged);
        for line in [
            "tree add t --members old.txt",
            "prove --tree t --key old.key --out p",
        ] {
            folder.fails(line, 2, "it is damaged");
        }
    }
}

#[test]
fn a_server_that_keeps_its_tree_open_blocks_nothing_and_follows_everything() {
    let (folder, _) = with_old_tree();
    let database = Database::open_read_only(folder.path("t")).unwrap();
    let mut server = Tree::<Vesta, _>::open(database).unwrap();
    for line in [
        "tree add t --members members.txt",
        "tree remove t --members old.txt",
        "tree create t --members old.txt --force",
    ] {
        let root = folder.ok(line);
        let recent = server.recent_roots(SystemTime::now(), Duration::ZERO);
        assert_eq!(recent.unwrap()[0].to_string(), root);
        assert!(server.refresh().unwrap());
        assert_eq!(server.root().to_string(), root);
    }

    // Nor does a writer block those who read.
    let _keeper = Database::open(folder.path("t")).unwrap();
    assert_eq!(folder.ok("tree check t"), server.root().to_string());
}

#[test]
fn a_replacement_waits_for_a_writer() {
    let folder = Folder::new();
    let old = folder.ok("tree create t --members members.txt --capacity 4");
    let keeper = Database::open(folder.path("t")).unwrap();
    let mut replacing = folder.spawn("tree create t --capacity 4 --force");
    std::thread::sleep(Duration::from_millis(300));
    assert!(replacing.try_wait().unwrap().is_none());
    assert_eq!(folder.ok("tree root t"), old);
    drop(keeper);
    assert!(replacing.wait().unwrap().success());
    assert_eq!(folder.json("tree info t")["members"], 0);
}
