//! A member's key file.

use std::io;

use curve_trees::{Kind, SecretKey};

use crate::contents::blame;

/// Reads the bytes of a file that `ctree keygen` wrote. The error names any other file of `ctree`'s.
pub fn read_secret_key(file: &[u8]) -> io::Result<SecretKey> {
    let key = SecretKey::from_file_bytes(file);
    key.map_err(|error| io::Error::other(blame(file, Kind::SecretKey, error)))
}
