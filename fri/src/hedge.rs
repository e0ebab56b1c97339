//! Randomness that outlasts a generator which repeats.
//!
//! A mask that is used for two statements or two witnesses cancels out between the proofs. So a
//! prover draws its masks from ChaCha under the key BLAKE3(fresh bytes, statement, witness).

use binary_fields::BinaryField;
use rand_chacha::ChaCha12Rng;
use rand_core::{CryptoRng, SeedableRng};

use crate::error::zeros;
use crate::hash::Digest;
use crate::{Error, HashTranscript};

/// A generator for one proof, from 32 bytes of `rng`, all that `statement` has absorbed, and the
/// whole `witness`.
///
/// If `rng` repeats, only the same statement with the same witness gets the same output. If `rng`
/// can be predicted, the output is as hard to guess as the witness.
pub fn hedge<F: BinaryField, R: CryptoRng + ?Sized>(
    rng: &mut R,
    statement: &HashTranscript,
    witness: &[&[F]],
) -> impl CryptoRng + use<F, R> {
    WitnessDigest::of(witness).hedge(rng, statement)
}

/// Stands for a witness in all its proofs, and is as secret. A Merkle cap would not do: it is
/// public, so whoever predicts the fresh bytes could compute the masks.
pub(crate) struct WitnessDigest(Digest);

impl WitnessDigest {
    pub(crate) fn of<F: BinaryField>(witness: &[&[F]]) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key("fri/v1 witness");
        // Hashed apart, the parts keep their lengths, and each starts where BLAKE3 is fastest.
        for part in witness {
            hasher.update(digest_elements(part).as_bytes());
        }
        Self(hasher.finalize().into())
    }

    /// See [`hedge`].
    pub(crate) fn hedge<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        statement: &HashTranscript,
    ) -> ChaCha12Rng {
        let mut fresh = [0; 32];
        rng.fill_bytes(&mut fresh);
        let parts = [fresh, statement.state(), self.0];
        ChaCha12Rng::from_seed(blake3::derive_key("fri/v1 hedge", parts.as_flattened()))
    }
}

/// Uniform elements from 32 bytes of `rng`. BLAKE3 expands them several times as fast as a generator
/// gives words.
pub(crate) fn random_elements<F: BinaryField>(
    count: usize,
    rng: &mut impl CryptoRng,
) -> Result<Vec<F>, Error> {
    let mut key = [0; 32];
    rng.fill_bytes(&mut key);
    let mut elements = zeros(count)?;
    let mut stream = blake3::Hasher::new_keyed(&key).finalize_xof();
    stream.fill(bytemuck::cast_slice_mut(&mut elements));
    Ok(elements)
}

fn digest_elements<F: BinaryField>(elements: &[F]) -> blake3::Hash {
    match cfg!(target_endian = "little") {
        true => blake3::hash(bytemuck::cast_slice(elements)),
        false => blake3::hash(&crate::wire::element_bytes(elements)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use binary_fields::Gf128;
    use rand_core::Rng;

    use super::*;
    use crate::Hash;
    use crate::spying::Stuck;

    #[test]
    fn the_output_depends_on_the_fresh_bytes_the_statement_and_all_of_the_witness() {
        let draw = |fresh: u8, context: &[u8], witness: &[&[Gf128]]| {
            let statement = HashTranscript::new(Hash::Blake3, context);
            hedge(&mut Stuck(fresh), &statement, witness).next_u64()
        };
        let [a, b, c] = [1, 2, 3].map(Gf128::from_u64);
        let draws = [
            draw(0, b"", &[&[a, b], &[c]]),
            draw(1, b"", &[&[a, b], &[c]]),
            draw(0, b"other", &[&[a, b], &[c]]),
            draw(0, b"", &[&[c, b], &[c]]),
            draw(0, b"", &[&[a, b], &[a]]),
            draw(0, b"", &[&[a], &[b, c]]),
        ];
        assert_eq!(HashSet::from(draws).len(), draws.len());
        assert_eq!(draws[0], draw(0, b"", &[&[a, b], &[c]]));
    }
}
