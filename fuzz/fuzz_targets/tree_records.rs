//! A stored tree whose records are forged, with correct checksums.
#![no_main]

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

use ctree_fuzz::membership::{hash, members, shape};
use ctree_fuzz::seed;
use curve_trees::storage::{Change, Storage};
use curve_trees::{Error, Path, PublicKey, Tree, Vesta};

const CHECKSUM_LEN: usize = 16;

static MEMBERS: LazyLock<Vec<PublicKey>> = LazyLock::new(members);

#[derive(Clone, Default, PartialEq)]
struct Records(BTreeMap<Vec<u8>, Vec<u8>>);

impl Storage for Records {
    fn get(&self, key: &[u8]) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.get(key).cloned())
    }

    fn commit(&mut self, changes: &mut dyn Iterator<Item = Change>) -> io::Result<()> {
        for (key, value) in changes {
            self.0.remove(&key);
            self.0.extend(value.map(|value| (key, value)));
        }
        Ok(())
    }

    fn count(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.0.len() as u64))
    }
}

fn checksum_len(key: &[u8]) -> usize {
    if key.starts_with(b"L") {
        0
    } else {
        CHECKSUM_LEN
    }
}

/// The input is keys and values in turn, each after its length as one byte.
fn records(mut bytes: &[u8]) -> Records {
    let mut next = || {
        let len = *bytes.split_off_first()?;
        bytes.split_off(..usize::from(len))
    };
    let mut records = Records::default();
    while let Some((key, value)) = next().zip(next()) {
        let checksum = &hash("record", &[key, value])[..checksum_len(key)];
        records.0.insert(key.into(), [value, checksum].concat());
    }
    records
}

fn sample() -> Vec<u8> {
    let mut tree = Tree::create(Records::default(), shape(), &MEMBERS[..5]).unwrap();
    tree.remove(&MEMBERS[1..2], UNIX_EPOCH).unwrap();
    let (stored, mut bytes) = (tree.into_storage(), Vec::new());
    for (key, value) in &stored.0 {
        for part in [key, &value[..value.len() - checksum_len(key)]] {
            bytes.push(part.len() as u8);
            bytes.extend(part);
        }
    }
    assert!(records(&bytes) == stored);
    bytes
}

libfuzzer_sys::fuzz_target!(init: seed!([sample()]), |bytes: &[u8]| {
    let records = records(bytes);
    let Ok(tree) = Tree::<Vesta, _>::open(records.clone()) else {
        return;
    };
    let _ = tree.recent_roots(UNIX_EPOCH, Duration::MAX);
    if let Ok(path) = tree.path(&MEMBERS[4]) {
        // A path that is handed out must lead to the root when it is computed again.
        let path = Path::<Vesta>::from_bytes(&path.to_bytes()).unwrap();
        assert_eq!(path.root(), tree.root());
    }
    let is_whole = tree.check().is_ok();
    for member in MEMBERS.iter().filter(|_| is_whole) {
        assert!(matches!(tree.path(member), Ok(_) | Err(Error::NotAMember)));
    }
    for change in 0..3 {
        let mut tree = tree.clone();
        let result = match change {
            0 => tree.add(&[MEMBERS[1], MEMBERS[5]], UNIX_EPOCH),
            1 => tree.remove(&MEMBERS[2..5], UNIX_EPOCH),
            _ => tree.replace(&MEMBERS[0], &MEMBERS[5], UNIX_EPOCH),
        };
        let _ = tree.root().to_string();
        assert!(result.is_ok() || tree.into_storage() == records);
    }
});
