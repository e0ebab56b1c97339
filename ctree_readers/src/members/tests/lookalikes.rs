use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{assert_gives_both, assert_refused, error, keys, read};

const ED25519: &str = "AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl";
/// The x and y of secp256k1's generator.
const X: &str = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798";
const Y: &str = "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8";

/// A row of this text is refused wherever it is, by a message that has none of its long words.
#[track_caller]
fn assert_named(value: &str, cause: &str) {
    let [key] = keys();
    let quoted = serde_json::to_string(value).unwrap();
    for (text, place) in [
        (format!("{value}\n{key}"), "line 1: "),
        (format!("ann,{value}\nbob,{key}"), "line 1: "),
        (
            format!("Club\nname\tkey\nann\t{value}\nbob\t{key}"),
            "line 3: ",
        ),
        (format!("{key}\n{value}"), "line 2: "),
        (format!("[{quoted}, \"{key}\"]"), "line 1, entry 1: "),
        (
            format!("{{\"id\":{quoted}}}\n{{\"id\":\"{key}\"}}"),
            "line 1: ",
        ),
    ] {
        assert_refused(&text, place, cause);
        let message = error(text.as_bytes(), 9);
        let mut pieces = value.as_bytes().windows(12).map(String::from_utf8_lossy);
        assert!(!pieces.any(|piece| message.contains(&*piece)), "{message}");
    }
}

#[test]
fn keys_of_other_kinds_are_refused_by_name() {
    let cases = [
        (
            "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg",
            "a Nostr key",
        ),
        ("https://example.org/npub10elfcs4fr0l0r8af98", "a Nostr key"),
        ("npub10e…jptg", "a Nostr key"),
        (
            "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5",
            "a Nostr secret key",
        ),
        (
            "nostr:nprofile1qqsrhuxx8l9ex335q7he0f09aej04zpazpl0ne2cgukyawd24mayt8gpp4mhxue69uhhytnc9e3k7mgpz4mhxue69uhkg6nzv9ejuumpv34kytnrdaksjlyr9p",
            "a Nostr profile",
        ),
        (
            "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p",
            "an age key",
        ),
        (
            "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX",
            "an age secret key",
        ),
        ("-----BEGIN PUBLIC KEY-----", "a PEM block"),
        ("-----BEGIN EC PRIVATE KEY-----", "a PEM secret key"),
        ("-----BEGIN PGP PUBLIC KEY BLOCK-----", "a PGP block"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----", "an SSH secret key"),
        ("---- BEGIN SSH2 PUBLIC KEY ----", "an SSH key"),
        ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "a Bitcoin address"),
        ("3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy", "a Bitcoin address"),
        (
            "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
            "a Bitcoin address",
        ),
        (
            "5HueCGU8rMjxEXxiPuD5BDku4MkFqeZyd4dZ1jvhTVqvbTLvyTJ",
            "a Bitcoin secret key",
        ),
        (
            "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed",
            "an Ethereum address",
        ),
        (
            "did:key:z6MkhaXgBZDvotDkL5257faiztiGiC2QtKLGpbnnEGta2doK",
            "a did:key",
        ),
        ("xTIBA5rboUvnH4htodjb6e697QjLERt1NAB4mZqp8Dg=", "in base64"),
        ("11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo", "in base64"),
        (
            "cosmos1hsk6jryyqjfhp5dhc55tc9jtckygx0eph6dd02",
            "a key of another kind",
        ),
        (
            "EB85 BB5F A33A 75E1 5E94 4E63 F231 550C 4F47 E38E",
            "a fingerprint",
        ),
    ];
    for (value, kind) in cases {
        assert_named(value, kind);
    }
    assert_named(&format!("02{X}"), "a secp256k1 key in 66 hex digits");
    assert_named(&format!("0x04{X}{Y}"), "a secp256k1 key in 130 hex digits");
    assert_refused(&format!("root,ctroot_0101{X}"), "line 1: ", "found a root");
    assert_named(&format!("CTSECRET_0101{X}"), "found a secret key");
}

#[test]
fn every_form_of_ssh_key_is_named() {
    for line in [
        format!("ssh-ed25519 {ED25519} ann@laptop"),
        format!("ann@example.org namespaces=\"git\" ssh-ed25519 {ED25519}"),
        format!("from=\"10.0.0.1,10.0.0.2\",command=\"echo #1,\" ssh-ed25519 {ED25519}"),
        format!("@cert-authority *.example.org ssh-ed25519 {ED25519}"),
        format!(
            "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQ{}",
            ED25519[25..].repeat(8)
        ),
        "ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTY=".into(),
        "sk-ssh-ed25519@openssh.com AAAAGnNrLXNzaC1lZDI1NTE5".into(),
        "ssh-ed25519-cert-v01@openssh.com AAAAIHNzaC1lZDI1NTE5".into(),
        "ssh-ed25519 AAAA... ann".into(),
        ED25519.into(),
    ] {
        assert_named(&line, "found an SSH key");
    }
}

#[test]
fn shortened_keys_are_refused() {
    for value in [
        "9c1f…e2",
        "9c1f...e2",
        "9c1f .. e2",
        "9c1f…",
        "…9c1fe2",
        "1234…56",
        "abcd…ef",
        "9c1f****22e2",
        "0x5a…Aed",
        "ctpub1qq…",
        "bc1qw5…f3t4",
        "1A1zP1…DivfNa",
    ] {
        assert_named(value, "it is shortened");
    }
}

#[test]
fn a_number_is_called_a_number() {
    assert_named(&"7219".repeat(19), "a decimal number of 76 digits");
    assert_named(
        &format!("123456789012345{}", "0".repeat(49)),
        "a decimal number of 64 digits",
    );
    assert_named(
        &format!("1,234{}", ",000".repeat(20)),
        "a decimal number of 64 digits",
    );
    for value in ["1.2E+63", "1,23457E+63", "9E+63", "1.2e63"] {
        assert_named(value, "scientific notation");
    }
    assert_named("#NUM!", "a spreadsheet's error");
}

#[test]
fn a_key_with_gaps_or_in_other_characters_is_refused() {
    let (start, end) = X.split_at(30);
    assert_named(&format!("{start}\u{200b}{end}"), "gaps");
    assert_named(&format!("{start}-{end}"), "gaps");
    let widen = |c: char| char::from_u32(u32::from(c) + 0xfee0).unwrap();
    assert_named(&String::from_iter(X.chars().map(widen)), "full-width");
}

#[test]
fn random_base64_is_never_a_title() {
    let [key] = keys();
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut rng = StdRng::seed_from_u64(0);
    for _ in 0..500 {
        let word: String = (0..43)
            .map(|_| char::from(alphabet[rng.random_range(0..64)]))
            .collect();
        for word in [format!("{word}="), word.replace('+', "-").replace('/', "_")] {
            assert_refused(
                &format!("ann,{word}\n{key}"),
                "line 1: ",
                "expected a ctree public key",
            );
        }
    }
}

#[test]
fn real_titles_and_headers_are_still_skipped() {
    for title in [
        "name,npub,ssh-ed25519,secp256k1,age18,bc1,did,key",
        "Name,Public key (ctpub1…),Nostr key (npub1...)",
        "Our members... and friends…",
        "Members 2020…2026, numbers 1..500 and 1000...2000",
        "A...F",
        "Ed25519... is not used here",
        "Members_Export_2026-12-25T143000Z_final_v2.csv",
        "PublicKeyOfTheMemberInHexadecimal2026",
        "https://docs.example.org/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
        "Form 123e4567-e89b-12d3-a456-426614174000, 123e4567-e89b-12d3-a456-426614174001",
        "key,a,b,2015,2016,2017,2018,2019,2020,2021,2022,2023,2024,2025,2026",
        "Exported 2.02612E+13, 1798518064000",
        "Mitgliederversammlungsteilnehmerverzeichnisübersicht",
        "会員名簿（２０２６年）",
        "-----",
        "*** Members 2026 ***",
        "[Members]",
        "{draft}",
    ] {
        assert_gives_both(&format!("{title}\n$A\n$B"), &[1]);
    }
}

#[test]
fn other_keys_beside_ours_are_just_cells() {
    let [key] = keys();
    let row = format!("ann,ssh-ed25519 {ED25519},npub10elfcs4fr0l0r8af98,9c1f…e2,1.2E+63,{key}");
    assert_eq!(read(&row).keys(), [key]);
}
