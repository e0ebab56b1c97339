//! A prover's randomness, which stays secret and unrepeated even if the caller's generator fails.
//!
//! ```text
//! masks = ChaCha20(BLAKE2b(purpose, 32 fresh bytes, statement, witness, every challenge so far))
//! ```
//!
//! The challenges stand for whatever the caller's transcript holds, which cannot be read otherwise.
//! So a prover absorbs each one before it draws another mask.

use std::convert::Infallible;
use std::fmt;

use blake2b_simd::blake2bp::blake2bp;
use ff::PrimeField;
use halo2_arith::parallel;
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng};

/// The scalars that one thread hashes at a time.
const CHUNK_LEN: usize = 1024;

/// A generator whose output depends on all that it has absorbed. Only this workspace's provers use it.
pub struct Hedge {
    state: blake2b_simd::State,
    /// Keyed by `state`, at the first draw after that has changed.
    stream: Option<ChaCha20Rng>,
}

/// Comes before each part, with its length, so that different lists of parts hash differently.
enum Part {
    Bytes,
    Scalars,
    Vector,
}

impl Hedge {
    /// Takes 32 bytes from `rng`. If they are random, nothing else matters.
    pub fn new(purpose: &str, rng: &mut impl Rng) -> Self {
        let mut fresh = [0; 32];
        rng.fill_bytes(&mut fresh);
        let mut params = blake2b_simd::Params::new();
        let mut hedge = Self {
            state: params.personal(b"zkFFT-Hedge").to_state(),
            stream: None,
        };
        hedge.absorb_bytes(purpose.as_bytes());
        hedge.absorb_bytes(&fresh);
        hedge
    }

    /// Absorbs a digest, or other bytes.
    pub fn absorb_bytes(&mut self, bytes: &[u8]) {
        self.start(Part::Bytes, bytes.len());
        self.state.update(bytes);
    }

    /// Absorbs a few scalars, such as challenges and blinds.
    pub fn absorb<F: PrimeField>(&mut self, scalars: &[F]) {
        self.start(Part::Scalars, scalars.len());
        for scalar in scalars {
            self.state.update(scalar.to_repr().as_ref());
        }
    }

    /// Absorbs long vectors, on all threads. The running time depends on their entries.
    pub fn absorb_vectors_vartime<F: PrimeField>(&mut self, vectors: &[&[F]]) {
        for vector in vectors {
            self.start(Part::Vector, vector.len());
        }
        let chunks = vectors.iter().flat_map(|vector| vector.chunks(CHUNK_LEN));
        let chunks: Vec<_> = chunks.collect();
        for digest in parallel::map(&chunks, |chunk| blake2bp(&compress_vartime(chunk))) {
            self.absorb_bytes(digest.as_bytes());
        }
    }

    fn start(&mut self, part: Part, len: usize) {
        self.stream = None;
        self.state.update(&[part as u8]);
        self.state.update(&(len as u64).to_le_bytes());
    }

    fn stream(&mut self) -> &mut ChaCha20Rng {
        self.stream.get_or_insert_with(|| {
            let hash = self.state.finalize();
            ChaCha20Rng::from_seed(std::array::from_fn(|i| hash.as_bytes()[i]))
        })
    }
}

/// Each scalar's length and its bytes, without the zeros at their end. Small scalars are cheap to
/// commit to, so they have to be cheap to hash.
fn compress_vartime<F: PrimeField>(scalars: &[F]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(scalars.len() * (1 + size_of::<F::Repr>()));
    for scalar in scalars {
        if scalar.is_zero_vartime() {
            bytes.push(0);
            continue;
        }
        let repr = scalar.to_repr();
        let repr = repr.as_ref();
        let is_zero = |word: &&[u8]| *word == [0; 8];
        let len = repr.len() - 8 * repr.rchunks_exact(8).take_while(is_zero).count();
        let start = bytes.len();
        bytes.push(len as u8);
        // A copy of a fixed size needs no call.
        bytes.extend_from_slice(repr);
        bytes.truncate(start + 1 + len);
    }
    bytes
}

impl TryRng for Hedge {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.stream().try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.stream().try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.stream().try_fill_bytes(bytes)
    }
}

impl TryCryptoRng for Hedge {}

impl fmt::Debug for Hedge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hedge").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use pasta_curves::Fp;

    use super::*;
    use crate::testing::{assert_distinct, rng, scalars};

    fn mask_after(absorb: impl FnOnce(&mut Hedge)) -> Fp {
        let mut hedge = Hedge::new("tests", &mut rng(0));
        absorb(&mut hedge);
        Fp::random(&mut hedge)
    }

    #[test]
    fn different_histories_give_different_masks() {
        let [zero, one, word] = [0, 1, 1 << 64].map(Fp::from_u128);
        let vectors = |vectors: &[&[Fp]]| mask_after(|h| h.absorb_vectors_vartime(vectors));
        assert_distinct(&[
            Fp::random(&mut Hedge::new("other", &mut rng(0))),
            Fp::random(&mut Hedge::new("tests", &mut rng(1))),
            mask_after(|_| ()),
            mask_after(|hedge| _ = Fp::random(hedge)),
            mask_after(|hedge| hedge.absorb_bytes(&[])),
            mask_after(|hedge| hedge.absorb_bytes(&one.to_repr())),
            mask_after(|hedge| hedge.absorb::<Fp>(&[])),
            mask_after(|hedge| hedge.absorb(&[one])),
            vectors(&[&[]]),
            vectors(&[&[zero]]),
            vectors(&[&[one]]),
            vectors(&[&[word]]),
            vectors(&[&[zero, one]]),
            vectors(&[&[one, zero]]),
            vectors(&[&[one], &[zero]]),
        ]);
    }

    #[test]
    fn absorbing_ends_a_stream_that_has_begun() {
        assert_distinct(&[Fp::ZERO, Fp::ONE].map(|challenge| {
            mask_after(|hedge| {
                _ = Fp::random(hedge);
                hedge.absorb(&[challenge]);
            })
        }));
    }

    #[test]
    fn every_chunk_counts_to_its_last_entry() {
        let vector = scalars(2 * CHUNK_LEN + 1, 0);
        let places = [0, CHUNK_LEN - 1, CHUNK_LEN, 2 * CHUNK_LEN];
        assert_distinct(&places.map(|place| {
            let mut changed = vector.clone();
            changed[place] += Fp::ONE;
            mask_after(|hedge| hedge.absorb_vectors_vartime(&[&vector, &changed]))
        }));
    }
}
