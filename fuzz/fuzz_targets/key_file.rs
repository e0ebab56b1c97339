//! Secret key files of every kind.
#![no_main]

mod messages;

use ctree_fuzz::membership::keys;
use ctree_fuzz::seed;
use ctree_readers::{Contents, KeyFile, find_secret, parse_member};
use curve_trees::with_key_curve;

use messages::assert_harmless;

const PLAIN: &str = include_str!("../../ctree_readers/fixtures/ann");
const LOCKED: &str = include_str!("../../ctree_readers/fixtures/locked_aes256-ctr");
const RSA: &str = include_str!("../../ctree_readers/fixtures/rsa");
const PASSPHRASE: &str = "sésame";
/// The BEGIN line, and the base64 as far as the number of rounds.
const LOCKED_HEADER_LEN: usize = 128;
/// The examples of NIP-19, NIP-49 and BIP 386.
const NSEC: &str = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5";
const NCRYPTSEC: &str = "ncryptsec1qgg9947rlpvqu76pj5ecreduf9jxhselq2nae2kghhvd5g7dgjtcxfqtd67p9m0w57lspw8gsq6yphnm8623nsl8xn9j4jdzz84zm3frztj3z7s35vpzmqf6ksu8r89qk5z2zxfmu5gv8th8wclt0h4p";
const WIF: &str = "L4rK1yDtCWekvXuE6oXD9jCYfFNV2cWRpVuPLBcCU2z8TrisoyY1";

fn samples() -> Vec<Vec<u8>> {
    let texts = [
        keys()[0].to_file_text().to_string(),
        PLAIN.into(),
        LOCKED.into(),
        RSA.into(),
        format!("# Mine\r\n“{NSEC}”\n"),
        NCRYPTSEC.into(),
        format!("p2wpkh:{WIF}"),
        format!("tr([deadbeef/86h]{WIF})#8xkxqzfl"),
        format!("rawtr({WIF})"),
    ];
    let utf_16 = |text: &String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wide: Vec<_> = texts.iter().map(utf_16).collect();
    let narrow = texts.map(String::into_bytes);
    narrow.into_iter().chain(wide).collect()
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    assert!(find_secret(&text).is_none_or(|start| text.is_char_boundary(start)));
    let _ = Contents::of(bytes);

    // Any other file may ask for a minute's hashing, or for gigabytes.
    let is_cheap = bytes.starts_with(&LOCKED.as_bytes()[..LOCKED_HEADER_LEN]);
    let passphrase = is_cheap.then_some(PASSPHRASE);
    let opened = KeyFile::read(bytes).and_then(|file| Ok((file.kind(), file.open(passphrase)?)));
    let (kind, secrets) = match opened {
        Ok(opened) => opened,
        Err(error) => return assert_harmless(&error.to_string()),
    };

    // Each text must find its key in a list.
    let texts = secrets.public_texts();
    with_key_curve!(kind, C => {
        let keys = secrets.keys::<C>().unwrap();
        assert!(matches!(keys.len(), 1 | 2) && keys.len() == texts.len());
        for (key, text) in keys.iter().zip(&texts) {
            assert_eq!(parse_member::<C>(text).unwrap(), key.public_key());
        }
    });
});
