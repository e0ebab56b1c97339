//! Looks for ASCII text in either case, without making a copy that might hold a secret.

/// Where `part` first occurs.
pub(crate) fn find_in_any_case(text: &str, part: &str) -> Option<usize> {
    let mut windows = text.as_bytes().windows(part.len());
    windows.position(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

/// What follows `prefix`, if the text starts with it.
pub(crate) fn strip_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
