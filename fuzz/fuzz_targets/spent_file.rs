//! A file of spent nullifiers, of either version.
#![no_main]

use std::fs;

use ctree_fuzz::seed;
use curve_trees::{Nullifier, SpentFile};
use tempfile::NamedTempFile;

fn samples() -> [Vec<u8>; 3] {
    let old = include_str!("../../curve_trees/tests/frozen/spent-v1.txt");
    let new = include_str!("../../curve_trees/tests/frozen/spent-v2.txt");
    let edited = format!("\u{feff}{}12ab", new.replace('\n', " # Monday\r\n"));
    [old.into(), new.into(), edited.into()]
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let [first, second] = [7, 8].map(|byte| Nullifier::from_bytes(&[byte; 32]));
    let spent = SpentFile::open(&file).and_then(|mut spent| spent.spend(&[first]).map(|_| spent));
    let Ok(mut spent) = spent else {
        assert!(fs::read(&file).unwrap() == bytes);
        return;
    };

    // What is appended must be found, both from the handle's bookmark and from the start.
    assert!(!spent.spend(&[first, second]).unwrap()[0]);
    let again = SpentFile::open(&file).unwrap().spend_once(&[first, second]);
    assert_eq!(again.unwrap(), [false, false]);
});
