//! What the tests share. `ssh-keygen` made the files in `fixtures/`, for these tests alone.

use curve_trees::{KeyCurve, PublicKey, SecretKey};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::public_key::hex_bytes;

/// NIP-19's examples, which are one pair.
pub(crate) const NSEC: &str = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5";
pub(crate) const NPUB: &str = "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg";
pub(crate) const NPUB_HEX: &str =
    "7e7e9c42a91bfef19fa929e5fda1b72e0ebc1a4c1141673e2794234d86addf4e";
/// NIP-49's, under the passphrase "nostr".
pub(crate) const NCRYPTSEC: &str = "ncryptsec1qgg9947rlpvqu76pj5ecreduf9jxhselq2nae2kghhvd5g7dgjtcxfqtd67p9m0w57lspw8gsq6yphnm8623nsl8xn9j4jdzz84zm3frztj3z7s35vpzmqf6ksu8r89qk5z2zxfmu5gv8th8wclt0h4p";
/// BIP 386's.
pub(crate) const WIF: &str = "L4rK1yDtCWekvXuE6oXD9jCYfFNV2cWRpVuPLBcCU2z8TrisoyY1";
/// That of BIP 86's first address.
pub(crate) const XPRV: &str = "xprvA449goEeU9okwCzzZaxiy475EQGQzBkc65su82nXEvcwzfSskb2hAt2WymrjyRL6kpbVTGL3cKtp9herYXSjjQ1j4stsXXiRF7kXkCacK3T";

pub(crate) fn fixture(name: &str) -> String {
    let path = format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

pub(crate) fn public_keys<C: KeyCurve, const N: usize>() -> [PublicKey<C>; N] {
    let mut rng = StdRng::seed_from_u64(0);
    [(); N].map(|()| SecretKey::generate(&mut rng).public_key())
}

pub(crate) fn bytes(hex: &str) -> [u8; 32] {
    hex_bytes(hex).unwrap()
}

/// A text with each kind of line end, without its last one, and in UTF-16.
pub(crate) fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
    ]
}

/// SSH's encoding of some strings.
pub(crate) fn ssh_strings(strings: &[&[u8]]) -> Vec<u8> {
    let with_len = |string: &&[u8]| [&(string.len() as u32).to_be_bytes(), *string].concat();
    strings.iter().flat_map(with_len).collect()
}

/// It takes a token to make one, so this is put together by OpenSSH's PROTOCOL.u2f.
pub(crate) fn hardware_key_blob() -> Vec<u8> {
    ssh_strings(&[b"sk-ssh-ed25519@openssh.com", &[9; 32], b"ssh:"])
}

/// A message must not have any long piece of what it is about.
#[track_caller]
pub(crate) fn assert_quotes_nothing(message: &str, text: &str) {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut pieces = words.flat_map(|word| word.as_bytes().chunks_exact(16));
    let is_quoted = |piece| message.contains(str::from_utf8(piece).unwrap());
    assert!(!pieces.any(is_quoted), "{message}");
}
