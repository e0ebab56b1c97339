//! What makes a KEM of either encryption scheme: the confirmation hash, encrypting again, and
//! implicit rejection.
//!
//! A secret key is `secret ‖ public key ‖ ρ ‖ hash(4, public key)`. With d the digest of the input, a
//! ciphertext is `encryption ‖ hash(2, d, hash(4, public key))`, and the shared secret is
//! `hash(1, d, ciphertext)`. For any other ciphertext it is `hash(0, digest of ρ, ciphertext)`.

use std::marker::PhantomData;

use rand_core::TryCryptoRng;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroize;

use crate::hash::{self, DIGEST_BYTES, Digest, hash};
use crate::multiply::Factor;
use crate::wipe::{Depth, with_stack_wiped};
use crate::{Engine, Error, SharedSecret};

/// Deterministic encryption of a random input. Byte strings have the lengths named here.
pub(crate) trait Scheme {
    const PUBLIC_BYTES: usize;
    const SECRET_BYTES: usize;
    const INPUT_BYTES: usize;
    const ENCRYPTION_BYTES: usize;

    /// How many polynomials each key keeps, prepared for products.
    const PUBLIC_FACTORS: usize;
    const SECRET_FACTORS: usize;
    const GENERATION_DEPTH: Depth;

    type Input;

    fn generate<R: TryCryptoRng + ?Sized>(
        engine: Engine,
        rng: &mut R,
        public: &mut [u8],
        secret: &mut [u8],
    ) -> Result<(), R::Error>;
    fn prepare_public(engine: Engine, factors: &mut [Factor], public: &[u8]);
    fn prepare_secret(engine: Engine, factors: &mut [Factor], secret: &[u8]);

    fn random_input<R: TryCryptoRng + ?Sized>(
        engine: Engine,
        rng: &mut R,
    ) -> Result<Self::Input, R::Error>;
    fn encrypt(engine: Engine, out: &mut [u8], key: &[Factor], input: &Self::Input);
    fn decrypt(engine: Engine, key: &[Factor], encryption: &[u8]) -> Self::Input;

    /// What stands for the input in the hashes.
    fn digest(engine: Engine, input: &Self::Input) -> Digest;
    /// The same for ρ, which is as long as an encoded input.
    fn digest_encoded(input: &[u8]) -> Digest;
}

#[derive(Clone)]
pub(crate) struct PublicKey<S: Scheme> {
    engine: Engine,
    pub bytes: Box<[u8]>,
    hash: Digest,
    factors: Box<[Factor]>,
    scheme: PhantomData<S>,
}

/// All on the heap, so that moving a key leaves no copy behind.
#[derive(Clone)]
pub(crate) struct SecretKey<S: Scheme> {
    pub bytes: Box<[u8]>,
    factors: Box<[Factor]>,
    rejection: Box<Digest>,
    scheme: PhantomData<S>,
}

pub(crate) const fn secret_key_bytes<S: Scheme>() -> usize {
    S::SECRET_BYTES + S::PUBLIC_BYTES + S::INPUT_BYTES + DIGEST_BYTES
}

pub(crate) const fn ciphertext_bytes<S: Scheme>() -> usize {
    S::ENCRYPTION_BYTES + DIGEST_BYTES
}

impl<S: Scheme> PublicKey<S> {
    pub(crate) fn new(engine: Engine, bytes: &[u8]) -> Self {
        let mut factors = blank(S::PUBLIC_FACTORS);
        S::prepare_public(engine, &mut factors, bytes);
        Self {
            engine,
            bytes: bytes.into(),
            hash: hash(hash::PUBLIC_KEY, &[bytes]),
            factors,
            scheme: PhantomData,
        }
    }

    pub(crate) fn encapsulate<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        ciphertext: &mut [u8],
    ) -> Result<SharedSecret, R::Error> {
        with_stack_wiped(Depth::Products(self.engine.multiplier), || {
            let digest = self.hide(ciphertext, &S::random_input(self.engine, rng)?);
            Ok(SharedSecret(hash(hash::SESSION, &[&digest, ciphertext])))
        })
    }

    /// Writes the input's ciphertext, and returns its digest.
    pub(crate) fn hide(&self, ciphertext: &mut [u8], input: &S::Input) -> Digest {
        let (encryption, confirmation) = ciphertext.split_at_mut(S::ENCRYPTION_BYTES);
        S::encrypt(self.engine, encryption, &self.factors, input);
        let digest = S::digest(self.engine, input);
        confirmation.copy_from_slice(&hash(hash::CONFIRMATION, &[&digest, &self.hash]));
        digest
    }
}

impl<S: Scheme> SecretKey<S> {
    pub(crate) fn generate<R: TryCryptoRng + ?Sized>(
        engine: Engine,
        rng: &mut R,
    ) -> Result<(Self, PublicKey<S>), R::Error> {
        with_stack_wiped(S::GENERATION_DEPTH, || {
            // On the stack, which is wiped even if the generator fails.
            let bytes = &mut [0; LONGEST][..secret_key_bytes::<S>()];
            let (secret, rest) = bytes.split_at_mut(S::SECRET_BYTES);
            let (public, rest) = rest.split_at_mut(S::PUBLIC_BYTES);
            let (rho, hash) = rest.split_at_mut(S::INPUT_BYTES);
            S::generate(engine, rng, public, secret)?;
            rng.try_fill_bytes(rho)?;
            let public = PublicKey::new(engine, public);
            hash.copy_from_slice(&public.hash);
            Ok((Self::prepare(engine, bytes), public))
        })
    }

    pub(crate) fn parse(engine: Engine, bytes: &[u8]) -> Result<(Self, PublicKey<S>), Error> {
        let public = PublicKey::new(engine, &bytes[S::SECRET_BYTES..][..S::PUBLIC_BYTES]);
        if !bytes.ends_with(&public.hash) {
            return Err(Error::DamagedSecretKey);
        }
        Ok((
            with_stack_wiped(Depth::Transforms, || Self::prepare(engine, bytes)),
            public,
        ))
    }

    fn prepare(engine: Engine, bytes: &[u8]) -> Self {
        let rho = &bytes[S::SECRET_BYTES + S::PUBLIC_BYTES..][..S::INPUT_BYTES];
        let mut factors = blank(S::SECRET_FACTORS);
        S::prepare_secret(engine, &mut factors, &bytes[..S::SECRET_BYTES]);
        Self {
            bytes: bytes.into(),
            factors,
            rejection: Box::new(S::digest_encoded(rho)),
            scheme: PhantomData,
        }
    }

    pub(crate) fn decapsulate(&self, public: &PublicKey<S>, ciphertext: &[u8]) -> SharedSecret {
        with_stack_wiped(Depth::Products(public.engine.multiplier), || {
            let input = S::decrypt(
                public.engine,
                &self.factors,
                &ciphertext[..S::ENCRYPTION_BYTES],
            );
            let expected = &mut [0; LONGEST][..ciphertext.len()];
            let mut digest = public.hide(expected, &input);
            let rejected = !equal(expected, ciphertext);
            for (byte, rejection) in digest.iter_mut().zip(&*self.rejection) {
                byte.conditional_assign(rejection, rejected);
            }
            let purpose = u8::conditional_select(&hash::SESSION, &hash::REJECTED_SESSION, rejected);
            SharedSecret(hash(purpose, &[&digest, ciphertext]))
        })
    }
}

impl<S: Scheme> Drop for SecretKey<S> {
    fn drop(&mut self) {
        self.bytes.fill(0);
        zeroize::optimization_barrier(&*self.bytes);
        self.factors.iter_mut().for_each(Zeroize::zeroize);
        self.rejection.zeroize();
    }
}

fn blank(count: usize) -> Box<[Factor]> {
    (0..count).map(|_| Factor::ZERO).collect()
}

/// No key or ciphertext is longer.
const LONGEST: usize = 1763;

/// `subtle` would put a barrier after every byte.
fn equal(a: &[u8], b: &[u8]) -> Choice {
    let difference = a
        .iter()
        .zip(b)
        .fold(0, |difference, (a, b)| difference | (a ^ b));
    std::hint::black_box(difference).ct_eq(&0)
}
