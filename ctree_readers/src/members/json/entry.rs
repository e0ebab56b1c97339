//! One member in JSON: a string, or an array or an object with one key among its strings.

use std::collections::HashMap;
use std::convert::Infallible;

use curve_trees::KeyKind;
use serde_json::value::RawValue;

use super::{first_value, nostr, relaxed, value};
use crate::members::comment::with_comment;
use crate::members::row::{self, MANY_KEYS, Row};
use crate::members::rules::Rules;
use crate::members::table::is_indent;
use crate::members::words::is_key_like;
use crate::members::{labels, lookalike};

pub(crate) struct Entry {
    /// That of the field whose value this is.
    name: Option<String>,
    value: Box<RawValue>,
    comment: String,
}

/// What an entry holds, at any depth.
#[derive(Default)]
struct Contents {
    strings: Vec<String>,
    names: Vec<String>,
    numbers: Vec<String>,
    /// The innermost name above each value that is like a key.
    key_fields: Vec<String>,
    /// Whether some value is like one of our keys, or like one in hex.
    has_own_key: bool,
    /// The first label such as "banned" above such a value, and above a key of any kind.
    own_exclusion: Option<&'static str>,
    exclusion: Option<&'static str>,
    /// Whether it has a place for a key, whatever is there.
    expects_key: bool,
    fault: Option<String>,
}

impl Entry {
    pub(super) fn new(name: Option<String>, value: &RawValue) -> Self {
        Self {
            name,
            value: value.to_owned(),
            comment: String::new(),
        }
    }

    /// Gives nothing for a line that is not JSON, and so may be a row of a table.
    pub(crate) fn of_line(line: &str) -> Result<Option<Self>, String> {
        let line = line.trim_start_matches(is_indent);
        let inside = line.strip_prefix(['{', '[']).map(str::trim_start);
        if !inside.is_some_and(|inside| inside.starts_with(['"', '{', '['])) {
            return Ok(None);
        }
        let value = match first_value(line) {
            Ok(value) => value,
            Err(error) if error.is_eof() => return Err("its JSON does not end on this line".into()),
            Err(_) => return Ok(None),
        };
        let rest = line[value.get().len()..].trim_start_matches(|c| is_indent(c) || c == ',');
        Ok((rest.is_empty() || rest.starts_with('#')).then(|| Self {
            comment: rest.into(),
            ..Self::new(None, value)
        }))
    }

    /// The object on a line that is JSON but for a comment, a trailing comma or single quotes.
    pub(in super::super) fn of_relaxed_line(line: &str) -> Option<Self> {
        if !line.trim_start_matches(is_indent).starts_with('{') {
            return None;
        }
        Self::of_line(&relaxed::to_strict(line, Rules::OWN_KEYS, |_| ())).ok()?
    }

    /// An object's names, each with a string's text, nothing for null, or any other value as it was
    /// written. Other entries have no fields.
    pub(in super::super) fn fields(&self) -> Option<Vec<(String, String)>> {
        if !value::is_object(&self.value) {
            return None;
        }
        let mut fields = Vec::new();
        let Ok(()) = value::for_each_child(&self.value, |name, value| {
            let text = match value.get() {
                "null" => String::new(),
                written => value::text(value).unwrap_or_else(|| written.into()),
            };
            fields.push((name.unwrap_or_default(), text));
            Ok::<_, Infallible>(())
        });
        Some(fields)
    }

    pub(in super::super) fn parse(&self, rules: Rules) -> Row {
        if rules.reads_foreign() && nostr::Event::of(&self.value).is_some() {
            return Row::Fault(nostr::AMONG_OTHERS.into());
        }
        let mut contents = Contents::default();
        let mut path = Vec::from_iter(self.name.clone().map(Some));
        let walked = value::for_each_descendant(&self.value, &mut path, &mut |path, value| {
            contents.add(path, value, rules);
        });
        if let Some(cause) = walked.err().or(contents.fault.take()) {
            return Row::Fault(cause);
        }
        // Some objects have the key for a field's name, and say who it is in the value.
        let is_named_by_key = self
            .name
            .as_deref()
            .is_some_and(|name| rules.is_key_like(name));
        if is_named_by_key || !contents.has_own_key {
            contents.strings.append(&mut contents.names);
        }
        let mut row = row::parse(&contents.strings, rules);
        match &mut row {
            Row::Member(member) if member.key.kind() == KeyKind::Ctree => {
                member.exclusion = contents.own_exclusion;
            }
            Row::Member(member) => member.exclusion = contents.exclusion,
            Row::Text | Row::Blank => {
                // A number is never a key, but it may have been one.
                let number = lookalike::known_kind(&contents.numbers.join(";"), rules);
                if let Some(cause) = number.or(contents.expects_key.then(|| rules.no_key())) {
                    row = Row::Fault(cause);
                }
            }
            Row::Fault(cause) if cause.starts_with(MANY_KEYS) => {
                contents.key_fields.retain(|name| !name.is_empty());
                contents.key_fields.dedup();
                if !contents.key_fields.is_empty() {
                    let fields =
                        labels::shown_fields(contents.key_fields.iter().map(String::as_str));
                    *cause = format!("{MANY_KEYS}, in {fields}; keep one in each entry");
                }
            }
            _ => {}
        }
        with_comment(row, &self.comment, rules)
    }
}

impl Contents {
    fn add(&mut self, path: &[Option<String>], value: &RawValue, rules: Rules) {
        let names = || path.iter().flatten();
        let own_name = path.last().and_then(Option::as_deref);
        self.names.extend(own_name.map(String::from));
        if value::is_object(value) {
            self.fault = self.fault.take().or(check_names(value, rules).err());
        }
        let text = value::text(value);
        if !self.expects_key && (text.is_some() || value.get() == "null") {
            self.expects_key = own_name.is_some_and(labels::names_keys);
        }
        match text {
            Some(text) => {
                if rules.is_key_like(&text) {
                    self.key_fields
                        .push(names().next_back().cloned().unwrap_or_default());
                    let exclusion = names().find_map(|name| labels::exclusion(name));
                    self.exclusion = self.exclusion.or(exclusion);
                    if is_key_like(&text) {
                        self.has_own_key = true;
                        self.own_exclusion = self.own_exclusion.or(exclusion);
                    }
                }
                self.strings.push(text);
            }
            None if value.get().starts_with(|c: char| c.is_ascii_digit()) => {
                self.numbers.push(value.get().into());
            }
            None => {}
        }
    }
}

/// Programs differ on which of two fields with one name counts, so neither may hold a key.
pub(super) fn check_names(object: &RawValue, rules: Rules) -> Result<(), String> {
    let mut seen = HashMap::new();
    value::for_each_child(object, |name, value| {
        let name = name.unwrap_or_default();
        let value = value.get();
        let has_key = rules.is_key_like(value);
        match seen.get(&name) {
            Some(&(earlier, had_key)) if earlier != value && (had_key || has_key) => {
                let name = labels::shown(&name);
                Err(format!(
                    "its JSON object has two fields named {name}; keep one"
                ))
            }
            Some(_) => Ok(()),
            None => {
                seen.insert(name, (value, has_key));
                Ok(())
            }
        }
    })
}
