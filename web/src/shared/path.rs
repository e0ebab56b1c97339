//! What a prover needs of a tree.

use ctree_readers::blame;
use curve_trees::{KeyCurve, Kind};
use wasm_bindgen::prelude::*;

use super::Root;
use super::kinded::{Kinded, kind_for};
use super::limits::check_path;
use crate::kinds::on_curve;

/// The nodes above one member's leaf, which is all of a tree that the member needs.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Path(Kinded);

impl Path {
    pub(crate) fn of<C: KeyCurve>(path: curve_trees::Path<C>) -> Self {
        Self(Kinded::new::<C>(path))
    }

    pub(crate) fn on<C: KeyCurve>(&self) -> Result<&curve_trees::Path<C>, JsError> {
        self.0.get::<C, _>("path")
    }
}

#[wasm_bindgen]
impl Path {
    /// Reads what `toFile` or `ctree tree path` wrote.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: &[u8]) -> Result<Path, JsError> {
        check_path(file)?;
        let refuse = |error| JsError::new(&blame(file, Kind::Path, error));
        on_curve!(kind_for(file), C => {
            let path = curve_trees::Path::<C>::from_bytes(file);
            path.map(Self::of).map_err(refuse)
        })
    }

    /// The bytes of the path's file.
    #[wasm_bindgen(js_name = toFile)]
    pub fn to_file(&self) -> Result<Vec<u8>, JsError> {
        on_curve!(self.0.kind, C => Ok(self.on::<C>()?.to_bytes()))
    }

    /// The root that the path leads to.
    pub fn root(&self) -> Result<Root, JsError> {
        on_curve!(self.0.kind, C => Ok(Root::of(self.on::<C>()?.root())))
    }
}
