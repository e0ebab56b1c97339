//! The keys and ciphertexts of both KEMs, on the fastest back end and on the portable one.
#![no_main]

use ctree_fuzz::{rng, seed};
use ntru_prime::{Backend, Engine, Multiplier};

macro_rules! target {
    ($kem:ident) => {
        mod $kem {
            use ntru_prime::$kem::*;

            use super::*;

            /// A secret key, and then a ciphertext for it.
            pub fn sample() -> Vec<u8> {
                let key = SecretKey::generate(&mut rng());
                let (ciphertext, _) = key.public_key().encapsulate(&mut rng());
                [&key.as_bytes()[..], ciphertext.as_bytes()].concat()
            }

            /// All that this back end makes of the bytes.
            pub fn results(backend: Backend, bytes: &[u8]) -> Vec<u8> {
                let (engine, mut results) = (Engine::new(backend, Multiplier::default()), vec![]);
                let public = bytes.get(..PUBLIC_KEY_BYTES).unwrap_or(bytes);
                if let Ok(key) = PublicKey::from_bytes_with(engine, public) {
                    assert_eq!(key.as_bytes(), public);
                    results.extend(key.encapsulate(&mut rng()).0.as_bytes());
                }
                let (secret, rest) = bytes.split_at(SECRET_KEY_BYTES.min(bytes.len()));
                let key = SecretKey::from_bytes_with(engine, secret);
                if let (Ok(key), Ok(ciphertext)) = (key, Ciphertext::from_bytes(rest)) {
                    results.extend(key.decapsulate(&ciphertext).as_bytes());
                }
                results
            }
        }
    };
}

target!(ntrulpr761);
target!(sntrup761);

libfuzzer_sys::fuzz_target!(init: seed!([ntrulpr761::sample(), sntrup761::sample()]), |bytes: &[u8]| {
    for results in [ntrulpr761::results, sntrup761::results] {
        assert_eq!(results(Backend::best(), bytes), results(Backend::PORTABLE, bytes));
    }
});
