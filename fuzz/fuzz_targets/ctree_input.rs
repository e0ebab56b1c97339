//! Texts that hold one value: key and root files, public keys and nullifiers.
#![no_main]

mod messages;

use ctree_fuzz::membership::{keys, members, shape};
use ctree_fuzz::{rng, seed};
use ctree_readers::{parse_member, read_secret_key, spell};
use curve_trees::{
    Ed25519, KeyCurve, Nullifier, PublicKey, Root, Secp256k1, SecretKey, Tree, Vesta,
};

use messages::assert_harmless;

fn samples() -> Vec<Vec<u8>> {
    let key = &keys()[0];
    let root = Tree::new(shape(), &members()).unwrap().root();
    let texts = [
        format!("# The root\r\n“{root}”\n"),
        key.to_file_text().to_string(),
        key.public_key().to_string(),
        key.public_key().to_checked_text(),
        spell(&SecretKey::<Secp256k1>::generate(rng()).public_key()),
        spell(&SecretKey::<Ed25519>::generate(rng()).public_key()),
    ];
    let utf_16 = |text: &String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wide: Vec<_> = texts.iter().map(utf_16).collect();
    let narrow = texts.map(String::into_bytes);
    narrow.into_iter().chain(wide).collect()
}

fn check_pasted<C: KeyCurve>(text: &str) {
    match parse_member::<C>(text) {
        Ok(key) => assert_eq!(parse_member(&spell(&key)).ok(), Some(key)),
        Err(error) => assert_harmless(&error.to_string()),
    }
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    let root = Root::<Vesta>::from_file_bytes(bytes);
    let key = read_secret_key(bytes);
    assert!(root.is_err() || key.is_err());

    // Apart from case, a key has two spellings and a nullifier has one.
    let text = String::from_utf8_lossy(bytes);
    let lower_case = text.to_ascii_lowercase();
    if let Ok(key) = text.parse::<PublicKey>() {
        assert!([key.to_string(), key.to_checked_text()].contains(&lower_case));
    }
    if let Ok(nullifier) = text.parse::<Nullifier>() {
        assert_eq!(nullifier.to_string(), lower_case);
    }
    let _ = serde_json::from_slice::<Nullifier>(bytes);

    check_pasted::<Vesta>(&text);
    check_pasted::<Secp256k1>(&text);
    check_pasted::<Ed25519>(&text);
});
