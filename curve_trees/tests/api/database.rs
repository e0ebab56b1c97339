//! A tree's file of either version: damaged, upgraded, and shared with a writer.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use curve_trees::storage::Database;
use curve_trees::{Error, PublicKey, Root, Shape, Tree, Vesta};
use tempfile::NamedTempFile;

use crate::frozen::{database, text};

type TreeFile = Tree<Vesta, Database>;

/// Each sample was made from all five, and then the second was removed.
const SAMPLES: [&str; 2] = ["vesta/tree.txt", "vesta/tree-v2.txt"];

fn members() -> Vec<PublicKey> {
    let list = text("vesta/members.txt");
    list.lines().map(|line| line.parse().unwrap()).collect()
}

fn reader(file: impl AsRef<Path>) -> Result<TreeFile, Error> {
    Tree::open(Database::open_read_only(file)?)
}

fn writer(file: impl AsRef<Path>) -> Result<TreeFile, Error> {
    Tree::open(Database::open(file)?)
}

fn version(file: impl AsRef<Path>) -> u8 {
    Database::open_read_only(file).unwrap().version()
}

/// Panics on a wrong answer, and gives an error only for the file itself.
fn exercise(file: &Path, members: &[PublicKey], roots: [Root; 2]) -> Result<(), Error> {
    let tree = reader(file)?;
    let now = UNIX_EPOCH + Duration::from_secs(1000);
    assert_eq!(tree.recent_roots(now, Duration::MAX)?, roots);
    drop(tree);
    let mut tree = writer(file)?;
    for member in [0, 2, 3, 4] {
        match tree.add(&members[member..=member], now) {
            Err(Error::AlreadyAMember { .. }) => {}
            other => other.map(|()| panic!("member {member} was enrolled twice"))?,
        }
    }
    tree.add(&members[1..2], now)?;
    drop(tree);
    // A write must not spread damage, nor give it a fresh checksum.
    let tree = reader(file).unwrap();
    assert_eq!(tree.root(), roots[1]);
    tree.check().unwrap();
    Ok(())
}

/// Flips every `stride`-th bit of the first sector and of all bytes that are in use.
fn flip_bits(stride: usize) {
    let members = members();
    for sample in SAMPLES {
        let file = database(&text(sample));
        let whole = fs::read(&file).unwrap();
        let full = text("vesta/root.txt").parse().unwrap();
        let roots = [reader(&file).unwrap().root(), full];
        exercise(file.path(), &members, roots).unwrap();

        let is_in_use = |&i: &usize| {
            let near = &whole[i.saturating_sub(8)..whole.len().min(i + 8)];
            i < 512 || near.iter().any(|&byte| byte != 0 && byte != 0xff)
        };
        let bits = (0..whole.len())
            .filter(is_in_use)
            .flat_map(|i| 8 * i..8 * i + 8);
        // These say which of redb's two commits counts.
        let flags = (0..8).flat_map(|bit| [8 * 9 + bit, 8 * 41 + bit]);
        let mut refused = 0;
        for bit in bits.step_by(stride).chain(flags) {
            let mut damaged = whole.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            fs::write(&file, damaged).unwrap();
            match exercise(file.path(), &members, roots) {
                Ok(()) => {}
                Err(Error::Storage(error)) if error.kind() == ErrorKind::InvalidData => {
                    refused += 1
                }
                Err(other) => panic!("{sample}, bit {bit}: {other}"),
            }
        }
        assert!(refused > 20);
    }
}

#[test]
fn a_flipped_bit_gives_the_right_answer_or_an_error() {
    flip_bits(601);
}

#[test]
#[ignore = "it takes many minutes"]
fn every_flipped_bit_gives_the_right_answer_or_an_error() {
    flip_bits(1);
}

#[test]
fn a_writer_upgrades_version_1_whole_and_a_reader_leaves_it_alone() {
    let file = database(&text(SAMPLES[0]));
    let original = fs::read(&file).unwrap();
    let facts = |tree: &TreeFile| {
        tree.check().unwrap();
        let roots = tree.recent_roots(UNIX_EPOCH + Duration::from_secs(1000), Duration::MAX);
        (roots.unwrap(), tree.len(), tree.changes())
    };
    let mut follower = reader(&file).unwrap();
    let before = facts(&follower);
    assert!(fs::read(&file).unwrap() == original && version(&file) == 1);

    let permissions = file.path().metadata().unwrap().permissions();
    let mut upgraded = writer(&file).unwrap();
    assert_eq!((facts(&upgraded), version(&file)), (before, 2));
    assert_eq!(file.path().metadata().unwrap().permissions(), permissions);
    let second = Database::open(&file).unwrap_err();
    assert_eq!(second.kind(), ErrorKind::WouldBlock);

    upgraded.add(&members()[1..2], UNIX_EPOCH).unwrap();
    assert!(follower.refresh().unwrap());
    assert_eq!(follower.root().to_string(), text("vesta/root.txt"));
}

#[cfg(unix)]
#[test]
fn an_upgrade_follows_a_link_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::copy(database(&text(SAMPLES[0])), &real).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    drop(writer(&link).unwrap());
    assert!(link.is_symlink() && version(&real) == 2);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_reader_keeps_its_snapshot_beside_a_writer_but_never_a_stale_root() {
    let (file, members) = (NamedTempFile::new().unwrap(), members());
    let shape = Shape::new(3, 3).unwrap();
    let mut keeper = Tree::create(Database::create(&file).unwrap(), shape, &members).unwrap();
    let mut server = reader(&file).unwrap();
    let first = server.root();
    assert!(!server.refresh().unwrap() && !keeper.refresh().unwrap());

    // Enough changes that the snapshot's pages would be reused.
    for _ in 0..8 {
        keeper.remove(&members[..2], UNIX_EPOCH).unwrap();
        keeper.add(&members[..2], UNIX_EPOCH).unwrap();
    }
    keeper.remove(&members[..1], UNIX_EPOCH).unwrap();
    let current = keeper.root();
    drop(keeper);
    assert_eq!(server.path(&members[0]).unwrap().root(), first);
    server.check().unwrap();
    assert_eq!(
        server.recent_roots(UNIX_EPOCH, Duration::ZERO).unwrap(),
        [current]
    );

    assert!(server.refresh().unwrap());
    assert_eq!((server.root(), server.len()), (current, 4));
    assert!(matches!(server.path(&members[0]), Err(Error::NotAMember)));
    let error = server.add(&members[..1], UNIX_EPOCH).unwrap_err();
    assert_eq!(error.to_string(), "it is open for reading only");
}

/// Both files have had the same number of commits, which is all that `redb` compares.
#[test]
fn a_reader_notices_a_tree_that_is_copied_over_its_own() {
    let [(served, _), (rebuilt, root)] = [5, 4].map(|count| {
        let file = NamedTempFile::new().unwrap();
        let storage = Database::create(&file).unwrap();
        let tree = Tree::create(storage, Shape::new(3, 3).unwrap(), &members()[..count]);
        let root = tree.unwrap().root();
        (file, root)
    });
    served.as_file().set_modified(UNIX_EPOCH).unwrap();
    let mut server = reader(&served).unwrap();
    fs::write(&served, fs::read(rebuilt).unwrap()).unwrap();
    assert_eq!(
        server.recent_roots(UNIX_EPOCH, Duration::ZERO).unwrap(),
        [root]
    );
    assert!(server.refresh().unwrap() && server.len() == 4);
}

/// The blocks' checksums have no key, so a forger can mend them. `redb`'s own walk of its pages, which
/// is bounded, must come before any other.
#[test]
fn a_check_has_redb_verify_its_pages() {
    let file = database(&text(SAMPLES[1]));
    let mut bytes = fs::read(&file).unwrap();
    let name = b"curve_trees";
    for (number, block) in (0u64..).zip(bytes[16..].chunks_mut(16 + 4096)) {
        let (checksum, data) = block.split_at_mut(16);
        let Some(start) = data.windows(name.len()).position(|found| found == name) else {
            continue;
        };
        // The table's length, which no lookup reads.
        data[start + name.len() + 1] ^= 1;
        let mut hash = blake2b_simd::Params::new();
        let mut hash = hash.personal(b"curve_trees-v1").to_state();
        for part in [&b"block"[..], &number.to_le_bytes(), data] {
            hash.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        checksum.copy_from_slice(&hash.finalize().as_bytes()[..16]);
    }
    fs::write(&file, bytes).unwrap();
    let error = reader(&file).unwrap().check().unwrap_err();
    assert_eq!(error.to_string(), "it is damaged or cut short");
}

#[test]
fn a_file_of_no_known_version_is_left_alone() {
    let mut later = fs::read(database(&text(SAMPLES[1]))).unwrap();
    let cut = later[..100].to_vec();
    later[6] = 3;
    let file = NamedTempFile::new().unwrap();
    for (bytes, cause) in [
        (later, "it has format version 3, and only 1 to 2 are known"),
        (b"some text".to_vec(), "it is damaged or cut short"),
        (cut, "it is damaged or cut short"),
        (Vec::new(), "it is damaged or cut short"),
    ] {
        fs::write(&file, &bytes).unwrap();
        assert_eq!(writer(&file).unwrap_err().to_string(), cause);
        assert!(reader(&file).is_err() && fs::read(&file).unwrap() == bytes);
    }
}
