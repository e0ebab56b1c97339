//! What a browser tab can do in seconds. The command takes more.

use curve_trees::Shape;
use wasm_bindgen::JsError;

use crate::input::text_encoding;

pub(crate) const MAX_MEMBERS: usize = 1 << 17;
const MAX_LIST_LEN: usize = 32 << 20;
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

/// Counts what looks like a key, since decoding them all takes seconds.
pub(crate) fn check_list(file: &[u8]) -> Result<(), JsError> {
    if file.len() > MAX_LIST_LEN {
        let cause = format!("it is over the limit of {} MiB", MAX_LIST_LEN >> 20);
        return Err(JsError::new(&cause));
    }
    let text = text_encoding(file).decode(file).0;
    let words = text.as_bytes().split(|byte| !byte.is_ascii_hexdigit());
    match words.filter(|word| word.len() == 64).nth(MAX_MEMBERS) {
        None => Ok(()),
        Some(_) => Err(JsError::new(&format!(
            "it has more than {MAX_MEMBERS} members, which is a browser's limit; use ctree for it"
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
