//! The file of one of ctree's own secret keys.

use std::io;

use curve_trees::{Kind, SecretKey};

use crate::contents::{blame, text_start};
use crate::secret_marks::{Form, marks};

/// Reads the bytes of a file that `ctree keygen` wrote. The error names any other file of `ctree`'s,
/// and a key of another kind, which [`KeyFile`](crate::KeyFile) reads.
pub fn read_secret_key(file: &[u8]) -> io::Result<SecretKey> {
    SecretKey::from_file_bytes(file).map_err(|error| {
        let first_form = marks(&text_start(file)).next().map(|mark| mark.form);
        io::Error::other(match first_form {
            None | Some(Form::Own) => blame(file, Kind::SecretKey, error),
            Some(form) => format!("expected a ctree secret key, found {}", form.name()),
        })
    })
}
