//! Bitcoin's wallet import format, alone or in one of the descriptors `tr` and `rawtr` (BIP 386).

use std::io;
use std::ops::Range;

use bech32::hrp;
use curve_trees::{Secp256k1, SecretKey};

use super::{Secrets, invalid, unusable};
use crate::spelling::{bitcoin, spell};

const MAIN_NETWORK: u8 = 0x80;
const TEST_NETWORK: u8 = 0xef;
/// It follows the key of a compressed public key, which is the same member as the uncompressed one.
const COMPRESSED: u8 = 1;

/// The key is `text[span]`.
pub(super) fn read(text: &str, span: Range<usize>) -> io::Result<Secrets> {
    let data = bitcoin::decode_base58(&text[span.clone()])
        .ok_or_else(|| invalid("the checksum of its WIF is wrong, so it has a typo"))?;
    let (network, rest) = match &data[..] {
        [MAIN_NETWORK, rest @ ..] => (hrp::BC, rest),
        [TEST_NETWORK, rest @ ..] => (hrp::TB, rest),
        _ => return Err(invalid("its WIF is not for one of Bitcoin's networks")),
    };
    let Some((scalar, [] | [COMPRESSED])) = rest.split_first_chunk() else {
        return Err(invalid("its WIF does not hold a key of 32 bytes"));
    };
    let plain = SecretKey::<Secp256k1>::from_bytes(scalar).map_err(io::Error::other)?;
    let tweaked = plain.taproot_tweaked().map_err(io::Error::other)?;
    let address = bitcoin::taproot_address(network, &tweaked.public_key().to_bytes());
    let npub = spell(&plain.public_key());
    let is_last_argument = text[span.end..].trim_start().starts_with(')');
    match descriptor(&text[..span.start]) {
        Some("tr") if !is_last_argument => Err(unusable(
            "a Taproot descriptor with scripts",
            "it takes tr(WIF) or rawtr(WIF)",
        )),
        Some("tr") => Ok(Secrets::new(vec![tweaked], vec![address])),
        Some("rawtr") => Ok(Secrets::new(vec![plain], vec![npub])),
        _ => Ok(Secrets::new(vec![tweaked, plain], vec![address, npub])),
    }
}

/// The name of the function whose first argument follows `before`, perhaps after its [origin].
fn descriptor(before: &str) -> Option<&str> {
    let before = match before.strip_suffix(']') {
        Some(origin) => origin.rsplit_once('[')?.0,
        None => before,
    };
    let function = before.trim_end().strip_suffix('(')?;
    function.rsplit(|c: char| !c.is_ascii_alphabetic()).next()
}
