//! The two hash functions, on one input or on many of one length.

use std::array;

use blake3::IncrementCounter;
use blake3::platform::{Platform, words_from_le_bytes_32};
use keccak::{Backend, BackendClosure, Keccak, ParState1600};
use sha3::{Digest as _, Sha3_256};

pub(crate) type Digest = [u8; 32];

pub(crate) const BLAKE3_KEY: &[u8; 32] = b"fri/v1: Merkle trees, transcript";

/// The hash function of the trees and of the default transcript.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hash {
    /// BLAKE3 under a fixed public key. It is several times as fast.
    #[default]
    Blake3,
    /// SHA3-256.
    Sha3,
}

impl Hash {
    pub(crate) fn digest(self, bytes: &[u8]) -> Digest {
        match self {
            Self::Blake3 => blake3::keyed_hash(BLAKE3_KEY, bytes).into(),
            Self::Sha3 => Sha3_256::digest(bytes).into(),
        }
    }

    /// Leaves end with zeros up to this length, because BLAKE3's vector code takes whole blocks.
    pub(crate) fn padded(self, length: usize) -> usize {
        match self {
            Self::Blake3 => length.next_multiple_of(64),
            Self::Sha3 => length,
        }
    }

    /// Cuts `bytes` into one input for each digest. Their length is a multiple of 8.
    pub(crate) fn digest_many(self, bytes: &[u8], digests: &mut [Digest]) {
        let Some(length) = bytes.len().checked_div(digests.len()) else {
            return;
        };
        macro_rules! by_length {
            ($($blocks:literal)*) => {
                match (self, length) {
                    (Self::Sha3, _) => Keccak::new().with_backend(Sponges { bytes, length, digests }),
                    $((_, n) if n == 64 * $blocks => blake3_many::<{ 64 * $blocks }>(bytes, digests),)*
                    _ => {
                        for (digest, input) in digests.iter_mut().zip(bytes.chunks_exact(length)) {
                            *digest = self.digest(input);
                        }
                    }
                }
            };
        }
        by_length!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }
}

/// Each input is one chunk, and so its own root.
fn blake3_many<const LENGTH: usize>(bytes: &[u8], digests: &mut [Digest]) {
    const CHUNK_START: u8 = 1;
    const CHUNK_END: u8 = 2;
    const ROOT: u8 = 8;
    const KEYED: u8 = 16;
    const BATCH: usize = 64;
    let (platform, key) = (Platform::detect(), words_from_le_bytes_32(BLAKE3_KEY));
    let inputs = bytes.as_chunks::<LENGTH>().0;
    for (inputs, digests) in inputs.chunks(BATCH).zip(digests.chunks_mut(BATCH)) {
        let pointers: [_; BATCH] = array::from_fn(|i| inputs.get(i).unwrap_or(&inputs[0]));
        platform.hash_many(
            &pointers[..inputs.len()],
            &key,
            0,
            IncrementCounter::No,
            KEYED,
            CHUNK_START,
            CHUNK_END | ROOT,
            digests.as_flattened_mut(),
        );
    }
}

/// As many SHA3-256 sponges side by side as the processor's permutation takes.
struct Sponges<'a> {
    bytes: &'a [u8],
    length: usize,
    digests: &'a mut [Digest],
}

impl BackendClosure for Sponges<'_> {
    fn call_once<B: Backend>(self) {
        const RATE_WORDS: usize = 17;
        let (permute, empty) = (B::get_par_f1600(), ParState1600::<B>::default());
        let words = self.length / 8;
        let batches = self.bytes.as_chunks::<8>().0.chunks(empty.len() * words);
        for (inputs, digests) in batches.zip(self.digests.chunks_mut(empty.len())) {
            let mut states = empty.clone();
            for start in (0..=words).step_by(RATE_WORDS) {
                for (state, input) in states.iter_mut().zip(inputs.chunks_exact(words)) {
                    for (lane, word) in state[..RATE_WORDS].iter_mut().zip(&input[start..]) {
                        *lane ^= u64::from_le_bytes(*word);
                    }
                    if words - start < RATE_WORDS {
                        state[words - start] ^= 0x06;
                        state[RATE_WORDS - 1] ^= 1 << 63;
                    }
                }
                permute(&mut states);
            }
            for (digest, state) in digests.iter_mut().zip(&states) {
                for (bytes, lane) in digest.as_chunks_mut().0.iter_mut().zip(state) {
                    *bytes = lane.to_le_bytes();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_at_once_match_one_at_a_time() {
        let bytes: Vec<u8> = (0..70 * 1100u32).map(|i| (i % 251) as u8).collect();
        for hash in [Hash::Blake3, Hash::Sha3] {
            for length in (8..=1096).step_by(8) {
                let count = [1, 5, 67][length / 8 % 3];
                let (bytes, mut digests) = (&bytes[..count * length], vec![[0; 32]; count]);
                hash.digest_many(bytes, &mut digests);
                let expected: Vec<_> = bytes.chunks(length).map(|b| hash.digest(b)).collect();
                assert_eq!(digests, expected, "{hash:?} of {length} bytes");
            }
        }
    }
}
