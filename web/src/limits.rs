//! What a browser tab can do in seconds. The command takes more.

use curve_trees::Shape;
use wasm_bindgen::JsError;

pub(crate) const MAX_MEMBERS: usize = 1 << 17;
pub(crate) const MAX_LIST_LEN: usize = 32 << 20;
/// Deriving the keys takes longer with each doubling past 505.
const MAX_ARITY: usize = 1 << 10;

pub(crate) fn check_arity(shape: Shape) -> Result<Shape, JsError> {
    match shape.arity() {
        ..=MAX_ARITY => Ok(shape),
        arity => Err(JsError::new(&format!(
            "the tree's arity is {arity}, and a browser's limit is {MAX_ARITY}; use ctree for it"
        ))),
    }
}

/// JavaScript would otherwise wrap a negative or fractional number into range.
pub(crate) fn whole_number(what: &str, value: f64, most: usize) -> Result<usize, JsError> {
    match value.fract() == 0.0 && (0.0..=most as f64).contains(&value) {
        true => Ok(value as usize),
        false => Err(JsError::new(&format!(
            "the {what} is {value}, and must be a whole number from 0 to {most}"
        ))),
    }
}
