//! The name of the weights' column or field.

use std::{fmt, io};

use unicode_normalization::UnicodeNormalization;

use crate::members::labels;
use crate::whole_number::unwrapped;

/// It is displayed in quotes, in a form that is safe to show.
pub(super) struct Name {
    folded: String,
    shown: String,
}

impl Name {
    pub(super) fn new(name: &str) -> io::Result<Self> {
        let folded = fold(name);
        if folded.is_empty() {
            return Err(io::Error::other("the name of the weights' column is empty"));
        }
        let shown = labels::shown(unwrapped(name));
        Ok(Self { folded, shown })
    }

    pub(super) fn matches(&self, name: &str) -> bool {
        fold(name) == self.folded
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

/// Drops what nobody would type to match: case, quotes, a header's line breaks, how accents are coded.
fn fold(name: &str) -> String {
    let words: Vec<_> = unwrapped(name).split_whitespace().collect();
    words.join(" ").to_lowercase().nfc().collect()
}
