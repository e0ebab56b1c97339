//! Says what was given in place of a secret key, where that is a likely mistake.

use curve_trees::text::content;

use super::invalid;
use crate::contents::Contents;
use crate::public_key::{hex_bytes, without_0x};
use crate::spelling::{ascii_words, bitcoin, nostr, ssh};

const RFC_4716_START: &str = "---- BEGIN SSH2 PUBLIC KEY";

/// Gives nothing for an empty file, or for one that [`Contents`] names.
pub(super) fn explain(file: &[u8], text: &str) -> Option<String> {
    let lines = text.split(['\r', '\n']).map(content);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let found = match lines[..] {
        [line] if hex_bytes(without_0x(line)).is_some() => {
            "bare hex, which could be a public key, or a secret of any kind; \
             export a Nostr key as nsec, and a Bitcoin key as WIF"
        }
        [line, ..]
            if line.starts_with(RFC_4716_START)
                || lines.len() == 1 && ssh::find_blob(line).is_some() =>
        {
            "an SSH public key; its secret key is in the file of the same name without .pub"
        }
        [line] if ascii_words(line).any(nostr::is_npub_like) => {
            "a Nostr public key (npub); its secret key starts with nsec1 or ncryptsec1"
        }
        [line] if ascii_words(line).any(bitcoin::is_segwit_like) => {
            "a Bitcoin address; export its key from the wallet as WIF"
        }
        _ if lines.is_empty() || Contents::of(file).is_some() => return None,
        _ => {
            let forms =
                "nothing there is a whole OpenSSH key, WIF, ctsecret_…, nsec1… or ncryptsec1…";
            return Some(invalid(forms).to_string());
        }
    };
    Some(format!("expected a secret key, found {found}"))
}
