//! Finds secret keys of any kind by their shape alone, so that a mistyped one is found too.

use std::ops::Range;

use curve_trees::text::SECRET_PREFIX;

use crate::search::{find_in_any_case, strip_in_any_case};
use crate::spelling::ssh;

/// After a prefix, this much is more than a file's name has.
const MIN_DATA_LEN: usize = 16;
/// Ours is in hex, which few names are.
const MIN_OWN_DIGITS: usize = 8;
/// The longest label of a block, "SSH2 ENCRYPTED PRIVATE KEY", with room to spare.
const MAX_LABEL_LEN: usize = 40;
const EXTENDED_PREFIXES: [&str; 6] = ["xprv", "yprv", "zprv", "tprv", "uprv", "vprv"];
/// An extended key has 111 characters.
const MIN_EXTENDED_LEN: usize = 48;
/// "openssh-key-v1" in base64.
const OPENSSH_BODY: &str = "b3BlbnNzaC1rZXktdjE";
const OPENSSH_LABEL: &str = "OPENSSH PRIVATE KEY";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Own,
    Nsec,
    Ncryptsec,
    Wif,
    Extended,
    /// Its first line.
    OpenSsh,
    /// The first line of what `OpenSsh` begins.
    OpenSshBody,
    /// The first line of any other block that says PRIVATE KEY.
    Pem,
    Putty,
    Age,
}

impl Form {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Own => "a secret key",
            Self::Nsec => "a Nostr secret key (nsec)",
            Self::Ncryptsec => "a Nostr secret key (ncryptsec)",
            Self::Wif | Self::Extended => "a Bitcoin secret key",
            Self::OpenSsh | Self::OpenSshBody | Self::Putty => "an SSH secret key",
            Self::Pem => "a PEM secret key",
            Self::Age => "an age secret key",
        }
    }
}

pub(crate) struct Mark {
    pub(crate) form: Form,
    /// The secret's word, or the start of its block.
    pub(crate) span: Range<usize>,
}

/// Where a secret key of any kind starts in a text, so that a message can leave it out.
#[doc(hidden)]
pub fn find_secret(text: &str) -> Option<usize> {
    marks(text).next().map(|mark| mark.span.start)
}

/// In the order of the text.
pub(crate) fn marks(text: &str) -> impl Iterator<Item = Mark> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + text[next..].find(|c: char| c.is_ascii_alphanumeric())?;
            let word = leading_word(&text[start..]);
            next = start + word.len();
            if word.starts_with("AAAA") && ssh::find_blob(word).is_some() {
                // A long public key has pieces of every shape.
                let rest = text[next..].trim_start_matches(ssh::is_base64);
                next = text.len() - rest.len();
            } else if let Some(mark) = mark_at(text, start..next) {
                return Some(mark);
            }
        }
    })
}

fn leading_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric());
    &text[..end.unwrap_or(text.len())]
}

fn mark_at(text: &str, span: Range<usize>) -> Option<Mark> {
    let before = &text[..span.start];
    let word = &text[span.clone()];
    let after = &text[span.end..];
    let from = |form, start| {
        let span = start..span.end;
        Some(Mark { form, span })
    };
    if word.eq_ignore_ascii_case("BEGIN") && before.trim_end_matches(' ').ends_with('-') {
        let dashes = before.trim_end_matches(' ').trim_end_matches('-').len();
        return from(block_form(after)?, dashes);
    }
    // Something may be stuck to the front of a key with a prefix.
    let own_start = span.start + word.len().saturating_sub(SECRET_PREFIX.len() - 1);
    if let Some(digits) = strip_in_any_case(&text[own_start..], SECRET_PREFIX) {
        let digits = digits.bytes().take_while(u8::is_ascii_hexdigit);
        if digits.count() >= MIN_OWN_DIGITS {
            return from(Form::Own, own_start);
        }
    }
    for (prefix, form) in [("nsec1", Form::Nsec), ("ncryptsec1", Form::Ncryptsec)] {
        if let Some(start) = find_in_any_case(word, prefix)
            && is_bech32_data(&word[start + prefix.len()..])
        {
            return from(form, span.start + start);
        }
    }
    let starts_with = |mark| strip_in_any_case(&text[span.start..], mark).is_some();
    let is_in_base64 = before.ends_with('+') || after.starts_with(['+', '/']);
    let form = match () {
        () if starts_with("PuTTY-User-Key-File-") => Form::Putty,
        () if starts_with("AGE-SECRET-KEY-1") => Form::Age,
        () if word.starts_with(OPENSSH_BODY) => Form::OpenSshBody,
        () if is_extended(word) => Form::Extended,
        () if is_wif(word) && !is_in_base64 => Form::Wif,
        () => return None,
    };
    from(form, span.start)
}

/// `after` follows the word BEGIN.
fn block_form(after: &str) -> Option<Form> {
    let is_label = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b' ';
    let label_len = after.bytes().take(MAX_LABEL_LEN).take_while(is_label);
    let label = after[..label_len.count()].trim();
    match label.eq_ignore_ascii_case(OPENSSH_LABEL) {
        true => Some(Form::OpenSsh),
        false => find_in_any_case(label, "PRIVATE KEY").map(|_| Form::Pem),
    }
}

/// Bech32 has no b, i, o or 1, which a name of this length nearly always has. A typo may add one.
fn is_bech32_data(data: &str) -> bool {
    let strangers = data.matches(['b', 'i', 'o', '1', 'B', 'I', 'O']).count();
    data.len() >= MIN_DATA_LEN && MIN_DATA_LEN * strangers < data.len()
}

fn is_extended(word: &str) -> bool {
    let mut prefixes = EXTENDED_PREFIXES.iter();
    word.len() >= MIN_EXTENDED_LEN && prefixes.any(|prefix| word.starts_with(prefix))
}

/// A key has 51 or 52 characters. Its network and its flag for compression bound the first two.
fn is_wif(word: &str) -> bool {
    let starts_as_key = matches!(
        word.as_bytes(),
        [b'5', b'H'..=b'K', ..]
            | [b'K', b'w'..=b'z', ..]
            | [b'L', b'1'..=b'5', ..]
            | [b'9', b'1'..=b'3', ..]
            | [b'c', b'M'..=b'W', ..]
    );
    let count = |is_wanted: fn(&u8) -> bool| word.bytes().filter(is_wanted).count();
    starts_as_key
        && matches!(word.len(), 50..=53)
        && count(|byte| b"0OIl".contains(byte)) <= 1
        && count(u8::is_ascii_uppercase) >= 4
        && count(u8::is_ascii_lowercase) >= 4
}
