//! A proof's bytes: a kind, a version, two roots and a FRI proof.

use crate::Error;

const KIND: &[u8; 4] = b"aurP";
const VERSION: u8 = 1;

/// A proof that a system is satisfied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub(crate) roots: [[u8; 32]; 2],
    pub(crate) fri: fri::Proof,
}

impl Proof {
    /// Checks the kind and the version. The rest is read while verifying.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let truncated = Error::InvalidProof(fri::Error::Truncated);
        let rest = match bytes.strip_prefix(KIND).ok_or(Error::NotAProof)? {
            [] => return Err(truncated),
            [VERSION, rest @ ..] => rest,
            &[version, ..] => return Err(Error::UnknownVersion { version }),
        };
        let &roots = rest.as_chunks().0.first_chunk().ok_or(truncated)?;
        Ok(Self {
            roots,
            fri: fri::Proof::from_bytes(&rest[size_of_val(&roots)..])
                .map_err(Error::InvalidProof)?,
        })
    }

    /// The encoding.
    pub fn to_bytes(&self) -> Vec<u8> {
        [
            KIND,
            &[VERSION][..],
            self.roots.as_flattened(),
            &self.fri.to_bytes(),
        ]
        .concat()
    }
}
