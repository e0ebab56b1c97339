//! Bitcoin's addresses. Only a Taproot address holds a key: the others hold a hash.

use bech32::{Hrp, segwit};
use curve_trees::KeyKind;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::Found;
use crate::search::strip_in_any_case;

/// Those of the main network, of the test networks and signet, and of regtest.
pub(crate) const SEGWIT_PREFIXES: [&str; 3] = ["bc1", "tb1", "bcrt1"];
/// The version, two bytes and the checksum.
const MIN_SEGWIT_DATA_LEN: usize = 11;
const TAPROOT_VERSION: u8 = 1;
const HASH_ADDRESS: &str = "a Bitcoin address that is not Taproot's, and so holds no key";
const CHECKSUM_LEN: usize = 4;
/// More than an address or a secret key in WIF takes.
const MAX_BASE58_BYTES: usize = 64;

/// A key in hex may start with bc1 too, and may have a typo.
pub(crate) fn is_segwit_like(word: &str) -> bool {
    let mut prefixes = SEGWIT_PREFIXES.iter();
    let Some(data) = prefixes.find_map(|prefix| strip_in_any_case(word, prefix)) else {
        return false;
    };
    let is_cut_taproot = data.starts_with(['p', 'P']) && data.len() >= 4;
    let not_hex = data.bytes().filter(|byte| !byte.is_ascii_hexdigit());
    (data.len() >= MIN_SEGWIT_DATA_LEN || is_cut_taproot) && 8 * not_hex.count() > data.len()
}

pub(super) fn read(word: &str) -> Option<Found> {
    if is_segwit_like(word) {
        return Some(read_segwit(word));
    }
    let is_legacy_like =
        word.starts_with(['1', '3', 'm', 'n', '2']) && matches!(word.len(), 26..=35);
    (is_legacy_like && decode_base58(word).is_some()).then_some(Found::Unusable(HASH_ADDRESS))
}

fn read_segwit(word: &str) -> Found {
    let damaged = |fault| Found::damaged(KeyKind::Secp256k1, fault);
    // BIP 350 forbids mixed case, but a phone capitalises the first letter.
    let uncapitalised = || segwit::decode(&(word[..1].to_ascii_lowercase() + &word[1..]));
    let Ok((_, version, program)) = segwit::decode(word).or_else(|_| uncapitalised()) else {
        return damaged("it is a Bitcoin address that is mistyped or cut short");
    };
    match (version.to_u8(), program.try_into()) {
        (TAPROOT_VERSION, Ok(x)) => Found::decoded(KeyKind::Secp256k1, x),
        _ => Found::Unusable(HASH_ADDRESS),
    }
}

pub(crate) fn taproot_address(network: Hrp, x: &[u8; 32]) -> String {
    segwit::encode_v1(network, x).expect("32 bytes are a valid program")
}

/// The data of a word in Base58Check, without its checksum. They may be a secret.
pub(crate) fn decode_base58(word: &str) -> Option<Zeroizing<Vec<u8>>> {
    let mut bytes = Zeroizing::new([0; MAX_BASE58_BYTES]);
    let len = bs58::decode(word).onto(&mut bytes[..]).ok()?;
    let (data, checksum) = bytes[..len].split_last_chunk::<CHECKSUM_LEN>()?;
    let digest = Sha256::digest(Sha256::digest(data));
    digest
        .starts_with(checksum)
        .then(|| Zeroizing::new(data.to_vec()))
}
