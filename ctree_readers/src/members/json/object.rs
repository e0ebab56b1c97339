//! Decides where the members are in a JSON object that is a whole list, if that is beyond doubt.

use serde_json::value::RawValue;

use super::entry::{Entry, check_names};
use super::value;
use crate::members::row::{Member, Row};
use crate::members::rules::Rules;
use crate::members::{MAX_MEMBERS, labels, lines::MAX_LINE_LEN, lookalike};

pub(super) struct Choice<'a> {
    pub(super) members: Members<'a>,
    /// The first of the fields without a key that might have been meant as members, and their names.
    pub(super) left_out: Option<(&'a RawValue, String)>,
}

pub(super) enum Members<'a> {
    /// `{"name": "Ann", "key": KEY}`
    Itself,
    /// `{"ann": KEY, "bob": KEY}`
    EachField(Vec<Field<'a>>),
    /// `{"name": "Club", "members": […]}`
    Inside(Field<'a>),
}

pub(super) struct Field<'a> {
    pub(super) name: String,
    pub(super) value: &'a RawValue,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    NoKey,
    /// An identifier, or a key of a kind that is not known here.
    RandomWord,
    OtherKey,
    /// A key in a spelling that this list may have.
    ReadKey,
}

impl Holds {
    fn of(text: &str, rules: Rules) -> Self {
        if rules.is_key_like(text) {
            Self::ReadKey
        } else if lookalike::known_kind(text, rules).is_some() {
            Self::OtherKey
        } else if lookalike::has_random_word(text) {
            Self::RandomWord
        } else {
            Self::NoKey
        }
    }
}

impl<'a> Field<'a> {
    fn new(name: String, value: &'a RawValue, rules: Rules) -> Result<Self, String> {
        let mut holds = Holds::NoKey;
        value::for_each_descendant(value, &mut vec![Some(name.clone())], &mut |path, value| {
            if holds != Holds::ReadKey {
                let own_name = path.last().and_then(Option::as_deref);
                let text = value::text(value);
                let texts = own_name.into_iter().chain(text.as_deref());
                holds = texts
                    .map(|text| Holds::of(text, rules))
                    .fold(holds, Holds::max);
            }
        })?;
        Ok(Self { name, value, holds })
    }

    fn is_container(&self) -> bool {
        value::is_array(self.value) || value::is_object(self.value)
    }

    fn is_named_list(&self) -> bool {
        self.holds == Holds::ReadKey && self.is_container() && labels::names_keys(&self.name)
    }

    /// Whether this could be one member, under their name or their key.
    fn is_personal(&self) -> bool {
        let is_role = labels::names_keys(&self.name) || labels::exclusion(&self.name).is_some();
        !is_role && !value::is_array(self.value) && self.value.get() != "false"
    }
}

pub(super) fn choose(object: &RawValue, rules: Rules) -> Result<Choice<'_>, String> {
    let fields = fields_of(object, rules)?;
    check_names(object, rules)?;
    let has_list = fields.iter().any(Field::is_named_list);
    let is_keyed = |field: &Field<'_>| match field.holds {
        Holds::NoKey => false,
        Holds::RandomWord => !has_list || value::is_array(field.value),
        Holds::OtherKey | Holds::ReadKey => true,
    };
    let (mut keyed, keyless): (Vec<_>, Vec<_>) = fields.into_iter().partition(is_keyed);
    let left_out = keyless.first().map(|first| (first.value, names(&keyless)));
    let choice = |members, left_out| Ok(Choice { members, left_out });

    match &keyed[..] {
        [] if keyless.is_empty() => Err("it lists no members".into()),
        [] => Err(format!(
            "its JSON object has no public key in {}",
            names(&keyless)
        )),
        [only] if only.is_container() && !rules.is_key_like(&only.name) => {
            check_rivals(only, &keyless)?;
            choice(Members::Inside(keyed.remove(0)), left_out)
        }
        _ if keyless.is_empty() && keyed.len() > 1 && keyed.iter().all(Field::is_personal) => {
            match spell_one_key(&keyed, object, rules) {
                true => choice(Members::Itself, None),
                false => choice(Members::EachField(keyed), None),
            }
        }
        [only] => {
            check_rivals(only, &keyless)?;
            choice(
                Members::Itself,
                left_out.filter(|_| !labels::names_keys(&only.name)),
            )
        }
        _ if is_record(&keyed, object, rules) => choice(Members::Itself, None),
        _ => Err(ambiguity(&keyed, &keyless)),
    }
}

fn fields_of(object: &RawValue, rules: Rules) -> Result<Vec<Field<'_>>, String> {
    let mut fields = Vec::new();
    value::for_each_child(object, |name, value| {
        if fields.len() == MAX_MEMBERS {
            return Err(format!("its JSON object has over {MAX_MEMBERS} fields"));
        }
        fields.push(Field::new(name.unwrap_or_default(), value, rules)?);
        Ok(())
    })?;
    Ok(fields)
}

/// Whether the fields say that they are one person's keys, perhaps of several kinds.
fn is_record(keyed: &[Field<'_>], object: &RawValue, rules: Rules) -> bool {
    let is_read_key = |field: &Field<'_>| field.holds == Holds::ReadKey;
    let is_named = |field: &Field<'_>| is_read_key(field) && labels::names_keys(&field.name);
    let is_plain = |field: &Field<'_>| {
        let is_key_list = is_read_key(field) && field.is_container();
        !is_key_list && labels::exclusion(&field.name).is_none()
    };
    let is_named_member = keyed.iter().any(is_named) && as_member(object, rules).is_some();
    keyed.iter().all(is_plain) && (is_named_member || spell_one_key(keyed, object, rules))
}

fn spell_one_key(keyed: &[Field<'_>], object: &RawValue, rules: Rules) -> bool {
    keyed.iter().all(|field| field.holds == Holds::ReadKey)
        && as_member(object, rules).is_some_and(|member| !member.has_neighbours)
}

fn as_member(object: &RawValue, rules: Rules) -> Option<Member> {
    let is_short = object.get().len() <= MAX_LINE_LEN;
    match is_short.then(|| Entry::new(None, object).parse(rules)) {
        Some(Row::Member(member)) => Some(member),
        _ => None,
    }
}

/// In `{"members": [], "banned": […]}`, the only keys are not the members.
fn check_rivals(chosen: &Field<'_>, keyless: &[Field<'_>]) -> Result<(), String> {
    let is_excluded = labels::exclusion(&chosen.name).is_some();
    let is_expected = labels::names_keys(&chosen.name) && !is_excluded;
    let is_rival = |field: &&Field<'_>| {
        let claims_members =
            labels::names_keys(&field.name) && labels::exclusion(&field.name).is_none();
        field.is_container() && !is_expected && (is_excluded || claims_members)
    };
    match keyless.iter().find(is_rival) {
        None => Ok(()),
        Some(rival) => Err(format!(
            "its JSON object has keys in {} and none in {}, so {ADVICE}",
            names([chosen]),
            names([rival]),
        )),
    }
}

const ADVICE: &str = "it is not clear who the members are; keep only the field that lists them";

fn ambiguity(keyed: &[Field<'_>], keyless: &[Field<'_>]) -> String {
    let others = match keyless {
        [] => String::new(),
        _ => format!(", and none in {}", names(keyless)),
    };
    format!(
        "its JSON object has keys in {}{others}, so {ADVICE}",
        names(keyed)
    )
}

fn names<'a>(fields: impl IntoIterator<Item = &'a Field<'a>>) -> String {
    labels::shown_fields(fields.into_iter().map(|field| field.name.as_str()))
}
