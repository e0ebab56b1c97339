//! The specification's hash: half of SHA-512, after a byte that names the purpose.

use sha2::{Digest as _, Sha512};

pub(crate) const DIGEST_BYTES: usize = 32;
pub(crate) type Digest = [u8; DIGEST_BYTES];

pub(crate) const REJECTED_SESSION: u8 = 0;
pub(crate) const SESSION: u8 = 1;
pub(crate) const CONFIRMATION: u8 = 2;
pub(crate) const INPUT: u8 = 3;
pub(crate) const PUBLIC_KEY: u8 = 4;
pub(crate) const SHORT_SEED: u8 = 5;

pub(crate) fn hash(purpose: u8, parts: &[&[u8]]) -> Digest {
    let mut hasher = Sha512::new_with_prefix([purpose]);
    parts.iter().for_each(|part| hasher.update(part));
    *crate::simd::window(&hasher.finalize(), 0)
}
