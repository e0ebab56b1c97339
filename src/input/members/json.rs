//! A JSON array of keys, or of objects that each hold one. It may be one long line.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use serde::Deserializer as _;
use serde::de::{self, SeqAccess, Visitor};
use serde_json::Value;

use super::lines::MAX_LINE_LEN;

/// A title in square brackets does not count.
pub(super) fn starts_array(start: &str) -> bool {
    let inside = start.trim_start().strip_prefix('[').map(str::trim_start);
    inside.is_some_and(|inside| inside.starts_with(['"', '{', '[', ']']))
}

/// Gives `entry` each element's strings as one row, and the line on which the element ends.
pub(super) fn read(
    source: impl Read,
    entry: impl FnMut(u32, String) -> io::Result<()>,
) -> io::Result<()> {
    let (position, mut fault) = (
        Position {
            line: 1.into(),
            since_entry: 0.into(),
        },
        None,
    );
    let mut parser =
        serde_json::Deserializer::from_reader(Tracked(BufReader::new(source), &position));
    let parsed = parser.deserialize_seq(Entries {
        position: &position,
        entry,
        fault: &mut fault,
    });
    match (parsed.and_then(|()| parser.end()), fault) {
        (_, Some(fault)) => Err(fault),
        (Err(error), _) if error.is_io() => Err(error.into()),
        (result, _) => result
            .map_err(|error| io::Error::other(format!("it is not a valid JSON array: {error}"))),
    }
}

struct Position {
    line: Cell<u32>,
    since_entry: Cell<usize>,
}

/// The parser reads a byte at a time, so this knows where it is.
struct Tracked<'a, R>(R, &'a Position);

impl<R: Read> Read for Tracked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (len, Position { line, since_entry }) = (self.0.read(buffer)?, self.1);
        let ends = buffer[..len].iter().filter(|&&byte| byte == b'\n').count();
        line.update(|line| line.saturating_add(ends as u32));
        since_entry.update(|count| count + len);
        match since_entry.get() <= MAX_LINE_LEN {
            true => Ok(len),
            false => Err(io::Error::other(format!(
                "line {}: an entry is over {MAX_LINE_LEN} bytes long",
                line.get()
            ))),
        }
    }
}

struct Entries<'a, F> {
    position: &'a Position,
    entry: F,
    fault: &'a mut Option<io::Error>,
}

impl<'de, F: FnMut(u32, String) -> io::Result<()>> Visitor<'de> for Entries<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of keys")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        // Any value is taken, since an error about its type would quote it.
        while let Some(element) = elements.next_element::<Value>()? {
            self.position.since_entry.set(0);
            if let Err(fault) = (self.entry)(self.position.line.get(), strings(element)) {
                *self.fault = Some(fault);
                return Err(de::Error::custom("see the fault"));
            }
        }
        Ok(())
    }
}

/// JSON has no comments, and its quotes are already dealt with.
fn strings(value: Value) -> String {
    let join = |values: Vec<Value>| {
        values
            .into_iter()
            .map(strings)
            .collect::<Vec<_>>()
            .join(",")
    };
    match value {
        Value::String(text) => text.replace(['#', '"'], " "),
        Value::Array(values) => join(values),
        Value::Object(fields) => join(fields.into_values().collect()),
        _ => String::new(),
    }
}
