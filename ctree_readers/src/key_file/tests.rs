mod openssh;
mod secp256k1;

use curve_trees::{Ed25519, Vesta};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;
use crate::testing::*;
use crate::{Contents, find_secret};

#[track_caller]
fn open(file: impl AsRef<[u8]>, passphrase: Option<&str>) -> Secrets {
    let file = KeyFile::read(file.as_ref()).unwrap();
    assert_eq!(file.needs_passphrase(), passphrase.is_some());
    file.open(passphrase).unwrap()
}

#[track_caller]
fn assert_refused(file: &str, cause: &str) {
    let error = KeyFile::read(file.as_bytes()).unwrap_err();
    assert_ne!(error.kind(), io::ErrorKind::PermissionDenied);
    assert!(error.to_string().contains(cause), "{file}: {error}");
    assert_quotes_nothing(&error.to_string(), file);
}

#[track_caller]
fn assert_denied(file: &str, passphrase: Option<&str>, cause: &str) {
    let file = KeyFile::read(file.as_bytes()).unwrap();
    let error = file.open(passphrase).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::PermissionDenied);
    assert!(error.to_string().contains(cause), "{error}");
}

fn own_key() -> curve_trees::SecretKey {
    curve_trees::SecretKey::generate(StdRng::seed_from_u64(0))
}

#[test]
fn our_own_file_is_read() {
    let key = own_key();
    let public = key.public_key().to_checked_text();
    let beside_public = format!("{public}\n{}\n", *key.to_secret_text());
    for file in [&key.to_file_text(), &beside_public] {
        let kind = KeyFile::read(file.as_bytes()).unwrap().kind();
        assert_eq!(kind, KeyKind::Ctree);
        let secrets = open(file, None);
        assert_eq!(secrets.public_texts(), [&*public]);
        assert_eq!(secrets.keys::<Vesta>().unwrap().len(), 1);
        assert!(secrets.keys::<Ed25519>().is_none());
    }
    assert_refused(&key.to_secret_text()[..60], "not a valid secret key");
    assert_refused(&format!("{}\nnote", *key.to_secret_text()), "second line");
}

#[test]
fn a_file_with_two_secrets_is_refused() {
    let secrets = [NSEC, WIF, &fixture("ann"), &own_key().to_secret_text()].map(String::from);
    for first in &secrets {
        for second in &secrets {
            assert_refused(&format!("{first}\n{second}"), "it holds 2 secret keys");
        }
    }
    assert_eq!(
        open(format!("# {WIF}\n{NSEC}"), None).public_texts(),
        [NPUB]
    );
    assert_refused(&format!("# {NSEC}"), "its key's line starts with #");
}

#[test]
fn what_is_no_usable_secret_is_named() {
    let pem = |label| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    for (file, cause) in [
        (NPUB_HEX.into(), "found bare hex"),
        (NPUB.into(), "found a Nostr public key"),
        (fixture("ann.pub"), "the same name without .pub"),
        (fixture("bob.rfc4716"), "found an SSH public key"),
        (fixture("ann.pub").repeat(2), "found a list of members"),
        (XPRV.into(), "a Bitcoin extended key"),
        (pem("RSA PRIVATE KEY"), "cannot use an RSA key"),
        (pem("PRIVATE KEY"), "not in OpenSSH's format"),
        ("PuTTY-User-Key-File-3: ssh-ed25519".into(), "PuTTYgen"),
        ("ctreeP".into(), "found a membership proof"),
        (format!("{NSEC}{}", "\n".repeat(1 << 16)), "over 64 KiB"),
        ("Dear Ann,".into(), "nsec1"),
    ] {
        assert_refused(&file, cause);
    }
}

#[test]
fn debug_shows_no_secret() {
    let file = KeyFile::read(NSEC.as_bytes()).unwrap();
    assert_eq!(
        format!("{file:?} {:?}", file.open(None).unwrap()),
        format!(
            "KeyFile {{ kind: Secp256k1, needs_passphrase: false, .. }} \
             Secrets {{ public_texts: [\"{NPUB}\"], .. }}"
        )
    );
}

#[test]
fn a_secret_of_any_kind_is_recognised() {
    let own = own_key().to_secret_text();
    let secrets = [NSEC, NCRYPTSEC, WIF, XPRV, &fixture("rsa")];
    for secret in secrets.into_iter().chain([own.as_str()]) {
        assert_eq!(find_secret(secret), Some(0));
        assert_eq!(find_secret(&format!("--key=./{secret}")), Some(8));
        for file in as_saved(secret) {
            assert_eq!(Contents::of(&file), Some(Contents::Stored(Kind::SecretKey)));
        }
    }
    for secret in secrets {
        let error = read_secret_key(secret.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("expected a ctree secret key, found a"));
    }
    assert_eq!(find_secret(&NSEC.to_uppercase()[..30]), Some(0));
    for text in [
        "my.nsec",
        "nsec1.txt",
        "nsec1backupofjanuary2026.txt",
        "ncryptsec1",
        "ctsecret_backup.key",
        "xprv.txt",
        "begin-private-key.pem",
        "é/nsec1é",
        NPUB,
        NPUB_HEX,
        &fixture("dsa.pub"),
    ] {
        assert_eq!(find_secret(text), None, "{text}");
    }
}
