//! BLAKE2b-512 over a list of byte strings, each with its length in front.

use std::io::{self, BufReader, Read};

use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use zeroize::Zeroizing;

pub(crate) type Digest = [u8; 64];

/// `purpose` keeps the uses of the hash apart.
pub(crate) fn hash<'a>(purpose: &'a str, parts: impl IntoIterator<Item = &'a [u8]>) -> Digest {
    *absorb(purpose, parts).finalize().as_array()
}

/// The hash of the purpose and then all of `source`, whose length is not known in time to go first.
pub(crate) fn hash_stream(purpose: &str, source: impl Read) -> io::Result<Digest> {
    let mut state = absorb(purpose, []);
    io::copy(&mut BufReader::with_capacity(1 << 16, source), &mut state)?;
    Ok(*state.finalize().as_array())
}

fn absorb<'a>(purpose: &'a str, parts: impl IntoIterator<Item = &'a [u8]>) -> blake2b_simd::State {
    let mut state = blake2b_simd::Params::new()
        .personal(b"curve_trees-v1")
        .to_state();
    for part in [purpose.as_bytes()].into_iter().chain(parts) {
        state
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
    }
    state
}

/// The first `N` bytes of the hash, to notice damage with.
pub(crate) fn checksum<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let digest = hash("checksum", [bytes]);
    std::array::from_fn(|i| digest[i])
}

/// A stream of its own for each purpose and each list of parts.
pub(crate) fn stream<'a>(
    purpose: &'a str,
    parts: impl IntoIterator<Item = &'a [u8]>,
) -> ChaCha20Rng {
    let digest = Zeroizing::new(hash(purpose, parts));
    ChaCha20Rng::from_seed(std::array::from_fn(|i| digest[i]))
}
