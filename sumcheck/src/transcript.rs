//! Fiat–Shamir: challenges that depend on everything said before them.

use ff::PrimeField;

/// A running hash of a protocol's messages.
///
/// Implement it for your own transcript to make a proof part of a larger protocol. Different
/// sequences of calls must lead to unrelated challenges.
///
/// The prover and the verifier absorb the claims and the rounds. They never see the commitments
/// to the columns, so **the caller must absorb those first**.
pub trait Transcript<F> {
    /// Hashes a field element.
    fn absorb(&mut self, value: F);

    /// Returns a uniform field element, and a new one on every call.
    fn challenge(&mut self) -> F;
}

/// The default transcript, on BLAKE2b-512.
#[derive(Clone, Debug)]
pub struct Blake2bTranscript(blake2b_simd::State);

impl Blake2bTranscript {
    /// Starts from `context`, which says what the proof is for. The proof is valid for no other.
    pub fn new(context: &[u8]) -> Self {
        let mut params = blake2b_simd::Params::new();
        let mut transcript = Self(params.personal(b"sumcheck-FS-v1").to_state());
        transcript.absorb_bytes(context);
        transcript
    }

    /// Hashes bytes, such as a commitment to a column.
    pub fn absorb_bytes(&mut self, bytes: &[u8]) {
        self.absorb_tagged(b"B", bytes);
    }

    fn absorb_tagged(&mut self, tag: &[u8; 1], bytes: &[u8]) {
        let length = (bytes.len() as u64).to_le_bytes();
        self.0.update(tag).update(&length).update(bytes);
    }
}

impl<F: PrimeField> Transcript<F> for Blake2bTranscript {
    fn absorb(&mut self, value: F) {
        self.absorb_tagged(b"F", value.to_repr().as_ref());
    }

    fn challenge(&mut self) -> F {
        let radix = F::from(1 << 32).square();
        let mut challenge = F::ZERO;
        // With 128 bits to spare, the bias of the reduction is at most 2^−128.
        for _ in 0..(F::NUM_BITS + 128).div_ceil(512) {
            let hash = self.0.update(b"C").finalize();
            for &word in hash.as_array().as_chunks().0 {
                challenge = challenge * radix + F::from(u64::from_be_bytes(word));
            }
        }
        challenge
    }
}
