//! Simple facts about hidden attributes, which need no circuit of the user's own.

use ff::PrimeField;
use halo2_vc_gadgets::to_integer;

use crate::Error;
use crate::limits::check_range;

/// A fact about one attribute, counted from 0. It also says that the attribute is a whole number below 2^64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub(crate) attribute: usize,
    pub(crate) test: Test,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    AtLeast(u64),
    AtMost(u64),
    /// In ascending order, with no repeats.
    OneOf(Vec<u64>),
}

impl Condition {
    /// The most conditions in one proof.
    pub const MAX_COUNT: usize = 64;
    /// The most values that [`one_of`](Self::one_of) may allow.
    pub const MAX_SET_LEN: usize = 256;

    /// The attribute is `least` or more.
    pub fn at_least(attribute: usize, least: u64) -> Self {
        let test = Test::AtLeast(least);
        Self { attribute, test }
    }

    /// The attribute is `most` or less.
    pub fn at_most(attribute: usize, most: u64) -> Self {
        let test = Test::AtMost(most);
        Self { attribute, test }
    }

    /// The attribute is one of these. Their order and any repeats make no difference.
    pub fn one_of(attribute: usize, values: &[u64]) -> Self {
        let mut values = values.to_vec();
        values.sort_unstable();
        values.dedup();
        let test = Test::OneOf(values);
        Self { attribute, test }
    }

    fn holds<F: PrimeField>(&self, attributes: &[F]) -> bool {
        let value = to_integer(attributes[self.attribute]).and_then(|n| u64::try_from(n).ok());
        value.is_some_and(|value| match &self.test {
            Test::AtLeast(least) => value >= *least,
            Test::AtMost(most) => value <= *most,
            Test::OneOf(values) => values.contains(&value),
        })
    }
}

/// Refuses conditions that are past a limit, or that do not fit this many attributes.
pub(crate) fn check_fit(conditions: &[Condition], attributes: usize) -> Result<(), Error> {
    let most = Condition::MAX_COUNT as u128;
    check_range("number of conditions", conditions.len() as u128, 0..=most)?;
    for condition in conditions {
        if condition.attribute >= attributes {
            return Err(Error::Mismatch(
                "a condition is about an attribute that is not there",
            ));
        }
        if let Test::OneOf(values) = &condition.test {
            let most = Condition::MAX_SET_LEN as u128;
            check_range("size of a condition's set", values.len() as u128, 1..=most)?;
        }
    }
    Ok(())
}

/// For conditions that fit the attributes.
pub(crate) fn check_hold<F: PrimeField>(
    conditions: &[Condition],
    member: usize,
    attributes: &[F],
) -> Result<(), Error> {
    match conditions.iter().position(|one| !one.holds(attributes)) {
        Some(condition) => Err(Error::ConditionFails { member, condition }),
        None => Ok(()),
    }
}

/// What a digest has of them.
pub(crate) fn bytes_of(conditions: &[Condition]) -> Vec<u8> {
    let mut numbers = Vec::new();
    for condition in conditions {
        let (tag, values) = match &condition.test {
            Test::AtLeast(least) => (0, std::slice::from_ref(least)),
            Test::AtMost(most) => (1, std::slice::from_ref(most)),
            Test::OneOf(values) => (2, &values[..]),
        };
        numbers.extend([condition.attribute as u64, tag, values.len() as u64]);
        numbers.extend(values);
    }
    numbers.into_iter().flat_map(u64::to_le_bytes).collect()
}
