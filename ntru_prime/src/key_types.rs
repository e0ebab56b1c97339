//! The public face of a KEM, which is the same for both.

/// Defines `PublicKey`, `SecretKey` and `Ciphertext` for a [`crate::transform::Scheme`]. The module
/// states the three lengths, and they are checked against the scheme's.
macro_rules! key_types {
    ($scheme:ty, $name:literal) => {
        use std::fmt;

        use rand_core::CryptoRng;
        use $crate::error::exactly;
        use $crate::simd::window;
        use $crate::{Engine, Error, SharedSecret, transform};

        const _: () = {
            assert!(PUBLIC_KEY_BYTES == <$scheme as transform::Scheme>::PUBLIC_BYTES);
            assert!(SECRET_KEY_BYTES == transform::secret_key_bytes::<$scheme>());
            assert!(CIPHERTEXT_BYTES == transform::ciphertext_bytes::<$scheme>());
        };

        /// The key that senders encapsulate to. It is decoded, hashed and transformed once, so keep
        /// it for as long as it is used.
        #[derive(Clone)]
        pub struct PublicKey(transform::PublicKey<$scheme>);

        /// The key that decapsulates. Dropping it clears its memory.
        #[derive(Clone)]
        pub struct SecretKey {
            secret: transform::SecretKey<$scheme>,
            public: PublicKey,
        }

        /// What a sender hands to the holder of the secret key.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Ciphertext([u8; CIPHERTEXT_BYTES]);

        impl PublicKey {
            /// Every string of [`PUBLIC_KEY_BYTES`] bytes is a key.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes_with(Engine::default(), bytes)
            }

            /// As [`Self::from_bytes`], for a key that computes with this engine.
            pub fn from_bytes_with(engine: Engine, bytes: &[u8]) -> Result<Self, Error> {
                let bytes: &[u8; PUBLIC_KEY_BYTES] =
                    exactly(concat!("an ", $name, " public key"), bytes)?;
                Ok(Self(transform::PublicKey::new(engine, bytes)))
            }

            /// The standard encoding.
            pub fn as_bytes(&self) -> &[u8; PUBLIC_KEY_BYTES] {
                window(&self.0.bytes, 0)
            }

            /// Makes a fresh secret, and the ciphertext from which the secret key recovers it.
            pub fn encapsulate<R: CryptoRng + ?Sized>(
                &self,
                rng: &mut R,
            ) -> (Ciphertext, SharedSecret) {
                let mut ciphertext = [0; CIPHERTEXT_BYTES];
                let Ok(secret) = self.0.encapsulate(rng, &mut ciphertext);
                (Ciphertext(ciphertext), secret)
            }
        }

        impl SecretKey {
            /// Makes a fresh key pair. [`Self::public_key`] gives the other half.
            pub fn generate<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
                Self::generate_with(Engine::default(), rng)
            }

            /// As [`Self::generate`], for keys that compute with this engine.
            pub fn generate_with<R: CryptoRng + ?Sized>(engine: Engine, rng: &mut R) -> Self {
                let Ok(pair) = transform::SecretKey::generate(engine, rng);
                Self::from_pair(pair)
            }

            /// Takes [`SECRET_KEY_BYTES`] bytes, and checks the public key in them against its hash.
            /// Damage to the secret part goes unnoticed, and gives wrong shared secrets.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes_with(Engine::default(), bytes)
            }

            /// As [`Self::from_bytes`], for a key that computes with this engine.
            pub fn from_bytes_with(engine: Engine, bytes: &[u8]) -> Result<Self, Error> {
                let bytes: &[u8; SECRET_KEY_BYTES] =
                    exactly(concat!("an ", $name, " secret key"), bytes)?;
                transform::SecretKey::parse(engine, bytes).map(Self::from_pair)
            }

            /// The standard encoding. Clearing any copy of it is up to the caller.
            pub fn as_bytes(&self) -> &[u8; SECRET_KEY_BYTES] {
                window(&self.secret.bytes, 0)
            }

            /// The key to hand to senders.
            pub fn public_key(&self) -> &PublicKey {
                &self.public
            }

            /// Recovers the sender's secret. A damaged or forged ciphertext is no error: it gives
            /// an unrelated secret, in the same time.
            pub fn decapsulate(&self, ciphertext: &Ciphertext) -> SharedSecret {
                self.secret.decapsulate(&self.public.0, &ciphertext.0)
            }

            fn from_pair(
                (secret, public): (transform::SecretKey<$scheme>, transform::PublicKey<$scheme>),
            ) -> Self {
                let public = PublicKey(public);
                Self { secret, public }
            }
        }

        impl Ciphertext {
            /// Every string of [`CIPHERTEXT_BYTES`] bytes is a ciphertext.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
                exactly(concat!("an ", $name, " ciphertext"), bytes).map(|bytes| Self(*bytes))
            }

            /// The standard encoding.
            pub fn as_bytes(&self) -> &[u8; CIPHERTEXT_BYTES] {
                &self.0
            }
        }

        impl PartialEq for PublicKey {
            fn eq(&self, other: &Self) -> bool {
                self.as_bytes() == other.as_bytes()
            }
        }

        impl Eq for PublicKey {}

        impl fmt::Debug for PublicKey {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple("PublicKey").field(self.as_bytes()).finish()
            }
        }

        impl fmt::Debug for SecretKey {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct("SecretKey").finish_non_exhaustive()
            }
        }

        impl zeroize::ZeroizeOnDrop for SecretKey {}

        #[cfg(feature = "kem")]
        impl kem::Generate for SecretKey {
            fn try_generate_from_rng<R: rand_core::TryCryptoRng + ?Sized>(
                rng: &mut R,
            ) -> Result<Self, R::Error> {
                transform::SecretKey::generate(Engine::default(), rng).map(Self::from_pair)
            }
        }

        #[cfg(feature = "kem")]
        impl kem::TryKeyInit for PublicKey {
            fn new(key: &kem::Key<Self>) -> Result<Self, kem::InvalidKey> {
                Self::from_bytes(key).map_err(|_| kem::InvalidKey)
            }
        }

        #[cfg(feature = "kem")]
        impl kem::KeyExport for PublicKey {
            fn to_bytes(&self) -> kem::Key<Self> {
                (*self.as_bytes()).into()
            }
        }
    };
}
pub(crate) use key_types;
