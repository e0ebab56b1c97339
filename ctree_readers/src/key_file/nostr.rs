//! Nostr's secret keys: `nsec` (NIP-19), and `ncryptsec`, which is under a passphrase (NIP-49).

use std::hint::black_box;
use std::io;

use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305};
use curve_trees::{Secp256k1, SecretKey};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::{Secrets, invalid, wrong_passphrase};
use crate::spelling::nostr::decode;

const VERSION: u8 = 2;
/// The version, log_n and the fields of [`Locked`].
const NCRYPTSEC_LEN: usize = 2 + 16 + 24 + 1 + 32 + 16;
/// The largest that NIP-49 lists. It takes 4 GiB.
const MAX_LOG_N: u8 = 22;
const SCRYPT_R: u32 = 8;
const SCRYPT_P: u32 = 1;
/// More than scrypt's other buffers take.
const SPARE_BYTES: u64 = 1 << 20;
/// NFKC makes a text in UTF-8 at most this many times as long.
const MAX_EXPANSION: usize = 11;

pub(super) fn read_nsec(word: &str) -> io::Result<Secrets> {
    let scalar = decode(word, "nsec").ok_or_else(|| mistyped("nsec"))?;
    secrets(&scalar)
}

fn secrets(scalar: &[u8; 32]) -> io::Result<Secrets> {
    let key = SecretKey::<Secp256k1>::from_bytes(scalar);
    key.map(Secrets::of).map_err(io::Error::other)
}

fn mistyped(name: &str) -> io::Error {
    invalid(format!("its {name} is mistyped or cut short"))
}

pub(super) struct Locked {
    log_n: u8,
    salt: [u8; 16],
    nonce: [u8; 24],
    /// Whether the key was ever handled in the clear. It is authenticated, and otherwise ignored.
    handling: [u8; 1],
    ciphertext: [u8; 32],
    tag: [u8; 16],
}

impl Locked {
    pub(super) fn read(word: &str) -> io::Result<Self> {
        let data = decode::<NCRYPTSEC_LEN>(word, "ncryptsec");
        let data = data.ok_or_else(|| mistyped("ncryptsec"))?;
        let [version, log_n, ref fields @ ..] = *data;
        if version != VERSION {
            return Err(invalid(format!(
                "its ncryptsec has version {version}, and only {VERSION} is known"
            )));
        }
        if !(1..=MAX_LOG_N).contains(&log_n) {
            return Err(invalid(format!(
                "its ncryptsec has a log_n of {log_n}, and the limits are 1 and {MAX_LOG_N}"
            )));
        }
        Self::from_fields(log_n, fields).ok_or_else(|| mistyped("ncryptsec"))
    }

    fn from_fields(log_n: u8, fields: &[u8]) -> Option<Self> {
        let (&salt, rest) = fields.split_first_chunk()?;
        let (&nonce, rest) = rest.split_first_chunk()?;
        let (&handling, rest) = rest.split_first_chunk()?;
        let (&ciphertext, tag) = rest.split_first_chunk()?;
        Some(Self {
            log_n,
            salt,
            nonce,
            handling,
            ciphertext,
            tag: tag.try_into().ok()?,
        })
    }

    pub(super) fn open(&self, passphrase: &str) -> io::Result<Secrets> {
        let key = self.derive_key(passphrase)?;
        let mut scalar = Zeroizing::new(self.ciphertext);
        XChaCha20Poly1305::new((&*key).into())
            .decrypt_inout_detached(
                &self.nonce.into(),
                &self.handling,
                scalar.as_mut_slice().into(),
                &self.tag.into(),
            )
            .map_err(|_| wrong_passphrase())?;
        secrets(&scalar)
    }

    fn derive_key(&self, passphrase: &str) -> io::Result<Zeroizing<[u8; 32]>> {
        check_memory((128 * u64::from(SCRYPT_R)) << self.log_n)?;
        // A string that grew would leave a copy behind.
        let room = passphrase.len().saturating_mul(MAX_EXPANSION);
        let mut normal = Zeroizing::new(String::with_capacity(room));
        normal.extend(passphrase.nfkc());
        let params = scrypt::Params::new(self.log_n, SCRYPT_R, SCRYPT_P).map_err(invalid)?;
        let mut key = Zeroizing::new([0; 32]);
        scrypt::scrypt(normal.as_bytes(), &self.salt, &params, &mut *key).map_err(invalid)?;
        Ok(key)
    }
}

/// `scrypt` aborts if it gets no memory, as happens in a browser. So ask for as much first.
pub(super) fn check_memory(bytes: u64) -> io::Result<()> {
    let mut trial = Vec::<u8>::new();
    let len = usize::try_from(bytes.saturating_add(SPARE_BYTES));
    let is_granted = len.is_ok_and(|len| trial.try_reserve_exact(len).is_ok());
    // An allocation that is never used may be optimised away.
    black_box(&mut trial);
    match is_granted {
        true => Ok(()),
        false => Err(io::Error::new(
            io::ErrorKind::OutOfMemory,
            format!(
                "its passphrase takes {} MiB of memory to check, which is more than there is",
                bytes >> 20
            ),
        )),
    }
}
