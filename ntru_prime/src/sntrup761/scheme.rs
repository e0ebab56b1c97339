//! The encryption scheme: the public key is `h = g/(3f)`, and a short r encrypts to `Round(h·r)`.
//! Then `3f` times that is `g·r` modulo 3, and `1/g` leaves r.

use rand_core::TryCryptoRng;
use subtle::{ConditionallySelectable, ConstantTimeEq};

use crate::Engine;
use crate::element::{Element, P};
use crate::encode::{self, FULL_BYTES, ROUNDED_BYTES, SMALL_BYTES};
use crate::hash::{self, Digest, hash};
use crate::invert::{invert_modulo_3, invert_triple};
use crate::multiply::Factor;
use crate::sample;
use crate::simd::{window, window_mut};
use crate::transform::Scheme;
use crate::wipe::Depth;

const WEIGHT: usize = 286;

#[derive(Clone)]
pub(super) struct Streamlined;

impl Scheme for Streamlined {
    const PUBLIC_BYTES: usize = FULL_BYTES;
    const SECRET_BYTES: usize = 2 * SMALL_BYTES;
    const INPUT_BYTES: usize = SMALL_BYTES;
    const ENCRYPTION_BYTES: usize = ROUNDED_BYTES;

    /// h.
    const PUBLIC_FACTORS: usize = 1;
    /// f, and `1/g` modulo 3.
    const SECRET_FACTORS: usize = 2;
    const GENERATION_DEPTH: Depth = Depth::Inversion;

    type Input = Element;

    fn generate<R: TryCryptoRng + ?Sized>(
        engine: Engine,
        rng: &mut R,
        public: &mut [u8],
        secret: &mut [u8],
    ) -> Result<(), R::Error> {
        let (backend, mut entropy) = (engine.backend, [0; 4 * P]);
        let (g, g_inverse) = loop {
            rng.try_fill_bytes(&mut entropy)?;
            let g = sample::small(backend, &entropy);
            let (inverse, exists) = invert_modulo_3(backend, &g);
            // The one branch on a secret. It tells only of a g that is thrown away.
            if exists.into() {
                break (g, inverse);
            }
        };
        let f = Self::random_input(engine, rng)?;
        let mut h = invert_triple(backend, &f);
        engine.multiply_by(&mut h, &g);
        encode::encode_full(backend, window_mut(public, 0), &h);
        *window_mut(secret, 0) = encode::encode_small(backend, &f);
        *window_mut(secret, SMALL_BYTES) = encode::encode_small(backend, &g_inverse);
        Ok(())
    }

    fn prepare_public(engine: Engine, factors: &mut [Factor], public: &[u8]) {
        engine.prepare(
            &mut factors[0],
            &encode::decode_full(engine.backend, window(public, 0)),
        );
    }

    fn prepare_secret(engine: Engine, factors: &mut [Factor], secret: &[u8]) {
        for (factor, bytes) in factors.iter_mut().zip(secret.as_chunks().0) {
            engine.prepare(factor, &encode::decode_small(engine.backend, bytes));
        }
    }

    fn random_input<R: TryCryptoRng + ?Sized>(
        engine: Engine,
        rng: &mut R,
    ) -> Result<Element, R::Error> {
        let mut entropy = [0; 4 * P];
        rng.try_fill_bytes(&mut entropy)?;
        Ok(sample::short(engine.backend, &entropy, WEIGHT))
    }

    fn encrypt(engine: Engine, out: &mut [u8], key: &[Factor], r: &Element) {
        let mut product = *r;
        engine.multiply_by_factor(&mut product, &key[0]);
        encode::round_and_encode(engine.backend, window_mut(out, 0), &product);
    }

    fn decrypt(engine: Engine, key: &[Factor], encryption: &[u8]) -> Element {
        let (f, g_inverse) = (&key[0], &key[1]);
        let mut r = encode::decode_rounded(engine.backend, window(encryption, 0));
        engine.multiply_by_factor(&mut r, f);
        r.triple(engine.backend);
        r.reduce_modulo_3(engine.backend);
        // A product of small polynomials stays within ±1522, so modulo q it is exact.
        engine.multiply_by_factor(&mut r, g_inverse);
        r.reduce_modulo_3(engine.backend);
        force_weight(&mut r);
        r
    }

    fn digest(engine: Engine, r: &Element) -> Digest {
        Self::digest_encoded(&encode::encode_small(engine.backend, r))
    }

    fn digest_encoded(input: &[u8]) -> Digest {
        hash(hash::INPUT, &[input])
    }
}

/// Replaces an r of the wrong weight by `1 + x + … + x^(w − 1)`.
fn force_weight(r: &mut Element) {
    let lanes = r.as_flattened_mut();
    let weight = lanes
        .iter()
        .fold(0i16, |weight, c| weight.wrapping_add(c & 1));
    let wrong = weight.ct_ne(&(WEIGHT as i16));
    let (ones, zeros) = lanes.split_at_mut(WEIGHT);
    ones.iter_mut()
        .for_each(|c| c.conditional_assign(&1, wrong));
    zeros
        .iter_mut()
        .for_each(|c| c.conditional_assign(&0, wrong));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sntrup761::{Ciphertext, PublicKey, SecretKey};
    use crate::testing::rng;

    /// It encrypts, decrypts and confirms like any other, so only the check of weights stops it.
    #[test]
    fn an_input_of_the_wrong_weight_is_rejected() {
        let (engine, key) = (Engine::default(), SecretKey::generate(&mut rng()));
        let PublicKey(public) = key.public_key();
        for weight in [WEIGHT - 1, WEIGHT, WEIGHT + 1] {
            let r = Element::from_fn(|i| i16::from(i % 2 == 1 && i < 2 * weight));
            let mut ciphertext = Ciphertext([0; _]);
            let digest = public.hide(&mut ciphertext.0, &r);
            assert_eq!(digest, Streamlined::digest(engine, &r));
            let senders = hash(hash::SESSION, &[&digest, &ciphertext.0]);
            assert_eq!(
                *key.decapsulate(&ciphertext).as_bytes() == senders,
                weight == WEIGHT
            );
        }
    }
}
