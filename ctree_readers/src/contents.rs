//! Says what a file is, so that the wrong one is refused by name.

use std::fmt::{self, Display};

use curve_trees::Kind;
use curve_trees::text::{SECRET_PREFIX, SPENT_PREFIX, lower_case_start};

use crate::public_key::parse_key;

/// What a file seems to hold. It displays with its article, as in "a list of members".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// One of the formats of `curve_trees`.
    Stored(Kind),
    /// Text with a public key in it.
    MemberList,
}

impl Contents {
    /// Judges a file by its first 16 KiB, or by as much of its start as is given. This does not
    /// check that the file is valid.
    pub fn of(start: &[u8]) -> Option<Self> {
        let text = lower_case_start(start);
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
        match Kind::of(start).or_else(|| Kind::of(text.as_bytes())) {
            Some(kind) => Some(Self::Stored(kind)),
            None if text.contains(SECRET_PREFIX) => Some(Self::Stored(Kind::SecretKey)),
            None if text.contains(SPENT_PREFIX) => Some(Self::Stored(Kind::Spent)),
            None => words
                .any(|word| parse_key(word).is_ok())
                .then_some(Self::MemberList),
        }
    }
}

impl Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(kind) => write!(f, "a {kind}"),
            Self::MemberList => f.write_str("a list of members"),
        }
    }
}

/// Why a file that starts with these bytes is not of the expected kind: what it is instead, or else
/// `error`.
pub fn blame(start: &[u8], expected: Kind, error: impl Display) -> String {
    match Contents::of(start).filter(|&found| found != Contents::Stored(expected)) {
        Some(found) => format!("expected a {expected}, found {found}"),
        None => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use curve_trees::SecretKey;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn only_a_file_of_another_kind_is_blamed_for_its_kind() {
        let key: SecretKey = SecretKey::generate(StdRng::seed_from_u64(0));
        let key_file = key.to_file_text();
        let list = format!("name,key\nAna,0x{}\n", key.public_key());
        let cases = [
            (
                &key_file[..],
                Kind::Root,
                "expected a root, found a secret key",
            ),
            (
                &list,
                Kind::Root,
                "expected a root, found a list of members",
            ),
            (&key_file, Kind::SecretKey, "damaged"),
            ("Dear Ana,", Kind::Root, "damaged"),
            ("", Kind::Root, "damaged"),
        ];
        for (file, expected, message) in cases {
            assert_eq!(blame(file.as_bytes(), expected, "damaged"), message);
        }
    }
}
