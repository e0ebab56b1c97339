//! Fiat and Shamir's transform.

use binary_fields::BinaryField;

use crate::Hash;
use crate::hash::Digest;

/// Turns what the prover has said into the verifier's challenges.
///
/// Each challenge must depend on every earlier call, with its label and its length.
pub trait Transcript {
    /// Takes in a message.
    fn absorb(&mut self, label: &'static str, bytes: &[u8]);

    /// Fills `bytes` with a challenge.
    fn squeeze(&mut self, label: &'static str, bytes: &mut [u8]);

    /// A collision-resistant digest of every call so far, which leaves later challenges as they are.
    ///
    /// A prover hashes it into its masks. Without it, a generator that repeats gives the same mask
    /// to proofs that differ only in what the transcript held before them.
    fn history_digest(&self) -> Option<[u8; 32]> {
        None
    }
}

/// A chain of hashes. [`Parameters::transcript`](crate::Parameters::transcript) starts one.
#[derive(Clone, Debug)]
pub struct HashTranscript {
    hash: Hash,
    state: Digest,
}

impl HashTranscript {
    /// A transcript that no other `context` shares.
    pub fn new(hash: Hash, context: &[u8]) -> Self {
        let mut transcript = Self {
            hash,
            state: [0; 32],
        };
        transcript.absorb("fri/v1", context);
        transcript
    }

    /// Absorbs the bytes of these elements.
    pub fn absorb_elements<F: BinaryField>(&mut self, label: &'static str, elements: &[F]) {
        self.absorb(label, &crate::wire::element_bytes(elements));
    }

    /// A uniformly random element.
    pub fn challenge<F: BinaryField>(&mut self, label: &'static str) -> F {
        challenge(self, label)
    }

    pub(crate) fn state(&self) -> Digest {
        self.state
    }

    fn digest(&self, role: u8, label: &str, bytes: &[u8]) -> Digest {
        let length = (label.len() as u64).to_le_bytes();
        let parts = [&self.state[..], &[role], &length, label.as_bytes(), bytes];
        self.hash.digest(&parts.concat())
    }
}

impl Transcript for HashTranscript {
    fn absorb(&mut self, label: &'static str, bytes: &[u8]) {
        self.state = self.digest(0, label, bytes);
    }

    fn squeeze(&mut self, label: &'static str, bytes: &mut [u8]) {
        self.state = self.digest(1, label, &(bytes.len() as u64).to_le_bytes());
        for (counter, block) in (0u64..).zip(bytes.chunks_mut(32)) {
            block.copy_from_slice(&self.digest(2, "", &counter.to_le_bytes())[..block.len()]);
        }
    }

    fn history_digest(&self) -> Option<[u8; 32]> {
        Some(self.state)
    }
}

pub(crate) fn challenge<F: BinaryField>(transcript: &mut dyn Transcript, label: &'static str) -> F {
    let mut bytes = vec![0; F::BYTES];
    transcript.squeeze(label, &mut bytes);
    crate::wire::elements(&bytes)[0]
}

pub(crate) fn absorb_numbers(
    transcript: &mut dyn Transcript,
    label: &'static str,
    numbers: impl IntoIterator<Item = usize>,
) {
    let bytes = numbers.into_iter().flat_map(|n| (n as u64).to_le_bytes());
    transcript.absorb(label, &bytes.collect::<Vec<_>>());
}

/// `count` independent positions below a power of two, sorted and without repeats.
pub(crate) fn positions(transcript: &mut dyn Transcript, count: usize, below: usize) -> Vec<usize> {
    let mut words = vec![[0; 4]; count];
    transcript.squeeze("queries", words.as_flattened_mut());
    let position = |word| u32::from_le_bytes(word) as usize % below;
    let mut positions: Vec<_> = words.into_iter().map(position).collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}
