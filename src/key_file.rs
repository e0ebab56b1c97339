//! A member's secret key file, and the passphrase that opens it.

use std::io::ErrorKind;
use std::path::Path;

use ctree_readers::{KeyFile, Secrets};
use zeroize::Zeroizing;

use crate::files::read_wiped;
use crate::report::{Failure, Progress, note, shown};

/// As many as `ssh` allows.
const ATTEMPTS: usize = 3;

pub(crate) fn read(path: &Path) -> Result<KeyFile, Failure> {
    let file = read_wiped(path, KeyFile::MAX_LEN + 1).and_then(|bytes| KeyFile::read(&bytes));
    file.map_err(|error| Failure::in_file(path, error))
}

/// Any passphrase comes from the terminal itself, since standard input may hold a list or a message.
pub(crate) fn open(path: &Path, file: &KeyFile) -> Result<Secrets, Failure> {
    let mut opened = file.open(None);
    for attempt in 0..ATTEMPTS {
        match &opened {
            Err(error) if error.kind() != ErrorKind::PermissionDenied => break,
            Err(error) if attempt > 0 => note(error),
            Err(_) => {}
            Ok(_) => break,
        }
        let passphrase = ask(path)?;
        opened = Progress::during("opening the key", || file.open(Some(&passphrase)));
    }
    opened.map_err(|error| Failure::in_file(path, error))
}

fn ask(path: &Path) -> Result<Zeroizing<String>, Failure> {
    let passphrase = rpassword::prompt_password(format!("Passphrase for {}: ", shown(path)));
    passphrase.map(Zeroizing::new).map_err(|error| {
        let cause =
            format!("it needs a passphrase, and none could be read from a terminal: {error}");
        Failure::in_file(path, cause)
    })
}
