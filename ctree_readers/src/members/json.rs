//! A JSON document: an array of entries, an object that has one, or objects one after another.
//!
//! The text is held in memory and values are slices of it, so a level of nesting costs one pass.

mod entry;
mod nostr;
mod object;
mod relaxed;
mod value;

use std::io::{self, Read};

use curve_trees::KeyKind;
use curve_trees::text::content;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::fault_on;
use super::lines::{Lines, MAX_LINE_LEN, line_len};
use super::list::{Omission, Place};
use super::reader::{Reader, Unread};
use super::table::{is_comment, is_indent};
use entry::check_names;
use nostr::Event;
use object::Members;

pub(super) use entry::Entry;

/// Enough for the most members that a list can have, at 128 bytes each.
const MAX_DOCUMENT_LEN: u64 = 1 << 31;

/// Whether a document starts on the first of these lines. A title in brackets starts none, and nor
/// does the first of JSON lines.
pub(super) fn starts_document(upcoming: &[u8]) -> bool {
    let (first, others) = upcoming.split_at(line_len(upcoming));
    let first = String::from_utf8_lossy(first);
    let first = first.trim_matches(is_indent);
    let Some((bracket @ ("[" | "{"), inside)) = first.split_at_checked(1) else {
        return false;
    };
    let others = String::from_utf8_lossy(others);
    let mut others = others.split(['\r', '\n']);
    let next = others.find(|line| !content(line).is_empty() && !is_comment(line));
    let next = next.map(str::trim_start);
    let inside = match inside.trim_start() {
        "" if bracket == "{" => return true,
        rest if rest.is_empty() || is_comment(rest) => next.unwrap_or_default(),
        rest => rest,
    };
    let opens = match bracket {
        "[" => inside.starts_with(['"', '{', '[', ']']) || inside.starts_with("/*"),
        _ => inside.starts_with(['"', '\'', '}']) || inside.starts_with("/*"),
    };
    let is_closed = match bracket {
        "[" => first_value(first).is_ok(),
        _ => first_value(first).is_ok() || first.matches('{').count() == first.matches('}').count(),
    };
    opens && !(is_closed && next.is_some())
}

/// The JSON value that a text starts with.
fn first_value(text: &str) -> serde_json::Result<&RawValue> {
    serde::Deserialize::deserialize(&mut Deserializer::from_str(text))
}

/// Reads all that is left of `lines`.
pub(super) fn read_document(lines: Lines<'_>, reader: &mut Reader<'_>) -> io::Result<()> {
    let mut text = load(lines)?;
    if top_values(&text).any(|value| value.is_err()) {
        text = relaxed::to_strict(&text, reader.rules, |line| {
            reader.skip(line, Omission::JsonComment)
        });
    }
    let mut document = Document {
        text: &text,
        offset: 0,
        line: 1,
        entries: 0,
        reader,
    };
    document.read()
}

/// The text with LF for CR, after enough empty lines that its lines keep their numbers.
fn load(lines: Lines<'_>) -> io::Result<String> {
    let mut bytes = vec![b'\n'; lines.number() as usize];
    let mut source = lines.into_rest().take(MAX_DOCUMENT_LEN + 1);
    source.read_to_end(&mut bytes)?;
    if source.limit() == 0 {
        return Err(io::Error::other(format!(
            "its JSON is over the limit of {} GiB; write one entry on each line",
            MAX_DOCUMENT_LEN >> 30
        )));
    }
    for i in 0..bytes.len() {
        if bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n') {
            bytes[i] = b'\n';
        }
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

fn top_values(text: &str) -> impl Iterator<Item = serde_json::Result<&RawValue>> {
    Deserializer::from_str(text).into_iter()
}

struct Document<'a, 'r> {
    text: &'a str,
    /// A place in the text and its line, from which the next place's line is counted.
    offset: usize,
    line: u32,
    /// How many have been found so far.
    entries: u32,
    reader: &'a mut Reader<'r>,
}

impl<'a> Document<'a, '_> {
    /// The parser's errors give a line and a column, and quote nothing.
    fn read(&mut self) -> io::Result<()> {
        let invalid =
            |what, error| io::Error::other(format!("it is not a valid JSON {what}: {error}"));
        if self.text.trim_start().starts_with('[') {
            let array = serde_json::from_str(self.text).map_err(|error| invalid("array", error))?;
            return self
                .read_nostr(array)
                .unwrap_or_else(|| self.read_array(array));
        }
        let is_alone = top_values(self.text).nth(1).is_none();
        if let Some(error) = top_values(self.text).find_map(Result::err) {
            return Err(invalid("object", error));
        }
        for object in top_values(self.text).flatten() {
            match is_alone {
                true => self
                    .read_nostr(object)
                    .unwrap_or_else(|| self.read_object(object, &mut Vec::new()))?,
                false => self.push(None, object)?,
            }
        }
        Ok(())
    }

    /// Gives nothing if the whole document, `top`, is not one of Nostr's lists.
    fn read_nostr(&mut self, top: &'a RawValue) -> Option<io::Result<()>> {
        let rules = self.reader.rules;
        if !rules.reads_foreign() {
            return None;
        }
        if let Some(event) = Event::of(top) {
            return Some(self.read_event(top, &event));
        }
        // Any list may have a field called names, so --keys has the last word.
        let may_be_nostr = matches!(self.reader.options.keys, None | Some(KeyKind::Secp256k1));
        let names = may_be_nostr.then(|| nostr::names(top, rules))??;
        Some(self.read_names(top, names))
    }

    fn read_event(&mut self, top: &'a RawValue, event: &Event<'a>) -> io::Result<()> {
        let line = self.line_of(top);
        let checked = event.check(self.reader.rules);
        checked.map_err(|cause| fault_on(line, cause))?;
        self.reader.is_hex_in_doubt = false;
        self.take_hex_as_nostr(
            "it is a Nostr follow list, and the members are those in its p tags, without its author",
        );
        event.for_each_key(|key| self.push(None, key))
    }

    fn read_names(&mut self, top: &'a RawValue, names: &'a RawValue) -> io::Result<()> {
        for object in [top, names] {
            let line = self.line_of(object);
            check_names(object, self.reader.rules).map_err(|cause| fault_on(line, cause))?;
        }
        self.take_hex_as_nostr(
            "it is read as a nostr.json, and the members are the Nostr keys in the field \"names\"",
        );
        value::for_each_child(names, |_, key| self.push(None, key))
    }

    fn take_hex_as_nostr(&mut self, origin: &str) {
        self.reader.rules.hex = KeyKind::Secp256k1;
        self.reader.list.origin = Some(origin.into());
        self.reader.list.is_hex_required = true;
    }

    fn read_array(&mut self, array: &'a RawValue) -> io::Result<()> {
        value::for_each_child(array, |_, element| self.push(None, element))
    }

    /// `path` has the names of the fields that lead to the object.
    fn read_object(&mut self, object: &'a RawValue, path: &mut Vec<String>) -> io::Result<()> {
        let line = self.line_of(object);
        let choice =
            object::choose(object, self.reader.rules).map_err(|cause| fault_on(line, cause))?;
        if let Some((first, names)) = choice.left_out {
            let line = self.line_of(first);
            self.reader.skip(line, Omission::Fields(names));
        }
        match choice.members {
            Members::Itself => self.push(None, object),
            Members::EachField(fields) => {
                self.reader.list.origin = Some(format!(
                    "each field of {} is taken for a member",
                    if path.is_empty() {
                        "its JSON object".into()
                    } else {
                        field_path(path)
                    }
                ));
                let mut fields = fields.into_iter();
                fields.try_for_each(|field| self.push(Some(field.name), field.value))
            }
            Members::Inside(field) => {
                path.push(super::labels::shown(&field.name));
                self.reader.list.origin =
                    Some(format!("the members are those in {}", field_path(path)));
                match value::is_array(field.value) {
                    true => self.read_array(field.value),
                    false => self.read_object(field.value, path),
                }
            }
        }
    }

    fn push(&mut self, name: Option<String>, value: &RawValue) -> io::Result<()> {
        let line = self.line_of(value);
        if value.get().len() + name.as_ref().map_or(0, String::len) > MAX_LINE_LEN {
            let is_event = self.reader.rules.reads_foreign() && Event::of(value).is_some();
            return Err(match is_event {
                true => fault_on(line, nostr::AMONG_OTHERS),
                false => fault_on(line, format!("an entry is over {MAX_LINE_LEN} bytes long")),
            });
        }
        self.entries += 1;
        let entry = self.entries;
        self.reader
            .push(Place { line, entry }, Unread::Json(Entry::new(name, value)))
    }

    /// The line on which a value of this document starts.
    fn line_of(&mut self, value: &RawValue) -> u32 {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let between = &self.text.as_bytes()[offset.min(self.offset)..offset.max(self.offset)];
        let ends = between.iter().filter(|&&byte| byte == b'\n').count() as u32;
        match offset >= self.offset {
            true => self.line += ends,
            false => self.line -= ends,
        }
        self.offset = offset;
        self.line
    }
}

fn field_path(names: &[String]) -> String {
    format!("the field {}", names.join("."))
}
