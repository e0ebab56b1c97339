//! A drop box's store, with damage anywhere in it. It is refused, or nothing in it has changed.
#![no_main]
// `ctree` has no library, so its modules are compiled again here, where not all of them is used.
#![allow(dead_code)]

#[path = "../../src/drop_box/database.rs"]
mod database;
#[path = "../../src/drop_box/snapshot.rs"]
mod snapshot;
#[path = "../../src/drop_box/store.rs"]
mod store;

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use ctree_fuzz::damage::{damaged, let_redb_unwind};
use ctree_fuzz::seed;
use ctree_poll::{Ballot, Poll};
use tempfile::TempDir;

use database::FILE_NAME;
use snapshot::Snapshot;
use store::{Filed, Store};

const POLL: &[u8] = include_bytes!("../../tests/frozen/poll/club.poll");
const STORE: &[u8] = include_bytes!("../../tests/frozen/poll/box/ballots.redb");

#[derive(PartialEq)]
struct Contents {
    state: String,
    ballots: Vec<Ballot>,
}

static SOUND: LazyLock<Contents> = LazyLock::new(|| read(folder_with(STORE).path()).unwrap());

fn folder_with(store: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(FILE_NAME), store).unwrap();
    folder
}

/// As a tally does.
fn read(folder: &Path) -> io::Result<Contents> {
    let snapshot = Snapshot::open(&folder.join(FILE_NAME))?;
    Ok(Contents {
        state: snapshot.state.to_string(),
        ballots: snapshot.map(Result::unwrap).collect(),
    })
}

/// As a server does.
fn serve(folder: &Path) -> io::Result<()> {
    let store = Store::open_or_create(folder, &Poll::from_bytes(POLL).unwrap(), false)?;
    assert_eq!(store.state()?.to_string(), SOUND.state);
    let filed = store.file(&SOUND.ballots)?;
    assert!(filed.iter().all(|&filed| filed == Filed::Repeat));
    store.close()?;
    drop(store);
    assert!(read(folder)?.ballots == SOUND.ballots);
    Ok(())
}

fn start() {
    let_redb_unwind();
    seed!([[9, 0, 0, 1], [0, 16, 0, 1]]);
}

libfuzzer_sys::fuzz_target!(init: start(), |changes: &[u8]| {
    let bytes = damaged(STORE, changes);
    match read(folder_with(&bytes).path()) {
        Ok(contents) => assert!(contents == *SOUND),
        Err(_) => assert!(bytes != STORE),
    }
    assert!(serve(folder_with(&bytes).path()).is_ok() || bytes != STORE);
});
