//! A member's grant, and the key and attributes that it stands for.

use std::path::Path;

use curve_trees::issuance::Grant;
use curve_trees::{KeyCurve, Kind, Opening, PublicKey, SecretKey};

use crate::files;
use crate::report::{Failure, shown};

pub(crate) struct Granted<'a, C: KeyCurve> {
    pub(crate) key: &'a SecretKey<C>,
    pub(crate) attributes: Opening<C::Scalar>,
    /// What the tree finds the leaf by.
    pub(crate) leaf: PublicKey<C>,
}

/// `keys` are those of one key file, of which a WIF has two.
pub(crate) fn open<'a, C: KeyCurve>(
    file: &Path,
    key_file: &Path,
    keys: &'a [SecretKey<C>],
) -> Result<Granted<'a, C>, Failure> {
    let bytes = files::read_stored(file, Kind::Grant, Grant::<C>::MAX_LEN)?;
    let refuse = |error| Failure::in_file(file, files::blame(file, Kind::Grant, error));
    let grant = Grant::<C>::from_bytes(&bytes).map_err(refuse)?;
    let key = keys.iter().find(|key| key.public_key() == grant.key());
    let key = key.ok_or_else(|| {
        Failure::in_file(
            file,
            format!("it is not for the key in {}", shown(key_file)),
        )
    })?;
    let attributes = grant.open(key).map_err(refuse)?;
    let leaf = key.public_key().with_blinded_attributes(&attributes)?;
    Ok(Granted {
        key,
        attributes,
        leaf,
    })
}
