//! JSON as it is once someone has edited it, or Python has printed it.

use crate::members::comment::has_key;
use crate::members::rules::Rules;
use crate::members::table::is_indent;
use crate::members::words::words;
use crate::public_key::hex_bytes;

/// Blanks out comments and trailing commas, and tells `skip` each line with a key in a comment. Every
/// value stays on its line, and whatever else is wrong is left for the parser to name.
pub(super) fn to_strict(text: &str, rules: Rules, mut skip: impl FnMut(u32)) -> String {
    let is_padding = |c: char| is_indent(c) || ",;`\u{1a}".contains(c);
    let mut text = text
        .trim_end_matches(is_padding)
        .replace(['\u{feff}', '\u{a0}'], " ");
    if !text.contains('"') {
        text = text.replace('\'', "\"");
    }
    let mut strict = text.clone().into_bytes();
    if json_strip_comments::strip_slice(&mut strict).is_err() {
        return text;
    }
    let mut start = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let stripped = &mut strict[start..start + line.len()];
        start += line.len();
        if line.as_bytes() == stripped {
            continue;
        }
        let removed = |(old, &new): (u8, &u8)| if old == new { ' ' } else { char::from(old) };
        let comment: String = line.bytes().zip(&*stripped).map(removed).collect();
        // The document may yet turn out to be Nostr's, whose hex is of another kind.
        let has_hex = || words(&comment).any(|word| hex_bytes(word).is_some());
        if has_key(&comment, rules) || rules.reads_foreign() && has_hex() {
            skip(number);
        }
        // A comment of several lines loses their ends.
        if line.ends_with('\n') {
            stripped[line.len() - 1] = b'\n';
        }
    }
    String::from_utf8(strict).unwrap_or(text)
}
