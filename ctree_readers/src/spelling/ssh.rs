//! An SSH public key's blob: in base64, the name of its type and then its values, each after its
//! length (RFC 4253, section 6.6).

use std::ops::Range;

use base64ct::{Base64, Encoding};
use curve_trees::KeyKind;

use super::Found;

pub(crate) const ED25519: &str = "ssh-ed25519";
const TYPE_PREFIXES: [&str; 4] = ["ssh-", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-"];
const CERTIFICATE_SUFFIX: &str = "-cert-v01@openssh.com";
/// The three zero bytes with which the length of the type's name starts.
const BLOB_START: &str = "AAAA";
/// What the second and third letters of a name that starts with ss, ec or sk make of base64.
const NAME_STARTS: [&str; 3] = ["Nz", "Vj", "Nr"];
pub(crate) const HARDWARE_KEY: &str = "a hardware token's SSH key";
pub(crate) const UNKNOWN_TYPE: &str = "an SSH key of a type other than Ed25519";

pub(crate) fn is_type(text: &str) -> bool {
    TYPE_PREFIXES.iter().any(|start| text.starts_with(start))
}

pub(crate) fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

/// Where the first blob is, whole or not.
pub(crate) fn find_blob(text: &str) -> Option<Range<usize>> {
    let starts_blob = |&start: &usize| {
        let name = text.get(start + 6..start + 8);
        text[start..].starts_with(BLOB_START)
            && name.is_some_and(|name| NAME_STARTS.contains(&name))
    };
    let mut starts = text.match_indices('A').map(|(start, _)| start);
    let start = starts.find(starts_blob)?;
    let len = text[start..].find(|c| !is_base64(c));
    Some(start..len.map_or(text.len(), |len| start + len))
}

/// Takes a length and that many bytes off the front of `rest`.
pub(crate) fn take_string<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, after) = rest.split_first_chunk()?;
    let (string, after) = after.split_at_checked(u32::from_be_bytes(*len).try_into().ok()?)?;
    *rest = after;
    Some(string)
}

/// What to call a key of a known type other than Ed25519, and how many values it has.
pub(crate) fn other_type(name: &str) -> Option<(&'static str, usize)> {
    Some(match name {
        "ssh-rsa" => ("an RSA key", 2),
        "ssh-dss" => ("a DSA key", 4),
        "ecdsa-sha2-nistp256" | "ecdsa-sha2-nistp384" | "ecdsa-sha2-nistp521" => {
            ("an ECDSA key", 2)
        }
        "sk-ssh-ed25519@openssh.com" => (HARDWARE_KEY, 2),
        "sk-ecdsa-sha2-nistp256@openssh.com" => (HARDWARE_KEY, 3),
        _ => return None,
    })
}

/// Keys of other types are checked too, since a damaged key must never be left out as one of them.
pub(super) fn read(blob: &str, stated_type: Option<&str>) -> Found {
    let damaged = |fault| Found::damaged(KeyKind::Ed25519, fault);
    let cut = || damaged("it is an SSH key that is mistyped, cut short or broken across lines");
    let Ok(bytes) = Base64::decode_vec(blob) else {
        return cut();
    };
    let mut rest = &bytes[..];
    let Some(Ok(name)) = take_string(&mut rest).map(str::from_utf8) else {
        return cut();
    };
    if stated_type.is_some_and(|stated| !stated.eq_ignore_ascii_case(name)) {
        return damaged("its SSH key is not of the type that is written before it");
    }
    if name.ends_with(CERTIFICATE_SUFFIX) {
        return Found::Unusable("an SSH certificate");
    }
    let values: Vec<_> = std::iter::from_fn(|| take_string(&mut rest)).collect();
    if !rest.is_empty() {
        return cut();
    }
    match (name, other_type(name), &values[..]) {
        (ED25519, _, &[key]) => match key.try_into() {
            Ok(key) => Found::decoded(KeyKind::Ed25519, key),
            Err(_) => cut(),
        },
        (ED25519, ..) => cut(),
        (_, Some((what, count)), _) if values.len() == count => Found::Unusable(what),
        (_, None, [_, ..]) if stated_type.is_some() => Found::Unusable(UNKNOWN_TYPE),
        _ => cut(),
    }
}

pub(super) fn line(key: &[u8; 32]) -> String {
    let mut blob = Vec::new();
    for string in [ED25519.as_bytes(), key] {
        blob.extend((string.len() as u32).to_be_bytes());
        blob.extend(string);
    }
    format!("{ED25519} {}", Base64::encode_string(&blob))
}
