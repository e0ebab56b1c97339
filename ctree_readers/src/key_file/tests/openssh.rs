use base64ct::{Base64, Encoding};
use curve_trees::Ed25519;

use super::*;
use crate::parse_member;

const PASSPHRASE: &str = "sésame";

fn armor(bytes: &[u8]) -> String {
    let label = "OPENSSH PRIVATE KEY";
    let body = Base64::encode_string(bytes);
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
}

fn unarmor(name: &str) -> Vec<u8> {
    let file = fixture(name);
    let body: String = file.lines().filter(|line| !line.starts_with('-')).collect();
    Base64::decode_vec(&body).unwrap()
}

/// A file without a passphrase.
fn assemble(public_blob: &[u8], secret_part: &[u8]) -> String {
    let header = ssh_strings(&[b"none", b"none", b""]);
    let keys = ssh_strings(&[public_blob, secret_part]);
    armor(&[&b"openssh-key-v1\0"[..], &header, &[0, 0, 0, 1], &keys].concat())
}

fn ed25519_file(seed: &[u8; 32], public: &[u8; 32]) -> String {
    let pair = [*seed, *public].concat();
    let key = ssh_strings(&[b"ssh-ed25519", public, &pair, b""]);
    let secret_part = [&[7; 8], &key[..], &[1, 2, 3, 4, 5]].concat();
    assemble(&ssh_strings(&[b"ssh-ed25519", public]), &secret_part)
}

#[track_caller]
fn assert_is_anns(secrets: &Secrets) {
    let line = fixture("ann.pub");
    let [key] = secrets.keys::<Ed25519>().unwrap() else {
        panic!("there is one key");
    };
    assert_eq!(key.public_key(), parse_member(&line).unwrap());
    assert_eq!(
        secrets.public_texts()[0].clone() + " ann@example.org\n",
        line
    );
}

#[test]
fn a_key_is_read_however_it_was_saved() {
    let file = fixture("ann");
    let indented = format!("key: |\n  {}", file.replace('\n', "\n  "));
    let beside_public = format!("# Ann's\n{file}{}", fixture("ann.pub"));
    for text in [file.replace('\n', " "), file, indented, beside_public] {
        for saved in as_saved(&text) {
            assert_eq!(KeyFile::read(&saved).unwrap().kind(), KeyKind::Ed25519);
            assert_is_anns(&open(saved, None));
        }
    }
}

#[test]
fn every_cipher_of_ssh_keygen_opens() {
    let ciphers = "3des-cbc aes128-cbc aes192-cbc aes256-cbc aes128-ctr aes192-ctr aes256-ctr \
                   aes128-gcm aes256-gcm chacha20-poly1305";
    for cipher in ciphers.split(' ') {
        let file = fixture(&format!("locked_{cipher}"));
        assert_is_anns(&open(&file, Some(PASSPHRASE)));
        assert_denied(&file, Some("sesame"), "the passphrase is wrong");
    }
    let file = fixture("locked_aes256-ctr");
    assert_denied(&file, Some(""), "the passphrase is wrong");
    assert_denied(&file, None, "it needs a passphrase");
}

/// Tests 1 and 2 of RFC 8032's section 7.1.
#[test]
fn a_seed_gives_its_public_key_and_no_other() {
    let [first, second] = [
        [
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        ],
        [
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
        ],
    ]
    .map(|pair| pair.map(bytes));
    for [seed, public] in [first, second] {
        let secrets = open(ed25519_file(&seed, &public), None);
        let key = &secrets.keys::<Ed25519>().unwrap()[0];
        assert_eq!(key.public_key().to_bytes(), public);
    }
    assert_refused(&ed25519_file(&first[0], &second[1]), "damaged");
}

#[test]
fn other_types_are_refused_before_a_passphrase_is_asked_for() {
    assert_refused(&fixture("rsa"), "cannot use an RSA key");
    assert_refused(&fixture("ecdsa"), "cannot use an ECDSA key");
    assert_refused(&assemble(&hardware_key_blob(), &[]), "never gives out");
}

#[test]
fn rounds_are_limited() {
    let mut file = unarmor("locked_aes256-ctr");
    let before_rounds = ssh_strings(&[b"aes256-ctr", b"bcrypt", &[0; 20]]).len() + 15;
    let rounds = before_rounds..before_rounds + 4;
    assert_eq!(file[rounds.clone()], [0, 0, 0, 1]);
    file[rounds].copy_from_slice(&10_001_u32.to_be_bytes());
    assert_refused(
        &armor(&file),
        "10001 rounds of bcrypt, and the limit is 10000",
    );
}

#[test]
fn a_cut_or_damaged_file_gives_no_other_key() {
    let text = fixture("ann");
    assert_refused(&text[..300], "no END line");
    assert_refused(&text[36..], "without its BEGIN line");
    let file = unarmor("ann");
    for i in 0..file.len() {
        assert_refused(&armor(&file[..i]), "damaged");
        let mut damaged = file.clone();
        damaged[i] ^= 4;
        if let Ok(file) = KeyFile::read(armor(&damaged).as_bytes()) {
            assert_is_anns(&file.open(None).unwrap());
        }
    }
}
