//! OpenSSH's own format of secret keys, as its PROTOCOL.key describes it.

use std::io;

use base64ct::{Base64, Encoding};
use curve_trees::{Ed25519, PublicKey, SecretKey};
use ssh_key::{Cipher, PrivateKey};
use zeroize::Zeroizing;

use super::{Secrets, State, invalid, unusable, wrong_passphrase};
use crate::spelling::ssh::{self, take_string};

pub(super) const ADVICE: &str =
    "of SSH keys it takes only Ed25519, as `ssh-keygen -t ed25519` makes them";
const MAGIC: &[u8] = b"openssh-key-v1\0";
const LABEL_END: &str = "KEY-----";
const END: &str = "-----END OPENSSH PRIVATE KEY-----";
/// `ssh-keygen` takes 16 or 24 unless it is told otherwise, and this many take over a minute.
const MAX_ROUNDS: u32 = 10_000;

/// `block` follows the word BEGIN.
pub(super) fn read(block: &str) -> io::Result<State> {
    let bytes = unarmor(block)?;
    Header::read(&bytes).ok_or_else(damaged)?.check()?;
    let key = PrivateKey::from_bytes(&bytes).map_err(|_| damaged())?;
    match key.is_encrypted() {
        true => Ok(State::OpenSsh(Box::new(Locked(key)))),
        false => secrets(&key).map(State::Open),
    }
}

pub(super) struct Locked(PrivateKey);

impl Locked {
    pub(super) fn open(&self, passphrase: &str) -> io::Result<Secrets> {
        match self.0.decrypt(passphrase) {
            Ok(key) => secrets(&key),
            Err(ssh_key::Error::Crypto) => Err(wrong_passphrase()),
            Err(_) => Err(damaged()),
        }
    }
}

/// Unlike a strict reader of PEM, this takes any indentation and any line ends, or none.
fn unarmor(block: &str) -> io::Result<Zeroizing<Vec<u8>>> {
    let (_, rest) = block.split_once(LABEL_END).ok_or_else(damaged)?;
    let Some((body, _)) = rest.split_once(END) else {
        return Err(invalid(
            "its OpenSSH key has no END line, so it is cut short",
        ));
    };
    let mut bytes = Zeroizing::new(Vec::with_capacity(body.len()));
    for piece in body.split(|c: char| c.is_whitespace() || c == '"') {
        bytes.extend_from_slice(piece.as_bytes());
    }
    let len = Base64::decode_in_place(&mut bytes).map_err(|_| damaged())?;
    let len = len.len();
    bytes.truncate(len);
    Ok(bytes)
}

/// What a file says in the clear. `ssh_key` does not name what it cannot read.
struct Header<'a> {
    cipher: &'a str,
    /// Of bcrypt, if there is a passphrase.
    rounds: Option<u32>,
    key_type: &'a str,
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let cipher = str::from_utf8(take_string(&mut rest)?).ok()?;
        let _kdf_name = take_string(&mut rest)?;
        let kdf_options = take_string(&mut rest)?;
        let (_key_count, mut rest) = rest.split_first_chunk::<4>()?;
        let mut public_key = take_string(&mut rest)?;
        Some(Self {
            cipher,
            rounds: kdf_options.last_chunk().copied().map(u32::from_be_bytes),
            key_type: str::from_utf8(take_string(&mut public_key)?).ok()?,
        })
    }

    fn check(&self) -> io::Result<()> {
        match ssh::other_type(self.key_type) {
            Some((ssh::HARDWARE_KEY, _)) => {
                let reason = "a proof needs the secret itself, which the token never gives out";
                return Err(unusable(ssh::HARDWARE_KEY, reason));
            }
            Some((what, _)) => return Err(unusable(what, ADVICE)),
            None if self.key_type != ssh::ED25519 => {
                return Err(unusable(ssh::UNKNOWN_TYPE, ADVICE));
            }
            None => {}
        }
        let Ok(cipher) = self.cipher.parse::<Cipher>() else {
            let advice = "`ssh-keygen -p` saves it under the usual one";
            return Err(unusable("the cipher of this OpenSSH key", advice));
        };
        match self.rounds {
            Some(rounds) if rounds > MAX_ROUNDS => Err(io::Error::other(format!(
                "its passphrase takes {rounds} rounds of bcrypt, and the limit is {MAX_ROUNDS}; \
                 `ssh-keygen -p -a 100` saves it with fewer"
            ))),
            rounds if rounds.is_some() != cipher.is_some() => Err(damaged()),
            _ => Ok(()),
        }
    }
}

/// The format has no checksum, but the seed must give the public key that is stored beside it.
fn secrets(key: &PrivateKey) -> io::Result<Secrets> {
    let pair = key.key_data().ed25519().ok_or_else(damaged)?;
    let secret = SecretKey::<Ed25519>::from_seed(pair.private.as_ref());
    match PublicKey::from_bytes(pair.public.as_ref()) {
        Ok(stored) if stored == secret.public_key() => Ok(Secrets::of(secret)),
        _ => Err(invalid(
            "its OpenSSH key is damaged: the public half does not match the secret",
        )),
    }
}

fn damaged() -> io::Error {
    invalid("its OpenSSH key is damaged")
}
