//! Reads the samples in `tests/frozen`.

pub(crate) fn text(name: &str) -> String {
    let path = format!("{}/tests/frozen/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().trim().to_owned()
}

pub(crate) fn bytes(name: &str) -> Vec<u8> {
    hex::decode(text(name)).unwrap()
}

/// A file's length, and then an offset and hex for each stretch that is not zeros.
pub(crate) fn database(sample: &str) -> tempfile::NamedTempFile {
    let mut lines = sample.lines();
    let mut bytes = vec![0; lines.next().unwrap().parse().unwrap()];
    for (offset, digits) in lines.map(|line| line.split_once(' ').unwrap()) {
        hex::decode_to_slice(
            digits,
            &mut bytes[offset.parse().unwrap()..][..digits.len() / 2],
        )
        .unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}
