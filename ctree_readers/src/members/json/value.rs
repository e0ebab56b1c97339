//! Walks JSON that is known to be valid. Unlike `serde_json::Value`, this keeps both of two fields with
//! one name, and holds nothing in memory.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

const MAX_DEPTH: usize = 32;

pub(super) fn is_array(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

pub(super) fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// The text of a string. One with half of a surrogate pair keeps its escapes.
pub(super) fn text(value: &RawValue) -> Option<String> {
    let escaped = value.get().strip_prefix('"')?.strip_suffix('"')?;
    Some(serde_json::from_str(value.get()).unwrap_or_else(|_| escaped.into()))
}

/// Calls `visit` on an array's elements or an object's named values, until it fails.
pub(super) fn for_each_child<'a, E>(
    value: &'a RawValue,
    visit: impl FnMut(Option<String>, &'a RawValue) -> Result<(), E>,
) -> Result<(), E> {
    if !is_array(value) && !is_object(value) {
        return Ok(());
    }
    let mut parser = serde_json::Deserializer::from_str(value.get());
    let walked = parser.deserialize_any(Children(visit));
    walked.expect("a raw value is valid JSON, and any child is a raw value")
}

/// Calls `visit` on a value and on all inside it, each with the names of the fields that lead to it.
pub(super) fn for_each_descendant<'a>(
    value: &'a RawValue,
    path: &mut Vec<Option<String>>,
    visit: &mut dyn FnMut(&[Option<String>], &'a RawValue),
) -> Result<(), String> {
    if path.len() > MAX_DEPTH {
        return Err(format!("its JSON is nested over {MAX_DEPTH} levels deep"));
    }
    visit(path, value);
    for_each_child(value, |name, child| {
        path.push(name);
        let result = for_each_descendant(child, path, visit);
        path.pop();
        result
    })
}

struct Children<F>(F);

impl<'a, E, F: FnMut(Option<String>, &'a RawValue) -> Result<(), E>> Visitor<'a> for Children<F> {
    type Value = Result<(), E>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    // After a failure the parser still wants the rest to be read.
    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<Self::Value, A::Error> {
        let mut result = Ok(());
        while let Some(element) = elements.next_element()? {
            result = result.and_then(|()| self.0(None, element));
        }
        Ok(result)
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut result = Ok(());
        while let Some((name, value)) = fields.next_entry::<&RawValue, _>()? {
            result = result.and_then(|()| self.0(text(name), value));
        }
        Ok(result)
    }
}
