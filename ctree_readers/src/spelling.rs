//! The spellings of public keys of every kind.
//!
//! What a word claims to be is told by its shape, which takes little code. Only [`DECODERS`] reaches
//! the other systems' curves and checksums, so a program that never names it does not link them.

pub(crate) mod bitcoin;
pub(crate) mod nostr;
pub(crate) mod ssh;

use std::any::Any;

use curve_trees::{Ed25519, Error, KeyCurve, KeyKind, Pallas, PublicKey, Secp256k1};

use crate::public_key::{hex_bytes, parse_key, without_0x};

/// A public key whose kind is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnyKey {
    Ctree(PublicKey),
    Secp256k1(PublicKey<Secp256k1>),
    Ed25519(PublicKey<Ed25519>),
}

impl AnyKey {
    pub(crate) fn kind(&self) -> KeyKind {
        match self {
            Self::Ctree(_) => KeyKind::Ctree,
            Self::Secp256k1(_) => KeyKind::Secp256k1,
            Self::Ed25519(_) => KeyKind::Ed25519,
        }
    }

    pub(crate) fn on<C: KeyCurve>(&self) -> Option<PublicKey<C>> {
        let key: &dyn Any = match self {
            Self::Ctree(key) => key,
            Self::Secp256k1(key) => key,
            Self::Ed25519(key) => key,
        };
        key.downcast_ref().copied()
    }
}

/// What a word turned out to be.
pub(crate) enum Found {
    Key(Candidate),
    /// Whole, and of no use as a member. It is named with its article, as in "an RSA key".
    Unusable(&'static str),
}

/// A word that was meant as a key of a usable kind.
pub(crate) struct Candidate {
    pub(crate) kind: KeyKind,
    /// The key, or what is wrong with the word.
    pub(crate) key: Result<AnyKey, String>,
    /// The bytes as written, if there are 32, by which a second spelling in hex is known.
    pub(crate) bytes: Option<[u8; 32]>,
    /// Bare hex does not say its kind.
    pub(crate) is_bare_hex: bool,
}

impl Found {
    fn decoded(kind: KeyKind, bytes: [u8; 32]) -> Self {
        Self::Key(Candidate {
            kind,
            key: decode(kind, &bytes).map_err(|error| error.to_string()),
            bytes: Some(bytes),
            is_bare_hex: false,
        })
    }

    pub(crate) fn refused(kind: KeyKind, cause: String) -> Self {
        Self::Key(Candidate {
            kind,
            key: Err(cause),
            bytes: None,
            is_bare_hex: false,
        })
    }

    fn damaged(kind: KeyKind, fault: &str) -> Self {
        Self::refused(kind, format!("not a valid public key: {fault}"))
    }
}

pub(crate) struct Decoders {
    /// An npub, a Bitcoin address or a secp256k1 key with its prefix, as a run of letters and digits.
    pub(crate) word: fn(&str) -> Option<Found>,
    /// An SSH key's base64, and the name of the type that stood before it.
    pub(crate) ssh: fn(&str, Option<&str>) -> Found,
    pub(crate) bytes: fn(KeyKind, &[u8; 32]) -> Result<AnyKey, Error>,
}

pub(crate) static DECODERS: Decoders = Decoders {
    word: read_word,
    ssh: ssh::read,
    bytes: decode,
};

fn decode(kind: KeyKind, bytes: &[u8; 32]) -> Result<AnyKey, Error> {
    match kind {
        KeyKind::Secp256k1 => PublicKey::from_bytes(bytes).map(AnyKey::Secp256k1),
        KeyKind::Ed25519 => PublicKey::from_bytes(bytes).map(AnyKey::Ed25519),
        _ => PublicKey::from_bytes(bytes).map(AnyKey::Ctree),
    }
}

fn read_word(word: &str) -> Option<Found> {
    if let Some(x) = compressed_x(word) {
        return Some(Found::decoded(KeyKind::Secp256k1, x));
    }
    nostr::read(word).or_else(|| bitcoin::read(word))
}

/// The x of a secp256k1 key in 66 hex digits. The two keys that share it are one member.
pub(crate) fn compressed_x(word: &str) -> Option<[u8; 32]> {
    let digits = without_0x(word);
    hex_bytes(digits.strip_prefix("02").or(digits.strip_prefix("03"))?)
}

/// Runs of ASCII letters and digits.
pub(crate) fn ascii_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty())
}

/// Whether a text has an npub, a SegWit address or an SSH key, whole or damaged.
pub(crate) fn has_foreign_key(text: &str) -> bool {
    ssh::find_blob(text).is_some()
        || ascii_words(text).any(|word| nostr::is_npub_like(word) || bitcoin::is_segwit_like(word))
}

/// Whether a word is one of our keys, or has the shape of a secp256k1 key with its prefix.
pub(crate) fn is_key_word(word: &str) -> bool {
    compressed_x(word).is_some() || parse_key(word).is_ok()
}

/// A key as people usually pass it on: `ctpub1…`, `npub1…` or `ssh-ed25519 AAAA…`.
pub fn spell<C: KeyCurve>(key: &PublicKey<C>) -> String {
    let any: &dyn Any = key;
    if let Some(own) = any.downcast_ref::<PublicKey>() {
        return own.to_checked_text();
    }
    if let Some(own) = any.downcast_ref::<PublicKey<Pallas>>() {
        return own.to_checked_text();
    }
    match C::KIND {
        KeyKind::Secp256k1 => nostr::npub(&key.to_bytes()),
        KeyKind::Ed25519 => ssh::line(&key.to_bytes()),
        _ => key.to_string(),
    }
}

/// "a ctree key", "a secp256k1 key" or "an Ed25519 key".
pub(crate) fn a_key_of(kind: KeyKind) -> &'static str {
    match kind {
        KeyKind::Secp256k1 => "a secp256k1 key",
        KeyKind::Ed25519 => "an Ed25519 key",
        _ => "a ctree key",
    }
}
