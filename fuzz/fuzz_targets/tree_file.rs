//! A tree's file of either version, with damage anywhere in it.
#![no_main]

use std::fs;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use ctree_fuzz::damage::{damaged, let_redb_unwind};
use ctree_fuzz::membership::{members, shape};
use ctree_fuzz::seed;
use curve_trees::storage::Database;
use curve_trees::{Error, PublicKey, Root, Tree, Vesta};
use tempfile::NamedTempFile;

static MEMBERS: LazyLock<Vec<PublicKey>> = LazyLock::new(members);

/// The bytes of a file of each version, and their root.
static FILES: LazyLock<([Vec<u8>; 2], Root)> = LazyLock::new(|| {
    let file = NamedTempFile::new().unwrap();
    let tree = Tree::create(Database::create(&file).unwrap(), shape(), &MEMBERS[..5]);
    let root = tree.unwrap().root();
    let checked = fs::read(&file).unwrap();
    // Version 1 is the same without the frame and the checksums.
    let blocks = checked[16..].chunks(16 + 4096);
    let bare = blocks.flat_map(|block| &block[16..]).copied().collect();
    ([bare, checked], root)
});

fn exercise(file: &NamedTempFile) -> Result<(), Error> {
    let tree = Tree::<Vesta, _>::open(Database::open_read_only(file)?)?;
    assert_eq!(tree.root(), FILES.1);
    assert!(!matches!(tree.path(&MEMBERS[0]), Err(Error::NotAMember)));
    let mut tree = Tree::<Vesta, _>::open(Database::open(file)?)?;
    assert!(tree.add(&MEMBERS[..1], UNIX_EPOCH).is_err());
    tree.add(&MEMBERS[5..], UNIX_EPOCH)?;
    tree.check()
}

fn start() {
    let_redb_unwind();
    seed!([[0, 9, 0, 0, 1], [1, 9, 0, 0, 1]]);
}

// The input is a version, and then changes to its file.
libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| {
    let Some((version, changes)) = bytes.split_first() else {
        return;
    };
    let sound = &FILES.0[usize::from(version % 2)];
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, damaged(sound, changes)).unwrap();
    let result = exercise(&file);
    assert!(result.is_ok() || !changes.is_empty());
});
