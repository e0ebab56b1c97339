//! A constraint system's description, inside a verifying key that is otherwise whole.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::halo2::{SAMPLES, exercise_key, key_body, key_file};
use ctree_fuzz::seed;

struct Parts {
    parameters_hash: Vec<u8>,
    text: Vec<u8>,
    commitment: Vec<u8>,
    links: Vec<u8>,
}

static PARTS: LazyLock<Parts> = LazyLock::new(|| {
    let [file, _] = SAMPLES[0].files();
    let (parameters_hash, rest) = key_body(&file).split_at(32);
    let (len, rest) = rest.split_first_chunk().unwrap();
    let (text, rest) = rest.split_at(u32::from_le_bytes(*len) as usize);
    Parts {
        parameters_hash: parameters_hash.into(),
        text: text.into(),
        commitment: rest[..32].into(),
        links: rest[32 * commitments(text).unwrap()..].into(),
    }
});

/// How many fixed columns and columns with copies the text seems to have.
fn commitments(text: &[u8]) -> Option<usize> {
    let text = str::from_utf8(text).ok()?;
    let between = |start, end| Some(text.split_once(start)?.1.split_once(end)?.0);
    let fixed: u8 = between("num_fixed_columns: ", ',')?.parse().ok()?;
    let copied = between("permutation: ", ']')?.matches("index").count();
    Some(usize::from(fixed) + copied)
}

libfuzzer_sys::fuzz_target!(init: seed!([&PARTS.text]), |text: &[u8]| {
    let len = (text.len() as u32).to_le_bytes();
    let points = PARTS.commitment.repeat(commitments(text).unwrap_or(0));
    let body = [&PARTS.parameters_hash[..], &len, text, &points, &PARTS.links].concat();
    let is_key = exercise_key(&key_file(b'V', &body));
    assert!(is_key || text != PARTS.text);
});
