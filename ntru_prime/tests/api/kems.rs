//! What both KEMs promise.

use ntru_prime::Error;
use rand::Rng;
use sha2::{Digest, Sha512};

use crate::{engines, rng};

fn hash(parts: &[&[u8]]) -> Vec<u8> {
    Sha512::digest(parts.concat())[..32].into()
}

/// `$rejection` takes a secret key to what stands for ρ in a rejected session's hash.
macro_rules! suite {
    ($kem:ident, $rejection:expr) => {
        mod $kem {
            use ntru_prime::$kem::*;

            use super::*;

            #[test]
            fn keys_and_ciphertexts_cross_engines_as_bytes() {
                let (mut rng, original) = (rng(), SecretKey::generate(&mut rng()));
                for engine in engines() {
                    let public = original.public_key().as_bytes();
                    let public = PublicKey::from_bytes_with(engine, public).unwrap();
                    let key = SecretKey::from_bytes_with(engine, original.as_bytes()).unwrap();
                    assert_eq!(key.public_key(), &public);
                    let (ciphertext, secret) = public.encapsulate(&mut rng);
                    let ciphertext = Ciphertext::from_bytes(ciphertext.as_bytes()).unwrap();
                    assert_eq!(original.decapsulate(&ciphertext), secret);
                    assert_eq!(key.clone().decapsulate(&ciphertext), secret);
                }
            }

            #[test]
            fn a_damaged_ciphertext_gives_the_rejection_secret() {
                let key = SecretKey::generate(&mut rng());
                let rejection: fn(&[u8]) -> Vec<u8> = $rejection;
                let (ciphertext, secret) = key.public_key().encapsulate(&mut rng());
                let flipped = (0..CIPHERTEXT_BYTES).rev().step_by(13).map(|i| {
                    let mut bytes = *ciphertext.as_bytes();
                    bytes[i] ^= 1 << (i % 8);
                    bytes
                });
                for bytes in flipped.chain([[0; _], [0xff; _]]) {
                    let actual = key.decapsulate(&Ciphertext::from_bytes(&bytes).unwrap());
                    let expected = hash(&[&[0], &rejection(key.as_bytes()), &bytes]);
                    assert_eq!(actual.as_bytes()[..], expected);
                    assert_ne!(actual, secret);
                }
            }

            #[test]
            fn wrong_lengths_are_errors() {
                type Parse = fn(&[u8]) -> Option<Error>;
                let parsers: [(_, _, Parse); 3] = [
                    ("public key", PUBLIC_KEY_BYTES, |b| {
                        PublicKey::from_bytes(b).err()
                    }),
                    ("secret key", SECRET_KEY_BYTES, |b| {
                        SecretKey::from_bytes(b).err()
                    }),
                    ("ciphertext", CIPHERTEXT_BYTES, |b| {
                        Ciphertext::from_bytes(b).err()
                    }),
                ];
                for (what, right, parse) in parsers {
                    for wrong in [0, right - 1, right + 1] {
                        let (kem, error) = (stringify!($kem), parse(&vec![0; wrong]).unwrap());
                        assert_eq!(
                            error.to_string(),
                            format!(
                                "the length of an {kem} {what} must be {right}, and is {wrong}"
                            )
                        );
                    }
                }
            }

            #[test]
            fn a_secret_key_with_a_damaged_public_part_is_refused() {
                let key = SecretKey::generate(&mut rng());
                for position in [SECRET_KEY_BYTES / 2, SECRET_KEY_BYTES - 1] {
                    let mut bytes = *key.as_bytes();
                    bytes[position] ^= 1;
                    assert_eq!(
                        SecretKey::from_bytes(&bytes).unwrap_err(),
                        Error::DamagedSecretKey
                    );
                }
            }

            #[test]
            fn engines_agree_on_keys_that_no_generator_makes() {
                let (mut public, mut secret) = ([0; PUBLIC_KEY_BYTES], [0; SECRET_KEY_BYTES]);
                rng().fill_bytes(&mut public);
                secret.copy_from_slice(SecretKey::generate(&mut rng()).as_bytes());
                secret[..191].fill(0xff);
                for public in [public, [0xff; _]] {
                    let results = engines().map(|engine| {
                        let public = PublicKey::from_bytes_with(engine, &public).unwrap();
                        let key = SecretKey::from_bytes_with(engine, &secret).unwrap();
                        let (ciphertext, sent) = public.encapsulate(&mut rng());
                        (key.decapsulate(&ciphertext), ciphertext, sent)
                    });
                    let results: Vec<_> = results.collect();
                    assert!(results.iter().all(|result| *result == results[0]));
                }
            }

            #[test]
            fn secrets_are_not_printed() {
                let key = SecretKey::generate(&mut rng());
                let (_, secret) = key.public_key().encapsulate(&mut rng());
                assert_eq!(
                    format!("{key:?} {secret:?}"),
                    "SecretKey { .. } SharedSecret { .. }"
                );
            }
        }
    };
}

suite!(sntrup761, |key| hash(&[&[3], &key[1540..1731]]));
suite!(ntrulpr761, |key| key[1230..1262].into());
