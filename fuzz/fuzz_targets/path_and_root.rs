//! Paths, roots and keys, as they are and with a correct checksum added.
#![no_main]

use ctree_fuzz::membership::{hash, keys, members, shape};
use ctree_fuzz::seed;
use curve_trees::{Path, PublicKey, Root, SecretKey, Tree, Vesta};

fn samples() -> Vec<Vec<u8>> {
    let (key, tree) = (&keys()[4], Tree::new(shape(), &members()).unwrap());
    let path = tree.path(&key.public_key()).unwrap().to_bytes();
    assert_eq!(with_checksum(&path[..path.len() - 32]), path);
    let mut samples = vec![path[..path.len() - 32].to_vec(), path];
    for text in [tree.root().to_string(), key.to_secret_text().to_string()] {
        let (prefix, digits) = text.split_at(text.find('_').unwrap() + 1);
        let body = hex::decode(&digits[..digits.len() - 8]).unwrap();
        assert_eq!(word(prefix, &body), text);
        samples.extend([body, text.into_bytes()]);
    }
    samples.push(key.public_key().to_string().into_bytes());
    samples
}

fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    [bytes, &hash("checksum", &[bytes])[..32]].concat()
}

fn word(prefix: &str, body: &[u8]) -> String {
    let bytes = with_checksum(&[prefix.as_bytes(), body].concat());
    prefix.to_owned() + &hex::encode(&bytes[prefix.len()..][..body.len() + 4])
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    for bytes in [bytes, &with_checksum(bytes)] {
        if let Ok(path) = Path::<Vesta>::from_bytes(bytes) {
            assert_eq!(path.to_bytes(), bytes);
        }
    }
    let plain = String::from_utf8_lossy(bytes);
    for text in [&*plain, &word("ctroot_", bytes), &word("ctsecret_", bytes)] {
        if let Ok(root) = text.parse::<Root>() {
            assert_eq!(root.to_string(), text);
        }
        if let Ok(key) = SecretKey::<Vesta>::from_secret_text(text) {
            assert_eq!(*key.to_secret_text(), text);
        }
        if let Ok(key) = text.parse::<PublicKey>() {
            assert_eq!(key.to_string(), text.to_lowercase());
        }
    }
});
