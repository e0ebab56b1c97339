//! The keys that an opened file gives.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use curve_trees::{KeyCurve, SecretKey};

use crate::spelling::spell;

/// The secret keys of one file, which are wiped when the last clone is dropped.
///
/// There is one, except for a bare WIF. That may be listed by its Taproot address or by its own public
/// key, so it gives the key with BIP 341's tweak and then the key without.
#[derive(Clone)]
pub struct Secrets {
    /// A `Vec<SecretKey<C>>`.
    keys: Arc<dyn Any + Send + Sync>,
    public_texts: Vec<String>,
}

impl Secrets {
    pub(super) fn of<C: KeyCurve>(key: SecretKey<C>) -> Self {
        let text = spell(&key.public_key());
        Self::new(vec![key], vec![text])
    }

    pub(super) fn new<C: KeyCurve>(keys: Vec<SecretKey<C>>, public_texts: Vec<String>) -> Self {
        let keys = Arc::new(keys);
        Self { keys, public_texts }
    }

    /// The keys, if they are on `C`.
    pub fn keys<C: KeyCurve>(&self) -> Option<&[SecretKey<C>]> {
        let keys = self.keys.downcast_ref::<Vec<SecretKey<C>>>();
        keys.map(Vec::as_slice)
    }

    /// How a list would spell each key's public key, in the same order.
    pub fn public_texts(&self) -> Vec<String> {
        self.public_texts.clone()
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets")
            .field("public_texts", &self.public_texts)
            .finish_non_exhaustive()
    }
}
