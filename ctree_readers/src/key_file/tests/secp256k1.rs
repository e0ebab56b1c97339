use bech32::{Bech32, Hrp};
use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305};
use curve_trees::Secp256k1;
use sha2::{Digest, Sha256};

use super::*;
use crate::key_file::nostr::check_memory;
use crate::parse_member;

fn bech32(name: &str, data: &[u8]) -> String {
    bech32::encode::<Bech32>(Hrp::parse_unchecked(name), data).unwrap()
}

fn wif(network: u8, scalar: &[u8], flag: &[u8]) -> String {
    let data = [&[network], scalar, flag].concat();
    let checksum = Sha256::digest(Sha256::digest(&data));
    let mut text = [0; 64];
    let encoder = bs58::encode([&data, &checksum[..4]].concat());
    let len = encoder.onto(&mut text[..]).unwrap();
    str::from_utf8(&text[..len]).unwrap().into()
}

/// Each public key in hex, which its text must spell too.
#[track_caller]
fn public_keys(secrets: &Secrets) -> Vec<String> {
    let keys = secrets.keys::<Secp256k1>().unwrap();
    let keys: Vec<_> = keys.iter().map(|key| key.public_key()).collect();
    let texts = secrets.public_texts();
    let spelled = texts.iter().map(|text| parse_member(text).unwrap());
    assert_eq!(keys, Vec::from_iter(spelled));
    keys.iter().map(ToString::to_string).collect()
}

#[test]
fn an_nsec_is_read_however_it_was_saved() {
    for text in [
        format!("{NSEC}\n"),
        format!("# Mine\n\n  “{}”\n{NPUB}\n", NSEC.to_uppercase()),
        format!("{{\"npub\": \"{NPUB}\", \"nsec\": \"nostr:{NSEC}\"}}"),
    ] {
        for file in as_saved(&text) {
            assert_eq!(KeyFile::read(&file).unwrap().kind(), KeyKind::Secp256k1);
            assert_eq!(open(file, None).public_texts(), [NPUB]);
        }
    }
    assert_refused(&NSEC.replace("9mg", "9gm"), "its nsec is mistyped");
    assert_refused(&NSEC[..50], "its nsec is mistyped or cut short");
    assert_refused(&bech32("nsec", &[0; 32]), "it is zero");
    assert_refused(&bech32("nsec", &[0xff; 32]), "not below the group's order");
}

#[test]
fn the_secrets_of_bip_340_give_its_public_keys() {
    for [secret, public] in [
        [
            "0000000000000000000000000000000000000000000000000000000000000003",
            "f9308a019258c31049344f85f89d5229b531c845836f99b08601f113bce036f9",
        ],
        [
            "b7e151628aed2a6abf7158809cf4f3c762e7160f38b4da56a784d9045190cfef",
            "dff1d77f2a671c5f36183726db2341be58feae1da2deced843240f7b502ba659",
        ],
        [
            "c90fdaa22168c234c4c6628b80dc1cd129024e088a67cc74020bbea63b14e5c9",
            "dd308afec5777e13121fa72b9cc1b7cc0139715309b086c960e18fd969774eb8",
        ],
        [
            "0b432b2677937381aef05bb02a66ecd012773062cf3fa2549e44f58ed2401710",
            "25d1dff95105f5253c4022f628a996ad3a0d95fbf21d468a1b33f8c160d8f517",
        ],
    ] {
        let secrets = open(bech32("nsec", &bytes(secret)), None);
        assert_eq!(public_keys(&secrets), [public]);
    }
}

#[test]
fn the_ncryptsec_of_nip_49_opens() {
    let secret = bytes("3501454135014541350145413501453fefb02227e449e57cf4d3a3ce05378683");
    assert_eq!(
        public_keys(&open(NCRYPTSEC, Some("nostr"))),
        public_keys(&open(bech32("nsec", &secret), None))
    );
    assert_denied(NCRYPTSEC, None, "it needs a passphrase");
    assert_refused(&NCRYPTSEC[..160], "its ncryptsec is mistyped");
}

#[test]
fn a_passphrase_is_normalised() {
    // NIP-49's example.
    let typed = "\u{212b}\u{2126}\u{1e9b}\u{323}";
    let normal = "\u{c5}\u{3a9}\u{1e69}";
    let (salt, nonce, mut key, mut secret) = ([1; 16], [2; 24], [0; 32], [3; 32]);
    let params = scrypt::Params::new(2, 8, 1).unwrap();
    scrypt::scrypt(normal.as_bytes(), &salt, &params, &mut key).unwrap();
    let tag = XChaCha20Poly1305::new(&key.into())
        .encrypt_inout_detached(&nonce.into(), &[1], secret.as_mut_slice().into())
        .unwrap();
    let file = |version, log_n| {
        let fields = [&[version, log_n][..], &salt, &nonce, &[1], &secret, &tag];
        bech32("ncryptsec", &fields.concat())
    };
    let expected = public_keys(&open(bech32("nsec", &[3; 32]), None));
    assert_eq!(public_keys(&open(file(2, 2), Some(typed))), expected);
    assert_denied(&file(2, 2), Some("nostr"), "the passphrase is wrong");
    assert_refused(&file(1, 2), "has version 1");
    assert_refused(&file(2, 23), "a log_n of 23, and the limits are 1 and 22");
    assert_refused(&file(2, 0), "a log_n of 0");
}

#[test]
fn too_little_memory_is_an_error() {
    let error = check_memory(1 << 62).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::OutOfMemory);
}

#[test]
fn a_wif_gives_the_address_of_bip_86() {
    // An extended key ends in its secret and a checksum.
    let mut extended = [0; 82];
    bs58::decode(XPRV).onto(&mut extended[..]).unwrap();
    let scalar = &extended[46..78];
    let address = "bc1p5cyxnuxmeuwuvkwfem96lqzszd02n6xdcjrs20cac6yqjjwudpxqkedrcr";
    for (network, start) in [(0x80, address), (0xef, "tb1p5cyxnux")] {
        for flag in [&[][..], &[1]] {
            let secrets = open(wif(network, scalar, flag), None);
            assert!(secrets.public_texts()[0].starts_with(start));
            assert!(secrets.public_texts()[1].starts_with("npub1"));
            assert_eq!(
                public_keys(&secrets),
                [
                    "a60869f0dbcf1dc659c9cecbaf8050135ea9e8cdc487053f1dc6880949dc684c",
                    "cc8a4bc64d897bddc5fbc2f670f7a8ba0b386779106cf1223c6fc5d7cd6fc115",
                ]
            );
        }
    }
    assert_refused(&wif(0x80, scalar, &[2]), "does not hold a key of 32 bytes");
}

/// The values are BIP 386's.
#[test]
fn a_descriptor_picks_one_of_the_two_keys() {
    let tweaked = "77aab6e066f8a7419c5ab714c12c67d25007ed55a43cadcacb4d7a970a093f11";
    let plain = "a34b99f22c790c4e36b2b3c2c35a36db06226e41c692fc82b8b56ac1c540c5bd";
    let cases: [(&str, &[&str]); 6] = [
        ("$", &[tweaked, plain]),
        ("p2wpkh:$", &[tweaked, plain]),
        ("tr($)", &[tweaked]),
        ("tr([deadbeef/86h/0h/0h/0/0]$)#8xkxqzfl", &[tweaked]),
        ("rawtr($)", &[plain]),
        ("\"rawtr($)#8xkxqzfl\"\r\n", &[plain]),
    ];
    for (template, keys) in cases {
        let secrets = open(template.replace('$', WIF), None);
        assert_eq!(public_keys(&secrets), keys, "{template}");
    }
    assert_refused(&format!("tr({WIF},pk({plain}))"), "with scripts");
    assert_refused(&WIF.replace("oyY", "yoY"), "checksum of its WIF is wrong");
}
