//! Whole numbers as people and spreadsheets write them, in any country. What could be two numbers is
//! refused.

#[cfg(test)]
mod tests;

use std::fmt;

/// Each is a decimal mark in some countries, and separates thousands in others.
const POINTS: [char; 2] = ['.', ','];
/// Plain, no-break, figure, thin and narrow no-break.
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];
/// With spaces, these only ever separate groups of digits.
const GROUP_MARKS: [char; 3] = ['\'', '’', '_'];
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// Why a text is not one whole number. Its message gives the fix, and does not quote the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumberError {
    /// There is nothing but spaces.
    Missing,
    /// As `-5` or `(5)`.
    Negative,
    /// As `1.5` or `0,25`.
    Fractional,
    /// As `1,000` or `1.500`.
    Ambiguous,
    /// As `1,00,0` or `12 34`.
    BadGroups,
    /// As `1.2E+15`.
    Scientific,
    /// It does not fit.
    TooLarge {
        /// A number must be below 2 to this power.
        bits: u32,
    },
    /// As `$5`, `5 BTC` or `five`.
    NotDigits,
}

impl NumberError {
    /// The cause and the fix, to follow a subject such as "it".
    pub(crate) fn predicate(self) -> String {
        match self {
            Self::Missing => "is missing; write a whole number, which may be 0".into(),
            Self::Negative => "is negative; write a whole number, 0 or more".into(),
            Self::Fractional => {
                "is fractional; use a smaller unit, such as satoshis, so that it is whole".into()
            }
            Self::Ambiguous => "is ambiguous, since its separator may mark thousands or decimals; \
                write a whole number without separators"
                .into(),
            Self::BadGroups => {
                "has separators that do not mark thousands; write a whole number without them"
                    .into()
            }
            Self::Scientific => "is in scientific notation, which is how a spreadsheet rounds a \
                long number; write all its digits, in a spreadsheet as text"
                .into(),
            Self::TooLarge { bits } => {
                format!("is too large; use a larger unit, so that it is below 2^{bits}")
            }
            Self::NotDigits => {
                "is not a plain number; write it in digits alone, with no unit or currency sign"
                    .into()
            }
        }
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it {}", self.predicate())
    }
}

impl std::error::Error for NumberError {}

/// Reads a whole number as people type it, by the same rules as a weight in a list.
///
/// ```
/// use ctree_readers::{NumberError, parse_whole_number};
///
/// assert_eq!(parse_whole_number("1,000,000"), Ok(1_000_000));
/// assert_eq!(parse_whole_number("42.00"), Ok(42));
/// assert_eq!(parse_whole_number("1,000"), Err(NumberError::Ambiguous));
/// ```
pub fn parse_whole_number(text: &str) -> Result<u128, NumberError> {
    let text: String = text.chars().map(narrow).collect();
    let text = unwrapped(&text);
    if text.is_empty() {
        return Err(NumberError::Missing);
    }
    match without_minus(text).map(parse_unsigned) {
        None => parse_unsigned(text.strip_prefix('+').unwrap_or(text)),
        Some(Err(NumberError::NotDigits)) => Err(NumberError::NotDigits),
        Some(_) => Err(NumberError::Negative),
    }
}

/// Chinese and Japanese keyboards type ASCII's digits and signs in full width.
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from(b'!' + (u32::from(c) - u32::from('！')) as u8),
        _ => c,
    }
}

/// A cell without the spaces and the pair of quotes around it.
pub(crate) fn unwrapped(text: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(c);
    let text = text.trim_matches(is_padding);
    let inside = |&(open, close): &(char, char)| text.strip_prefix(open)?.strip_suffix(close);
    let unquoted = QUOTES.iter().find_map(inside).unwrap_or(text);
    unquoted.trim_matches(is_padding)
}

/// Accountants write the sign last, or brackets in its place.
fn without_minus(text: &str) -> Option<&str> {
    text.strip_prefix(MINUS_SIGNS)
        .or_else(|| text.strip_suffix(MINUS_SIGNS))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'))
}

fn parse_unsigned(text: &str) -> Result<u128, NumberError> {
    if !is_numeral(text) {
        return Err(match is_scientific(text) {
            true => NumberError::Scientific,
            false => NumberError::NotDigits,
        });
    }
    let (whole, decimals) = split_decimals(text)?;
    if !is_digits(decimals) || !is_digits(whole) && !is_in_thousands(whole) {
        return Err(NumberError::BadGroups);
    }
    if !is_zero(decimals) {
        return Err(NumberError::Fractional);
    }
    let mut digits = whole.chars().filter_map(|c| c.to_digit(10));
    let value = digits.try_fold(0_u128, |value, digit| {
        value.checked_mul(10)?.checked_add(digit.into())
    });
    value.ok_or(NumberError::TooLarge { bits: u128::BITS })
}

/// Whether there are digits, and nothing else but separators.
fn is_numeral(text: &str) -> bool {
    let is_separator = |c| POINTS.contains(&c) || SPACES.contains(&c) || GROUP_MARKS.contains(&c);
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || is_separator(c))
}

fn is_scientific(text: &str) -> bool {
    text.split_once(['e', 'E'])
        .is_some_and(|(mantissa, exponent)| is_numeral(mantissa) && exponent.parse::<i16>().is_ok())
}

/// The last point or comma is a decimal mark, unless it occurs twice and so separates thousands.
fn split_decimals(text: &str) -> Result<(&str, &str), NumberError> {
    let last_point = text.chars().rfind(|c| POINTS.contains(c));
    let decimal_mark = last_point.filter(|&point| text.matches(point).count() == 1);
    let Some((whole, decimals)) = decimal_mark.and_then(|mark| text.split_once(mark)) else {
        return Ok((text, ""));
    };
    // Nobody writes 500 as 0,500. But 1000,000 may well be meant as a million.
    let may_be_thousands =
        is_digits(whole) && !is_zero(whole) && is_digits(decimals) && decimals.len() == 3;
    match may_be_thousands {
        true => Err(NumberError::Ambiguous),
        false => Ok((whole, decimals)),
    }
}

/// As 12,345,678 with one kind of separator throughout, or 1,23,45,678 as in India.
fn is_in_thousands(whole: &str) -> bool {
    let whole = whole.replace(SPACES, " ");
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return false;
    };
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else {
        return false;
    };
    let has_groups_of = |len: usize| {
        (1..=len).contains(&first.len()) && middle.iter().all(|group| group.len() == len)
    };
    groups.iter().all(|group| is_digits(group))
        && !first.starts_with('0')
        && last.len() == 3
        && (has_groups_of(3) || separator == ',' && has_groups_of(2))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_zero(digits: &str) -> bool {
    digits.bytes().all(|digit| digit == b'0')
}
