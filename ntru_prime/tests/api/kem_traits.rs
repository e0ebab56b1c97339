//! RustCrypto's traits, and key generation from generators that misbehave.

use std::fmt;

use ntru_prime::kem::{Decapsulate, Encapsulate, Generate, Kem, KeyExport, TryKeyInit};
use ntru_prime::ntrulpr761;
use ntru_prime::sntrup761::{self, Sntrup761};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, TryCryptoRng, TryRng, utils};

use crate::rng;

fn exchange<K: Kem<DecapsulationKey: Decapsulate + KeyExport + TryKeyInit>>() -> Vec<u8> {
    let (key, public) = K::generate_keypair_from_rng(&mut rng());
    let public = K::EncapsulationKey::new_from_slice(&public.to_bytes()).unwrap();
    let key = K::DecapsulationKey::new_from_slice(&key.to_bytes()).unwrap();
    let (ciphertext, secret) = public.encapsulate_with_rng(&mut rng());
    assert_eq!(key.decapsulate(&ciphertext), secret);
    assert!(key.decapsulate_slice(&ciphertext[1..]).is_err());
    assert!(K::EncapsulationKey::new_from_slice(&[0; 5]).is_err());
    secret.to_vec()
}

#[test]
fn generic_code_gets_the_same_secret() {
    let key = sntrup761::SecretKey::generate(&mut rng());
    let (_, secret) = key.public_key().encapsulate(&mut rng());
    assert_eq!(exchange::<Sntrup761>(), secret.as_bytes());
}

#[test]
fn ntrulpr761_keys_have_the_key_traits() {
    let key = ntrulpr761::SecretKey::generate_from_rng(&mut rng());
    assert_eq!(
        key.as_bytes(),
        ntrulpr761::SecretKey::generate(&mut rng()).as_bytes()
    );
    let public = ntrulpr761::PublicKey::new(&key.public_key().to_bytes()).unwrap();
    assert_eq!(&public, key.public_key());
}

/// Answers its first requests with words that make g zero, and fails after some more.
struct Scripted {
    zero_gs: usize,
    good_requests: usize,
    rng: ChaCha8Rng,
}

impl TryRng for Scripted {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), fmt::Error> {
        if self.zero_gs > 0 {
            self.zero_gs -= 1;
            out.fill(0x20);
        } else {
            self.good_requests = self.good_requests.checked_sub(1).ok_or(fmt::Error)?;
            self.rng.fill_bytes(out);
        }
        Ok(())
    }
}

impl TryCryptoRng for Scripted {}

fn scripted(zero_gs: usize, good_requests: usize) -> Scripted {
    Scripted {
        zero_gs,
        good_requests,
        rng: rng(),
    }
}

#[test]
fn a_g_with_no_inverse_is_drawn_again() {
    let key = sntrup761::SecretKey::try_generate_from_rng(&mut scripted(2, 3)).unwrap();
    assert_eq!(
        key.as_bytes(),
        sntrup761::SecretKey::generate(&mut rng()).as_bytes()
    );
}

#[test]
fn a_generators_failure_is_returned() {
    for requests in 0..3 {
        assert!(sntrup761::SecretKey::try_generate_from_rng(&mut scripted(0, requests)).is_err());
        assert!(ntrulpr761::SecretKey::try_generate_from_rng(&mut scripted(0, requests)).is_err());
    }
}
