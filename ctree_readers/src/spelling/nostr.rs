//! NIP-19: a key's bytes in bech32, under a name that says what they are.

use bech32::primitives::decode::CheckedHrpstring;
use bech32::{Bech32, Hrp};
use curve_trees::KeyKind;
use zeroize::Zeroizing;

use super::Found;
use crate::search::find_in_any_case;

pub(crate) const NPUB_PREFIX: &str = "npub1";
/// The prefix, 52 characters for 32 bytes, and 6 for the checksum.
const NPUB_LEN: usize = NPUB_PREFIX.len() + 52 + 6;

/// The prefix alone does not count, since a header may show it. Further in, it counts only before a
/// whole key, as when a line end is missing.
pub(crate) fn is_npub_like(word: &str) -> bool {
    match find_in_any_case(word, NPUB_PREFIX) {
        Some(0) => word.len() > NPUB_PREFIX.len(),
        Some(start) => word.len() - start >= NPUB_LEN,
        None => false,
    }
}

pub(super) fn read(word: &str) -> Option<Found> {
    if !is_npub_like(word) {
        return None;
    }
    let damaged = |fault: &str| Some(Found::damaged(KeyKind::Secp256k1, fault));
    if word.len() != NPUB_LEN {
        let len = word.len();
        return damaged(&format!(
            "it has {len} characters, and npub1… has {NPUB_LEN}"
        ));
    }
    match decode(word, "npub") {
        Some(x) => Some(Found::decoded(KeyKind::Secp256k1, *x)),
        None => damaged("the checksum of its npub is wrong, so it has a typo"),
    }
}

/// The data of a bech32 word with this name, if they are `N` bytes. They may be a secret.
pub(crate) fn decode<const N: usize>(word: &str, name: &str) -> Option<Zeroizing<[u8; N]>> {
    // A phone capitalises the first letter, and the checksum does not depend on case.
    let word = Zeroizing::new(word.to_ascii_lowercase());
    let parsed = CheckedHrpstring::new::<Bech32>(&word).ok()?;
    parsed.validate_segwit_padding().ok()?;
    if parsed.hrp().as_str() != name || parsed.byte_iter().len() != N {
        return None;
    }
    let mut data = Zeroizing::new([0; N]);
    for (place, byte) in data.iter_mut().zip(parsed.byte_iter()) {
        *place = byte;
    }
    Some(data)
}

pub(super) fn npub(x: &[u8; 32]) -> String {
    bech32::encode::<Bech32>(Hrp::parse_unchecked("npub"), x).expect("it is short")
}
