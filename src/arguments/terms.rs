//! The flags that ask more of a proof than membership.

use clap::Args;
use ctree_readers::parse_whole_number;
use curve_trees::joint::Terms;
use curve_trees::{Condition, Shape};

use crate::report::Failure;

const CONDITION_FORMS: &str =
    "write an attribute and a test, as a1<2008, a1>=18, a2=44 or 'a2 in 31, 44'";

#[derive(Args)]
pub(crate) struct TermsOptions {
    /// The members' weights add up to N or more
    #[arg(long, value_name = "N", value_parser = parse_whole_number, allow_hyphen_values = true)]
    pub(crate) at_least: Option<u128>,
    /// Each member has this many nullifiers in the scope, up to 2^32
    #[arg(long, value_name = "QUOTA", requires = "scope")]
    #[arg(value_parser = parse_quota, allow_hyphen_values = true)]
    pub(crate) uses: Option<u64>,
    #[command(flatten)]
    pub(crate) conditions: Conditions,
}

#[derive(Args)]
pub(crate) struct Conditions {
    /// A fact about hidden attributes: a1<2008, a1>=18, a2=44 or 'a2 in 31, 44'. It can be repeated
    #[arg(long = "where", value_name = "CONDITION", value_parser = parse_condition)]
    written: Vec<Written>,
}

#[derive(Clone)]
struct Written {
    /// From 1.
    attribute: usize,
    condition: Condition,
    text: String,
}

impl TermsOptions {
    pub(crate) fn are_none(&self) -> bool {
        self.at_least.is_none() && self.uses.is_none() && self.conditions.written.is_empty()
    }

    /// The terms, for a tree of this shape.
    pub(crate) fn for_shape(&self, shape: Shape) -> Result<Terms, Failure> {
        if self.at_least.is_some() && !shape.has_weights() {
            let cause =
                "--at-least needs members with weights, from --weights, and these have none";
            return Err(Failure::input(cause));
        }
        let conditions = self.conditions.about(shape.attributes(), "the tree has")?;
        let terms = conditions
            .into_iter()
            .fold(Terms::default(), Terms::with_condition);
        let terms = self.at_least.into_iter().fold(terms, Terms::at_least);
        Ok(self.uses.into_iter().fold(terms, Terms::with_quota))
    }
}

impl Conditions {
    /// The conditions, if they are all about the first so many attributes.
    pub(crate) fn about(
        &self,
        attributes: usize,
        owner_has: &str,
    ) -> Result<Vec<Condition>, Failure> {
        if let Some(stray) = self.written.iter().find(|one| one.attribute > attributes) {
            let count = ctree_readers::wording::counted(attributes, "attribute");
            return Err(Failure::input(format!(
                "--where {}: {owner_has} {count}",
                stray.text
            )));
        }
        Ok(self.all())
    }

    pub(crate) fn all(&self) -> Vec<Condition> {
        self.written
            .iter()
            .map(|one| one.condition.clone())
            .collect()
    }

    pub(crate) fn text(&self, index: usize) -> &str {
        &self.written[index].text
    }
}

pub(crate) fn parse_u64(text: &str) -> Result<u64, String> {
    let number = parse_whole_number(text).map_err(|error| error.to_string())?;
    number.try_into().map_err(|_| "it is 2^64 or more".into())
}

fn parse_quota(text: &str) -> Result<u64, String> {
    let number = match text.contains('^') {
        true => super::parse_capacity(text)?,
        false => parse_whole_number(text).map_err(|error| error.to_string())?,
    };
    let number = u64::try_from(number).ok();
    let number = number.filter(|number| (1..=Terms::MAX_QUOTA).contains(number));
    number.ok_or_else(|| "it must be from 1 to 2^32".into())
}

/// Whether exactly three digits follow a comma at once.
fn has_thousands(set: &str) -> bool {
    let digits = |value: &str| value.bytes().take_while(u8::is_ascii_digit).count();
    set.split(',').skip(1).any(|value| digits(value) == 3)
}

fn parse_condition(text: &str) -> Result<Written, String> {
    let rest = text
        .trim()
        .strip_prefix(['a', 'A'])
        .ok_or(CONDITION_FORMS)?;
    let (digits, test) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let attribute: usize = digits.parse().map_err(|_| CONDITION_FORMS)?;
    let index = attribute
        .checked_sub(1)
        .ok_or("attributes are numbered from a1")?;

    let operators = ["<=", ">=", "==", "<", ">", "=", "in"];
    let split = |operator| Some((operator, test.trim_start().strip_prefix(operator)?));
    let (operator, operand) = operators
        .into_iter()
        .find_map(split)
        .ok_or(CONDITION_FORMS)?;
    let number = || parse_u64(operand).map_err(|cause| format!("its number: {cause}"));
    let never = "no attribute can meet it";
    let condition = match operator {
        "<=" => Condition::at_most(index, number()?),
        ">=" => Condition::at_least(index, number()?),
        "<" => Condition::at_most(index, number()?.checked_sub(1).ok_or(never)?),
        ">" => Condition::at_least(index, number()?.checked_add(1).ok_or(never)?),
        "in" if has_thousands(operand) => {
            return Err(
                "its commas may mark thousands; put a space after each comma of a set".into(),
            );
        }
        "in" => {
            let values: Result<Vec<_>, _> = operand.split(',').map(parse_u64).collect();
            Condition::one_of(
                index,
                &values.map_err(|cause| format!("a value of its set: {cause}"))?,
            )
        }
        _ => Condition::one_of(index, &[number()?]),
    };
    Ok(Written {
        attribute,
        condition,
        text: text.escape_debug().to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_condition() {
        let read = [
            ("a1<2008", Condition::at_most(0, 2007)),
            (" A1 <= 2007 ", Condition::at_most(0, 2007)),
            ("a12>17", Condition::at_least(11, 18)),
            ("a2>=1,000,000", Condition::at_least(1, 1_000_000)),
            ("a2 == 44", Condition::one_of(1, &[44])),
            ("a2 in 44, 31", Condition::one_of(1, &[31, 44])),
        ];
        for (text, condition) in read {
            assert_eq!(parse_condition(text).unwrap().condition, condition);
        }
        let refused = [
            ("age<3", "write an attribute"),
            ("a1", "write an attribute"),
            ("a1 != 3", "write an attribute"),
            ("a0<3", "numbered from a1"),
            ("a1<0", "no attribute can"),
            ("a1>18446744073709551615", "no attribute can"),
            ("a1<18446744073709551616", "2^64 or more"),
            ("a1<1,000", "ambiguous"),
            ("a1 in 1,250,000", "may mark thousands"),
            ("a1 in 31,000", "may mark thousands"),
            ("a1 in 3,", "a value of its set"),
        ];
        for (text, cause) in refused {
            let error = parse_condition(text).err().unwrap();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
