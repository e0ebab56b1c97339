//! Nostr's two lists in JSON: a site's names (NIP-05), and the event that says whom someone follows
//! (NIP-02). Both have keys in hex that are no members, so neither can be read as plain JSON.

use std::convert::Infallible;

use serde_json::value::RawValue;

use super::entry::check_names;
use super::value;
use crate::members::rules::Rules;
use crate::members::words::is_checked_like;
use crate::public_key::hex_bytes;
use crate::spelling::nostr::is_npub_like;

const FOLLOW_LIST: u64 = 3;
/// The fields of nostr.json that say where a key's owner is found.
const RELAY_FIELDS: [&str; 2] = ["relays", "nip46"];

pub(super) const AMONG_OTHERS: &str =
    "it is a Nostr event among other entries; keep one follow list in the file, and nothing else";

pub(super) struct Event<'a> {
    object: &'a RawValue,
    kind: u64,
    tags: &'a RawValue,
}

impl<'a> Event<'a> {
    /// The event that a value is, perhaps in a relay's message or alone in an array.
    pub(super) fn of(value: &'a RawValue) -> Option<Self> {
        // This spares nearly every entry of a long list a second parse.
        if !value.get().contains("\"tags\"") {
            return None;
        }
        let object = unwrap(value)?;
        let [kind, tags, author, time] = fields(object, ["kind", "tags", "pubkey", "created_at"]);
        let kind = kind?.get().parse().ok()?;
        let tags = tags.filter(|tags| value::is_array(tags))?;
        // A member's record may have a kind and tags too.
        let is_event = author.is_some() && time.is_some() || kind == FOLLOW_LIST && has_p_tag(tags);
        is_event.then_some(Self { object, kind, tags })
    }

    pub(super) fn check(&self, rules: Rules) -> Result<(), String> {
        match self.kind {
            FOLLOW_LIST => check_names(self.object, rules),
            kind => Err(format!(
                "it is a Nostr event of kind {kind}, and only a follow list, \
                 of kind {FOLLOW_LIST}, lists members"
            )),
        }
    }

    /// Calls `visit` on the key of each p tag, or on the tag itself if it has none.
    pub(super) fn for_each_key<E>(
        &self,
        mut visit: impl FnMut(&'a RawValue) -> Result<(), E>,
    ) -> Result<(), E> {
        value::for_each_child(self.tags, |_, tag| match first_elements(tag) {
            [Some(name), key] if is_text(name, "p") => visit(key.unwrap_or(tag)),
            _ => Ok(()),
        })
    }
}

/// The field `names` of a nostr.json, if its values are Nostr's keys and no unknown field has any.
pub(super) fn names(object: &RawValue, rules: Rules) -> Option<&RawValue> {
    let [names] = fields(object, ["names"]);
    let names = names.filter(|names| value::is_object(names))?;
    let mut has_nostr_key = false;
    let values_fit = value::for_each_child(names, |_, key| {
        let key = value::text(key).unwrap_or_default();
        has_nostr_key |= hex_bytes(&key).is_some() || is_npub_like(&key);
        (!is_checked_like(&key)).then_some(()).ok_or(())
    });
    let others_fit = value::for_each_child(object, |name, value| {
        let name = name.unwrap_or_default();
        let is_known = name == "names" || RELAY_FIELDS.contains(&name.as_str());
        (is_known || !rules.is_key_like(value.get()))
            .then_some(())
            .ok_or(())
    });
    (has_nostr_key && values_fit.and(others_fit).is_ok()).then_some(names)
}

fn unwrap(value: &RawValue) -> Option<&RawValue> {
    let object = match first_elements::<4>(value) {
        [None, ..] => value,
        [Some(only), None, ..] => only,
        [Some(verb), Some(event), None, _] | [Some(verb), _, Some(event), None]
            if is_text(verb, "EVENT") =>
        {
            event
        }
        _ => return None,
    };
    value::is_object(object).then_some(object)
}

fn has_p_tag(tags: &RawValue) -> bool {
    let search = value::for_each_child(tags, |_, tag| match first_elements(tag) {
        [Some(name)] if is_text(name, "p") => Err(()),
        _ => Ok(()),
    });
    search.is_err()
}

fn is_text(value: &RawValue, text: &str) -> bool {
    value::text(value).is_some_and(|value| value == text)
}

/// Gives none for a value that is no array.
fn first_elements<const N: usize>(array: &RawValue) -> [Option<&RawValue>; N] {
    let mut elements = [None; N];
    if value::is_array(array) {
        let mut places = elements.iter_mut();
        let _full = value::for_each_child(array, |_, element| {
            places.next().map(|place| *place = Some(element)).ok_or(())
        });
    }
    elements
}

fn fields<'a, const N: usize>(object: &'a RawValue, names: [&str; N]) -> [Option<&'a RawValue>; N] {
    let mut values = [None; N];
    let Ok(()) = value::for_each_child(object, |name, value| {
        if let Some(i) = names.iter().position(|&it| name.as_deref() == Some(it)) {
            values[i] = Some(value);
        }
        Ok::<_, Infallible>(())
    });
    values
}
