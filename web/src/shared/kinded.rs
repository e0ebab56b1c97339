//! JavaScript has no generics, so each class holds its value beside the kind of key that it is for.

use std::any::Any;

use curve_trees::{KeyCurve, KeyKind};
use wasm_bindgen::prelude::*;

use crate::kinds::DEFAULT_KIND;

#[wasm_bindgen(typescript_custom_section)]
const KEY_KIND: &str = r#"
/** ctree's own keys, Nostr's and Bitcoin's, or SSH's. */
export type KeyKind = "ctree" | "secp256k1" | "ed25519";
"#;

/// A value whose curve is known only at run time.
#[derive(Debug)]
pub(crate) struct Kinded {
    pub(crate) kind: KeyKind,
    value: Box<dyn Any>,
}

impl Kinded {
    pub(crate) fn new<C: KeyCurve>(value: impl Any) -> Self {
        Self {
            kind: C::KIND,
            value: Box::new(value),
        }
    }

    /// The value, if it is on `C`. The error calls it by `name`.
    pub(crate) fn get<C: KeyCurve, T: Any>(&self, name: &str) -> Result<&T, JsError> {
        let value = self.value.downcast_ref();
        value.ok_or_else(|| wrong_kind(name, self.kind, C::KIND))
    }

    /// As [`get`](Self::get), by value.
    pub(crate) fn take<C: KeyCurve, T: Any>(self, name: &str) -> Result<T, JsError> {
        match self.value.downcast() {
            Ok(value) => Ok(*value),
            Err(_) => Err(wrong_kind(name, self.kind, C::KIND)),
        }
    }
}

fn wrong_kind(name: &str, actual: KeyKind, expected: KeyKind) -> JsError {
    JsError::new(&format!(
        "the {name} is for trees of {actual} keys, not of {expected} keys"
    ))
}

/// The kind to read a root, a path or a proof as.
pub(crate) fn kind_for(file: &[u8]) -> KeyKind {
    KeyKind::of_file(file).unwrap_or(DEFAULT_KIND)
}

/// The kind of key that the file of a root, a path or a proof claims, and so which of the package's
/// two modules reads it. This does not check the file.
#[wasm_bindgen(js_name = keyKindOf, unchecked_return_type = "KeyKind | undefined")]
pub fn key_kind_of(file: &[u8]) -> Option<String> {
    KeyKind::of_file(file).map(|kind| kind.to_string())
}
