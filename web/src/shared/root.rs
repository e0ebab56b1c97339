//! What a verifier needs of a tree.

use ctree_readers::blame;
use curve_trees::{KeyCurve, KeyKind, Kind, Shape};
use wasm_bindgen::prelude::*;

use super::kinded::{Kinded, kind_for};
use crate::kinds::on_curve;

/// A tree's top node, its shape and the kind of its keys.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Root {
    root: Kinded,
    pub(crate) shape: Shape,
}

impl Root {
    pub(crate) fn of<C: KeyCurve>(root: curve_trees::Root<C>) -> Self {
        Self {
            root: Kinded::new::<C>(root),
            shape: root.shape(),
        }
    }

    pub(crate) fn on<C: KeyCurve>(&self) -> Result<&curve_trees::Root<C>, JsError> {
        self.root.get::<C, _>("root")
    }

    pub(crate) fn key_kind(&self) -> KeyKind {
        self.root.kind
    }
}

#[wasm_bindgen]
impl Root {
    /// Reads a file that holds the word from `toString` or `ctree tree root`.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: &[u8]) -> Result<Root, JsError> {
        let refuse = |error| JsError::new(&blame(file, Kind::Root, error));
        on_curve!(kind_for(file), C => {
            let root = curve_trees::Root::<C>::from_file_bytes(file);
            root.map(Self::of).map_err(refuse)
        })
    }

    /// The root as one word.
    #[wasm_bindgen(js_name = toString)]
    pub fn word(&self) -> Result<String, JsError> {
        on_curve!(self.root.kind, C => Ok(self.on::<C>()?.to_string()))
    }

    /// The kind of the members' keys.
    #[wasm_bindgen(getter, unchecked_return_type = "KeyKind")]
    pub fn kind(&self) -> String {
        self.root.kind.to_string()
    }

    /// The most children that a node has.
    #[wasm_bindgen(getter)]
    pub fn arity(&self) -> usize {
        self.shape.arity()
    }

    /// The number of levels above the leaves.
    #[wasm_bindgen(getter)]
    pub fn depth(&self) -> usize {
        self.shape.depth()
    }
}
